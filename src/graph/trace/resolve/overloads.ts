// Which of several functions of one name a call means.

import {
  type Callable,
  type External,
  identityOf,
  isNull,
  type Maybe,
  type Value,
} from "../../../languages/shared/resolve/values.ts";
import { CALL_MEMBER, type ExprId, SPREAD, TRAILING, UNWRITTEN } from "../../../languages/shared/usage-form.ts";
import { ancestryOf, boundOf } from "./ancestry.ts";
import { valueAt } from "./evaluate.ts";
import type { Entity, SourceFile } from "./source-file.ts";

export interface Arguments {
  file: SourceFile;
  ids: ExprId[];
}

/** How well an argument suits a parameter. A nearer supertype or a narrower number scores a little more. */
const FIT = { none: 0, unlikely: 0.5, unboxed: 0.9, anything: 1, generic: 1.25, possible: 1.5, subtype: 3, same: 4 };
const STEP = 0.01;
const FUNCTION_TYPE =
  /^(?:Action|Func|Expression|Runnable|Callable|Comparator)$|(?:Function|Consumer|Supplier|Predicate|Operator)$/;
const BOXING = 0.5;
const WIDE_TYPE = /able$|^i?collection$|^number$|^exception$/;

/** Each converts to those after it. */
const NUMBERS = ["byte", "short", "char", "int", "long", "float", "double", "decimal"];
const UNBOXED: Record<string, string> = {
  integer: "int",
  int32: "int",
  int64: "long",
  character: "char",
  bool: "boolean",
  str: "string",
  any: "object",
};
/** Types that have no subtypes, with what they can be passed as. */
const FINAL_TYPES: Record<string, string[]> = {
  ...Object.fromEntries(NUMBERS.map((name) => [name, ["number", "comparable"]])),
  boolean: ["comparable"],
  string: ["charsequence", "comparable", "ienumerable", "readonlyspan"],
  class: ["type"],
  array: ["ienumerable", "ilist", "icollection", "ireadonlylist", "readonlyspan", "span", "iterable"],
};

export function parametersFor({ file, parameters }: Entity, { isExtension }: Pick<Callable, "isExtension">): Entity[] {
  return file.entitiesAt(parameters).slice(isExtension ? 1 : 0);
}

function labelOf(file: SourceFile, id: ExprId): string | undefined {
  const expr = file.expr(id);
  return expr?.[0] === "labelled" ? expr[2] : undefined;
}

