// How well a value suits a type.

import type { Library } from "../../../languages/shared/resolve/library.ts";
import {
  type Callable,
  type External,
  identityOf,
  isNull,
  type Maybe,
  substitute,
  type Value,
} from "../../../languages/shared/resolve/values.ts";
import { CALL_MEMBER, CONVERSION_MEMBER, UNWRITTEN } from "../../../languages/shared/usage-form.ts";
import { ancestryOf, argumentsOf, boundOf, partsOf } from "./ancestry.ts";
import { valueAt } from "./evaluate.ts";
import { settled } from "./names.ts";
import { asGuess, FIT, STEP } from "./scores.ts";
import type { Entity } from "./source-file.ts";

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
  class: ["type", "annotatedelement"],
  ...Object.fromEntries(["uint", "ulong", "ushort", "sbyte"].map((name) => [name, []])),
  array: ["ienumerable", "ilist", "icollection", "ireadonlylist", "ireadonlycollection", "readonlyspan", "span"],
};

/** A value's type and its supertypes, the nearest first, with the value's own type arguments. */
export function lineOf(value: Value, { types }: Library): Value[] {
  const line = (value.kind === "generic" ? boundOf(value.parameter) : [value]).flatMap((type) => [
    type,
    ...(type.kind === "instance"
      ? ancestryOf(type.type).flatMap((base) => substitute(base, argumentsOf(type)) ?? [])
      : []),
  ]);
  return [...line, ...line.flatMap((type) => (type.kind === "external" && types?.supertypesOf(type)) || [])];
}

/** Something that a library gave, of which not even the name of the type is known. */
export const isNameless = (value: Value): boolean =>
  value.kind === "package" || (value.kind === "external" && (value.name === "" || value.holder !== undefined));

export const isKnown = (value: Maybe): value is Value => value !== undefined && !value.isGuess && !isNameless(value);

export const argsOf = (value: Value): Maybe[] => ("args" in value ? value.args : []);

/** Whether two types could be one. What is not known, and a type parameter, could be anything. */
export function mayBeSame(a: Maybe, b: Maybe): boolean {
  if (!isKnown(a) || !isKnown(b)) return true;
  const pointers = (a.pointers ?? 0) - (b.pointers ?? 0);
  if ((a.kind === "generic" && pointers <= 0) || (b.kind === "generic" && pointers >= 0)) return true;
  return (
    identityOf(a) === identityOf(b) && pointers === 0 && argsOf(a).every((arg, at) => mayBeSame(arg, argsOf(b)[at]))
  );
}

export const isOptionalValue = (value: Maybe, { nullable }: Library): value is External =>
  value?.kind === "external" && value.name === nullable?.name;

function plainName({ name }: External): string {
  const lower = name.toLowerCase();
  return Object.hasOwn(UNBOXED, lower) ? (UNBOXED[lower] as string) : lower;
}

const isFinal = (value: Value): boolean => value.kind === "external" && Object.hasOwn(FINAL_TYPES, plainName(value));

/** Type arguments are compared in applicability.ts. */
export function fitOf(actual: Maybe, declared: Maybe, library: Library): number {
  if (!actual) return FIT.possible;
  if (isNameless(actual)) return declared?.kind === "instance" && isForeign(actual) ? FIT.unlikely : FIT.possible;
  if (actual.isGuess) return asGuess(fitOf({ ...actual, isGuess: false }, declared, library));
  if (actual.kind === "union") return Math.min(...actual.options.map((option) => fitOf(option, declared, library)));
  if (declared?.kind === "union") return Math.max(...declared.options.map((option) => fitOf(actual, option, library)));
  if (!declared || (declared.kind === "external" && plainName(declared) === "object")) {
    return actual.kind === "external" && plainName(actual) === "object" ? FIT.same : FIT.anything;
  }
  if (declared.kind === "generic") return FIT.generic + STEP * fitOfBounds(actual, declared.parameter, library);
  if (isNull(actual)) return takesNull(declared, library) ? FIT.possible : FIT.none;
  if (isOptionalValue(declared, library)) {
    if (isOptionalValue(actual, library)) return fitOf(actual.args[0], declared.args[0], library);
    const inner = fitOf(actual, declared.args[0], library);
    return inner > FIT.possible ? Math.min(inner, FIT.subtype + STEP) - STEP / 2 : inner;
  }
  if (isOptionalValue(actual, library)) return FIT.none;
  const fit = fitOfTypes(actual, declared, library);
  return fit === FIT.none && isConverted(actual, declared, library) ? FIT.converted : fit;
}

/** A library can only give one of our types if it was given one. */
function isForeign(value: Value): boolean {
  const outside = settled(value);
  if (outside?.kind !== "external" || outside.isGuess) return false;
  const holder = outside.holder?.kind === "class" ? outside.holder.of : outside.holder;
  return !holder || (holder.kind === "external" && holder.args.length === 0 && isForeign(holder));
}

function takesNull(declared: Value, { nullable }: Library): boolean {
  if (nullable) return !nullable.wraps(declared);
  return !(declared.kind === "external" && /^(?!string|array)[a-z]/.test(declared.name) && isFinal(declared));
}

/** Whether either type declares a conversion that leads from the one to the other. */
function isConverted(actual: Value, declared: Value, library: Library): boolean {
  const leads = (from: Maybe, to: Maybe): boolean =>
    !from || !to || from.kind === "generic" || to.kind === "generic" || fitOfTypes(from, to, library) > FIT.possible;
  return [actual, declared]
    .flatMap((value) => (value.kind === "instance" ? partsOf(value.type) : []))
    .flatMap(({ file, members }) => file.declaredIn(members, CONVERSION_MEMBER))
    .some(
      ({ file, type, parameters }) =>
        leads(actual, valueAt(file, file.entity(parameters?.[0])?.type)) && leads(valueAt(file, type), declared),
    );
}

