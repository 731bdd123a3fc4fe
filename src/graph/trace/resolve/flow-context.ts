// What a flow has learnt on its way to an expression, which narrows what it takes from there.

import { inherits, isA } from "./ancestry.ts";
import type { CallSite } from "./call-sites.ts";
import { valueAt } from "./evaluate.ts";
import { indexInto } from "./library.ts";
import type { Entity } from "./source-file.ts";

/** How many calls, one inside the other, are told apart from the other calls of their functions. */
const MAX_ENTERED = 2;

/** The call by which a function's results were reached. */
export interface Entered extends CallSite {
  called: Entity;
  outer?: Entered;
}

/** Sorted, and without repeats. */
export type Keys = readonly string[];

/** A variable is one of these keys, or else what is stored under it would not have been looked up. */
export interface Assumption {
  variable: Entity;
  keys: Keys;
}

export interface Context {
  /** For each level of collections, the keys by which a thing is taken from it. */
  keys?: readonly (Keys | undefined)[];
  assumed?: Assumption;
  /** A class that `this` is known to have, which keeps apart what is given to the subclasses of one base. */
  holder?: Entity;
  /** The type that an object must have to get from here to where the flow started. */
  bound?: Entity;
  entered?: Entered;
  /** The way led through a field. */
  isStored?: boolean;
  /** Classes are sought, for the objects that are made of them. */
  isMade?: boolean;
  /** It led through a call that may be of another method of that name. */
  isUnsure?: boolean;
}

export type Typed = Pick<Entity, "file" | "type">;

/** Whether one object can have both types. Any class may implement an interface further down. */
export const mayBeOne = (a: Entity | undefined, b: Entity | undefined): boolean =>
  !a || !b || a.isAbstract === true || b.isAbstract === true || isA(a, b) || inherits(b, a);

export const narrower = (a: Entity | undefined, b: Entity | undefined): Entity | undefined =>
  a && (!b || inherits(a, b)) ? a : b;

/** The one class or interface that is written for a variable or a function's result, or for the things in it. */
export function writtenType({ file, type }: Typed, depth: number): Entity | undefined {
  const written = file.expr(type);
  let value = valueAt(file, written?.[0] === "tested" ? written[2] : type);
  for (let level = 0; level < depth; level++) value = value && !value.isGuess ? indexInto(value) : undefined;
  return value?.kind === "instance" && !value.isGuess && !value.isSelf ? value.type : undefined;
}

export function entering(call: Entered, outer: Entered | undefined, room = MAX_ENTERED - 1): Entered {
  return { ...call, outer: outer && room > 0 ? entering(outer, outer.outer, room - 1) : undefined };
}

const coversCall = (a: Entered | undefined, b: Entered | undefined): boolean =>
  !a || (a.file === b?.file && a.callee === b.callee && coversCall(a.outer, b.outer));

const coversKeys = (a: Keys | undefined, b: Keys | undefined): boolean =>
  !a || a === b || (b?.every((key) => a.includes(key)) ?? false);

/** Whether a visit in context `a` finds all that one in `b` would. */
export const covers = (a: Context, b: Context): boolean =>
  (!a.holder || a.holder === b.holder) &&
  (!a.bound || a.bound === b.bound) &&
  (!a.isStored || b.isStored === true) &&
  (!a.isUnsure || b.isUnsure === true) &&
  !a.isMade === !b.isMade &&
  coversCall(a.entered, b.entered) &&
  (!a.assumed || (a.assumed.variable === b.assumed?.variable && coversKeys(a.assumed.keys, b.assumed.keys))) &&
  (a.keys?.every((keys, depth) => coversKeys(keys, b.keys?.[depth])) ?? true);
