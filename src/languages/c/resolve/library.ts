import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import { type Library, MAP, names, results } from "../../shared/resolve/library.ts";
import {
  constant,
  type External,
  external,
  guessIf,
  identityOf,
  type Maybe,
  mapOptions,
  type Value,
} from "../../shared/resolve/values.ts";
import { NUMBER_ALIASES } from "../numbers.ts";

export const POINTERS = names("unique_ptr shared_ptr weak_ptr auto_ptr scoped_ptr intrusive_ptr");
const WRAPPERS = POINTERS.union(names("optional reference_wrapper atomic iterator"));
const ITERATOR = /^(?:const_)?(?:reverse_)?iterator$/;
const GIVES_ITERATOR = names("begin end cbegin cend rbegin rend find lower_bound upper_bound");
const LIKE_FIRST_ARGUMENT = names(
  "min max abs clamp next prev find find_if find_if_not lower_bound upper_bound min_element max_element exchange",
);
/** The algorithms that hand their callback the items of a range, one or two at a time. */
const VISITS_ITEMS =
  /^(?:for_each|transform|(?:stable_)?(?:sort|partition)|unique|(?:all|any|none)_of|m(?:in|ax)_element|\w+_if(?:_not)?)$/;
const CHARACTERS: Record<string, string> = {
  string: "char",
  string_view: "char",
  wstring: "wchar_t",
  wstring_view: "wchar_t",
};

/** The free functions whose result has one type, whatever they are given. */
const NUMBER_RESULTS = results({
  int: "atoi stoi strcmp strncmp memcmp printf fprintf snprintf rand toupper tolower",
  long: "atol strtol stol time distance",
  ulong: "strtoul stoul wcslen fread fwrite",
  longlong: "atoll strtoll stoll",
  ulonglong: "strtoull stoull",
  float: "strtof stof",
  double: "atof strtod stod",
});
const GIVES_TEXT = names("getenv strerror strdup strcpy strncpy strcat");
/** These keep a floating type, and make a `double` of an integer. */
const MATH = names("sqrt pow exp log log2 log10 sin cos tan atan atan2 floor ceil round fabs fmod");

export const STANDARD_OBJECTS = results({
  ostream: "cout cerr clog",
  istream: "cin",
  wostream: "wcout wcerr wclog",
  wistream: "wcin",
  int: "__LINE__ errno",
});

/** `basic_string<char>` as `string`, and so for views and streams. */
export function withCharacters(type: Value): Value {
  const [character] = type.kind === "external" ? type.args : [];
  if (character?.kind !== "external" || !/^(?:char|wchar_t)$/.test(character.name)) return type;
  return external((type as External).name.replace("basic_", character.name === "char" ? "" : "w"));
}

const charactersOf = ({ name }: External): Maybe =>
  Object.hasOwn(CHARACTERS, name) ? external(CHARACTERS[name] as string) : undefined;

/** What a constant container holds is constant too. */
export const partOf = ({ isConst }: Value, part: Maybe): Maybe => (isConst && part ? constant(part) : part);

const pointerTo = (value: Maybe): Maybe => value && { ...value, pointers: (value.pointers ?? 0) + 1 };

/** What a loop over a container yields. */
export function itemOf(items: External): Maybe {
  return partOf(items, MAP.test(items.name) ? external("pair", ...items.args) : (charactersOf(items) ?? items.args[0]));
}

export function subscriptOf(items: External): Maybe {
  return MAP.test(items.name) ? partOf(items, items.args[1]) : itemOf(items);
}

/** What an iterator or a smart pointer leads to. */
export function heldBy(value: External): Maybe {
  if (value.name === "optional") return partOf(value, value.args[0]);
  if (WRAPPERS.has(value.name)) return value.args[0];
  // Any other template that is dereferenced most likely holds its first argument.
  return value.args[0] && !value.holder ? guessIf(true, value.args[0]) : { ...value, isConst: false };
}

