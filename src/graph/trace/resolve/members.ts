// What `object.name` means: in a type, in what it inherits, and in what other files add to it.

import type { Definition } from "../../../languages/shared/facts.ts";
import {
  external,
  guessIf,
  identityOf,
  isNull,
  type Maybe,
  type Meaning,
  optionsOf,
  substitute,
  unify,
  type Value,
} from "../../../languages/shared/resolve/values.ts";
import { ancestryOf, argumentsOf, boundOf, enumOf, partsOf } from "./ancestry.ts";
import { valueAt } from "./evaluate.ts";
import { isCommonMethod, pointee } from "./library.ts";
import { externalMember, type Lookup, moduleMembers, visibleAt } from "./names.ts";
import type { Entity, SourceFile } from "./source-file.ts";
import { hasArity } from "./suiting.ts";

/** A chain of `Deref`s longer than this is a cycle. */
const MAX_DEREFS = 4;
const IMPLICIT_BASE = /^(?:object|Generic|Protocol|ABC)$/;
const DERIVED_METHOD = /^(?:clone|default|to_owned)$/;

const providersOf = (type: Entity): Value[] => (type.file.rules.inheritsFrom ?? ancestryOf)(type);

/** Nothing, when the member cannot be told. One that is surely outside the workspace is an external value. */
export function membersOf(object: Maybe, lookup: Lookup): Meaning[] {
  if (!object || isNull(object)) return [];
  return membersOfKnown(object, lookup).map((meaning) => guessIf(object.isGuess, meaning));
}

function membersOfKnown(object: Value, lookup: Lookup): Meaning[] {
  if (object.kind === "package" || object.kind === "namespace") return moduleMembers(object, lookup);
  if (object.kind === "union") {
    const found = object.options.map((option) => membersOf(option, lookup));
    const declared = found.flat().filter(({ entities }) => entities.length > 0);
    const isSure = found.every((meanings) => meanings.some(({ entities }) => entities.length > 0));
    if (declared.length > 0) return declared.map((meaning) => guessIf(!isSure && !lookup.from.rules.isTyped, meaning));
    return found.every((meanings) => meanings.length > 0) ? found.flat() : [];
  }
  const found = declaredMembers(object, lookup);
  if (found.length > 0) return found;
  const holder = outsideHolder(object.kind === "class" ? object.of : object, lookup);
  if (!holder) return [];
  const value =
    lookup.from.rules.inheritedFromOutside?.(object, lookup.name) ??
    externalMember(
      lookup.from,
      object.kind === "class" ? { ...object, of: holder } : holder,
      lookup.name,
      lookup.space,
    );
  return [{ entities: [], value }];
}

/** The type outside the workspace that must supply a member which no type inside it declares. */
function outsideHolder(object: Value, lookup: Lookup): Maybe {
  if (object.kind === "external" || object.kind === "function") {
    const inner = pointee(object, lookup.from);
    return inner === object || inner?.kind === "instance"
      ? object
      : guessIf(inner?.kind !== "external", inner ?? object);
  }
  const { isTyped, library } = lookup.from.rules;
  if (library.universal?.has(lookup.name)) return object;
  if (object.kind === "generic") return isTyped ? guessIf(true, object) : undefined;
  if (object.kind !== "instance") return undefined;
  const base = providersOf(object.type).find(
    (ancestor) => ancestor.kind === "external" && !IMPLICIT_BASE.test(ancestor.name),
  );
  if (base && !lookup.from.rules.hasTraits) return guessIf(!isTyped, substitute(base, argumentsOf(object)));
  const item = DERIVED_METHOD.test(lookup.name)
    ? undefined
    : lookup.from.rules.associatedType?.(object, "Item", lookup.from);
  if (item) return guessIf(true, external("Iterator", item));
  return isTyped ? guessIf(!DERIVED_METHOD.test(lookup.name), object) : undefined;
}

/** The members of that name which the workspace declares for an object. */
export function declaredMembers(object: Maybe, lookup: Lookup, derefs = 0): Meaning[] {
  const holder = object?.kind === "class" ? bare(object) : object;
  if (!holder) return [];
  // A variant has only fields; its methods are those of its enum.
  const enumeration = holder.kind === "instance" && lookup.space === "call" ? enumOf(holder.type) : undefined;
  if (enumeration) return declaredMembers(enumeration, lookup, derefs);
  const isStatic = object?.kind === "class";
  const { extension, joinsExtensions } = lookup.from.rules;
  const own =
    (isStatic && !isOwnFirst(holder, lookup) ? ofCompanion(holder, lookup) : undefined) ??
    (holder.kind === "generic" ? ofBound(holder, lookup) : inheritedMembers(holder, lookup, isStatic));
  const added =
    !own || (joinsExtensions && own.entities[0]?.kind === "function") ? extension?.(holder, lookup) : undefined;
  const found =
    own && added ? { ...own, entities: [...new Set([...own.entities, ...added.entities])] } : (own ?? added);
  if (found) return [found];
  const spread = holder.kind === "instance" ? fromSpreadModules(holder.type, lookup) : [];
  if (spread.length > 0) return spread;
  const inner = isStatic || derefs >= MAX_DEREFS ? undefined : dereferenced(holder, lookup);
  if (!inner || inner === holder) return [];
  const options = inner.kind === "union" ? inner.options : [inner];
  return options
    .flatMap((option) => declaredMembers(option, lookup, derefs + 1))
    .map((meaning) => guessIf(inner.isGuess, meaning));
}

