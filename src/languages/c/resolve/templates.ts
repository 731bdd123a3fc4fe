// Laying a template's pattern over a type, and the specialization that this picks.
import { ancestryOf, argumentsOf } from "../../../graph/trace/resolve/ancestry.ts";
import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import { argsOf, isKnown, mayBeSame } from "../../../graph/trace/resolve/fit.ts";
import type { Entity, SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import { declarationsOf } from "../../shared/resolve/project-wide.ts";
import { type Maybe, substitute, type Value } from "../../shared/resolve/values.ts";

/** How much of a pattern is spelt out. The more specialized template wins. */
export function specificity(pattern: Maybe): number {
  if (!pattern) return 0;
  const own = (pattern.kind === "generic" ? 0 : 1) + (pattern.pointers ?? 0);
  return argsOf(pattern).reduce((sum, arg) => sum + specificity(arg), own);
}

/** A type and its bases, the nearest first. */
export function withBases(value: Value): Value[] {
  if (value.kind !== "instance") return [value];
  return [value, ...ancestryOf(value.type).flatMap((base) => substitute(base, argumentsOf(value)) ?? [])];
}

export const patternOf = ({ file, specializes = [] }: Entity): Maybe[] => specializes.map((id) => valueAt(file, id));

/** `Name<args>` as the specialization that is written for those arguments, if there is one. */
export function specialized(value: Value, from: SourceFile): Value {
  const name = value.kind === "instance" ? value.type.name : value.kind === "external" ? value.name : "";
  const args = argsOf(value);
  if (!args.every((arg) => isKnown(arg) && arg.kind !== "generic")) return value;
  const matches = (pattern: Maybe, at: number): boolean =>
    at >= args.length || (isKnown(pattern) && mayBeSame(pattern, args[at]) && !pattern.isConst === !args[at]?.isConst);
  const weightOf = (type: Entity): number => patternOf(type).reduce((sum, each) => sum + specificity(each), 0);
  const [best, next] = declarationsOf(from, name, ({ kind }) => kind === "class")
    .filter((type) => type.kind === "type" && type.isImplied && patternOf(type).every(matches))
    .sort((a, b) => weightOf(b) - weightOf(a));
  // Those that tie differ by a condition, which is not evaluated.
  return best && (!next || weightOf(next) < weightOf(best)) ? { kind: "instance", type: best, args: [] } : value;
}