function resultOfMethod(holder: External, name: string): Maybe {
  if (POINTERS.has(holder.name) && /^(?:get|release)$/.test(name)) return pointerTo(holder.args[0]);
  if (WRAPPERS.has(holder.name) && /^(?:get|value|load)$/.test(name)) return heldBy(holder);
  if (name === "c_str") return pointerTo(constant(charactersOf(holder) ?? external("char")));
  if (name === "data") return pointerTo(itemOf(holder));
  if (/^(?:at|front|back|top|emplace_back|emplace_front)$/.test(name)) return subscriptOf(holder);
  if (name === "what") return pointerTo(constant(external("char")));
  if (charactersOf(holder) && /^(?:append|assign|replace)$/.test(name)) return holder;
  if (charactersOf(holder) && name === "compare") return external("int");
  if (charactersOf(holder)) return /^r?find/.test(name) ? external("ulong") : undefined;
  if (/^(?:unordered_)?(?:map|set)$/.test(holder.name) && /^(?:insert|(?:try_)?emplace)$/.test(name))
    return external("pair", external("iterator", itemOf(holder)), external("bool"));
  if (name === "equal_range")
    return external("pair", external("iterator", itemOf(holder)), external("iterator", itemOf(holder)));
  if (holder.args.length === 0 || !GIVES_ITERATOR.has(name)) return undefined;
  return external("iterator", itemOf({ ...holder, isConst: holder.isConst || name.startsWith("c") }));
}

/** `std::function<R()>` holds a function type, which holds its result. */
const resultOfFunction = (type: Maybe): Maybe =>
  type?.kind === "external" && type.name === "function" ? resultOfFunction(type.args[0]) : type;

export const library: Library = {
  wrappers: WRAPPERS,
  unwrapping: names("get release value load"),
  keeping: names("lock"),
  passing: names("move forward ref cref"),
  synonyms: NUMBER_ALIASES,
  scopeOf({ name }, { file, ids }) {
    if (!VISITS_ITEMS.test(name) || ids.length > 4) return undefined;
    // A first and a last iterator, or the container itself.
    const item = file.rules.operate?.(file, ids.length > 2 ? "deref" : "each", ids);
    return item && external("Func", item, item);
  },
  nestedType(holder, name) {
    if (ITERATOR.test(name)) return external("iterator", itemOf({ ...holder, isConst: name.startsWith("const_") }));
    if (MAP.test(holder.name) && /^(?:key|mapped)_type$/.test(name)) return holder.args[Number(name !== "key_type")];
    return /^(?:value_type|(?:const_)?reference)$/.test(name)
      ? itemOf({ ...holder, isConst: name.startsWith("const_") })
      : undefined;
  },
  scalars: results({ ulong: "size length count strlen", bool: "empty", string: "str substr to_string" }),
  resultOf(called, { file, ids }, typeArgs) {
    const { holder, name } = called;
    const ofMethod = holder?.kind === "external" ? resultOfMethod(holder, name) : undefined;
    if (ofMethod) return { value: ofMethod };
    const owner = holder?.kind === "class" ? holder.of : holder;
    if (owner?.kind === "external" && owner.name === "numeric_limits") return { value: owner.args[0] };
    if (name === "function") return { value: resultOfFunction(called) };
    if (/_pointer_cast$/.test(name)) return { value: external("shared_ptr", typeArgs[0]) };
    if (holder && identityOf(holder) !== "std") return undefined;
    if (LIKE_FIRST_ARGUMENT.has(name)) return { value: typeArgs[0] ?? valueAt(file, ids[0]) };
    if (name.startsWith("basic_")) return { value: withCharacters(external(name, ...typeArgs)) };
    if (name === "make_pair") return { value: external("pair", ...ids.map((id) => valueAt(file, id))) };
    if (/^c?r?(?:begin|end)$/.test(name) && ids[0] !== undefined)
      return { value: external("iterator", file.rules.operate?.(file, "each", ids)) };
    if (name === "addressof") return { value: pointerTo(valueAt(file, ids[0])) };
    if (GIVES_TEXT.has(name)) return { value: pointerTo(external("char")) };
    if (MATH.has(name)) {
      const given = valueAt(file, ids[0]);
      const isFloating = holder && given?.kind === "external" && /^(?:float|longdouble)$/.test(given.name);
      return { value: isFloating ? external(given.name) : guessIf(!holder || !given, external("double")) };
    }
    if (name === "as_const") return { value: mapOptions(valueAt(file, ids[0]), constant) };
    const isType = /^(?:w?string(?:_view)?|vector|list|(?:unordered_)?(?:map|set)|pair|\w+_ptr|\w*stream)$/.test(name);
    if (isType) return { value: external(name, ...typeArgs) };
    const number = NUMBER_ALIASES.get(name) ?? NUMBER_RESULTS.get(name);
    return number ? { value: external(number) } : undefined;
  },
  fieldOf(holder, name) {
    if (/^(?:pair|tuple)$/.test(holder.name)) return partOf(holder, holder.args[["first", "second"].indexOf(name)]);
    const type = holder.name === "std" ? STANDARD_OBJECTS.get(name) : undefined;
    return type ? external(type) : undefined;
  },
};
