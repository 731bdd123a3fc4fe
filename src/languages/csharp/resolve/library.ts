import { supertypesOf } from "../../../graph/trace/resolve/ancestry.ts";
import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import { lineOf } from "../../../graph/trace/resolve/fit.ts";
import { callbackOfLibrary, elementOf, resultOfLibrary } from "../../../graph/trace/resolve/library.ts";
import { type Library, MAP, names, results } from "../../shared/resolve/library.ts";
import { type External, external, identityOf, type Value } from "../../shared/resolve/values.ts";
import { CALL_MEMBER } from "../../shared/usage-form.ts";
import { onBound } from "./inheritance.ts";
import { callbackOfCall, callbackOfQuery, elementAt, elementOfQuery, resultOfQuery, resultOfStatic } from "./linq.ts";
import { operate } from "./operators.ts";
import { DOTNET_TYPES, KEYWORDS, VALUE_TYPES } from "./types.ts";

const COLLECTION_MAKERS = results({
  List: "ToList",
  array: "ToArray",
  HashSet: "ToHashSet",
  ImmutableArray: "ToImmutableArray",
  ImmutableList: "ToImmutableList",
  IEnumerable: "Where AsEnumerable Skip Take Distinct",
});
/** How .NET names its enums. */
const ENUM = /(?:Comparison|Flags|Styles|Kind|Mode|Category|TypeCode|SplitOptions|RegexOptions)$/;
const INVARIANT = names("Expression List IList ICollection HashSet ISet Dictionary IDictionary Task ValueTask Lazy");
const STRING_TO_STRING = names("Trim Replace Substring ToLower ToUpper Format Join Concat");

function isValueType(type: Value): boolean | undefined {
  if (type.kind === "instance") return type.type.isValueType === true;
  if (type.kind === "generic") return type.parameter.modifiers?.includes("class") ? false : type.parameter.isValueType;
  if (type.kind !== "external") return undefined;
  return (
    VALUE_TYPES.has(type.name) ||
    (/^(?:string|object|array|Nullable)$/.test(type.name) || DOTNET_TYPES.has(type.name) ? false : undefined)
  );
}

function signatureOf({ name, args }: External): ReturnType<NonNullable<Library["signatureOf"]>> {
  if (name === "Expression") return args[0]?.kind === "external" ? signatureOf(args[0]) : undefined;
  if (name === "Func") return { parameters: args.slice(0, -1), result: args.at(-1) };
  if (name === "Comparison") return { parameters: [args[0], args[0]], result: external("int") };
  if (name === "EventHandler") return { parameters: [external("object"), args[0]], result: external("void") };
  if (name === "Predicate") return { parameters: args, result: external("bool") };
  return name === "Action" ? { parameters: args, result: external("void") } : undefined;
}

