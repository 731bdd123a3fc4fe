// `prepend`, which may be called on a class from any file.
import { typesAt } from "../../../graph/trace/resolve/ancestry.ts";
import { selfOf } from "../../../graph/trace/resolve/evaluate.ts";
import type { Entity } from "../../../graph/trace/resolve/source-file.ts";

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
