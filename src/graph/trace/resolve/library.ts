// What calls into a standard library give, going by the tables of the caller's language.
import { MAP, names } from "../../../languages/shared/resolve/library.ts";
import {
  type External,
  external,
  guessIf,
  type Maybe,
  mapOptions,
  type Value,
} from "../../../languages/shared/resolve/values.ts";
import type { Space } from "../../../languages/shared/usage-form.ts";
import type { Arguments } from "./arguments.ts";
import { resultOfMember, returnOf } from "./calls.ts";
import { valueAt } from "./evaluate.ts";
import type { SourceFile } from "./source-file.ts";

const SEQUENCE =
  /list|set$|array|^vec|slice|queue|deque|stack|iter|generator|sequence|collection|enumera|stream|span|^chan$|^seq/i;

/** Ordinary words that libraries everywhere use for methods, in lower case and without underscores. */
const COMMON =
  names(`add append apply assign at bind call catch clear clone close concat contains containskey copy count
  create decode delete dispose each emit empty encode end endswith entries equals error exec exists extend filter find finish first
  flush fmt foreach format from get gethashcode getvalue has hash hashcode includes index indexof insert into isempty items iter join json
  keys kind last len length lock log lower map match matches max min name new next off on open parse path poll pop push put read
  readline reduce reject remove replace reset resolve reverse run search seek send set setdefault shift size slice sort split start
  startswith string strip take test text then tojson tostring trim type unwrap update upper value valueof values wait warn write
  backtrace dup freeze getmessage message toa toh toi tos tosym`);

/** Whether a call of this method says little about its receiver. */
export function isCommonMethod(name: string, { rules: { library } }: SourceFile): boolean {
  const isStandard = library.keeping?.has(name) || library.unwrapping?.has(name);
  return isStandard || COMMON.has(name.toLowerCase().replace(/[_?!]/g, "")) || /^__\w+__$/.test(name);
}

/** What a smart pointer points to; anything else as it is. */
export function pointee(value: Value, { rules }: SourceFile): Maybe {
  return value.kind === "external" && rules.library.pointers?.has(value.name) && !value.holder ? value.args[0] : value;
}

export function unwrapped(file: SourceFile, value: Value): Maybe {
  const { rules } = file;
  if (value.kind === "external")
    return rules.library.wrappers?.has(value.name) ? value.args[0] : guessIf(true, external(""));
  // Awaiting what is no promise gives the thing itself.
  return rules.isTyped ? rules.associatedType?.(value, "Output", file) : value;
}

export function indexInto(items: Value): Maybe {
  if (items.kind !== "external") return undefined;
  if (MAP.test(items.name)) return items.args[1];
  return SEQUENCE.test(items.name) || /^tuple$/i.test(items.name)
    ? guessIf(items.args.length > 1, items.args[0])
    : undefined;
}

/** What a loop's first variable is. */
export function elementOf(file: SourceFile, items: Value): Maybe {
  const { library, associatedType, iterateMethod } = file.rules;
  if (items.kind === "instance") {
    if (associatedType) return associatedType(items, "Item", file);
    const iterator = resultOfMember(file, items, iterateMethod);
    return iterator?.kind === "external" ? iterator.args[0] : undefined;
  }
  const own = library.elementOf?.(items);
  if (own || items.kind !== "external") return own;
  if (MAP.test(items.name)) return library.loopsOverKeys ? items.args[0] : external("tuple", ...items.args);
  return library.wrappers?.has(items.name) || SEQUENCE.test(items.name) ? items.args[0] : indexInto(items);
}

/** The function type that a library method expects of its callback, as the list of its parameters' types. */
export function callbackOfLibrary(file: SourceFile, { holder, name }: External): Maybe {
  if (holder?.kind !== "external") return undefined;
  const { library, isTyped } = file.rules;
  const own = library.callbackOf?.(holder, name);
  if (own || !library.visiting?.has(name)) return own;
  if (MAP.test(holder.name)) return external("Func", ...(isTyped ? holder.args : holder.args.toReversed()));
  const element = guessIf(holder.isGuess, elementOf(file, holder));
  return /sort/i.test(name) ? external("Func", element, element) : external("Func", element);
}

