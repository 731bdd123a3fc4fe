// The little that is assumed about standard libraries: how containers, wrappers and iterators hand on their contents.

import {
  type External,
  external,
  guessIf,
  type Maybe,
  mapOptions,
  type Value,
} from "../../../languages/resolution/values.ts";
import { resultOfMember, returnOf } from "./calls.ts";
import { valueAt } from "./evaluate.ts";
import { associatedType } from "./members.ts";
import type { Arguments } from "./overloads.ts";
import type { SourceFile } from "./source-file.ts";

/** Methods are matched in lower case and without underscores, so that one list serves every language. */
const words = (list: string): Set<string> => new Set(list.split(/\s+/));
const plain = (name: string): string => name.toLowerCase().replace(/[_?!]/g, "");

const POINTERS = words("Box Arc Rc Pin Cow Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard LazyLock Lazy");
const CELLS = words("Mutex RwLock RefCell Cell OnceLock OnceCell");
const WRAPPERS = words(
  "Option Optional Result Poll Promise PromiseLike Future Awaitable Task ValueTask Nullable ContextVar ThreadLocal AtomicReference",
);
const MAP = /map|dict|^record$/i;
const PAIR = /^(?:tuple|KeyValuePair|Entry)$/;
const SEQUENCE =
  /list|set$|array|^vec|slice|queue|deque|stack|iter|generator|sequence|collection|enumera|stream|span|^chan$|^seq/i;

/** Methods whose result holds what their receiver holds. */
const KEEPING =
  words(`clone cloned copied copy toowned tovec tolist toarray asref asmut asderef asderefmut asslice borrow
  borrowmut iter itermut intoiter iterator stream filter where rev reverse reversed toreversed sort sorted tosorted orderby
  slice sublist concat chain skip take peekable distinct drain collect ok okor okorelse maperr or orelse configureawait
  takewhile skipwhile dropwhile stepby byref fuse cycle inspect inspecterr context withcontext limit thenby
  orderbydescending thenbydescending asenumerable asreadonly`);
/** Methods that give one of the things that their receiver holds. */
const YIELDING = words(`get getmut getordefault getvalueordefault computeifabsent setdefault at first last pop popleft
  popfront popback shift peek poll dequeue next find remove single firstordefault lastordefault singleordefault getfirst
  getlast nth nextback firstmut lastmut maxby minby maxbykey minbykey findlast elementat`);
const UNWRAPPING = words(`unwrap expect unwrapor unwraporelse unwrapordefault orelse orelseget orelsethrow get intoinner
  getorinit getorinsert getorinsertwith orinsert orinsertwith ordefault`);
/** Methods that hand each thing to a callback. */
const VISITING =
  words(`foreach map flatmap filtermap findmap filter where select selectmany find findindex findlast some
  every any all anymatch allmatch position sort tosorted sortby sortbykey orderby retain removeif then andthen ifpresent
  inspect issomeand mapor maporelse first firstordefault single count takewhile skipwhile dropwhile partition
  isokand isnoneor tryforeach maxbykey minbykey maxby minby groupby thenby orderbydescending todictionary sum nonematch`);
const MAKING = words("new default withcapacity from");
/** Functions whose result holds what their first argument holds. */
const COLLECTING = words("list set tuple sorted reversed iter frozenset from copy deepcopy copyof unmodifiablelist");
const PASSING = words("requirenonnull checknotnull freeze oncevalue oncevalues memoize usecallback");
/** Rust's methods that hand a `Result`'s error to a callback. */
const RECOVERING = words("maperr orelse unwraporelse inspecterr");
/** Rust's conversions that may fail, to the type that they are called on or with. */
const TRYING = words("parse fromstr tryfrom downcast downcastref downcastmut");

const BOX = /^(?:Integer|int|long|short|byte|float|double|decimal|boolean|string)$/i;
const STRING_TO_STRING = words(
  "trim strip replace replaceall substring tolowercase touppercase tolower toupper format join concat",
);
const SCALARS = new Map(
  Object.entries({
    String: "tostring getname getsimplename getmessage",
    Class: "getclass",
    Type: "gettype",
    int: "size length hashcode gethashcode ordinal indexof compareto parseint",
    char: "charat",
    boolean: "equals isempty iserr isnone isok issome contains containskey startswith endswith",
  }).flatMap(([type, methods]) => [...words(methods)].map((method) => [method, type] as const)),
);

/** Methods that the standard types have, so that a call of one says little about its receiver. */
const COMMON =
  words(`add append apply assign at bind call catch clear clone close concat contains containskey copy count
  create decode delete dispose each emit empty encode end endswith entries equals error exec exists extend filter find finish first
  flush fmt foreach format from get gethashcode getvalue has hash hashcode includes index indexof insert into isempty items iter join json
  keys kind last len length lock log lower map match matches max min name new next off on open parse path poll pop push put read
  readline reduce reject remove replace reset resolve reverse run search seek send set setdefault shift size slice sort split start
  startswith string strip take test text then tojson tostring trim type unwrap update upper value valueof values wait warn write
  backtrace dup freeze getmessage message toa toh toi tos tosym`);

