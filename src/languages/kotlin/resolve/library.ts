import type { Arguments } from "../../../graph/trace/resolve/arguments.ts";
import { returnOf } from "../../../graph/trace/resolve/calls.ts";
import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import { elementOf } from "../../../graph/trace/resolve/library.ts";
import { JVM_TYPES } from "../../shared/resolve/jvm-types.ts";
import { type Library, MAP, names, results } from "../../shared/resolve/library.ts";
import { type External, external, type Maybe, unionOf } from "../../shared/resolve/values.ts";

const GIVES_RECEIVER = names("apply also takeIf takeUnless copy");
const GIVES_LAMBDA_RESULT = names("let run with use withLock synchronized");
const TAKES_IT = names("let also takeIf takeUnless use");
const STRING_TO_STRING =
  names(`trim trimStart trimEnd trimMargin trimIndent replace substring lowercase uppercase format repeat padStart padEnd
  removePrefix removeSuffix substringBefore substringAfter substringBeforeLast substringAfterLast take drop dropLast takeLast orEmpty`);
const CONTAINER_MAKER =
  /^(?:empty|build|mutable|array|hash|linked|sorted)?(List|Set|Map|Array|Sequence)(?:Of\w*)?$|^(list|set|map|array|sequence)Of\w*$/;

function lambdaResult({ file, ids }: Arguments): Maybe {
  const lambda = valueAt(file, ids.at(-1));
  return lambda?.kind === "function" && lambda.overloads[0] ? returnOf(lambda.overloads[0]) : undefined;
}

/** What a scope function works on: the value before its dot, or for `with`, its first argument. */
function subjectOf({ holder, name }: External, { file, ids }: Arguments): Maybe {
  if (name === "with") return valueAt(file, ids[0]);
  return holder?.kind === "class" ? holder.of : holder;
}

export const library: Library = {
  types: JVM_TYPES,
  getterOf: (property) => `get${property.replace(/^./, (initial) => initial.toUpperCase())}`,
  universal: names("let also apply run takeIf takeUnless use copy toString hashCode equals javaClass"),
  wrappers: names("Lazy Result Deferred Optional ThreadLocal AtomicReference"),
  keeping:
    names(`filter filterNot filterNotNull toList toMutableList toSet toMutableSet toTypedArray sorted sortedBy sortedByDescending sortedWith
    reversed asReversed distinct distinctBy take takeLast takeWhile drop dropLast dropWhile asSequence asIterable iterator onEach orEmpty plus minus
    subList toMap toMutableMap filterKeys filterValues`),
  yielding:
    names(`get getValue getOrNull getOrElse getOrPut getOrDefault first firstOrNull last lastOrNull single singleOrNull find findLast next
    elementAt remove removeAt removeFirst removeLast maxBy minBy maxByOrNull minByOrNull poll peek pop random`),
  unwrapping: names("get getOrThrow getOrNull await"),
  visiting:
    names(`forEach onEach map mapNotNull mapTo flatMap filter filterNot any all none count find findLast first firstOrNull last lastOrNull single
    singleOrNull indexOfFirst indexOfLast sortedBy sortedByDescending groupBy associate associateBy associateWith partition sumOf maxOf minOf maxOfOrNull maxBy minBy
    maxByOrNull minByOrNull takeWhile dropWhile distinctBy joinToString removeAll removeIf firstNotNullOf firstNotNullOfOrNull`),
  mapping: names("map mapNotNull mapIndexed"),
  flatMapping: names("flatMap"),
  passing: names("requireNotNull checkNotNull"),
  scalars: results({
    String: "toString joinToString buildString readText",
    Int: "toInt indexOf lastIndexOf count hashCode compareTo indexOfFirst",
    Map: "associate associateBy associateWith groupBy mapKeys mapValues",
    Path: "toPath",
    File: "toFile",
    Long: "toLong",
    Double: "toDouble",
    Float: "toFloat",
    Boolean: "equals isEmpty isNotEmpty isBlank isNotBlank isNullOrEmpty contains startsWith endsWith any all none",
  }),
  elementOf(items) {
    if (items.kind !== "external") return undefined;
    return /^(?:String|CharSequence)$/.test(items.name)
      ? external("Char")
      : items.name === "IntRange"
        ? items.args[0]
        : undefined;
  },
  scopeOf(called, args) {
    const { name, holder } = called;
    if (TAKES_IT.has(name)) return external("Func", subjectOf(called, args));
    if (/^(?:apply|run|with)$/.test(name))
      return { kind: "external", name: "Func", args: [], holder: subjectOf(called, args) };
    if (name === "buildString") return { kind: "external", name: "Func", args: [], holder: external("StringBuilder") };
    const element = holder && elementOf(args.file, holder);
    if (element && name.endsWith("Indexed")) return external("Func", external("Int"), element);
    return element && library.visiting?.has(name) ? external("Func", element) : undefined;
  },
  resultOf(called, args, typeArgs) {
    const { name, holder } = called;
    if (GIVES_RECEIVER.has(name) && holder) return { value: subjectOf(called, args) };
    if (GIVES_LAMBDA_RESULT.has(name)) return { value: lambdaResult(args) };
    if (name === "lazy" || name === "runCatching")
      return { value: external(name === "lazy" ? "Lazy" : "Result", typeArgs[0] ?? lambdaResult(args)) };
    const converted = /^(?:to|as)(?:Mutable)?(List|Set|Sequence|Iterable)$/.exec(name)?.[1];
    if (converted && holder) return { value: external(converted, elementOf(args.file, holder)) };
    if (name === "toMap" && holder?.kind === "external" && !MAP.test(holder.name)) return { value: external("Map") };
    if (name === "toTypedArray" && holder) return { value: external("Array", elementOf(args.file, holder)) };
    if (name === "typeOf") return { value: external("KType") };
    if (name === "filterIsInstance") return { value: external("List", typeArgs[0]) };
    // A constructor that was imported has its package for a holder.
    if (holder?.kind === "external" && /^[A-Z]/.test(name) && /^[a-z]/.test(holder.name))
      return { value: external(name, ...typeArgs) };
    if (holder)
      return holder.kind === "external" && holder.name === "String" && STRING_TO_STRING.has(name)
        ? { value: holder }
        : undefined;
    const [, made, lower] = CONTAINER_MAKER.exec(name) ?? [];
    const container = made ?? lower?.replace(/^./, (initial) => initial.toUpperCase());
    if (!container) return /^[A-Z]/.test(name) ? { value: external(name, ...typeArgs) } : undefined;
    const listed = args.ids.slice(0, 4).map((id) => valueAt(args.file, id));
    const element = name.startsWith("build") ? undefined : unionOf(listed);
    const held = container === "Map" && element?.kind === "external" ? element.args : [element];
    return { value: external(container, ...(typeArgs.length > 0 ? typeArgs : held)) };
  },
  fieldOf({ name: type, args: [first, second] }, name) {
    if (name === "javaClass") return external("Class");
    if (name === "size" || name === "length") return external("Int");
    if (MAP.test(type) && /^(?:keys|values|entries)$/.test(name))
      return external("List", name === "keys" ? first : name === "values" ? second : external("tuple", first, second));
    if (/^(?:tuple|Pair|Entry)$/.test(type))
      return /^(?:first|key)$/.test(name) ? first : /^(?:second|value)$/.test(name) ? second : undefined;
    return type === "Lazy" && name === "value" ? first : undefined;
  },
};
