// How well one function suits a call, once its type parameters are learnt from the receiver and the arguments.

import type { Library } from "../../../languages/shared/resolve/library.ts";
import {
  type Callable,
  identityOf,
  isNull,
  type Maybe,
  substitute,
  type Value,
} from "../../../languages/shared/resolve/values.ts";
import { type ExprId, SPREAD } from "../../../languages/shared/usage-form.ts";
import { boundOf } from "./ancestry.ts";
import { type Arguments, labelOf, parametersFor, parametersGiven } from "./arguments.ts";
import { returnOf, signatureOf } from "./calls.ts";
import { valueAt } from "./evaluate.ts";
import { argsOf, fitOf, isKnown, isOptionalValue, lineOf } from "./fit.ts";
import { isInferable } from "./inferable.ts";
import { FIT, STEP } from "./scores.ts";
import type { Entity } from "./source-file.ts";

export type Called = Pick<Callable, "receiver" | "generics" | "isExtension">;

/** What a type argument that is spelt out adds to a fit, so that `List<int>` wins over `List<T>`. */
const SPECIFIC = 0.001;
/** What each default that is used takes away. It only breaks ties. */
const DEFAULTED = 0.00001;
/** Counted like type arguments, it outweighs the few steps between a collection and its furthest generic base. */
const UNTYPED = (-5 * STEP) / SPECIFIC;
const CONFLICT = -Infinity;
const MAX_NESTING = 4;

/**
 * One score for the receiver of an extension, one for each argument, and a last for the shape of the list. What a lambda
 * returns depends on the types that it is given, so `readsLambdas` is false while those are worked out.
 */
export function fitsOf(overload: Entity, called: Called, args: Arguments, readsLambdas: boolean): number[] {
  const { file, ids, typeArgs = [] } = args;
  if (file.rules.fitsOf) return file.rules.fitsOf(overload, called, args);
  const own = overload.file.entitiesAt(overload.generics);
  const trial = new Trial(args, called, own, readsLambdas);
  const parameters = parametersFor(overload, called);
  const given = parametersGiven(parameters, args);
  const extended = valueAt(overload.file, overload.receiver);
  const ofReceiver = extended && called.receiver ? trial.fitOfReceiver(called.receiver, extended) : FIT.anything;
  let isExpanded = parameters.some(({ isRest }) => isRest);
  const fits = ids.map((id, position) => {
    const parameter = given[position] ?? parameters.at(-1);
    if (id === SPREAD && ids.length > 1) return parameter?.isRest ? FIT.same : FIT.unlikely;
    if (parameter && file.rules.mayPass?.(file, id, parameter, called) === false) return FIT.none;
    const declared = parameter && valueAt(parameter.file, parameter.type);
    if (!parameter?.isRest || declared?.kind !== "external") return trial.fitOfArgument(id, declared);
    const mayBeWhole = ids.length === parameters.length || labelOf(file, id) !== undefined;
    const actual = valueAt(file, id);
    const whole = mayBeWhole && isKnown(actual) && !isNull(actual) ? trial.fitOfArgument(id, declared) : FIT.none;
    if (whole <= FIT.possible) return Math.max(whole, trial.fitOfArgument(id, declared.args[0]));
    isExpanded = false;
    return whole;
  });
  const isMiscounted = typeArgs.length > 0 && typeArgs.length !== own.length;
  const isOutOfBounds = own.some((parameter, at) => {
    const written = valueAt(file, typeArgs[at]);
    return file.rules.infersExactly && isKnown(written) && !trial.learn(parameter, written);
  });
  const isUnusable = isMiscounted || isOutOfBounds || (file.rules.infersExactly && !isInferable(overload, given, args));
  if (isUnusable && file.rules.isTyped && !overload.isConstructor) return [ofReceiver, ...fits, FIT.none];
  // A fixed list is preferred to a variable one, and then the fewest defaults.
  const defaults = parameters.filter((each) => (each.isOptional || !each.isRest) && !given.includes(each)).length;
  const shape = (isExpanded ? FIT.subtype : FIT.same) - defaults * DEFAULTED;
  return [ofReceiver, ...fits, ids.includes(SPREAD) ? FIT.same : shape];
}

/** Whether one of the two is known to be a value type, and the other known not to be. */
function differInStorage(parameter: Entity, actual: Value, { nullable }: Library): boolean {
  const [wanted, given] = [nullable?.wraps({ kind: "generic", parameter }), nullable?.wraps(actual)];
  return wanted !== undefined && given !== undefined && wanted !== given;
}

