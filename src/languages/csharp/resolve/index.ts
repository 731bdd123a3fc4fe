import { folderOf } from "../../../base/paths.ts";
import type { Namespaces } from "../../../graph/modules/namespaces.ts";
import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import { argsOf, fitOf, isKnown, isNameless, lineOf, mayBeSame } from "../../../graph/trace/resolve/fit.ts";
import { filesDefining } from "../../../graph/trace/resolve/members.ts";
import type { Lookup } from "../../../graph/trace/resolve/names.ts";
import { sameParameters } from "../../../graph/trace/resolve/overloads.ts";
import { FIT } from "../../../graph/trace/resolve/scores.ts";
import type { Entity, SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import type { Located } from "../../../index/project-index.ts";
import { roleOf } from "../../../syntax/file-role.ts";
import { type Definition, isType } from "../../shared/facts.ts";
import { outward } from "../../shared/resolve/namespaced.ts";
import { declarationsOf } from "../../shared/resolve/project-wide.ts";
import { DEFAULTS, type Rules } from "../../shared/resolve/rules.ts";
import { external, identityOf, type Maybe, type Meaning, type Value } from "../../shared/resolve/values.ts";
import { candidatesAmong, mayPass } from "./candidates.ts";
import { CSharpResolver } from "./imports.ts";
import { inheritsFrom, isOpenType } from "./inheritance.ts";
import { library } from "./library.ts";
import { operate } from "./operators.ts";
import { DOTNET_TYPES } from "./types.ts";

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
  const isOpen = line.some(isOpenType);
  return possible.length > 0
    ? { entities: possible, receiver, isGuess: !isSure || isOpen, isExtension: true }
    : undefined;
}

/** Those that hold only other namespaces too. */
function namespacesIn(namespaces: Namespaces): Set<string> {
  const declared = new Set([...namespaces.index.entries()].flatMap(([path]) => namespaces.declaredBy(path)));
  return new Set([...declared].flatMap(outward));
}

/** `Parts.Lamp`, written inside `App`, starts with the namespace `App.Parts`. */
function innerNamespace({ name, space, from }: Lookup): Meaning[] | undefined {
  if (space === "call" || from.definitionsNamed(name).some(({ definition }) => isType(definition))) return undefined;
  const { namespaces } = from.modules.around;
  const source = namespaces
    .declaredBy(from.path)
    .flatMap(outward)
    .map((outer) => `${outer}.${name}`)
    .find((full) => from.program.once(namespacesIn, namespaces).has(full));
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

/**
 * A library's type whose name the project also uses: for a property, as in `Type Type { get; }`, for a private type, or in
 * its tests. One of .NET's own types is meant wherever no `using` leads to its namesake.
 */
function libraryType({ name, space, from }: Lookup): Meaning[] | undefined {
  const namesakes = space === "call" ? [] : from.definitionsNamed(name);
  const mayBeMeant = ({ path, definition }: Located): boolean =>
    (isType(definition) || definition.kind === "module") &&
    (definition.name === name || definition.exported) &&
    (roleOf(path) !== "test" || roleOf(from.path) !== "source");
  const isOutside = DOTNET_TYPES.has(name) || (space === "type" && !namesakes.some(mayBeMeant));
  return namesakes.length > 0 && isOutside ? [{ entities: [], value: external(name) }] : undefined;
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
  unbound: (lookup) => innerNamespace(lookup) ?? libraryType(lookup) ?? onlyTypeOfArity(lookup),
  areDistinct,
  inheritsFrom,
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
