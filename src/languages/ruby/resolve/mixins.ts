// Modules that are mixed into a class from outside it: by `prepend` in any file, or by code that computes them.

import { typesAt } from "../../../graph/trace/resolve/ancestry.ts";
import { selfOf } from "../../../graph/trace/resolve/evaluate.ts";
import { methodsOf } from "../../../graph/trace/resolve/members.ts";
import { ownerOf } from "../../../graph/trace/resolve/overriding.ts";
import type { Entity } from "../../../graph/trace/resolve/source-file.ts";
import type { Value } from "../../shared/resolve/values.ts";
import { hasModifier } from "../../shared/usage-form.ts";
import { OF_EVERY_OBJECT } from "./standard.ts";

function findTargets(mixin: Entity): Entity[] {
  const { program, project } = mixin.file;
  const prepending = new Set(program.pathsMentioning(project, "prepend"));
  const paths =
    mixin.name === "" ? [] : program.pathsMentioning(project, mixin.name).filter((path) => prepending.has(path));
  return program.filesAt(project, paths).flatMap((file) =>
    file.usage.scopes.flatMap(({ prepended }, id) => {
      const hasIt = typesAt(file, prepended).some((each) => each.kind === "instance" && each.type === mixin);
      const target = hasIt ? selfOf(file, id) : undefined;
      return target?.kind === "instance" ? [target.type] : [];
    }),
  );
}

export const prependedTo = (mixin: Entity): Entity[] => mixin.file.program.once(findTargets, mixin);

export function mayBeMixedIn(method: Entity, object: Value): boolean {
  if (method.kind !== "function" || method.isStatic || OF_EVERY_OBJECT.has(method.name)) return false;
  const owner = ownerOf(method);
  const isOfModule = owner !== undefined && hasModifier(owner, "module");
  return isOfModule && methodsOf([object], "method_missing", method.file).length === 0;
}