/** A class's instance, without the placeholders for its own type parameters. */
function bare({ of, parameters }: Extract<Value, { kind: "class" }>): Maybe {
  return substitute(of, new Map(parameters.map((parameter) => [parameter, undefined])));
}

/** The objects that hold a type's static members, without those of its bases. */
export const companionsOf = (type: Entity): Value[] =>
  partsOf(type).flatMap(({ file, members }) => optionsOf(valueAt(file, file.scope(members)?.companion)));

/** Whether a class's own static method comes before that of a mixin, going up its line. */
function isOwnFirst(object: Value, lookup: Lookup): boolean {
  if (object.kind !== "instance" || !lookup.from.rules.separatesStatics) return false;
  for (const ancestor of [object, ...ancestryOf(object.type)].filter((each) => each.kind === "instance")) {
    if (!(ancestor === object && object.isSuper) && ownMembers(ancestor, lookup, true).length > 0) return true;
    if (companionsOf(ancestor.type).some((companion) => inheritedMembers(companion, lookup, false))) return false;
  }
  return false;
}

/** A static member, where an object beside the type or beside one of its bases holds those. */
export function ofCompanion(
  object: Maybe,
  lookup: Lookup,
  isWanted = (_: Meaning): boolean => true,
): Meaning | undefined {
  if (object?.kind !== "instance") return undefined;
  for (const { type } of [object, ...ancestryOf(object.type)].filter((each) => each.kind === "instance")) {
    for (const companion of companionsOf(type)) {
      const found = inheritedMembers(companion, lookup, false);
      if (found && isWanted(found)) return found;
    }
  }
  return undefined;
}

function ofBound(generic: Extract<Value, { kind: "generic" }>, lookup: Lookup): Meaning | undefined {
  for (const bound of boundOf(generic.parameter)) {
    const found = inheritedMembers(bound, lookup, false);
    if (found) return { ...found, receiver: generic };
  }
  return undefined;
}

/** The nearest declarations up the line of inheritance; where there are overloads, all of them. */
export function inheritedMembers(object: Value, lookup: Lookup, isStatic: boolean): Meaning | undefined {
  const receiver: Value = object.kind === "instance" ? { ...object, isSuper: false } : object;
  const line = object.kind === "instance" ? providersOf(object.type) : [];
  const generics = new Map<Entity, Maybe>();
  const [entities, implied]: [Entity[], Entity[]] = [[], []];
  for (const ancestor of object.kind === "instance" && object.isSuper ? line : [receiver, ...line]) {
    const named = ownMembers(ancestor, lookup, isStatic);
    if (named.length === 0) continue;
    const actual =
      ancestor === receiver || object.kind !== "instance" ? ancestor : substitute(ancestor, argumentsOf(object));
    if (actual?.kind === "instance") for (const entry of argumentsOf(actual)) generics.set(...entry);
    for (const { file, scope } of named) unify(valueAt(file, file.scope(scope)?.extends), actual, generics);
    const declared = named.filter(({ isImplied }) => !isImplied);
    if (implied.length === 0) implied.push(...named.filter(({ isImplied }) => isImplied));
    if (entities.length > 0 && declared.some(({ kind }) => kind !== "function")) continue;
    entities.push(...declared);
    const collectsOverloads = lookup.from.rules.overloads === "inherited" && entities[0]?.kind === "function";
    if (entities.length > 0 && !collectsOverloads) break;
  }
  // A bare `name = None` in a class says less than what its methods assign.
  if (entities.every(({ kind, type }) => kind === "variable" && type === undefined)) entities.push(...implied);
  return entities.length > 0 ? { entities, receiver, generics, isGuess: object.kind === "external" } : undefined;
}

