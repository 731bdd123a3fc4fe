// An `expect` declaration and the `actual` one of each platform are one thing, in one package of several source sets.
import { extendedBy, sameParameters } from "../../../graph/trace/resolve/overloads.ts";
import { ownerOf } from "../../../graph/trace/resolve/overriding.ts";
import type { Entity } from "../../../graph/trace/resolve/source-file.ts";
import { declarationsOf } from "../../shared/resolve/project-wide.ts";

function namesakesOf({ file, name, kind }: Entity): Entity[] {
  const siblings = file.modules.siblingsOf(file.path);
  return declarationsOf(file, name, (_, path) => path === file.path || siblings.has(path)).filter(
    (other) => other.kind === kind,
  );
}

export function partsOf(type: Entity): Entity[] {
  const parts =
    type.isPartial && type.name !== "Companion" ? namesakesOf(type).filter(({ isPartial }) => isPartial) : [];
  return parts.includes(type)
    ? parts.sort((a, b) => Number(a.file.path > b.file.path) - Number(a.file.path < b.file.path))
    : [type];
}

export function redeclarations(declared: Entity): Entity[] {
  const owner = declared.kind === "function" ? ownerOf(declared) : undefined;
  if (declared.kind !== "function" || !(declared.isPartial || owner?.isPartial)) return [];
  return namesakesOf(declared).filter(
    (other) =>
      other.file !== declared.file &&
      (other.isPartial || owner) &&
      ownerOf(other) === owner &&
      extendedBy(other) === extendedBy(declared) &&
      sameParameters(other, declared),
  );
}
