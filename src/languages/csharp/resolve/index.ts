import { folderOf } from "../../../base/paths.ts";
import { supertypesOf } from "../../../graph/trace/resolve/ancestry.ts";
import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import { argsOf, fitOf, isKnown, isNameless, lineOf, mayBeSame } from "../../../graph/trace/resolve/fit.ts";
import { elementOf } from "../../../graph/trace/resolve/library.ts";
import { filesDefining } from "../../../graph/trace/resolve/members.ts";
import type { Lookup } from "../../../graph/trace/resolve/names.ts";
import { sameParameters } from "../../../graph/trace/resolve/overloads.ts";
import { FIT } from "../../../graph/trace/resolve/scores.ts";
import type { Entity, SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import { type Definition, isType } from "../../shared/facts.ts";
import { type Library, MAP, names, results } from "../../shared/resolve/library.ts";
import { outward } from "../../shared/resolve/namespaced.ts";
import { declarationsOf } from "../../shared/resolve/project-wide.ts";
import { DEFAULTS, type Rules } from "../../shared/resolve/rules.ts";
import {
  type External,
  external,
  identityOf,
  type Maybe,
  type Meaning,
  type Value,
} from "../../shared/resolve/values.ts";
import { CALL_MEMBER } from "../../shared/usage-form.ts";
import { candidatesAmong, mayPass } from "./candidates.ts";
import { CSharpResolver } from "./imports.ts";
import { callbackOfQuery, elementOfQuery, resultOfQuery } from "./linq.ts";
import { operate } from "./operators.ts";
import { DOTNET_TYPES, KEYWORDS, VALUE_TYPES } from "./types.ts";

const COLLECTION_MAKERS = results({
  List: "ToList",
  array: "ToArray",
  HashSet: "ToHashSet",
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
  if (name === "Predicate") return { parameters: args, result: external("bool") };
  return name === "Action" ? { parameters: args, result: external("void") } : undefined;
}

const library: Library = {
  types: DOTNET_TYPES,
  synonyms: KEYWORDS,
  nullable: { name: "Nullable", wraps: isValueType },
  pointers: names("Nullable"),
  signatureOf,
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
  scopeOf: ({ name, holder }) => {
    if (holder?.kind !== "external") return undefined;
    if (name === "TryParse") return external(KEYWORDS.get(holder.name) ?? holder.name);
    return /^Try(?:GetValue|Remove|Dequeue|Pop|Peek)$|^(?:Add|Push|Enqueue)$/.test(name)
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
    const invoked = name === "Invoke" ? holder : holder ? undefined : called;
    const signature = invoked?.kind === "external" ? signatureOf(invoked) : undefined;
    if (signature) return { value: signature.result };
    if (name === "Compile" && holder?.kind === "external" && holder.name === "Expression")
      return { value: holder.args[0] };
    const queried = holder?.kind === "external" ? resultOfQuery(holder, name, { file, ids }) : undefined;
    if (queried) return { value: queried };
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
  fieldOf({ name: type, args: [first, second] }, name) {
    if (name === "Length" && /^(?:string|array|(?:ReadOnly)?Span|StringBuilder)$/.test(type)) return external("int");
    if (name === "Count" && first) return external("int");
    if (name === "Span" && /Memory$/.test(type)) return external(type.replace("Memory", "Span"), first);
    if (name === "Current" && type === "IEnumerator") return first;
    if (ENUM.test(type)) return external(type);
    if (VALUE_TYPES.has(type) && /^(?:NaN|M(?:in|ax)Value|\w+Infinity)$/.test(name)) return external(type);
    if (/^(?:tuple|KeyValuePair|IGrouping)$/.test(type))
      return name === "Key" ? first : name === "Value" ? second : undefined;
    if (MAP.test(type) && /^(?:Keys|Values)$/.test(name)) return external("list", name === "Keys" ? first : second);
    const isHeld =
      /^(?:Task|ValueTask|Lazy|Nullable|AsyncLocal|ThreadLocal|LinkedListNode)$/.test(type) &&
      /^(?:Result|Value)$/.test(name);
    return isHeld ? first : undefined;
  },
};

/** An extension in a namespace around the caller hides one further out that takes the same. */
function withoutHidden(extensions: Entity[], from: SourceFile): Entity[] {
  const { namespaces } = from.modules.around;
  const own = namespaces.declaredBy(from.path);
  const nearness = ({ file }: Entity): number =>
    Math.max(
      0,
      ...namespaces
        .declaredBy(file.path)
        .filter((each) => own.some((name) => `${name}.`.startsWith(`${each}.`)))
        .map(({ length }) => length),
    );
  const hides = (a: Entity, b: Entity): boolean =>
    nearness(a) > nearness(b) && !a.generics && !b.generics && sameParameters(a, b);
  return extensions.filter((entity) => !extensions.some((other) => hides(other, entity)));
}

/** Whether a receiver has the extended generic type only with unrelated type arguments. */
function holdsOtherThings(line: Value[], extended: Maybe): boolean {
  if (!extended) return false;
  const areUnrelated = (a: Maybe, b: Maybe): boolean =>
    [a, b].every((type) => isKnown(type) && type.kind !== "generic") &&
    Math.max(fitOf(a, b, library), fitOf(b, a, library)) <= FIT.unlikely;
  const same = line.filter((type) => identityOf(type) === identityOf(extended));
  return (
    same.length > 0 && same.every((type) => argsOf(type).some((arg, at) => areUnrelated(arg, argsOf(extended)[at])))
  );
}

/** Static methods whose first parameter is `this`. */
function extensionMethods(receiver: Value, { name, space, from }: Lookup): Meaning | undefined {
  if (space !== "call") return undefined;
  const line = [receiver, ...lineOf(receiver, library)];
  const near = receiver.kind === "instance" ? [receiver.type.file, from] : [from];
  // A long signature is cut before its parameters, and one in an `extension` block is not static itself.
  const mayExtend = ({ signature }: Definition, holder: () => Definition | undefined): boolean =>
    /\bstatic\b/.test(signature) || /\bstatic\b/.test(holder()?.signature ?? "");
  const declared = filesDefining(name, near, mayExtend).flatMap((file) =>
    file.named(name).filter((entity) => entity.receiver !== undefined),
  );
  const extended = (entity: Entity): Maybe => valueAt(entity.file, entity.receiver);
  const all = withoutHidden(declared, from).filter((entity) => !holdsOtherThings(line, extended(entity)));
  const sure = all.filter((entity) => line.some((type) => identityOf(type) === identityOf(extended(entity) ?? type)));
  const possible = all.filter(
    (entity) => sure.includes(entity) || fitOf(receiver, extended(entity), library) > FIT.none,
  );
  const isSure =
    !isNameless(receiver) &&
    (sure.length > 0 || possible.some((entity) => fitOf(receiver, extended(entity), library) >= FIT.anything));
  // A library's type may have a method of that name itself.
  const isOpen = line.some(({ kind }) => kind === "external");
  return possible.length > 0
    ? { entities: possible, receiver, isGuess: !isSure || isOpen, isExtension: true }
    : undefined;
}

/** `Parts.Lamp`, written inside `App`, starts with the namespace `App.Parts`. */
function innerNamespace({ name, space, from }: Lookup): Meaning[] | undefined {
  if (space === "call" || from.definitionsNamed(name).some(({ definition }) => isType(definition))) return undefined;
  const { namespaces } = from.modules.around;
  const source = namespaces
    .declaredBy(from.path)
    .flatMap(outward)
    .map((outer) => `${outer}.${name}`)
    .find((full) => namespaces.filesOf("csharp", full).length > 0);
  return source ? [{ entities: [], value: { kind: "package", from, source } }] : undefined;
}

/** A project file may import a namespace. `Result` and `Result<T>` are then told apart by their type arguments. */
function onlyTypeOfArity({ name, space, from, arity }: Lookup): Meaning[] | undefined {
  const all = space === "call" ? [] : declarationsOf(from, name, (type) => isType(type) && type.name === name);
  const byArity = Map.groupBy(all, ({ generics }) => generics?.length);
  const isOneType = (parts: Entity[]): boolean => parts.length === 1 || parts.every(({ isPartial }) => isPartial);
  if (all.length < 2 || !byArity.values().every(isOneType)) return undefined;
  const meant = all.find(({ generics = [] }) => generics.length === (arity ?? 0)) ?? all[0];
  return [{ entities: [meant as Entity], isGuess: true }];
}

/** Overloads may differ in type arguments, in their number of type parameters, or in `ref` and `out`. */
function areDistinct(a: Entity, b: Entity): boolean {
  const theirs = b.file.entitiesAt(b.parameters);
  const differs = ({ file, type, modifiers }: Entity, at: number): boolean =>
    modifiers?.[0] !== theirs[at]?.modifiers?.[0] || !mayBeSame(valueAt(file, type), valueAt(b.file, theirs[at]?.type));
  return a.generics?.length !== b.generics?.length || a.file.entitiesAt(a.parameters).some(differs);
}

export const csharp: Partial<Rules> = {
  imports: (around) => new CSharpResolver(around),
  importsName: "definitions",
  importsOpenNamespaces: true,
  offers({ name, shortName, signature }) {
    if (name === shortName) return [{ mention: name }, { mention: name.replace(/(?<=.)Attribute$/, "") }];
    // An extension method is declared apart from its type, so naming the type does not lead to its file.
    return /\(\s*this\s/.test(signature) ? [{ mention: `.${shortName}` }] : [];
  },
  partKey: (path, { signature }) => (/\bpartial\b/.test(signature) ? folderOf(path) : undefined),
  // An explicit implementation is reached only through its interface.
  fits: (declaration, ...rest) => !declaration.modifiers?.includes("explicit") && DEFAULTS.fits(declaration, ...rest),
  unbound: (lookup) => innerNamespace(lookup) ?? onlyTypeOfArity(lookup),
  areDistinct,
  mayPass,
  candidatesAmong,
  operate,
  isTyped: true,
  hasGlobalImports: true,
  infersExactly: true,
  countsTypeArguments: true,
  overloads: "inherited",
  impliesReceiver: true,
  separator: ".",
  takesFunction: () => false,
  extension: extensionMethods,
  library,
};
