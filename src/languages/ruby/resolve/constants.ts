// Constants are global, and a class or a module may be opened again in any file. Its full name is what it is known by.
import { selfOf } from "../../../graph/trace/resolve/evaluate.ts";
import { declaredMembers } from "../../../graph/trace/resolve/members.ts";
import type { Lookup } from "../../../graph/trace/resolve/names.ts";
import type { Entity } from "../../../graph/trace/resolve/source-file.ts";
import { roleOf } from "../../../syntax/file-role.ts";
import { declarationsOf, fullNameOf } from "../../shared/resolve/project-wide.ts";
import type { Meaning, Value } from "../../shared/resolve/values.ts";

/** A module that serves as a namespace is opened in every file. */
const MAX_PARTS = 8;

export function partsOf(type: Entity): Entity[] {
  const full = fullNameOf(type);
  const paths = type.file
    .definitionsNamed(type.name)
    .filter(({ definition }) => definition.name === full)
    .map(({ path }) => path);
  const isOwnFile = (path: string): number =>
    Number(path.replaceAll("_", "").endsWith(`/${type.name.toLowerCase()}.rb`) && roleOf(path) !== "test");
  const chosen = new Set(paths.sort((a, b) => isOwnFile(b) - isOwnFile(a)).slice(0, MAX_PARTS));
  const parts = declarationsOf(type.file, type.name, ({ name }, path) => name === full && chosen.has(path)).filter(
    ({ kind }) => kind === "type",
  );
  return parts.length > 0 ? parts : [type];
}

export function membersNamed(type: Entity, name: string): Entity[] {
  const full = `${fullNameOf(type)}.${name}`;
  const written = type.file.program.once(partsOf, type).flatMap(({ file, members }) => file.declaredIn(members, name));
  return [...new Set([...written, ...declarationsOf(type.file, name, (definition) => definition.name === full)])];
}

/** A constant is sought in the classes and modules that are open around it, and last at the top. */
export function inOpenModules(lookup: Lookup, scope: number): Meaning[] {
  const { from } = lookup;
  for (let id = scope, open = from.scope(id); open; id = open.parent, open = from.scope(id)) {
    const found = open.kind === "members" ? declaredMembers(selfOf(from, id), lookup) : [];
    if (found.length > 0) return found;
  }
  return [];
}

export function atTopLevel({ name, space, from }: Lookup): Meaning[] | undefined {
  const isConstant = /^[A-Z]/.test(name);
  if (!isConstant && space !== "call") return [];
  const found = declarationsOf(
    from,
    name,
    (definition, path) => definition.name === name && (roleOf(path) !== "test" || roleOf(from.path) === "test"),
  );
  if (found.length > 0) return [{ entities: found, isGuess: !isConstant }];
  // A method may come from a module that is mixed in elsewhere, or from whatever runs the block.
  if (!isConstant) return [];
  // `class A::B` opens a module that nothing else may declare.
  return [{ entities: [], value: { kind: "package", from, source: name } }];
}

/** A member of a module that no file opens by itself. */
export function inUnopened(source: string, { name, from }: Lookup): Meaning[] {
  const full = `${source}.${name}`;
  const entities = declarationsOf(from, name, (definition) => definition.name === full);
  if (entities.length > 0) return [{ entities }];
  return [
    {
      entities: [],
      value: /^[A-Z]/.test(name) ? { kind: "package", from, source: full } : { kind: "external", name, args: [] },
    },
  ];
}

/** A method that the project adds to a class of the language, such as `String`, itself or by a mixin. */
export function inReopened(receiver: Value, lookup: Lookup): Meaning | undefined {
  if (receiver.kind !== "external" || receiver.holder || lookup.space !== "call") return undefined;
  const full = `${receiver.name}.${lookup.name}`;
  const entities = declarationsOf(lookup.from, lookup.name, ({ name }) => name === full).filter(
    ({ isStatic }) => !isStatic,
  );
  if (entities.length > 0) return { entities, receiver };
  const [type] = declarationsOf(lookup.from, receiver.name, ({ name }) => name === receiver.name);
  const [mixed] = type?.kind === "type" ? declaredMembers({ kind: "instance", type, args: [] }, lookup) : [];
  return mixed?.entities.length ? { entities: mixed.entities, receiver } : undefined;
}