export function isCommonMethod(name: string): boolean {
  const word = plain(name);
  return COMMON.has(word) || KEEPING.has(word) || UNWRAPPING.has(word) || /^__\w+__$/.test(name);
}

/** What a Rust smart pointer points to; anything else as it is. */
export function pointee(value: Value, { rules }: SourceFile): Maybe {
  if (!rules.hasCrates || value.kind !== "external" || !POINTERS.has(value.name) || value.holder) return value;
  return value.args[0];
}

export function unwrapped(file: SourceFile, value: Value): Maybe {
  if (value.kind === "external" && WRAPPERS.has(value.name)) return value.args[0];
  if (value.kind === "external") return guessIf(true, external(""));
  // Awaiting what is no promise gives the thing itself.
  return file.rules.isTyped ? associatedType(value, "Output", file) : value;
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
  if (items.kind === "instance") {
    if (file.rules.hasCrates) return associatedType(items, "Item", file);
    const iterator = resultOfMember(file, items, file.rules.rebinds ? "__iter__" : "iterator");
    return iterator?.kind === "external" ? iterator.args[0] : undefined;
  }
  if (items.kind !== "external") return undefined;
  const { dialect } = file.usage;
  if (dialect === "go" && items.name === "slice") return external("int");
  if (!MAP.test(items.name))
    return WRAPPERS.has(items.name) || SEQUENCE.test(items.name) ? items.args[0] : indexInto(items);
  return dialect === "go" || dialect === "python" ? items.args[0] : external("tuple", ...items.args);
}

/** The function type that a library method expects of its callback, as the list of its parameters' types. */
export function callbackOfLibrary(file: SourceFile, { holder, name }: External): Maybe {
  if (holder?.kind !== "external") return undefined;
  if (holder.name === "Result" && RECOVERING.has(plain(name))) return external("Func", holder.args[1]);
  if (!VISITING.has(plain(name))) return undefined;
  if (MAP.test(holder.name)) return external("Func", ...(file.rules.isTyped ? holder.args : holder.args.toReversed()));
  const element = guessIf(holder.isGuess, elementOf(file, holder));
  return /sort/i.test(name) ? external("Func", element, element) : external("Func", element);
}

export function resultOfLibrary(called: External, args: Arguments, typeArgs: Maybe[]): Maybe {
  const { file } = args;
  const argument = (): Maybe => valueAt(file, args.ids[0]);
  const [holder, method] = [called.holder, plain(called.name)];
  if (/^(?:Func|Supplier|Function)$/.test(holder?.kind === "external" ? holder.name : called.name)) {
    return (holder?.kind === "external" ? holder : called).args.at(-1);
  }
  const type = holder?.kind === "class" ? holder.of : holder;
  if (type && file.rules.hasCrates && MAKING.has(method) && (type.kind !== "external" || /^[A-Z]/.test(type.name))) {
    const wraps = type.kind === "external" && (POINTERS.has(type.name) || CELLS.has(type.name));
    return wraps ? external(type.name, argument()) : ({ ...type, holder: undefined, isGuess: false } as Value);
  }
  const converted = typeArgs[0] ?? (holder?.kind === "class" ? type : undefined);
  if (file.rules.hasCrates && converted && TRYING.has(method))
    return external("Result", { ...converted, isGuess: false });
  if (file.rules.hasCrates && method === "tostring") return external("String");
  const isHeld = holder && (holder.kind !== "external" || holder.args.length > 0);
  const handedOn = isHeld ? fromHolder(holder, method, args) : fromArgument(method, argument, file);
  if (handedOn) return handedOn.value;
  const scalar = file.rules.separator && file.rules.isTyped ? scalarResult(method, type) : undefined;
  if (scalar) return external(scalar);
  if (typeArgs[0] && file.rules.isTyped) return guessIf(true, typeArgs[0]);
  // A library can only give back one of our types if it was given one.
  const isPlain = (value: Maybe): boolean => value?.kind === "external" && !value.isGuess && value.args.every(isPlain);
  const isClosed = file.rules.isTyped && !isHeld && args.ids.every((id) => isPlain(valueAt(file, id)));
  if (/^[A-Z]/.test(called.name) && !file.rules.isTyped) return external(called.name);
  return { kind: "external", name: "", args: [], isGuess: !isClosed };
}