/** One function, tried against one call. */
class Trial {
  private readonly learnt: Map<Entity, Maybe>;
  private readonly library: Library;
  private readonly isExact: boolean;

  constructor(
    private readonly args: Arguments,
    private readonly called: Called,
    own: Entity[],
    private readonly readsLambdas: boolean,
  ) {
    const { file, typeArgs } = args;
    this.learnt = new Map(own.map((parameter, at) => [parameter, valueAt(file, typeArgs?.[at])]));
    this.library = file.rules.library;
    this.isExact = file.rules.infersExactly === true;
  }

  /** Extensions were found by their receiver's type, so only its arguments can rule one out. */
  fitOfReceiver(receiver: Value, extended: Value): number {
    const fit = this.called.isExtension ? this.fitOfValue(receiver, extended) : FIT.subtype;
    return this.called.isExtension ? fit : Math.max(FIT.none, fit + SPECIFIC * this.match(extended, receiver));
  }

  fitOfArgument(id: ExprId, written: Maybe): number {
    const { file } = this.args;
    const actual = valueAt(file, id);
    const declared = substitute(written, this.called.generics);
    const settled = (declared?.kind === "generic" && this.learnt.get(declared.parameter)) || declared;
    if (settled && this.library.takesLiteral?.(settled, file.expr(id))) return FIT.converted;
    const isFixed = written?.kind === "generic" && this.called.generics?.has(written.parameter) === true;
    if (!isFixed) return this.fitOfValue(actual, declared);
    // The receiver's type argument may have been inferred too narrowly.
    return isKnown(declared)
      ? Math.max(FIT.unlikely / 2, this.fitOfFixed(actual, declared))
      : fitOf(actual, written, this.library);
  }

  private fitOfValue(actual: Maybe, declared: Maybe): number {
    const fit = fitOf(actual, declared, this.library);
    if (fit === FIT.none || !isKnown(actual) || !declared) return fit;
    if (declared.kind === "generic") return this.fitOfInferred(actual, declared.parameter, fit);
    if (actual.kind === "function") return this.fitOfCallback(actual, declared, fit);
    return Math.max(FIT.none, fit + SPECIFIC * this.match(declared, actual));
  }

  /** For a type parameter whose meaning is settled. It yields to a parameter that spells the same type out. */
  private fitOfFixed(actual: Maybe, declared: Value): number {
    if (declared.kind === "generic" && isKnown(actual) && !isNull(actual)) {
      const isSame = [actual, ...lineOf(actual, this.library)].some((type) => identityOf(type) === declared.parameter);
      return isSame ? FIT.same - SPECIFIC : FIT.unlikely;
    }
    const fit = fitOf(actual, declared, this.library);
    return fit > FIT.possible ? fit - SPECIFIC : fit;
  }

  private fitOfInferred(actual: Value, parameter: Entity, fit: number): number {
    if (!this.learnt.has(parameter)) return identityOf(actual) === parameter ? FIT.same : fit;
    const known = this.learnt.get(parameter);
    if (this.isExact && isKnown(known)) {
      const widens = !isNull(actual) && fitOf(known, actual, this.library) > FIT.possible;
      return Math.max(this.fitOfFixed(actual, known), widens ? FIT.unlikely : FIT.none);
    }
    if (isNull(actual) || actual.kind === "function") return this.isExact ? FIT.unlikely : fit;
    if (!this.learn(parameter, actual)) return FIT.none;
    return this.isExact ? FIT.same - STEP / 2 : fit;
  }

  private fitOfCallback({ overloads: [callback, other] }: Callable, declared: Value, fit: number): number {
    // A lambda has a type of its own only if its parameters have.
    const isUntyped = callback?.file.entitiesAt(callback.parameters).some(({ type }) => type === undefined);
    if (this.isExact && isUntyped && identityOf(declared) === "object") return FIT.none;
    const signature = this.isExact && this.readsLambdas && !other ? signatureOf(declared, this.args.file) : undefined;
    if (!signature || !callback) return fit;
    const result = returnOf(callback);
    const isVoid = (type: Maybe): boolean => type !== undefined && identityOf(type) === "void";
    const givesNothing = isVoid(result) || (callback.type === undefined && !callback.values && !callback.isAsync);
    // A lambda that is one expression may drop its value.
    if (isVoid(signature.result)) return givesNothing ? fit + STEP : isKnown(result) ? fit - STEP : fit;
    if (givesNothing) return FIT.unlikely;
    if (!isKnown(result)) return fit;
    const isAwaited =
      callback.isAsync && signature.result?.kind === "external" && this.library.wrappers?.has(signature.result.name);
    const [given, wanted] = isAwaited
      ? [result, signature.result].map((each) => (each && "args" in each ? each.args[0] : undefined))
      : [result, signature.result];
    const ofResult = this.fitOfValue(given, wanted);
    return ofResult === FIT.none ? FIT.none : fit + STEP * ofResult;
  }

