// The little that is assumed about a standard library: how its containers, wrappers and iterators hand on their contents.

import type { Arguments } from "../../../graph/trace/resolve/arguments.ts";
import type { SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import type { Expr, ExprId, Invocation } from "../usage-form.ts";
import type { LibraryTypes } from "./library-types.ts";
import type { External, Maybe, Value } from "./values.ts";

export type Names = ReadonlySet<string>;

export const names = (list: string): Names => new Set(list.trim().split(/\s+/));

/** Each method of `table`'s lists, with the type that it gives. */
export const results = (table: Record<string, string>): ReadonlyMap<string, string> =>
  new Map(Object.entries(table).flatMap(([type, methods]) => [...names(methods)].map((method) => [method, type])));

export interface Library {
  /** Types that hold one value, such as a promise. */
  wrappers?: Names;
  /** Types that have the members of what they hold. */
  pointers?: Names;
  /** Methods whose result holds what their receiver holds. */
  keeping?: Names;
  /** Methods that give one of the things that a collection holds. */
  yielding?: Names;
  /** The type that those put around it. */
  optional?: string;
  /** Methods that give what a wrapper holds. */
  unwrapping?: Names;
  /** Methods that hand each thing to a callback. */
  visiting?: Names;
  /** Methods whose result holds what their callback returns, or the things in that. */
  mapping?: Names;
  flatMapping?: Names;
  /** The methods and properties that list a map's keys, its values, and its pairs. */
  keys?: Names;
  values?: Names;
  entries?: Names;
  /** Looping over a map gives its keys, and not its pairs. */
  loopsOverKeys?: boolean;
  /** Functions whose result holds what their first argument holds. */
  collecting?: Names;
  /** Functions that give one of the things in their first argument. */
  picking?: Names;
  /** Methods that make a test double, which is of no class of the project but the one that it stands in for. */
  doubling?: Names;
  /** Methods that give their first argument, or what their block last returned. */
  folding?: Names;
  /** Functions and methods that give a string in another case or type, so that it is still the same key. */
  respelling?: Names;
  /** Functions that never return. */
  raising?: Names;
  /** Functions that give back their first argument. */
  passing?: Names;
  /** The methods of the language's own classes, which a value of no known class may well be calling. */
  standard?: Names;
  /** Methods that every value has. */
  universal?: Names;
  /** Methods whose names tell their result's type, which picks overloads. */
  scalars?: ReadonlyMap<string, string>;
  types?: LibraryTypes;
  /** The method of `types` that a property stands for. */
  getterOf?(property: string): string;
  /** The type that holds a value or null, and whether a type needs it for that; undefined if that is not known. */
  nullable?: { name: string; wraps(type: Value): boolean | undefined };
  /** The usual name of a type that has two. */
  synonyms?: ReadonlyMap<string, string>;
  /** A type inside a generic one, such as its iterator. */
  nestedType?(holder: External, name: string): Maybe;
  /** Generic types that have a base of the same name without type parameters. */
  untyped?: Names;
  /** Whether a generic type converts only to itself with the very same type arguments. */
  isInvariant?(type: Value): boolean;
  /** Whether a literal converts to a type that a variable of the literal's type would not. */
  takesLiteral?(declared: Value, written: Expr | undefined): boolean;
  /** Each of these is asked before the tables. */
  resultOf?(called: External, args: Arguments, typeArgs: Maybe[]): { value: Maybe } | undefined;
  fieldOf?(holder: External, name: string): Maybe;
  callbackOf?(holder: External, method: string): Maybe;
  /** The collection whose things a call hands to one parameter of its callback. */
  itemsVisited?(file: SourceFile, call: Invocation, position: number): ExprId | undefined;
  /** The type of the callback of a function that is no collection's. Its `holder` is what `this` is inside. */
  scopeOf?(called: External, args: Arguments): Maybe;
  /** What one of its function types takes and gives. */
  signatureOf?(type: External): { parameters: Maybe[]; result: Maybe } | undefined;
  elementOf?(items: Value): Maybe;
}

export const MAP = /map|dict|^(?:record|seq2)$/i;
export const NUMBER_OR_STRING = /^(?:Integer|int|long|short|byte|float|double|decimal|boolean|string)$/i;
