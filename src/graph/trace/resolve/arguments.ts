// Which parameter each argument of a call is for, and whether their number and labels suit a function.

import type { Callable } from "../../../languages/shared/resolve/values.ts";
import { type ExprId, SPREAD, TRAILING, WHOLE } from "../../../languages/shared/usage-form.ts";
import { inheritedBy } from "./overriding.ts";
import type { Entity, SourceFile } from "./source-file.ts";

export interface Arguments {
  file: SourceFile;
  ids: ExprId[];
  typeArgs?: ExprId[];
}

export function parametersFor({ file, parameters }: Entity, { isExtension }: Pick<Callable, "isExtension">): Entity[] {
  return file.entitiesAt(parameters).slice(isExtension ? 1 : 0);
}

/** Whether an extension lists its receiver among its parameters. */
export function passesReceiver({ file, receiver, parameters }: Entity): boolean {
  return receiver !== undefined && file.entity(parameters?.[0])?.type === receiver;
}

export function labelOf(file: SourceFile, id: ExprId): string | undefined {
  const expr = file.expr(id);
  return expr?.[0] === "labelled" ? expr[2] : undefined;
}

/** The arguments whose places are known. The same list, if none is spread. */
export const beforeSpread = (ids: ExprId[]): ExprId[] =>
  ids.includes(SPREAD) ? ids.slice(0, ids.indexOf(SPREAD)) : ids;

/** The parameter that each argument is for; undefined for one that fits none. */
export function parametersGiven(parameters: Entity[], { file, ids }: Arguments): (Entity | undefined)[] {
  const rest = parameters.findIndex(({ isRest }) => isRest);
  let previous: Entity | undefined;
  return ids.map((id, position) => {
    const label = labelOf(file, id);
    if (label === TRAILING) return parameters.at(-1);
    if (label === WHOLE) return parameters[rest];
    if (file.rules.needsLabels && (label !== undefined || !previous?.isRest)) {
      const after = previous ? parameters.indexOf(previous) + 1 : 0;
      previous = parameters.slice(after).find((parameter) => (parameter.label ?? parameter.name) === (label ?? "_"));
    } else if (label !== undefined) previous = parameters.find(({ name }) => name === label);
    else if (!file.rules.needsLabels) previous = parameters[rest >= 0 ? Math.min(position, rest) : position];
    return previous;
  });
}

/** Whether the number and the labels of some arguments suit a function. */
export function accepts(overload: Entity, args: Arguments, called: Pick<Callable, "isExtension"> = {}): boolean {
  if (!overload.parameters || args.ids.includes(SPREAD)) return true;
  // Other languages of its family pass an extension's receiver as the first argument.
  if (overload.receiver !== undefined && overload.file.rules !== args.file.rules && !args.file.rules.joinsExtensions)
    return true;
  return (
    suits(overload, args, called) ||
    (overload.inheritsDefaults === true && inheritedBy(overload).some((base) => suits(base, args, called)))
  );
}

function suits(overload: Entity, args: Arguments, called: Pick<Callable, "isExtension">): boolean {
  if (!takes(overload, args.ids, called)) return false;
  const { needsLabels, joinsExtensions } = args.file.rules;
  if (!needsLabels && !joinsExtensions && args.ids.every((id) => labelOf(args.file, id) === undefined)) return true;
  const parameters = parametersFor(overload, called);
  const given = parametersGiven(parameters, args);
  return (
    !given.includes(undefined) && parameters.every((each) => each.isOptional || each.isRest || given.includes(each))
  );
}

/** Whether a function can take this many arguments. */
export function takes(overload: Entity, ids: ExprId[], called: Pick<Callable, "isExtension"> = {}): boolean {
  if (!overload.parameters || ids.includes(SPREAD)) return true;
  const parameters = parametersFor(overload, called);
  const required = parameters.filter(({ isOptional, isRest }) => !isOptional && !isRest).length;
  return ids.length >= required && (ids.length <= parameters.length || parameters.some(({ isRest }) => isRest));
}