function fitOfTypes(actual: Value, declared: Value, library: Library): number {
  if (actual.kind === "generic") {
    const bounds = boundOf(actual.parameter).filter(({ kind }) => kind !== "generic");
    // It is a subtype of its bound, and never the bound itself.
    return Math.min(FIT.subtype + STEP, Math.max(FIT.none, ...bounds.map((bound) => fitOf(bound, declared, library))));
  }
  if (identityOf(actual) === identityOf(declared)) {
    if (
      actual.kind !== "external" ||
      declared.kind !== "external" ||
      plainName(actual) !== "array" ||
      actual.args.length === 0
    )
      return FIT.same;
    return FIT.same - STEP * (FIT.same - fitOf(actual.args[0], declared.args[0], library));
  }
  if (actual.kind === "external") {
    if (declared.kind === "function") return FUNCTION_TYPE.test(actual.name) ? FIT.possible : FIT.none;
    return declared.kind === "external" ? fitOfExternals(actual, declared, library) : FIT.none;
  }
  if (actual.kind === "function") return hasOtherArity(actual, declared) ? FIT.none : fitOfFunction(declared);
  if (actual.kind !== "instance") return isFinal(declared) ? FIT.none : FIT.possible;
  const line = lineOf(actual, library).slice(1);
  const distance = line.findIndex((ancestor) => identityOf(ancestor) === identityOf(declared));
  if (distance >= 0) return FIT.subtype - distance * STEP;
  if (!actual.type.file.rules.isTyped) return FIT.possible;
  if (declared.kind === "function") return line.some(({ kind }) => kind === "function") ? FIT.subtype : FIT.none;
  if (declared.kind !== "external" || isFinal(declared)) return FIT.none;
  const isListed = (type: External): boolean => library.types?.has(type.name) === true;
  const mayLeadThere = (base: Value): boolean => base.kind === "external" && !(isListed(base) && isListed(declared));
  if (!line.some(mayLeadThere)) return FIT.none;
  return isListed(declared) ? FIT.unlikely : FIT.possible;
}

/** Only named bounds are looked at, since one type parameter may be bounded by another in a ring. */
function fitOfBounds(actual: Value, parameter: Entity, library: Library): number {
  const bounds = boundOf(parameter).filter(({ kind }) => kind === "instance" || kind === "external");
  return actual.kind === "generic"
    ? 0
    : Math.max(0, ...bounds.map((bound) => fitOf(actual, { ...bound, args: [] } as Value, library)));
}

/** A function fits only a function type with as many parameters. A lambda that lists none may have one or none. */
function hasOtherArity(given: Callable, declared: Maybe): boolean {
  const count = declared && arityOf(declared);
  if (count === undefined) return false;
  return given.overloads.every(({ file, name, parameters }) => {
    const own = file.entitiesAt(parameters);
    if (!file.rules.isTyped || !parameters || own.some(({ isOptional, isRest }) => isOptional || isRest)) return false;
    if (declared?.kind !== "function") return own.length !== count;
    if (name !== "" || own.length === 0) return false;
    return own.some(({ line }) => line === UNWRITTEN) ? own[0]?.name !== "" && count > 1 : own.length !== count;
  });
}

function arityOf(type: Value): number | undefined {
  if (type.kind === "function") return type.overloads[0]?.parameters?.length;
  if (type.kind === "instance") return type.type.file.declaredIn(type.type.members, CALL_MEMBER)[0]?.parameters?.length;
  if (type.kind !== "external") return undefined;
  if (type.name === "Expression") return type.args[0] && arityOf(type.args[0]);
  return /^(?:Func|Action)$/.test(type.name) ? type.args.length - Number(type.name === "Func") : undefined;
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

function fitOfExternals(actual: External, declared: External, { types }: Library): number {
  const [given, wanted] = [plainName(actual), plainName(declared)];
  // Boxing and unboxing are tried only when nothing else fits.
  const isBoxed = ({ name }: External): boolean => /^[A-Z]/.test(name);
  const boxing = given !== "string" && isBoxed(actual) !== isBoxed(declared) ? BOXING : 0;
  if (given === wanted) return boxing && isBoxed(actual) ? FIT.unboxed : FIT.subtype + STEP - boxing;
  const widening = NUMBERS.indexOf(wanted) - NUMBERS.indexOf(given);
  const isListed = types?.has(actual.name) && types.has(declared.name);
  if (NUMBERS.includes(given) && widening > 0 && !isBoxed(declared) && !isListed)
    return FIT.subtype - widening * STEP - boxing;
  const distance = types?.supertypesOf(actual).findIndex((base) => identityOf(base) === declared.name) ?? -1;
  if (distance >= 0) return FIT.subtype - distance * STEP;
  if (isFinal(actual))
    return FINAL_TYPES[given]?.includes(wanted) ? FIT.subtype - NUMBERS.length * STEP - boxing : FIT.none;
  if (isFinal(declared) || given === "object") return FIT.none;
  if (isListed) return FIT.none;
  // Subtypes are mostly named after their base: a StringReader is a Reader.
  return given.endsWith(wanted) || WIDE_TYPE.test(wanted) ? FIT.possible : FIT.unlikely;
}
