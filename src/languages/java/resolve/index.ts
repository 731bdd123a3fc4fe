import { valueOfMeaning } from "../../../graph/trace/resolve/evaluate.ts";
import { inheritedMembers } from "../../../graph/trace/resolve/members.ts";
import { type Lookup, valueless } from "../../../graph/trace/resolve/names.ts";
import { JVM_TYPES } from "../../shared/resolve/jvm-types.ts";
import { type Library, NUMBER_OR_STRING, names, results } from "../../shared/resolve/library.ts";
import { JVM } from "../../shared/resolve/namespaced.ts";
import { isValue, type Rules } from "../../shared/resolve/rules.ts";
import { external, type Meaning, type Value } from "../../shared/resolve/values.ts";

const library: Library = {
  types: JVM_TYPES,
  wrappers: names("Optional Future ThreadLocal AtomicReference"),
  keeping: names(
    "clone toList toArray iterator stream filter reversed sorted subList skip limit distinct collect takeWhile dropWhile or",
  ),
  yielding: names("get getOrDefault computeIfAbsent pop peek poll next remove getFirst getLast first last elementAt"),
  unwrapping: names("get orElse orElseGet orElseThrow"),
  visiting: names(
    "forEach map flatMap filter anyMatch allMatch noneMatch sort sorted removeIf ifPresent takeWhile dropWhile",
  ),
  mapping: names("map"),
  flatMapping: names("flatMap"),
  keys: names("keySet"),
  values: names("values"),
  entries: names("entrySet"),
  collecting: names("copyOf unmodifiableList"),
  passing: names("requireNonNull checkNotNull memoize"),
  scalars: results({
    String: "toString getName getSimpleName getMessage",
    Class: "getClass",
    int: "size length hashCode ordinal indexOf compareTo parseInt intValue",
    char: "charAt",
    boolean: "equals isEmpty contains containsKey startsWith endsWith booleanValue",
    ...Object.fromEntries(["long", "short", "byte", "float", "double"].map((type) => [type, `${type}Value`])),
  }),
  resultOf({ holder, name }) {
    const owner = holder?.kind === "class" ? holder.of : holder;
    if (owner?.kind !== "external") return undefined;
    if (/^get(?:Key|Value)$/.test(name) && /^(?:tuple|Entry)$/.test(owner.name))
      return { value: owner.args[Number(name === "getValue")] };
    if (name === "valueOf" && NUMBER_OR_STRING.test(owner.name)) return { value: external(owner.name) };
    return owner.name === "String" && STRING_TO_STRING.has(name) ? { value: external("String") } : undefined;
  },
  fieldOf: ({ name: type }, name) =>
    NUMBER_OR_STRING.test(type) && /^(?:NaN|M(?:IN|AX)_VALUE|\w+_INFINITY)$/.test(name)
      ? external(type.toLowerCase().replace("integer", "int"))
      : undefined,
};

const STRING_TO_STRING = names("trim strip replace replaceAll substring toLowerCase toUpperCase format join concat");

/** Kotlin's property `name` is called as `getName()`, and an object is reached through `INSTANCE`. */
function kotlinGetter(receiver: Value, lookup: Lookup): Meaning | undefined {
  if (receiver.kind !== "instance" || receiver.type.file.rules === lookup.from.rules) return undefined;
  if (lookup.name === "INSTANCE") return { entities: [], value: receiver };
  const name = /^get([A-Z]\w*)$/.exec(lookup.name)?.[1]?.replace(/^./, (initial) => initial.toLowerCase());
  const property = name && inheritedMembers(receiver, { ...lookup, name, space: "value" }, false);
  return property ? { entities: [], value: external("Supplier", valueOfMeaning(property)) } : undefined;
}

export const java: Partial<Rules> = {
  ...JVM,
  fits(declaration, space) {
    if (declaration.kind === "import") return true;
    if (space === "type") return !isValue(declaration);
    return (declaration.kind === "function") === (space === "call") && !declaration.isConstructor;
  },
  isTyped: true,
  overloads: "inherited",
  impliesReceiver: true,
  separator: ".",
  // A lambda can stand for an interface.
  takesFunction: ({ isAbstract }) => isAbstract === true,
  extension: kotlinGetter,
  unbound({ name, from }) {
    const source = [...from.modules.around.namespaces.declaredBy(from.path).filter(Boolean), name].join(".");
    return name.endsWith("Kt") ? valueless({ kind: "package", from, source }) : undefined;
  },
  library,
};
