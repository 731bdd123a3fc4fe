// What a call gives, and what it expects of its callbacks.

import {
  type Callable,
  external,
  guessIf,
  identityOf,
  type Maybe,
  mapOptions,
  optionsOf,
  substitute,
  unify,
  unionOf,
  type Value,
} from "../../../languages/shared/resolve/values.ts";
import { type ExprId, type Invocation, isInvocation, NEW_MEMBER, NONE } from "../../../languages/shared/usage-form.ts";
import { ancestryOf, argumentsOf, boundOf, enumOf } from "./ancestry.ts";
import { type Arguments, parametersFor, parametersGiven } from "./arguments.ts";
import { instantiate, substanceOf, valueAt, valueOfEntity, valueOfMeaning } from "./evaluate.ts";
import { lineOf } from "./fit.ts";
import { callbackOfLibrary, resultOfLibrary } from "./library.ts";
import { constructorsOf, declaredMembers, membersOf } from "./members.ts";
import { settled } from "./names.ts";
import { chooseOverload } from "./overloads.ts";
import type { Entity, SourceFile } from "./source-file.ts";

export function resultOfCall(file: SourceFile, [op, callee, ids, written]: Invocation): Maybe {
  const args: Arguments = { file, ids, typeArgs: written };
  const typeArgs = written.map((type) => valueAt(file, type));
  return mapOptions(callableOf(file, valueAt(file, callee), op), (called) => {
    if (called.kind === "class") return construct(called, args, typeArgs);
    if (op === "new" && (called.kind !== "function" || called.overloads[0]?.name !== NEW_MEMBER)) {
      return instantiate(file, called, typeArgs);
    }
    if (called.kind === "external") return resultOfLibrary(called, args, typeArgs);
    return called.kind === "function" ? resultOfFunction(called, args, typeArgs) : undefined;
  });
}

/** The function, class or external that calling a value runs. */
function callableOf(file: SourceFile, value: Maybe, op: Invocation[0] = "call"): Maybe {
  return mapOptions(settled(value), (option) => {
    const substance = option.kind === "generic" ? unionOf(boundOf(option.parameter)) : substanceOf(option);
    if (substance?.kind !== "instance" && substance?.kind !== "package") return substance;
    const callMember = op === "new" ? NEW_MEMBER : file.rules.callMethod;
    const name = substance.kind === "package" ? "default" : callMember;
    const found = membersOf(substance, { name, space: "call", from: file }).filter(
      ({ entities }) => entities.length > 0,
    );
    return unionOf(found.map(valueOfMeaning));
  });
}

/** What a method gives when it is called with these arguments. */
export function resultOfMember(file: SourceFile, object: Value, name: string, ids: ExprId[] = []): Maybe {
  const method = unionOf(declaredMembers(object, { name, space: "call", from: file }).map(valueOfMeaning));
  return mapOptions(method, (called) =>
    called.kind === "function" ? resultOfFunction(called, { file, ids }, []) : undefined,
  );
}

/** A function's result in terms of its own type parameters. */
export function returnOf({ file, type = NONE, values, isAsync }: Entity): Maybe {
  const isInferred = type === NONE;
  const result = isInferred ? values && unionOf(values.map((value) => valueAt(file, value))) : valueAt(file, type);
  const isStream = result?.kind === "external" && /^Async(?:Iter|Gen)|^Generator$/.test(result.name);
  return isAsync && (isInferred || file.rules.declaresAwaitedType) && !isStream ? external("Promise", result) : result;
}

function resultOfFunction(called: Callable, args: Arguments, typeArgs: Maybe[]): Maybe {
  const expanded = args.file.rules.expand?.(called, args);
  if (expanded) return expanded.value;
  const { chosen, possible, isSure } = chooseOverload(called, args);
  const resultOf = (overload: Entity): Maybe => {
    const result = returnOf(overload);
    const generics = mentionsGeneric(result) ? infer(overload, called, args, typeArgs) : called.generics;
    return substitute(result, generics, called.receiver);
  };
  const results = chosen.map(resultOf);
  // A type parameter that is left over says that nothing was learnt from that overload.
  const first = results.find((result) => result && result.kind !== "generic") ?? results[0];
  if (isSure || !first) return first;
  const others = possible.filter((overload) => !chosen.includes(overload)).map(resultOf);
  return guessIf(![...results, ...others].every((result) => areAlike(result, first)), first);
}