export function resultOfLibrary(called: External, args: Arguments, typeArgs: Maybe[]): Maybe {
  const { file } = args;
  const { holder, name } = called;
  const { library, isTyped } = file.rules;
  if (/^(?:Func|Supplier|Function)$/.test(holder?.kind === "external" ? holder.name : name)) {
    return (holder?.kind === "external" ? holder : called).args.at(-1);
  }
  const isHeld = holder && (holder.kind !== "external" || holder.args.length > 0);
  const listed = holder && listedResult(holder, name, file);
  if (listed) return listed;
  const handedOn =
    library.resultOf?.(called, args, typeArgs) ?? (isHeld ? fromHolder(holder, name, args) : fromArgument(name, args));
  if (handedOn) return handedOn.value;
  const scalar = library.scalars?.get(name);
  if (scalar) return external(scalar);
  if (typeArgs[0] && isTyped) return guessIf(true, typeArgs[0]);
  // A library can only give back one of our types if it was given one.
  const isPlain = (value: Maybe): boolean => value?.kind === "external" && !value.isGuess && value.args.every(isPlain);
  const isClosed = isTyped && !isHeld && args.ids.every((id) => isPlain(valueAt(file, id)));
  if (/^[A-Z]/.test(name) && !isTyped) return external(name);
  return { kind: "external", name: "", args: [], isGuess: !isClosed };
}

function listedResult(holder: Value, member: string, { rules: { library } }: SourceFile): Maybe {
  const owner = holder.kind === "class" ? holder.of : holder;
  if (owner.kind !== "external" || owner.name === "") return undefined;
  // A type that is named by its import has its package for a holder. Any other holder makes this a member's name.
  if (owner.holder && !/^[A-Z]/.test(owner.name)) return undefined;
  return library.types?.resultOf({ ...owner, name: library.synonyms?.get(owner.name) ?? owner.name }, member);
}

export function listedProperty(from: SourceFile, holder: Value, name: string): Maybe {
  return listedResult(holder, from.rules.library.getterOf?.(name) ?? name, from);
}

/** A library's constant or property whose type is plain, or a tuple's numbered field. */
export function fieldOfLibrary(from: SourceFile, holder: Value, name: string, space: Space): Maybe {
  const { rules } = from;
  const listed = space === "value" ? listedProperty(from, holder, name) : undefined;
  if (listed || holder.kind !== "external") return listed;
  return holder.name === "tuple" && /^\d$/.test(name)
    ? holder.args[Number(name)]
    : rules.library.fieldOf?.(holder, name);
}

function fromArgument(name: string, { file, ids }: Arguments): { value: Maybe } | undefined {
  const { passing, collecting } = file.rules.library;
  const isKnown = passing?.has(name) || collecting?.has(name) || ["enumerate", "next", "values"].includes(name);
  const items = isKnown ? valueAt(file, ids[0]) : undefined;
  if (!items) return undefined;
  if (passing?.has(name)) return { value: items };
  if (name === "values") return { value: external("list", indexInto(items)) };
  const element = guessIf(items.isGuess, elementOf(file, items));
  if (name === "next") return { value: element };
  return { value: external("list", name === "enumerate" ? external("tuple", external("int"), element) : element) };
}

function fromHolder(holder: Value, name: string, args: Arguments): { value: Maybe } | undefined {
  const { file, ids } = args;
  const { library } = file.rules;
  if (holder.kind === "function") return name === "bind" ? { value: holder } : undefined;
  if (holder.kind !== "external") {
    return /^(?:clone|to_owned|borrow|borrow_mut)$/i.test(name) ? { value: { ...holder, isGuess: false } } : undefined;
  }
  const [first, second] = holder.args;
  if (library.wrappers?.has(holder.name) && library.unwrapping?.has(name)) return { value: first };
  if (MAP.test(holder.name)) {
    if (library.values?.has(name)) return { value: external("list", second) };
    if (library.keys?.has(name)) return { value: external("list", first) };
    if (library.entries?.has(name)) return { value: external("list", external("tuple", first, second)) };
  }
  if (library.keeping?.has(name)) return { value: holder };
  if (name === "enumerate") return { value: external("list", external("tuple", external("int"), first)) };
  const item = library.yielding?.has(name) ? indexInto(holder) : undefined;
  if (item) return { value: library.optional ? external(library.optional, item) : item };
  const other = /^zip$/i.test(name) ? valueAt(file, ids[0]) : undefined;
  if (other) return { value: external("list", external("tuple", first, elementOf(file, other))) };
  return mapped(holder, name, args);
}

/** What `map` and its kin give, from what their callback returns. */
function mapped(holder: External, name: string, { file, ids }: Arguments): { value: Maybe } | undefined {
  const { mapping, flatMapping } = file.rules.library;
  const callback = flatMapping?.has(name) || mapping?.has(name) ? valueAt(file, ids[0]) : undefined;
  const [mapper] = callback?.kind === "function" ? callback.overloads : [];
  if (!mapper) return undefined;
  const result = returnOf(mapper);
  const element = flatMapping?.has(name) ? mapOptions(result, (items) => elementOf(file, items)) : result;
  if (holder.name === "Result") return { value: external("Result", element, holder.args[1]) };
  return { value: external(name === "find_map" ? "Option" : MAP.test(holder.name) ? "list" : holder.name, element) };
}