export const library: Library = {
  types: DOTNET_TYPES,
  synonyms: KEYWORDS,
  nullable: { name: "Nullable", wraps: isValueType },
  pointers: names("Nullable"),
  signatureOf,
  nestedType: (holder, name) =>
    name === "Enumerator" ? external("IEnumerator", elementOfQuery(holder) ?? holder.args[0]) : undefined,
  untyped: names("IEnumerable ICollection IList IDictionary Task ValueTask Action"),
  // Only interfaces and delegates have variance.
  isInvariant: (type) =>
    type.kind === "instance"
      ? !type.type.isAbstract && type.type.file.declaredIn(type.type.members, CALL_MEMBER).length === 0
      : type.kind === "external" && INVARIANT.has(type.name),
  takesLiteral(declared, written) {
    const isZero = written?.[0] === "operator" && written[1] === "0";
    const isCollection = written?.[0] === "builtin" && written[1] === "array" && written[2].length === 0;
    if (isCollection)
      return (
        declared.kind === "instance" &&
        !declared.type.isAbstract &&
        lineOf(declared, library).some((base) => identityOf(base) === "IEnumerable")
      );
    if (declared.kind === "instance")
      return isZero && supertypesOf(declared.type).some((base) => identityOf(base) === "Enum");
    const isInteger = isZero || (written?.[0] === "builtin" && written[1] === "int");
    return isInteger && declared.kind === "external" && /^(?:s?byte|u?short|uint|ulong)$/.test(declared.name);
  },
  // What `out var` is given, and what a lambda that is put into a collection must be.
  scopeOf: (called, args) => {
    const { name, holder } = called;
    const bounded = onBound(called);
    const callback = bounded ? callbackOfLibrary(args.file, bounded) : callbackOfCall(called, args);
    if (callback) return callback;
    if (holder?.kind !== "external") return undefined;
    if (name === "TryParse") return external(KEYWORDS.get(holder.name) ?? holder.name);
    return /^Try(?:GetValue|Remove|Dequeue|Pop|Peek|GetTarget|Take)$|^(?:Add|Push|Enqueue)$/.test(name)
      ? holder.args.at(-1)
      : undefined;
  },
  wrappers: names("Task ValueTask Nullable ThreadLocal"),
  keeping:
    names(`Clone ToList ToArray Where Reverse OrderBy OrderByDescending ThenBy ThenByDescending Slice Concat Skip Take
    TakeWhile SkipWhile Distinct ConfigureAwait AsEnumerable AsReadOnly AsQueryable Except Union Intersect Append Prepend
    DistinctBy DefaultIfEmpty FindAll GetRange SkipLast TakeLast`),
  yielding:
    names(`GetValueOrDefault First FirstOrDefault Last LastOrDefault Single SingleOrDefault Pop Peek Dequeue Find
    FindLast MaxBy MinBy ElementAt`),
  visiting:
    names(`ForEach Where Select SelectMany Find FindIndex FindLast Any All Sort OrderBy OrderByDescending ThenBy First
    FirstOrDefault Single Count TakeWhile SkipWhile MaxBy MinBy GroupBy ToDictionary Sum Min Max Average Last LastOrDefault
    SingleOrDefault ThenByDescending ToLookup DistinctBy Exists FindAll RemoveAll TrueForAll ConvertAll LongCount`),
  callbackOf: callbackOfQuery,
  elementOf: elementOfQuery,
  mapping: names("Select ConvertAll"),
  flatMapping: names("SelectMany"),
  keys: names("Keys"),
  values: names("Values"),
  scalars: results({
    int: "GetHashCode IndexOf CompareTo Count",
    bool: "Any All Equals Contains ContainsKey StartsWith EndsWith",
  }),
  resultOf(called, { file, ids }, typeArgs) {
    const { holder, name } = called;
    const bounded = onBound(called);
    if (bounded) return { value: resultOfLibrary(bounded, { file, ids }, typeArgs) };
    const invoked = name === "Invoke" ? holder : holder ? undefined : called;
    const signature = invoked?.kind === "external" ? signatureOf(invoked) : undefined;
    if (signature) return { value: signature.result };
    if (name === "Compile" && holder?.kind === "external" && holder.name === "Expression")
      return { value: holder.args[0] };
    const queried = holder?.kind === "external" ? resultOfQuery(holder, name, { file, ids }) : undefined;
    if (queried) return { value: queried };
    const handedOn = holder?.kind === "external" && resultOfStatic(`${holder.name}.${name}`, { file, ids }, typeArgs);
    if (handedOn) return { value: handedOn };
    if (name === "GetCustomAttributes" && typeArgs[0]) return { value: external("IEnumerable", typeArgs[0]) };
    if (/^(?:GetAwaiter|AsTask)$/.test(name) && holder?.kind === "external")
      return { value: external("Task", ...holder.args) };
    if (name === "GetResult" && holder?.kind === "external") return { value: holder.args[0] };
    if (name === "GetOrAdd" && holder?.kind === "external") return { value: holder.args[1] };
    if (name === "Range" && holder && identityOf(holder) === "Enumerable")
      return { value: external("IEnumerable", external("int")) };
    if (name === "Single" && holder && identityOf(holder) === "Assert") return { value: elementAt(file, ids[0]) };
    if (name === "Lambda" && typeArgs[0]) return { value: external("Expression", typeArgs[0]) };
    if (/^From(?:Exception|Canceled)$/.test(name)) return { value: external("Task", ...typeArgs) };
    if (name === "nameof" && !holder) return { value: external("string") };
    if (name === "AsSpan" && holder?.kind === "external" && holder.name === "array")
      return { value: external("Span", ...holder.args) };
    if (name === "Parse" && holder?.kind === "external" && VALUE_TYPES.has(holder.name)) return { value: holder };
    if (name === "Empty" && typeArgs[0])
      return { value: external(holder && identityOf(holder) === "Array" ? "array" : "IEnumerable", typeArgs[0]) };
    if (holder && identityOf(holder) === "Math" && /^(?:Min|Max|Abs|Clamp)$/.test(name))
      return { value: operate(file, "*", ids) };
    if (name === "GetValueOrDefault" && holder?.kind === "external" && VALUE_TYPES.has(holder.name))
      return { value: holder };
    if (name === "FromResult")
      return {
        value: external(
          holder && identityOf(holder) === "ValueTask" ? "ValueTask" : "Task",
          typeArgs[0] ?? valueAt(file, ids[0]),
        ),
      };
    if (/^(?:Cast|OfType)$/.test(name) && holder) return { value: external("IEnumerable", typeArgs[0]) };
    const made = holder && COLLECTION_MAKERS.get(name);
    if (made && holder.kind === "external" && !MAP.test(holder.name))
      return { value: external(made, elementOf(file, holder)) };
    const owner = holder?.kind === "class" ? holder.of : holder;
    const isString = owner?.kind === "external" && /^string$/i.test(owner.name);
    return isString && STRING_TO_STRING.has(name) ? { value: external("string") } : undefined;
  },
  fieldOf({ name: type, args, labels = [] }, name) {
    const [first, second] = args;
    if (labels.includes(name)) return args[labels.indexOf(name)];
    if (/^Item\d$/.test(name) && /tuple$/i.test(type)) return args[Number(name[4]) - 1];
    if (type.startsWith("LinkedList") && /^(?:First|Last|Next|Previous)$/.test(name))
      return external("LinkedListNode", first);
    if (name === "Length" && /^(?:string|array|(?:ReadOnly)?Span|StringBuilder)$/.test(type)) return external("int");
    if (name === "Count" && first) return external("int");
    if (name === "Span" && /Memory$/.test(type)) return external(type.replace("Memory", "Span"), first);
    if (name === "Task" && type === "TaskCompletionSource") return external("Task", ...args);
    if (name === "Object" && type === "Mock") return first;
    if (name === "Current" && type === "IEnumerator") return first;
    if (ENUM.test(type)) return external(type);
    if (VALUE_TYPES.has(type) && /^(?:NaN|M(?:in|ax)Value|\w+Infinity)$/.test(name)) return external(type);
    // A member of `int?` is sought on the `int`.
    if (VALUE_TYPES.has(type) && name === "HasValue") return external("bool");
    if (VALUE_TYPES.has(type) && name === "Value" && args.length === 0) return external(type);
    if (/^(?:tuple|KeyValuePair|IGrouping)$/.test(type))
      return name === "Key" ? first : name === "Value" ? second : undefined;
    if (MAP.test(type) && /^(?:Keys|Values)$/.test(name)) return external("list", name === "Keys" ? first : second);
    const isHeld =
      /^(?:Task|ValueTask|Lazy|Nullable|AsyncLocal|ThreadLocal|LinkedListNode|IOptions\w*)$/.test(type) &&
      /^(?:Result|Value)$/.test(name);
    return isHeld ? first : undefined;
  },
};