/** The type that a library method of Java or C# gives, where that is plain from its name. It picks overloads. */
function scalarResult(method: string, holder: Maybe): string | undefined {
  const owner = holder?.kind === "external" ? holder.name : "";
  if (method === "valueof" && BOX.test(owner)) return owner;
  if (/^string$/i.test(owner) && STRING_TO_STRING.has(method)) return "String";
  return /^(int|long|short|byte|float|double|boolean)value$/.exec(method)?.[1] ?? SCALARS.get(method);
}

/** A library's constant or property whose type is plain: `Integer.MAX_VALUE`, `pair.Value`, `task.Result`. */
export function fieldOfLibrary(holder: Value, name: string): Maybe {
  if (holder.kind !== "external") return undefined;
  const [first, second] = holder.args;
  if (BOX.test(holder.name) && /^(?:nan|m(?:in|ax)value|\w+infinity)$/.test(plain(name))) {
    return external(holder.name.toLowerCase().replace("integer", "int"));
  }
  if (PAIR.test(holder.name)) return /^(?:Key|0)$/.test(name) ? first : /^(?:Value|1)$/.test(name) ? second : undefined;
  if (MAP.test(holder.name) && /^(?:Keys|Values)$/.test(name))
    return external("list", name === "Keys" ? first : second);
  return /^(?:Task|ValueTask|Lazy|Nullable|AsyncLocal)$/.test(holder.name) && /^(?:Result|Value)$/.test(name)
    ? first
    : undefined;
}

function fromArgument(method: string, argument: () => Maybe, file: SourceFile): { value: Maybe } | undefined {
  if (PASSING.has(method) || (method === "clone" && file.rules.hasCrates) || method.endsWith("copy"))
    return argument() && { value: argument() };
  const items = COLLECTING.has(method) || ["enumerate", "next", "values"].includes(method) ? argument() : undefined;
  if (!items) return undefined;
  if (method === "values") return { value: external("list", indexInto(items)) };
  const element = guessIf(items.isGuess, elementOf(file, items));
  if (method === "next") return { value: element };
  return { value: external("list", method === "enumerate" ? external("tuple", external("int"), element) : element) };
}

function fromHolder(holder: Value, method: string, { file, ids }: Arguments): { value: Maybe } | undefined {
  if (holder.kind === "function") return method === "bind" ? { value: holder } : undefined;
  if (holder.kind !== "external") {
    return /^(?:clone|toowned|borrow|borrowmut)$/.test(method) ? { value: { ...holder, isGuess: false } } : undefined;
  }
  const [first, second] = holder.args;
  const optional = (value: Maybe): Maybe => (file.rules.hasCrates ? external("Option", value) : value);
  if (CELLS.has(holder.name) && /^(?:lock|read|write)$/.test(method)) return { value: external("Result", first) };
  if (CELLS.has(holder.name) && /^borrow|^getmut$/.test(method)) return { value: first };
  const isWrapper = WRAPPERS.has(holder.name) || CELLS.has(holder.name);
  if (isWrapper && UNWRAPPING.has(method) && !(method === "orelse" && file.rules.hasCrates)) return { value: first };
  if (method === "enter" || method === "aenter")
    return { value: method === "enter" ? first : external("Promise", first) };
  if (PAIR.test(holder.name) && /^get(?:key|value)$/.test(method))
    return { value: method === "getkey" ? first : second };
  if (MAP.test(holder.name)) {
    if (method === "entry") return { value: external("Option", second) };
    if (/^(?:values|valuesmut|intovalues)$/.test(method)) return { value: external("list", second) };
    if (/^keys(?:et)?$/.test(method)) return { value: external("list", first) };
    if (/^(?:items|entries|entryset|iter|itermut|intoiter)$/.test(method))
      return { value: external("list", external("tuple", first, second)) };
  }
  if (KEEPING.has(method)) return { value: holder };
  if (method === "enumerate") return { value: external("list", external("tuple", external("int"), first)) };
  if (YIELDING.has(method) && indexInto(holder)) return { value: optional(indexInto(holder)) };
  const other = method === "zip" ? valueAt(file, ids[0]) : undefined;
  if (other) return { value: external("list", external("tuple", first, elementOf(file, other))) };
  return mapped(holder, method, { file, ids });
}

/** What `map` and its kin give, from what their callback returns. */
function mapped(holder: External, method: string, { file, ids }: Arguments): { value: Maybe } | undefined {
  const isFlat = /^(?:flatmap|selectmany|filtermap|findmap|andthen)$/.test(method);
  const callback = isFlat || method === "map" || method === "select" ? valueAt(file, ids[0]) : undefined;
  const [mapper] = callback?.kind === "function" ? callback.overloads : [];
  if (!mapper) return undefined;
  const result = returnOf(mapper);
  const element = isFlat ? mapOptions(result, (items) => elementOf(file, items)) : result;
  if (holder.name === "Result") return { value: external("Result", element, holder.args[1]) };
  return { value: external(method === "findmap" ? "Option" : MAP.test(holder.name) ? "list" : holder.name, element) };
}
