// How well one C++ function suits a call.

import type { Called } from "../../../graph/trace/resolve/applicability.ts";
import { type Arguments, parametersGiven } from "../../../graph/trace/resolve/arguments.ts";
import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import { isKnown, isNameless, mayBeSame } from "../../../graph/trace/resolve/fit.ts";
import { asGuess, FIT, STEP } from "../../../graph/trace/resolve/scores.ts";
import type { Entity, SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import { isRvalue } from "../../c/resolve/operators.ts";
import { patternOf, specificity } from "../../c/resolve/templates.ts";
import { external, identityOf, type Maybe, optionsOf, substitute, unify } from "../../shared/resolve/values.ts";
import { type ExprId, hasModifier, SPREAD } from "../../shared/usage-form.ts";
import { RANK, rankOf } from "./conversions.ts";

/** Whether a function is a template, and how specialized, only breaks ties. */
const TIE = STEP / 100;

/** One score for the object, one for each argument, and a last that breaks ties. */
export function fitsOf(overload: Entity, called: Called, args: Arguments): number[] {
  const { file, ids, typeArgs = [] } = args;
  const own = overload.file.entitiesAt(overload.generics);
  const settled = new Map(called.generics);
  for (const [at, id] of typeArgs.entries()) if (own[at]) settled.set(own[at], valueAt(file, id));
  const deduced = new Map<Entity, Maybe>();
  const given = parametersGiven(overload.file.entitiesAt(overload.parameters), args);
  const fits = ids.map((id, at) => {
    const parameter = given[at];
    if (id === SPREAD) return parameter?.isRest ? FIT.same : FIT.unlikely;
    if (!parameter || (parameter.isRest && parameter.type === undefined)) return FIT.generic;
    const written = valueAt(parameter.file, parameter.type);
    const isOwn = written?.kind === "generic" && own.includes(written.parameter) && !settled.has(written.parameter);
    if (isOwn && !parameter.isRest && conflicts(written, valueAt(file, id), deduced)) return FIT.none;
    return fitOfArgument(file, id, parameter, substitute(written, settled), isOwn);
  });
  const pattern = patternOf(overload);
  const isWrittenFor = (id: ExprId, at: number): boolean => {
    const type = valueAt(file, id);
    return isKnown(type) && type.kind !== "generic" && mayBeSame(pattern[at], type);
  };
  const isUnusable = overload.specializes
    ? !typeArgs.every(isWrittenFor)
    : !overload.isConstructor && typeArgs.length > 0 && own.length === 0;
  return [fitOfObject(overload, called), ...fits, isUnusable ? FIT.none : tieBreaker(overload, given, typeArgs.length)];
}

function fitOfObject(method: Entity, { receiver }: Called): number {
  if (!receiver || method.isConstructor) return FIT.same;
  // A static method is neither better nor worse than one that is called on the object.
  if (method.isStatic) return receiver.isConst ? FIT.same - STEP : FIT.same;
  if (
    hasModifier(method, "this&&")
      ? !receiver.isTemporary
      : hasModifier(method, "this&") && receiver.isTemporary && !hasModifier(method, "const")
  )
    return FIT.unlikely / 2;
  return hasModifier(method, "const") ? FIT.same - STEP : receiver.isConst ? FIT.unlikely / 2 : FIT.same;
}

/** Whether an earlier argument made a template's parameter another type. */
function conflicts(written: Maybe, actual: Maybe, deduced: Map<Entity, Maybe>): boolean {
  if (!isKnown(actual)) return false;
  const known = substitute(written, deduced);
  unify(written, actual, deduced);
  return !mayBeSame(known, actual);
}

function fitOfArgument(file: SourceFile, id: ExprId, parameter: Entity, declared: Maybe, isDeduced: boolean): number {
  const actual = valueAt(file, id);
  const expr = file.expr(id);
  if (declared && identityOf(declared) === "va_list" && expr?.[0] !== "name") return FIT.none;
  // What is not known rules nothing out.
  if (!actual || isNameless(actual) || (actual.kind === "generic" && !isDeduced)) return FIT.possible;
  if (!declared) return FIT.anything;
  const isZero = expr?.[0] === "operator" && expr[1] === "0";
  const ranks = optionsOf(actual).map((option) =>
    rankOf(isZero && declared.pointers ? external("null") : option, declared),
  );
  const rank = Math.min(...ranks);
  const [isTemporary, isConst] = [isRvalue(file, id), actual.isConst === true && !actual.pointers];
  const takesConst = declared.isConst === true || (declared.pointers ?? 0) > 0;
  let fit = rank - STEP;
  if (hasModifier(parameter, "&&")) {
    const isConverted = rank < RANK.exact - STEP && (actual.kind !== "instance" || rank <= RANK.userDefined);
    if (isDeduced) fit = isConst ? fit : rank;
    else if (isTemporary || isConverted) fit = rank;
    else fit = isTemporary === false ? FIT.none : fit - STEP;
  } else if (hasModifier(parameter, "&") && !takesConst) {
    if (isTemporary || rank === RANK.userDefined || (isConst && !isDeduced)) fit = FIT.unlikely / 2;
    else if (!isConst) fit = rank;
  }
  fit = rank === FIT.none ? FIT.none : fit;
  return actual.isGuess ? asGuess(fit) : fit;
}

/** A function beats a template, and a template one that is less specialized. */
function tieBreaker(overload: Entity, given: (Entity | undefined)[], typeArgs: number): number {
  const { file, generics = [], parameters } = overload;
  const penalty = Number(file.entitiesAt(parameters).some(({ isRest }) => isRest));
  if (generics.length === 0) return FIT.same - penalty * TIE;
  // A parameter that is neither given, nor deduced, nor has a default, leaves the template unusable.
  const isDeducible =
    given.length > 0 || file.entitiesAt(generics.slice(typeArgs)).every(({ isOptional }) => isOptional);
  const spelt = given.reduce((sum, each) => {
    const type = valueAt(file, each?.type);
    return sum + specificity(type) + (type?.isConst ? 0.5 : 0);
  }, 0);
  return isDeducible ? FIT.same - TIE * (2 + penalty + 1 / (1 + spelt)) : FIT.none;
}