  /** False if the type is outside the parameter's bounds. */
  learn(parameter: Entity, actual: Value): boolean {
    this.learnt.set(parameter, actual);
    const { library } = this;
    const bounds = boundOf(parameter).filter(({ kind }) => kind === "instance" || kind === "external");
    if (isOptionalValue(actual, library)) return bounds.length === 0 && !parameter.isValueType;
    if (differInStorage(parameter, actual, library)) return false;
    // Which interfaces a library's type has is seldom known.
    return (
      actual.kind === "generic" ||
      bounds.every(
        (bound) =>
          (bound.kind === "external" && !library.types?.has(bound.name)) || fitOf(actual, bound, library) > FIT.none,
      )
    );
  }

  /** Lays a declared type over an actual one. Gives how many of its type arguments are spelt out and agree, or `CONFLICT`. */
  private match(declared: Value, actual: Value, nesting = 0): number {
    if (!isKnown(actual) || !("args" in declared) || nesting > MAX_NESTING) return 0;
    if (isOptionalValue(declared, this.library) && !isOptionalValue(actual, this.library))
      return this.fitOfValue(actual, declared.args[0]) === FIT.none ? CONFLICT : 0;
    const same = lineOf(actual, this.library).filter((type) => identityOf(type) === identityOf(declared));
    const scores = same.map((type) => {
      const args = "args" in type ? type.args : [];
      // A generic collection is further from its untyped namesake than from any generic base, and is not made from it.
      if (
        this.library.untyped?.has(declared.kind === "external" ? declared.name : "") &&
        args.length !== declared.args.length
      )
        return args.length > 0 ? UNTYPED : CONFLICT;
      if (this.library.isInvariant?.(declared) && declared.args.some((arg, at) => this.differ(arg, args[at])))
        return CONFLICT;
      if (args.length !== declared.args.length)
        return args.length > 0 && signatureOf(declared, this.args.file) ? CONFLICT : 0;
      return declared.args.reduce((sum, arg, at) => sum + this.matchArgument(arg, args[at], nesting + 1), 0);
    });
    return scores.length > 0 ? Math.max(...scores) : 0;
  }

  private matchArgument(declared: Maybe, actual: Maybe, nesting: number): number {
    if (!declared || !isKnown(actual) || isNull(actual) || actual.kind === "union") return 0;
    if (declared.kind === "generic") {
      if (!this.learnt.has(declared.parameter)) return 0;
      const known = this.learnt.get(declared.parameter);
      if (!isKnown(known)) return this.learn(declared.parameter, actual) ? 0 : CONFLICT;
      return !this.isExact || this.areRelated(known, actual) ? 0 : CONFLICT;
    }
    if (!this.areRelated(declared, actual)) return CONFLICT;
    if (this.isExact && actual.kind === "generic" && fitOf(actual, declared, this.library) === FIT.none) return -1;
    return (identityOf(declared) === identityOf(actual) ? 2 : 1) + this.match(declared, actual, nesting);
  }

  /** Whether two types are surely not one. A type parameter of the caller's is no other type. */
  private differ(declared: Maybe, actual: Maybe): boolean {
    if (!isKnown(declared) || !isKnown(actual) || declared.kind === "generic" || actual.kind === "union") return false;
    if (actual.kind === "generic") return actual.parameter.file === this.args.file;
    if (isNull(actual) || isOptionalValue(declared, this.library) || isOptionalValue(actual, this.library))
      return false;
    return (
      identityOf(declared) !== identityOf(actual) ||
      argsOf(declared).some((arg, at) => this.differ(arg, argsOf(actual)[at]))
    );
  }

  /** Variance is not recorded, so either may be the subtype. A value type has no variance. */
  private areRelated(a: Value, b: Value): boolean {
    const { library } = this;
    if (isOptionalValue(a, library) !== isOptionalValue(b, library)) return false;
    if (a.kind === "generic" || b.kind === "generic" || !isKnown(a)) return true;
    if (library.nullable?.wraps(a) || library.nullable?.wraps(b)) return identityOf(a) === identityOf(b);
    return fitOf(a, b, library) > FIT.none || fitOf(b, a, library) > FIT.none;
  }
}
