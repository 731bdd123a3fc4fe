// What an expression is known to be. `undefined` always means that nothing is known.

import type { Entity, SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import type { ScopeId } from "../usage-form.ts";

export type Maybe = Value | undefined;
export type Generics = ReadonlyMap<Entity, Maybe>;

/** For languages that spell them out: how many pointers lead to a value, and whether what they lead to is constant. */
interface Qualifiers {
  pointers?: number;
  isConst?: boolean;
  /** Set only on the object of a member access. */
  isTemporary?: boolean;
}

export interface Instance extends Qualifiers {
  kind: "instance";
  type: Entity;
  args: Maybe[];
  /** It is `this`, so it becomes the receiver's own type when a member is used. */
  isSelf?: boolean;
  /** Its own members are passed over. */
  isSuper?: boolean;
}

/** Something from outside the workspace, known only by its name and type arguments. */
export interface External extends Qualifiers {
  kind: "external";
  name: string;
  args: Maybe[];
  /** What it is a member of. */
  holder?: Value;
  /** The names of a tuple's parts. */
  labels?: string[];
}

export interface Callable {
  kind: "function";
  overloads: Entity[];
  receiver?: Value;
  generics?: Generics;
  /** The receiver fills the first parameter. */
  isExtension?: boolean;
}

export type Value = { isGuess?: boolean } & Qualifiers &
  (
    | Instance
    | External
    | Callable
    /** A type as a value. `of` is written in terms of `parameters`. */
    | { kind: "class"; of: Value; parameters: Entity[] }
    | { kind: "generic"; parameter: Entity }
    | { kind: "union"; options: Value[] }
    /** A module that is named by a specifier, and one that is a scope of a file. */
    | { kind: "package"; from: SourceFile; source: string }
    | { kind: "namespace"; file: SourceFile; scope: ScopeId }
  );

/** One thing that a name may stand for: declarations, or else a value that has none. */
export interface Meaning {
  entities: Entity[];
  value?: Value;
  receiver?: Value;
  generics?: Generics;
  isExtension?: boolean;
  isGuess?: boolean;
}

/** Bounds that keep recursive generic types finite. */
const MAX_OPTIONS = 8;
const MAX_NESTING = 6;

export const external = (name: string, ...args: Maybe[]): Value => ({ kind: "external", name, args });

export const isNull = (value: Maybe): boolean => value?.kind === "external" && value.name === "null";

/** A constant pointer may still lead to something that is not. */
export const constant = (value: Value): Value => (value.pointers ? value : { ...value, isConst: true });

export const optionsOf = (value: Maybe): Value[] => (value?.kind === "union" ? value.options : value ? [value] : []);

export function guessIf<T extends { isGuess?: boolean }>(isGuess: boolean | undefined, known: T): T;
export function guessIf(isGuess: boolean | undefined, known: Maybe): Maybe;
export function guessIf(isGuess: boolean | undefined, known?: { isGuess?: boolean }): unknown {
  return isGuess && known && !known.isGuess ? { ...known, isGuess } : known;
}

/** What tells one type from another, whatever its arguments. */
export function identityOf(value: Value): unknown {
  switch (value.kind) {
    case "instance":
      return value.type;
    case "class":
      return identityOf(value.of);
    case "external":
      return value.name;
    case "function":
      return value.overloads[0];
    case "generic":
      return value.parameter;
    default:
      return value;
  }
}

/** Any of the values. Null has no members, so it is left out; an unknown one makes the rest a guess. */
export function unionOf(values: readonly Maybe[]): Maybe {
  if (values.length === 1) return values[0];
  const distinct = new Map<unknown, Value>();
  for (const value of values) {
    for (const option of optionsOf(value)) {
      if (isNull(option)) continue;
      const known = distinct.get(identityOf(option));
      const isRicher = !known || ("args" in known && !known.args.some(Boolean));
      if (isRicher) distinct.set(identityOf(option), guessIf(value?.isGuess, option));
    }
  }
  const options = [...distinct.values()].slice(0, MAX_OPTIONS);
  const isGuess = values.includes(undefined) || distinct.size > MAX_OPTIONS;
  if (options.length === 0) return isGuess ? undefined : values[0];
  return guessIf(isGuess, options.length === 1 ? options[0] : { kind: "union", options });
}

/** Applies `change` to each option of a union, or to the one value. */
export function mapOptions(value: Maybe, change: (option: Value) => Maybe): Maybe {
  if (!value) return undefined;
  return guessIf(value.isGuess, unionOf(optionsOf(value).map((option) => guessIf(option.isGuess, change(option)))));
}

/** Puts what they stand for in the place of type parameters and of `this`. */
export function substitute(value: Maybe, generics: Generics | undefined, receiver?: Value, nesting = 0): Maybe {
  if (!generics?.size && !receiver) return value;
  if (nesting > MAX_NESTING) return undefined;
  const inner = (part: Maybe): Maybe => substitute(part, generics, receiver, nesting + 1);
  return mapOptions(value, (option) => {
    switch (option.kind) {
      case "generic":
        return generics?.has(option.parameter) ? qualifiedLike(option, generics.get(option.parameter)) : option;
      case "instance": {
        const isBare = receiver?.kind === "instance" && receiver.type === option.type && !receiver.args.some(Boolean);
        if (option.isSelf && receiver && !isBare)
          return option.pointers ? { ...receiver, pointers: option.pointers } : receiver;
        return { ...option, args: option.args.map(inner), isSelf: option.isSelf && (!receiver || isSelf(receiver)) };
      }
      case "external":
        return { ...option, args: option.args.map(inner) };
      case "class": {
        const of = inner(option.of);
        return of && { ...option, of };
      }
      case "function": {
        const own = [...(option.generics ?? [])].map(([parameter, bound]) => [parameter, inner(bound)] as const);
        return { ...option, generics: new Map([...(generics ?? []), ...own]), receiver: option.receiver ?? receiver };
      }
      default:
        return option;
    }
  });
}

function qualifiedLike({ isConst, pointers }: Value, value: Maybe): Maybe {
  const inner = isConst && value ? constant(value) : value;
  return pointers && inner ? { ...inner, pointers: pointers + (inner.pointers ?? 0) } : inner;
}

const isSelf = (value: Value): boolean => value.kind === "instance" && value.isSelf === true;

/** Learns what type parameters stand for by laying a declared type over an actual one. */
export function unify(declared: Maybe, actual: Maybe, learnt: Map<Entity, Maybe>): void {
  if (!declared || !actual || isNull(actual)) return;
  if (declared.kind === "generic") {
    const pointers = Math.max(0, (actual.pointers ?? 0) - (declared.pointers ?? 0));
    const bare = declared.pointers ? { ...actual, pointers } : actual;
    if (!learnt.get(declared.parameter)) learnt.set(declared.parameter, bare);
  } else if (declared.kind === "union") {
    for (const option of declared.options) unify(option, guessIf(true, actual), learnt);
  } else if (declared.kind === "class" && actual.kind === "class") unify(declared.of, actual.of, learnt);
  else if ("args" in declared && "args" in actual && declared.kind === actual.kind) {
    if (declared.kind === "instance" && identityOf(declared) !== identityOf(actual)) return;
    for (const [position, arg] of declared.args.entries()) {
      unify(arg, guessIf(actual.isGuess, actual.args[position]), learnt);
    }
  }
}
