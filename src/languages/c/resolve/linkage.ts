// What a name at file or namespace level means. The preprocessor is not run, so it may be declared anywhere in the
// project: in the nearest namespace, and by preference in what the file includes.
import { nearestTo } from "../../../base/folders.ts";
import { folderOf } from "../../../base/paths.ts";
import { selfOf, valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import { mayBeSame } from "../../../graph/trace/resolve/fit.ts";
import { declaredMembers } from "../../../graph/trace/resolve/members.ts";
import type { Lookup } from "../../../graph/trace/resolve/names.ts";
import { sameParameters } from "../../../graph/trace/resolve/overloads.ts";
import { ownerOf } from "../../../graph/trace/resolve/overriding.ts";
import { type Entity, isMember, type SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import { roleOf } from "../../../syntax/file-role.ts";
import { outward } from "../../shared/resolve/namespaced.ts";
import { declarationsOf } from "../../shared/resolve/project-wide.ts";
import { external, type Meaning, type Value } from "../../shared/resolve/values.ts";
import { NONE, type Scope, type ScopeId } from "../../shared/usage-form.ts";
import { includedBy } from "./includes.ts";
import { STANDARD_OBJECTS } from "./library.ts";
import { declaredByMacros, isOpenedByMacro } from "./macros.ts";
import { patternOf } from "./templates.ts";

export const SOURCE_FILE = /\.(?:c|cc|cpp|cxx|cu|m|mm)$/;

const stemOf = (path: string): string => path.replace(/^.*\/|\.\w+$/g, "");

function namespaceOf({ file, scope }: Entity): string {
  let holder = file.scope(scope);
  while (holder && holder.kind !== "module") holder = file.scope(holder.parent);
  return holder?.name ?? "";
}

/** `void a::f() {}` defines a function of a namespace, if `a` is no class. */
const isFree = (entity: Entity): boolean =>
  !isMember(entity) || (entity.file.scope(entity.scope)?.extends !== undefined && !ownerOf(entity));
const isSameFunction = (a: Entity, b: Entity): boolean =>
  !a.file.rules.overloads || !b.file.rules.overloads || (isVariadic(a) === isVariadic(b) && sameParameters(a, b));

/** The qualifiers after a method's parameters. */
const marksOf = ({ modifiers = [] }: Entity): string => modifiers.filter((word) => /^(?:const|this)/.test(word)).join();

/** Overloads may differ in `const`, in references and pointers, in template arguments, or in being templates. */
export function areDistinct(a: Entity, b: Entity): boolean {
  const theirs = b.file.entitiesAt(b.parameters);
  const differs = (own: Entity, at: number): boolean => {
    const other = theirs[at];
    if (!other || own.modifiers?.[0] !== other.modifiers?.[0]) return true;
    const [x, y] = [valueAt(own.file, own.type), valueAt(other.file, other.type)];
    if (!x || !y) return false;
    const isIndirect = own.modifiers !== undefined || (x.pointers ?? 0) > 0;
    const isOwnGeneric = (type: Value, { file, generics, scope }: Entity): boolean =>
      type.kind === "generic" &&
      file.entitiesAt(generics).includes(type.parameter) &&
      file.scope(scope)?.extends === undefined;
    if (x.kind !== y.kind && (isOwnGeneric(x, a) || isOwnGeneric(y, b))) return true;
    return !mayBeSame(x, y) || (isIndirect && x.kind === y.kind && !x.isConst !== !y.isConst);
  };
  if (!a.specializes !== !b.specializes || !patternOf(a).every((type, at) => mayBeSame(type, patternOf(b)[at])))
    return true;
  return marksOf(a) !== marksOf(b) || a.file.entitiesAt(a.parameters).some(differs);
}

function candidatesFor({ name, space, from }: Lookup): Entity[] {
  const included = from.program.once(includedBy, from);
  // A header may only name a class that a source file defines: its own, or the one that has such a class.
  const isBehindHeader = (path: string): boolean =>
    stemOf(path) === stemOf(from.path) ||
    (!SOURCE_FILE.test(from.path) &&
      roleOf(path) === roleOf(from.path) &&
      from.definitionsNamed(name).every((other) => other.path === path));
  const elsewhere = declarationsOf(
    from,
    name,
    ({ kind, exported }, path) =>
      kind !== "field" &&
      (included.has(path) ||
        !SOURCE_FILE.test(path) ||
        (exported && kind === "function") ||
        (kind === "class" && isBehindHeader(path))),
  );
  return [...new Set([...from.named(name), ...elsewhere])].filter(
    (entity) =>
      entity.file.scope(entity.scope)?.kind === "module" &&
      !entity.isImplied &&
      (!entity.isPrivate || included.has(entity.file.path)) &&
      entity.kind !== "import" &&
      from.rules.fits(entity, space, false),
  );
}

function meaningOf(found: Entity[], from: SourceFile): Meaning[] {
  const included = from.program.once(includedBy, from);
  const seen = found.filter(({ file }) => included.has(file.path));
  const entities = seen.length > 0 ? seen : nearestTo(from.path, found, ({ file }) => folderOf(file.path));
  // A prototype has the default arguments, and stands for its body.
  const isRestated = (entity: Entity, at: number): boolean =>
    entity.kind === "function" &&
    entity.parameters !== undefined &&
    entities.some(
      (other, before) =>
        other !== entity && other.isAbstract && (!entity.isAbstract || before < at) && isSameFunction(entity, other),
    );
  // A header often names a class without including it, and only one can be meant.
  const isGuess = seen.length === 0 && (found.length > 1 || found[0]?.kind !== "type");
  // Each platform's header may give the name to a class of its own, and any of them may be the one that is built.
  const isOnePerFile = new Set(entities.map(({ file }) => file)).size === entities.length;
  if (seen.length > 1 && isOnePerFile && entities.every(({ kind }) => kind === "alias"))
    return entities.map((alias) => ({ entities: [alias] }));
  return [{ entities: entities.filter((entity, at) => !isRestated(entity, at)), isGuess }];
}

/** The namespaces of the project that have a name, or have it as a part of theirs; and those that macros open. */
const isNamespace = (name: string, from: SourceFile): boolean =>
  from.named(name).some(({ kind }) => kind === "module") ||
  from.definitionsNamed(name).some(({ definition }) => definition.kind === "module") ||
  isOpenedByMacro(name, from);

/** The class of the member that a scope is in, if that member is defined outside it; and the classes around that. */
function classesAround(from: SourceFile, innermost: ScopeId): Entity[] {
  let id = innermost;
  while (from.scope(id) && from.scope(id)?.extends === undefined) id = from.scope(id)?.parent ?? NONE;
  const self = selfOf(from, id);
  const classes = new Set(self?.kind === "instance" ? [self.type] : []);
  for (const inner of classes) classes.add(ownerOf(inner) ?? inner);
  return [...classes];
}

export function atNamespaceLevel(lookup: Lookup, scope: Scope, innermost: ScopeId): Meaning[] | undefined {
  const { name, space, from } = lookup;
  if (from.named(name).some((each) => each.kind === "import" && from.scope(each.scope)?.kind === "module"))
    return undefined;
  const classes = classesAround(from, innermost);
  for (const type of classes.slice(1)) {
    const found = declaredMembers({ kind: "instance", type, args: [] }, lookup);
    if (found.length > 0) return found;
  }
  const outermost = classes.at(-1);
  const all = candidatesFor(lookup);
  const used = from.usage.scopes.flatMap(({ wildcards = [] }) => wildcards.map((id) => String(from.expr(id)?.[1])));
  for (const namespace of outward(outermost ? namespaceOf(outermost) : (scope.name ?? ""))) {
    const found = all.filter((entity) => namespaceOf(entity) === namespace);
    if (found.length > 0) return meaningOf(found, from);
  }
  if (space === "type" && isNamespace(name, from))
    return [{ entities: [], value: { kind: "package", from, source: name } }];
  const opened = all.filter((entity) => used.some((each) => `.${namespaceOf(entity)}`.endsWith(`.${each}`)));
  if (opened.length > 0) return meaningOf(opened, from);
  // A function is also found in the namespaces of its arguments, and a macro may open a namespace unseen.
  const included = from.program.once(includedBy, from);
  const reachable = all.filter(({ file }) => included.has(file.path));
  if (reachable.length > 0) return meaningOf(reachable, from).map((meaning) => ({ ...meaning, isGuess: true }));
  const expanded = space === "value" ? declaredByMacros(name, from) : [];
  if (expanded.length > 0) return expanded.map((variable) => ({ entities: [variable], isGuess: true }));
  const standard = space === "value" ? STANDARD_OBJECTS.get(name) : undefined;
  if (standard) return [{ entities: [], value: external(standard) }];
  // A variable that nothing declares may come from a macro, and be of any type.
  const isGuess = space === "value" || (space === "call" && from.definitionsNamed(name).length > 0);
  return [{ entities: [], value: { ...external(name), isGuess } }];
}

/** `a::b::name`, where `source` is `a.b`. `::` is the global namespace. */
export function inNamespace(source: string, lookup: Lookup): Meaning[] {
  const { name, from } = lookup;
  const wanted = source.replace(/^::\.?/, "");
  const all = candidatesFor(lookup);
  const exact = all.filter((entity) =>
    wanted === "" ? namespaceOf(entity) === "" : `.${namespaceOf(entity)}`.endsWith(`.${wanted}`),
  );
  // An inline namespace, a `using`, or one that a macro opens.
  const found =
    exact.length > 0 || wanted === ""
      ? exact
      : all.filter((entity) => namespaceOf(entity) === "" || `.${namespaceOf(entity)}.`.includes(`.${wanted}.`));
  if (found.length > 0) return meaningOf(found, from);
  return [
    {
      entities: [],
      value: isNamespace(name, from)
        ? { kind: "package", from, source: `${source}.${name}` }
        : external(STANDARD_OBJECTS.get(name) ?? name),
    },
  ];
}

export function namesakesOf(declared: Entity): Entity[] {
  const owner = isFree(declared) ? undefined : ownerOf(declared);
  const isSameOwner = (other: Entity): boolean => (owner ? !isFree(other) && ownerOf(other) === owner : isFree(other));
  const isNear = (name: string): boolean => !owner || `.${name}`.endsWith(`.${owner.name}.${declared.name}`);
  const all = [
    ...new Set([
      ...declared.file.named(declared.name),
      ...declarationsOf(declared.file, declared.name, ({ name }) => isNear(name)),
    ]),
  ].filter(
    (other) =>
      other !== declared &&
      other.kind === "function" &&
      other.parameters !== undefined &&
      isSameOwner(other) &&
      (other.file === declared.file || !(other.isPrivate || declared.isPrivate)),
  );
  const own = namespaceOf(declared);
  const beside = all.filter((other) => owner || isMember(other) || namespaceOf(other) === own);
  if (owner || !declared.isAbstract || beside.some(({ isAbstract }) => !isAbstract)) return beside;
  // A macro may have opened the namespace around a prototype, or around its body.
  return all.filter((other) => outward(namespaceOf(other)).includes(own) || outward(own).includes(namespaceOf(other)));
}

/** The bodies of a prototype, and the prototypes of a body. Of the bodies for several platforms, those nearest to the caller. */
export function redeclarations(declared: Entity, from: SourceFile): Entity[] {
  if (declared.kind !== "function" || !declared.parameters) return [];
  const all = declared.file.program
    .once(namesakesOf, declared)
    .filter((other) => other.isAbstract !== declared.isAbstract && isVariadic(other) === isVariadic(declared));
  const alike = all.filter((other) => isSameFunction(other, declared));
  // Two spellings of one type may not be known for the same.
  const sameCount = all.filter(
    (other) =>
      other.parameters?.length === declared.parameters?.length &&
      !(other.specializes || declared.specializes) &&
      marksOf(other) === marksOf(declared) &&
      !other.generics === !declared.generics,
  );
  const same = alike.length > 0 || sameCount.length > 1 ? alike : sameCount;
  if (!declared.isAbstract) return same;
  const own = same.filter(({ file }) => file === from);
  return own.length > 0 ? own : nearestTo(from.path, same, ({ file }) => folderOf(file.path));
}

function isVariadic({ file, parameters }: Entity): boolean {
  return file.entitiesAt(parameters).some(({ isRest }) => isRest);
}