/** The parameter that each argument is for; undefined for one that fits none. */
export function parametersGiven(parameters: Entity[], { file, ids }: Arguments): (Entity | undefined)[] {
  const rest = parameters.findIndex(({ isRest }) => isRest);
  let previous: Entity | undefined;
  return ids.map((id, position) => {
    const label = labelOf(file, id);
    if (label === TRAILING) return parameters.at(-1);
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
  if (!takes(overload, args.ids, called)) return false;
  if (!args.file.rules.needsLabels && args.ids.every((id) => labelOf(args.file, id) === undefined)) return true;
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

/** The best overloads: several when they cannot be told apart. `isSure` if nothing had to be assumed. */
export function chooseOverload(called: Callable, args: Arguments): { chosen: Entity[]; isSure: boolean } {
  const { overloads } = called;
  if (overloads.length <= 1) return { chosen: overloads, isSure: true };
  const counted = withoutOverridden(overloads).filter((overload) => accepts(overload, args, called));
  if (counted.length <= 1) return { chosen: counted.length === 1 ? counted : overloads, isSure: counted.length === 1 };
  const scored = counted.map((overload) => ({ overload, fits: fitsOf(parametersFor(overload, called), args) }));
  const viable = scored.filter(({ fits }) => !fits.includes(FIT.none));
  const total = (fits: number[]): number => fits.reduce((sum, fit) => sum + fit, 0);
  const best = Math.max(...viable.map(({ fits }) => total(fits)));
  const winners = viable.filter(({ fits }) => total(fits) === best);
  const [winner] = winners;
  if (!winner) return { chosen: counted, isSure: false };
  // A member comes before an extension, and an extension before one of a wider type.
  const isAsNear = ({ overload }: typeof winner): boolean =>
    !args.file.rules.joinsExtensions || extendedBy(overload) === extendedBy(winner.overload);
  const isSure = viable.filter(isAsNear).every((rival) => rival === winner || surelyBeats(winner.fits, rival.fits));
  return { chosen: winners.filter(isAsNear).map(({ overload }) => overload), isSure };
}

function extendedBy({ file, receiver }: Entity): unknown {
  const type = valueAt(file, receiver);
  return type && (type.kind === "generic" ? type.kind : identityOf(type));
}

/** Whether the win rests on arguments whose types are known. The last score is for the shape of the list. */
function surelyBeats(fits: number[], rival: number[]): boolean {
  const ofArguments = fits.slice(0, -1);
  if (ofArguments.some((fit, at) => fit < (rival[at] as number))) return false;
  if (ofArguments.some((fit, at) => fit > FIT.possible && fit > (rival[at] as number))) return true;
  return !ofArguments.includes(FIT.possible) && fits.some((fit, at) => fit > (rival[at] as number));
}

/** Overloads come nearest first, so one with the parameters of an earlier one in another type is overridden by it. */
function withoutOverridden(overloads: Entity[]): Entity[] {
  if (overloads[0]?.file.rules.overloads !== "inherited") return overloads;
  return overloads.filter(
    (overload, position) =>
      !overloads
        .slice(0, position)
        .some(
          (nearer) =>
            !isBeside(nearer, overload) &&
            extendedBy(nearer) === extendedBy(overload) &&
            sameParameters(nearer, overload),
        ),
  );
}

const isBeside = (a: Entity, b: Entity): boolean => a.file === b.file && a.scope === b.scope;

/** Whether a method has the parameters of one that it may override. A parameter of that one's type matches anything. */
export function sameParameters(method: Entity, inherited: Entity): boolean {
  const [own, theirs] = [parametersFor(method, {}), parametersFor(inherited, {})];
  const matches = ({ file, type }: Entity, at: number): boolean => {
    const [a, b] = [valueAt(file, type), valueAt(inherited.file, theirs[at]?.type)];
    if (method.file.rules.needsLabels && (own[at]?.label ?? own[at]?.name) !== (theirs[at]?.label ?? theirs[at]?.name))
      return false;
    if (!a || !b || (a.kind === "function" && b.kind === "function")) return true;
    if (b.kind !== "generic") return identityOf(a) === identityOf(b);
    return a.kind === "generic" || !inherited.file.entitiesAt(inherited.generics).includes(b.parameter);
  };
  return own.length === theirs.length && own.every(matches);
}

/** One score for each argument, and a last that prefers a fixed list of parameters to a variable or longer one. */
function fitsOf(parameters: Entity[], { file, ids }: Arguments): number[] {
  const given = parametersGiven(parameters, { file, ids });
  const fits = ids.map((id, position) => {
    const parameter = given[position] ?? parameters.at(-1);
    if (id === SPREAD && ids.length > 1) return parameter?.isRest ? FIT.same : FIT.unlikely;
    const [declared, actual] = [parameter && valueAt(parameter.file, parameter.type), valueAt(file, id)];
    // C's list of arguments is passed only as itself.
    if (declared?.kind === "external" && declared.name === "va_list")
      return file.expr(id)?.[0] === "name" &&
        (!actual || (actual.kind === "external" && /^(?:va_list)?$/.test(actual.name)))
        ? FIT.same
        : FIT.none;
    const least = file.rules.convertsImplicitly ? fitByConversion(actual, declared) : FIT.none;
    if (!parameter?.isRest || declared?.kind !== "external") return Math.max(least, fitOf(actual, declared));
    return Math.max(
      fitOf(actual, declared.args[0]),
      ids.length === parameters.length ? fitOf(actual, declared) : FIT.none,
    );
  });
  const isExact = parameters.length === ids.length && !parameters.some(({ isRest }) => isRest);
  return [...fits, isExact || ids.includes(SPREAD) ? FIT.same : FIT.subtype];
}

function fitByConversion(actual: Maybe, declared: Maybe): number {
  const isScalar = (value: Maybe): boolean =>
    value?.kind === "external" && /^(?:bool|char|int|long|float|double)$/.test(value.name);
  if (isScalar(actual) && isScalar(declared)) return FIT.unboxed;
  if (actual?.kind === "external" && declared?.kind === "external")
    return actual.name === "char*" && /^string/.test(declared.name) ? FIT.generic : FIT.none;
  return FIT.unlikely / 2;
}

function plainName({ name }: External): string {
  const lower = name.toLowerCase();
  return Object.hasOwn(UNBOXED, lower) ? (UNBOXED[lower] as string) : lower;
}

const isFinal = (value: Value): boolean => value.kind === "external" && Object.hasOwn(FINAL_TYPES, plainName(value));

function fitOf(actual: Maybe, declared: Maybe): number {
  if (!actual || actual.isGuess || actual.kind === "package" || (actual.kind === "external" && actual.holder))
    return FIT.possible;
  if (actual.kind === "external" && actual.name === "")
    return declared?.kind === "instance" ? FIT.unlikely : FIT.possible;
  if (actual.kind === "union") return Math.min(...actual.options.map((option) => fitOf(option, declared)));
  if (declared?.kind === "union") return Math.max(...declared.options.map((option) => fitOf(actual, option)));
  if (!declared || (declared.kind === "external" && plainName(declared) === "object")) {
    return actual.kind === "external" && plainName(actual) === "object" ? FIT.same : FIT.anything;
  }
  if (declared.kind === "generic") return FIT.generic + STEP * fitOfBounds(actual, declared.parameter);
  if (isNull(actual))
    return declared.kind === "external" && /^(?!string)[a-z]/.test(declared.name) && isFinal(declared)
      ? FIT.none
      : FIT.possible;
  if (actual.kind === "generic")
    return Math.max(FIT.none, ...boundOf(actual.parameter).map((bound) => fitOf(bound, declared)));
  if (identityOf(actual) === identityOf(declared)) {
    const areArrays = actual.kind === "external" && declared.kind === "external" && actual.name === "array";
    return areArrays ? FIT.same - STEP * (FIT.same - fitOf(actual.args[0], declared.args[0])) : FIT.same;
  }
  if (actual.kind === "external") return declared.kind === "external" ? fitOfExternals(actual, declared) : FIT.none;
  if (actual.kind === "function") return hasOtherArity(actual, declared) ? FIT.none : fitOfFunction(declared);
  if (actual.kind !== "instance") return isFinal(declared) ? FIT.none : FIT.possible;
  const line = ancestryOf(actual.type);
  const distance = line.findIndex((ancestor) => identityOf(ancestor) === identityOf(declared));
  if (distance >= 0) return FIT.subtype - distance * STEP;
  const isOpen = declared.kind === "external" && !isFinal(declared) && line.some(({ kind }) => kind === "external");
  return isOpen || !actual.type.file.rules.isTyped ? FIT.possible : FIT.none;
}

/** Only named bounds are looked at, since one type parameter may be bounded by another in a ring. */
function fitOfBounds(actual: Value, parameter: Entity): number {
  const bounds = boundOf(parameter).filter(({ kind }) => kind === "instance" || kind === "external");
  return actual.kind === "generic"
    ? 0
    : Math.max(0, ...bounds.map((bound) => fitOf(actual, { ...bound, args: [] } as Value)));
}

/** A lambda that lists its parameters fits only a function type with as many. */
function hasOtherArity({ overloads: [lambda] }: Callable, declared: Maybe): boolean {
  if (
    lambda?.name !== "" ||
    !declared ||
    lambda.file.entitiesAt(lambda.parameters).some(({ line }) => line === UNWRITTEN)
  )
    return false;
  const count = lambda.parameters?.length ?? 0;
  if (declared.kind === "function")
    return lambda.file.rules.isTyped === true && count > 0 && declared.overloads[0]?.parameters?.length !== count;
  if (declared.kind !== "external") return false;
  if (declared.name === "Expression") return hasOtherArity({ kind: "function", overloads: [lambda] }, declared.args[0]);
  return /^(?:Func|Action)$/.test(declared.name) && declared.args.length - Number(declared.name === "Func") !== count;
}

function fitOfFunction(declared: Value): number {
  if (declared.kind === "external") {
    if (FUNCTION_TYPE.test(declared.name)) return FIT.subtype;
    return isFinal(declared) ? FIT.none : FIT.unlikely;
  }
  if (declared.kind !== "instance") return declared.kind === "function" ? FIT.subtype : FIT.possible;
  const { file, members } = declared.type;
  if (file.declaredIn(members, CALL_MEMBER).length > 0) return FIT.subtype;
  return file.rules.takesFunction(declared.type) ? FIT.possible : FIT.none;
}

function fitOfExternals(actual: External, declared: External): number {
  const [given, wanted] = [plainName(actual), plainName(declared)];
  // Boxing and unboxing are tried only when nothing else fits.
  const isBoxed = ({ name }: External): boolean => /^[A-Z]/.test(name);
  const boxing = given !== "string" && isBoxed(actual) !== isBoxed(declared) ? BOXING : 0;
  if (given === wanted) return boxing && isBoxed(actual) ? FIT.unboxed : FIT.subtype + STEP - boxing;
  const widening = NUMBERS.indexOf(wanted) - NUMBERS.indexOf(given);
  if (NUMBERS.includes(given) && widening > 0 && !isBoxed(declared)) return FIT.subtype - widening * STEP - boxing;
  if (isFinal(actual))
    return FINAL_TYPES[given]?.includes(wanted) ? FIT.subtype - NUMBERS.length * STEP - boxing : FIT.none;
  if (isFinal(declared) || given === "object") return FIT.none;
  // Subtypes are mostly named after their base: a StringReader is a Reader.
  return given.endsWith(wanted) || WIDE_TYPE.test(wanted) ? FIT.possible : FIT.unlikely;
}
