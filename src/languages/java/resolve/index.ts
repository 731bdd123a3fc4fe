import { type Library, NUMBER_OR_STRING, names, results } from "../../shared/resolve/library.ts";
import { JVM } from "../../shared/resolve/namespaced.ts";
import { isValue, type Rules } from "../../shared/resolve/rules.ts";
import { external } from "../../shared/resolve/values.ts";

const library: Library = {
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
  library,
};