const areAlike = (a: Maybe, b: Maybe): boolean => (a && identityOf(a)) === (b && identityOf(b));

interface Signature {
  parameters: Maybe[];
  result: Maybe;
}

/** What a function type takes and gives. */
export function signatureOf(type: Value, from: SourceFile): Signature | undefined {
  if (type.kind === "external") return from.rules.library.signatureOf?.(type);
  const called = callableOf(from, type);
  const [only] = called?.kind === "function" ? called.overloads : [];
  if (!only || called?.kind !== "function") return undefined;
  const given = (value: Maybe): Maybe => substitute(value, called.generics, called.receiver);
  return {
    parameters: only.file.entitiesAt(only.parameters).map((each) => given(valueOfEntity(each))),
    result: given(returnOf(only)),
  };
}

function mentionsGeneric(value: Maybe): boolean {
  return optionsOf(value).some((option) =>
    "args" in option ? option.args.some(mentionsGeneric) : option.kind !== "package" && option.kind !== "namespace",
  );
}

/** What a function's type parameters stand for in one call. A callback at `except` is left out. */
function infer(
  overload: Entity,
  called: Callable,
  args: Arguments,
  typeArgs: Maybe[],
  except?: number,
): Map<Entity, Maybe> {
  const learnt = new Map(called.generics);
  const own = overload.file.entitiesAt(overload.generics);
  for (const [position, parameter] of own.entries()) learnt.set(parameter, typeArgs[position]);
  const extended = valueAt(overload.file, overload.receiver);
  if (extended && called.receiver) learnFrom(extended, called.receiver, learnt, args.file);
  for (const [position, parameter] of parametersGiven(parametersFor(overload, called), args).entries()) {
    const declared = parameter?.type === undefined ? undefined : valueOfEntity(parameter);
    const isWrittenInPlace = declared?.kind === "instance" && declared.type.name === "";
    if (position === except || !(isWrittenInPlace || mentionsGeneric(declared))) continue;
    const actual = valueAt(args.file, args.ids[position]);
    // A later lambda's own parameters may depend on this one.
    if (actual?.kind === "function" && args.file.rules.isTyped && position > (except ?? Infinity)) continue;
    if (actual) learnFrom(declared as Value, parameter?.isRest ? external("Array", actual) : actual, learnt, args.file);
  }
  for (const parameter of own) {
    const [bound] = boundOf(parameter);
    if (!learnt.get(parameter))
      learnt.set(parameter, guessIf(true, valueAt(overload.file, parameter.values?.[0]) ?? bound));
  }
  return learnt;
}

function learnFrom(declared: Value, actual: Value, learnt: Map<Entity, Maybe>, from: SourceFile): void {
  const [callback] =
    actual.kind === "function" && declared.kind !== "function" && from.rules.infersExactly ? actual.overloads : [];
  const wanted = callback && signatureOf(declared, from)?.result;
  if (callback && wanted) {
    const result = returnOf(callback);
    if (result) learnFrom(wanted, result, learnt, from);
    return;
  }
  const isMaker = declared.kind === "instance" && actual.kind === "class";
  const signature = isMaker ? callableOf(declared.type.file, declared, "new") : declared;
  if (signature?.kind === "function") {
    const [expected] = signature.overloads;
    const [given] = actual.kind === "function" ? actual.overloads : [];
    const result = actual.kind === "class" ? actual.of : given && returnOf(given);
    if (expected) unify(substitute(returnOf(expected), signature.generics), result, learnt);
  } else if (declared.kind === "instance" && actual.kind === "instance" && declared.type !== actual.type) {
    const shared = ancestryOf(actual.type).find((ancestor) => identityOf(ancestor) === declared.type);
    unify(declared, substitute(shared, argumentsOf(actual)), learnt);
  } else if (declared.kind === "external" && actual.kind === "instance") {
    unify(
      declared,
      lineOf(actual, from.rules.library).find((ancestor) => identityOf(ancestor) === declared.name),
      learnt,
    );
  } else unify(declared, actual, learnt);
}

function construct(type: Extract<Value, { kind: "class" }>, args: Arguments, typeArgs: Maybe[]): Maybe {
  const { of, parameters } = type;
  if (of.kind === "instance" && of.type.variantOf !== undefined) return enumOf(of.type);
  if (parameters.length === 0 || typeArgs.length > 0) return instantiate(args.file, type, typeArgs);
  const called: Callable = { kind: "function", overloads: constructorsOf(of) };
  const [overload] = chooseOverload(called, args).chosen;
  const learnt = overload && infer(overload, called, args, []);
  return instantiate(
    args.file,
    type,
    parameters.map((parameter) => learnt?.get(parameter)),
  );
}

