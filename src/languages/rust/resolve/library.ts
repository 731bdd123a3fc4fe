import type { Arguments } from "../../../graph/trace/resolve/arguments.ts";
import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import { type Library, MAP, names } from "../../shared/resolve/library.ts";
import { type External, external, type Maybe, type Value } from "../../shared/resolve/values.ts";

const POINTERS = names("Box Arc Rc Pin Cow Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard LazyLock Lazy");
const CELLS = names("Mutex RwLock RefCell Cell OnceLock OnceCell");
const MAKING = names("new default with_capacity from");
/** Conversions that may fail, to the type that they are called on or with. */
const TRYING = names("parse from_str try_from downcast downcast_ref downcast_mut");
/** Methods that hand a `Result`'s error to a callback. */
const RECOVERING = names("map_err or_else unwrap_or_else inspect_err");
const UNWRAPPING =
  names(`unwrap expect unwrap_or unwrap_or_else unwrap_or_default get into_inner get_or_init get_or_insert
  get_or_insert_with or_insert or_insert_with or_default`);

function resultOf({ holder, name }: External, { file, ids }: Arguments, [typeArg]: Maybe[]): Maybe {
  const type = holder?.kind === "class" ? holder.of : holder;
  if (type && MAKING.has(name) && (type.kind !== "external" || /^[A-Z]/.test(type.name))) {
    const wraps = type.kind === "external" && (POINTERS.has(type.name) || CELLS.has(type.name));
    if (wraps) return external(type.name, valueAt(file, ids[0]));
    return { ...type, holder: undefined, isGuess: false } as Value;
  }
  const converted = typeArg ?? (holder?.kind === "class" ? type : undefined);
  if (converted && TRYING.has(name)) return external("Result", { ...converted, isGuess: false });
  if (name === "to_string") return external("String");
  if (holder?.kind !== "external" || holder.args.length === 0) return undefined;
  const [first, second] = holder.args;
  if (MAP.test(holder.name) && name === "entry") return external("Option", second);
  if (!CELLS.has(holder.name)) return undefined;
  if (/^(?:lock|read|write)$/.test(name)) return external("Result", first);
  return /^borrow|^get_mut$/.test(name) || UNWRAPPING.has(name) ? first : undefined;
}

export const library: Library = {
  wrappers: names("Option Result Poll Promise Future"),
  pointers: POINTERS,
  keeping:
    names(`clone cloned copied to_owned to_vec as_ref as_mut as_deref as_deref_mut as_slice borrow borrow_mut iter
    iter_mut into_iter filter rev sorted concat chain skip take peekable drain collect ok ok_or ok_or_else map_err or or_else
    take_while skip_while step_by by_ref fuse cycle inspect inspect_err context with_context`),
  yielding:
    names(`get get_mut first last pop pop_front pop_back peek next find remove nth next_back first_mut last_mut max_by
    min_by max_by_key min_by_key`),
  optional: "Option",
  unwrapping: UNWRAPPING,
  visiting:
    names(`for_each map flat_map filter_map find_map filter find any all position sort_by sort_by_key retain then
    and_then inspect is_some_and map_or map_or_else take_while skip_while partition is_ok_and is_none_or try_for_each
    max_by_key min_by_key max_by min_by`),
  mapping: names("map"),
  flatMapping: names("flat_map filter_map find_map and_then"),
  keys: names("keys"),
  values: names("values values_mut into_values"),
  entries: names("iter iter_mut into_iter"),
  collecting: names("from"),
  passing: names("clone"),
  resultOf(called, args, typeArgs) {
    const value = resultOf(called, args, typeArgs);
    return value && { value };
  },
  callbackOf: ({ name, args }, method) =>
    name === "Result" && RECOVERING.has(method) ? external("Func", args[1]) : undefined,
};
