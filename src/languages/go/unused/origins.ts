// The values that a library made, though their types are not known.
import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import { meaningsOf } from "../../../graph/trace/resolve/names.ts";
import type { SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import { isImport } from "../../shared/unused/conventions.ts";
import type { ExprId } from "../../shared/usage-form.ts";
import { namesOwnType } from "./interfaces.ts";

const MAX_STEPS = 24;
/** The language's own types are external too, and hold the project's values as they are. */
const CONTAINER = /^(?:tuple|slice|map|chan)$/;

/** A generic library hands the project's values back, and these lead on to values that it never saw. */
const mayLeadBack = (file: SourceFile, member: string): boolean =>
  !/^[A-Z]/.test(member) ||
  file
    .definitionsNamed(member)
    .some(({ path, definition }) => definition.kind === "method" && namesOwnType(file, path, definition));

/** Whether an expression leads back to a library's package, through calls, fields and variables. */
export function comesFromLibrary(file: SourceFile, id: ExprId, steps = MAX_STEPS): boolean {
  const value = valueAt(file, id);
  if (value?.kind === "instance" || (value?.kind === "external" && CONTAINER.test(value.name))) return false;
  if (value?.kind === "external" && !value.isGuess) return true;
  const expr = steps > 0 ? file.expr(id) : undefined;
  switch (expr?.[0]) {
    case "module":
      return file.modules.resolve(file.path, expr[1]).length === 0;
    case "member": {
      const isOwn = meaningsOf(file, id).some(({ entities }) => entities.length > 0);
      if (isOwn || (!isImport(file, expr[4]) && mayLeadBack(file, expr[1]))) return false;
      return comesFromLibrary(file, expr[4], steps - 1);
    }
    case "call":
    case "item":
    case "index":
    case "element":
      return comesFromLibrary(file, expr[1], steps - 1);
    case "name": {
      const declared = meaningsOf(file, id).flatMap(({ entities }) => entities);
      const entities = declared.length > 0 ? declared : file.named(expr[1]);
      return (
        entities.length > 0 &&
        entities.every(
          ({ file: home, type = -1, values: [first = -1] = [] }) =>
            type < 0 && comesFromLibrary(home, first, steps - 1),
        )
      );
    }
    default:
      return false;
  }
}