function ownMembers(holder: Value, lookup: Lookup, isStatic: boolean): Entity[] {
  const { name, space } = lookup;
  const fits = (entity: Entity): boolean =>
    entity.file.rules.fits(entity, space, true) &&
    hasArity(entity, lookup) &&
    (!entity.isPrivate || entity.file === lookup.from) &&
    !(entity.file.rules.separatesStatics && entity.kind === "function" && (entity.isStatic ?? false) !== isStatic);
  const written =
    holder.kind === "instance"
      ? (holder.type.file.rules.membersNamed?.(holder.type, name) ??
        partsOf(holder.type).flatMap(({ file, members }) =>
          members === undefined ? [] : file.declaredIn(members, name),
        ))
      : [];
  const fitting = written.filter(fits);
  const isWhole = fitting.length > 0 && !(lookup.from.rules.joinsExtensions && fitting[0]?.kind === "function");
  const found = isWhole ? fitting : [...fitting, ...addedMembers(holder, lookup).filter(fits)];
  const { rules } = found[0]?.file ?? lookup.from;
  if (rules.assignmentDeclares)
    return [
      ...visibleAt(
        found.filter(({ isImplied }) => !isImplied),
        Infinity,
      ),
      ...found.filter(({ isImplied }) => isImplied),
    ];
  const alike = found.filter((entity) => (entity.isStatic ?? false) === isStatic);
  return alike.length > 0 && !rules.overloads ? alike : found;
}

/** The files of some projects that have a definition which passes `test`. */
export function filesDefining(
  name: string,
  near: SourceFile[],
  test: (definition: Definition, holder: () => Definition | undefined) => boolean,
): SourceFile[] {
  return [...new Set(near.map(({ project }) => project))].flatMap((project) => {
    const { program } = near[0] as SourceFile;
    const paths = program
      .definitionsNamed(project, name)
      .flatMap(({ path, definition }) =>
        test(definition, () => program.modulesOf(project).index.factsOf(path)?.definitions[definition.parent])
          ? [path]
          : [],
      );
    return program.filesAt(project, paths);
  });
}

/** Members that are written outside their type: Go methods, `impl` blocks, assignments to a prototype. */
function addedMembers(holder: Value, { name, from }: Lookup): Entity[] {
  const declaration =
    holder.kind === "instance" ? holder.type : holder.kind === "function" ? holder.overloads[0] : undefined;
  const holderName =
    declaration?.name ??
    (holder.kind === "external" && (from.rules.joinsExtensions || (from.rules.hasTraits && !isCommonMethod(name, from)))
      ? holder.name
      : undefined);
  if (holderName === undefined || !(declaration?.file ?? from).rules.hasOutsideMembers) return [];
  const near = declaration ? [declaration.file, from] : [from];
  const qualified = `.${holderName}.${name}`;
  const files = new Set([
    ...near,
    ...filesDefining(name, near, (definition) => `.${definition.name}`.endsWith(qualified)),
  ]);
  const added = [...files].flatMap((file) =>
    file.named(name).filter(({ scope }) => {
      const target = valueAt(file, file.scope(scope)?.extends);
      return target !== undefined && identityOf(target) === identityOf(holder);
    }),
  );
  const inherent = added.filter(({ file, scope }) => !file.scope(scope)?.interfaces?.length);
  return inherent.length > 0 && from.rules.hasTraits ? inherent : added;
}

/** What `{ ...module }` took from the module. */
function fromSpreadModules(type: Entity, lookup: Lookup): Meaning[] {
  const modules = type.name === "" ? ancestryOf(type).filter((base) => base.kind === "package") : [];
  return modules
    .flatMap((module) => moduleMembers(module, lookup))
    .filter(({ entities }) => entities.length > 0)
    .slice(0, 1);
}

/** What an object stands in for: a smart pointer's content, a `Deref` target, the substance of a defined type. */
function dereferenced(object: Value, lookup: Lookup): Maybe {
  if (object.kind !== "instance") return pointee(object, lookup.from);
  const { type } = object;
  if (type.kind === "type" && type.type !== undefined) return valueAt(type.file, type.type);
  return lookup.from.rules.associatedType?.(object, "Target", lookup.from);
}

/** The constructors that run when an object is made: its type's own, or else the nearest inherited ones. */
export function constructorsOf(object: Maybe): Entity[] {
  if (object?.kind !== "instance") return [];
  const line = ancestryOf(object.type);
  for (const ancestor of object.isSuper ? line : [object, ...line]) {
    if (ancestor.kind !== "instance") continue;
    const { file: from, name: typeName } = ancestor.type;
    const name = from.rules.constructorName ?? typeName;
    const found = partsOf(ancestor.type).flatMap(({ file, members }) => file.declaredIn(members, name));
    if (from.rules.joinsExtensions) found.push(...addedMembers(ancestor, { name, space: "call", from }));
    if (found.some(({ isConstructor }) => isConstructor)) return found.filter(({ isConstructor }) => isConstructor);
  }
  return [];
}

/** What some objects have under the name of a method. */
export function methodsOf(objects: Value[], name: string, from: SourceFile): Entity[] {
  const meanings = objects.flatMap((object) => declaredMembers(object, { name, space: "call", from }));
  return [...new Set(meanings.flatMap(({ entities }) => entities))];
}
