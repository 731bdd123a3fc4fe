import { folderOf } from "../../../base/paths.ts";
import { ancestryOf } from "../../../graph/trace/resolve/ancestry.ts";
import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import { filesDefining } from "../../../graph/trace/resolve/members.ts";
import type { Lookup } from "../../../graph/trace/resolve/names.ts";
import type { Entity } from "../../../graph/trace/resolve/source-file.ts";
import { type Library, MAP, NUMBER_OR_STRING, names, results } from "../../shared/resolve/library.ts";
import type { Rules } from "../../shared/resolve/rules.ts";
import { external, identityOf, type Maybe, type Meaning, type Value } from "../../shared/resolve/values.ts";
import { CSharpResolver } from "./imports.ts";

const STRING_TO_STRING = names("Trim Replace Substring ToLower ToUpper Format Join Concat");

const library: Library = {
  wrappers: names("Task ValueTask Nullable ThreadLocal"),
  keeping:
    names(`Clone ToList ToArray Where Reverse OrderBy OrderByDescending ThenBy ThenByDescending Slice Concat Skip Take
    TakeWhile SkipWhile Distinct ConfigureAwait AsEnumerable AsReadOnly`),
  yielding:
    names(`GetValueOrDefault First FirstOrDefault Last LastOrDefault Single SingleOrDefault Pop Peek Dequeue Find
    FindLast MaxBy MinBy ElementAt`),
  visiting:
    names(`ForEach Where Select SelectMany Find FindIndex FindLast Any All Sort OrderBy OrderByDescending ThenBy First
    FirstOrDefault Single Count TakeWhile SkipWhile MaxBy MinBy GroupBy ToDictionary Sum`),
  mapping: names("Select"),
  flatMapping: names("SelectMany"),
  keys: names("Keys"),
  values: names("Values"),
  scalars: results({
    String: "ToString",
    Type: "GetType",
    int: "GetHashCode IndexOf CompareTo",
    boolean: "Equals Contains ContainsKey StartsWith EndsWith",
  }),
  resultOf({ holder, name }) {
    const owner = holder?.kind === "class" ? holder.of : holder;
    const isString = owner?.kind === "external" && /^string$/i.test(owner.name);
    return isString && STRING_TO_STRING.has(name) ? { value: external("String") } : undefined;
  },
  fieldOf({ name: type, args: [first, second] }, name) {
    if (NUMBER_OR_STRING.test(type) && /^(?:NaN|M(?:in|ax)Value|\w+Infinity)$/.test(name))
      return external(type.toLowerCase());
    if (/^(?:tuple|KeyValuePair)$/.test(type)) return name === "Key" ? first : name === "Value" ? second : undefined;
    if (MAP.test(type) && /^(?:Keys|Values)$/.test(name)) return external("list", name === "Keys" ? first : second);
    const isHeld = /^(?:Task|ValueTask|Lazy|Nullable|AsyncLocal)$/.test(type) && /^(?:Result|Value)$/.test(name);
    return isHeld ? first : undefined;
  },
};

/** Static methods whose first parameter is `this`. */
function extensionMethods(receiver: Value, { name, space, from }: Lookup): Meaning | undefined {
  if (space !== "call") return undefined;
  const line = receiver.kind === "instance" ? [receiver, ...ancestryOf(receiver.type)] : [receiver];
  const near = receiver.kind === "instance" ? [receiver.type.file, from] : [from];
  const all = filesDefining(name, near, ({ signature }) => /\(\s*(?:\[.*?\]\s*)?this\b/.test(signature)).flatMap(
    (file) => file.named(name).filter((entity) => entity.receiver !== undefined),
  );
  const extended = (entity: Entity): Maybe => valueAt(entity.file, entity.receiver);
  const sure = all.filter((entity) => line.some((type) => identityOf(type) === identityOf(extended(entity) ?? type)));
  const isOpen = line.some(({ kind }) => kind === "external");
  const possible = all.filter(
    (entity) => extended(entity)?.kind === "generic" || (isOpen && extended(entity)?.kind === "external"),
  );
  const entities = sure.length > 0 ? sure : possible;
  return entities.length > 0
    ? { entities, receiver, isGuess: sure.length === 0 || isOpen, isExtension: true }
    : undefined;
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
  isTyped: true,
  hasGlobalImports: true,
  overloads: "inherited",
  impliesReceiver: true,
  separator: ".",
  takesFunction: () => false,
  extension: extensionMethods,
  library,
};