export function expectedArgument(file: SourceFile, call: ExprId, position: number): Maybe {
  const expr = file.expr(call);
  if (!isInvocation(expr)) return undefined;
  const [op, callee, ids, written] = expr;
  return mapOptions(callableOf(file, valueAt(file, callee), op), (target) => {
    if (target.kind === "external")
      return file.rules.library.scopeOf?.(target, { file, ids }) ?? callbackOfLibrary(file, target);
    const called: Value = target.kind === "class" ? { kind: "function", overloads: constructorsOf(target.of) } : target;
    if (called.kind !== "function") return undefined;
    const args = { file, ids, typeArgs: written };
    const typeArgs = written.map((type) => valueAt(file, type));
    const expectedBy = (overload: Entity): Maybe => {
      const parameters = parametersFor(overload, called);
      const parameter = parametersGiven(parameters, args)[position] ?? parameters.at(-1);
      if (!parameter) return undefined;
      const generics = infer(overload, called, args, typeArgs, position);
      if (target.kind === "class")
        for (const [at, each] of target.parameters.entries()) if (typeArgs[at]) generics.set(each, typeArgs[at]);
      const declared = valueOfEntity(parameter);
      const expected = parameter.isRest && declared?.kind === "external" ? declared.args[0] : declared;
      const isBare = expected?.kind === "generic" && (!generics.get(expected.parameter) || !file.rules.isTyped);
      return substitute(isBare ? unionOf(boundOf(expected.parameter)) : expected, generics, called.receiver);
    };
    const { chosen, possible, isSure } = chooseOverload(called, args, false);
    const expected = chosen[0] && expectedBy(chosen[0]);
    if (isSure || !expected || !file.rules.isTyped) return guessIf(!isSure, expected);
    // Overloads that differ in what their callback returns still give it the same things.
    const taken = signatureOf(expected, file)?.parameters;
    const agrees = (overload: Entity): boolean => {
      const other = expectedBy(overload);
      const theirs = other && signatureOf(other, file)?.parameters;
      return taken?.length === theirs?.length && taken?.every((type, at) => areAlike(type, theirs?.[at])) === true;
    };
    return guessIf(!taken?.length || !possible.every(agrees), expected);
  });
}

/** The type of a callback's untyped parameter, from the function type that the callback is expected to have. */
export function callbackParameter(callback: Entity | undefined, position: number): Maybe {
  if (!callback) return undefined;
  const { file } = callback;
  const injected = file.rules.injected?.(callback, position);
  if (injected) return injected.value;
  const expected = valueAt(file, callback.context);
  const known = optionsOf(expected).map((option) => {
    const signature = callableOf(file, option) ?? onlyMethodOf(option, file);
    return mapOptions(signature, (type) => {
      if (type.kind === "external") return signatureOf(type, file)?.parameters[position] ?? type.args[position];
      const [overload] = type.kind === "function" ? type.overloads : [];
      const parameter =
        overload && overload !== callback ? overload.file.entity(overload.parameters?.[position]) : undefined;
      return (
        parameter && substitute(valueOfEntity(parameter), (type as Callable).generics, (type as Callable).receiver)
      );
    });
  });
  return guessIf(expected?.isGuess, known.find(Boolean));
}

export function callbackReceiver({ file, context }: Entity): Maybe {
  return mapOptions(valueAt(file, context), (type) => {
    if (type.kind === "external") return type.name === "Func" ? type.holder : undefined;
    const [overload] = type.kind === "function" ? type.overloads : [];
    return (
      overload &&
      substitute(valueAt(overload.file, overload.receiver), (type as Callable).generics, (type as Callable).receiver)
    );
  });
}

/** The method of a functional interface. */
function onlyMethodOf(type: Value, from: SourceFile): Maybe {
  if (type.kind !== "instance") return undefined;
  const { file, members } = type.type;
  const methods = file.entities.filter(
    ({ scope, kind, isAbstract }) => scope === members && kind === "function" && isAbstract,
  );
  if (methods.length !== 1) return undefined;
  return unionOf(declaredMembers(type, { name: (methods[0] as Entity).name, space: "call", from }).map(valueOfMeaning));
}
