// What a name means: through scopes, imports and modules.

import type { Definition } from "../../../languages/shared/facts.ts";
import { areAkin } from "../../../languages/shared/resolve/all.ts";
import {
  external,
  guessIf,
  type Maybe,
  type Meaning,
  optionsOf,
  type Value,
} from "../../../languages/shared/resolve/values.ts";
import {
  type ExprId,
  FILE_SCOPE,
  isMention,
  NONE,
  type ScopeId,
  type Space,
} from "../../../languages/shared/usage-form.ts";
import type { Project } from "../../../workspace/project.ts";
import type { ModuleFile } from "../../modules/layout.ts";
import { accepts } from "./arguments.ts";
import { selfOf, valueAt } from "./evaluate.ts";
import { fieldOfLibrary, listedProperty } from "./library.ts";
import { declaredMembers, ofCompanion } from "./members.ts";
import type { Entity, SourceFile } from "./source-file.ts";
import { argumentsAt, hasArity, memberAt, stricterLookup, takesTypes } from "./suiting.ts";

export interface Lookup {
  name: string;
  space: Space;
  /** The file that asks. */
  from: SourceFile;
  /** How many type parameters a type must have. */
  arity?: number;
  /** A function must suit the types of the arguments, and not just their number. */
  checksTypes?: boolean;
  /** The modules searched so far, since wildcards may form a cycle. */
  seen?: Set<unknown>;
}

/** A specifier that can only mean something in the same project. */
const OWN_SOURCE = /^(?:[.#~$]|@\/|(?:crate|self|super)\b)/;

const KINDS_WITH_MEMBERS = new Set(["class", "interface", "enum", "module"]);

export const valueless = (value: Value): Meaning[] => [{ entities: [], value }];

/** What a mention may stand for; nothing when that is not known. An import is asked for in the space of its user. */
export function meaningsOf(file: SourceFile, id: ExprId, asked?: Space): Meaning[] {
  const expr = file.expr(id);
  if (!isMention(expr)) {
    const value = valueAt(file, id);
    return value ? valueless(value) : [];
  }
  const [op, name, , written, place] = expr;
  const lookup: Lookup = { name, space: asked ?? written, from: file };
  const work = (): Meaning[] => {
    const find = (sought: Lookup): Meaning[] =>
      op === "name" ? lookUp(sought, place, id) : memberAt(sought, place, id);
    const found = find(lookup);
    // The nearest of that name may not suit, and then one that does is sought.
    const stricter = stricterLookup(found, lookup, id);
    const better = stricter ? find(stricter) : [];
    return better.some(({ entities }) => entities.length > 0) ? better : found;
  };
  return file.program.memo.answer(file.meanings, `${id} ${lookup.space}`, work) ?? [];
}

function lookUp(lookup: Lookup, innermost: ScopeId, at: ExprId): Meaning[] {
  const { from: file, name, space } = lookup;
  const { rules } = file;
  const args = rules.joinsExtensions ? argumentsAt(file, at) : undefined;
  // A function that cannot take the arguments hides none further out.
  const isFound = (meanings: Meaning[]): boolean =>
    meanings.some((meaning) => {
      if (!args || meaning.entities.length === 0) return true;
      if (lookup.checksTypes) return takesTypes(meaning, args);
      return meaning.entities.some((entity) => entity.kind !== "function" || accepts(entity, args, meaning));
    });
  const nested = rules.nested?.(lookup, innermost) ?? [];
  if (nested.length > 0) return nested;
  let isNested = false;
  for (let id = innermost, scope = file.scope(id); scope; id = scope.parent, scope = file.scope(id)) {
    const global = scope.kind === "module" ? rules.global?.(lookup, scope, innermost) : undefined;
    if (global) return global;
    if (scope.kind === "members" && rules.impliesReceiver) {
      const self = selfOf(file, id);
      const found = declaredMembers(self, lookup);
      if (isFound(found)) return found;
      const shared = ofCompanion(self, lookup, (meaning) => isFound([meaning]));
      if (shared) return [shared];
    } else if (scope.kind !== "members" || (rules.assignmentDeclares && !isNested)) {
      const fitting = file
        .declaredIn(id, name)
        .filter((entity) => rules.fits(entity, space, false) && hasArity(entity, lookup));
      const visible = visibleAt(fitting, rules.assignmentDeclares && isNested ? Infinity : at);
      const found = withoutExtensions(throughImports(visible, space), lookup);
      if (isFound(found)) return id === FILE_SCOPE && rules.joinsExtensions ? withSiblings(found, lookup) : found;
      // In `use a::a`, the first `a` is not the one being imported.
      if (visible.length > 0 && !rules.joinsExtensions && !(rules.isolatesModules && space === "type")) return found;
    }
    const implied = onReceiver(valueAt(file, scope.receiver), lookup);
    if (isFound(implied)) return implied;
    const beyond = id === FILE_SCOPE ? withoutExtensions(amongSiblings(lookup), lookup) : [];
    const found = isFound(beyond) ? beyond : withoutExtensions(throughWildcards(file, scope.wildcards, lookup), lookup);
    if (found.length > 0) return found;
    if (scope.kind === "module" && rules.isolatesModules) break;
    isNested ||= scope.kind === "function";
  }
  const global = rules.hasGlobalImports ? throughGlobalImports(lookup) : [];
  return global.length > 0 ? global : unbound(lookup);
}

/** For a module, the receivers are the classes that it defines, as for a template beside its component. */
function onReceiver(receiver: Maybe, lookup: Lookup): Meaning[] {
  const instancesIn = ({ from, source }: Extract<Value, { kind: "package" }>): Maybe[] =>
    from.modules
      .resolve(from.path, source)
      .flatMap(({ project, path }) => from.program.filesAt(project, [path]))
      .flatMap((file) =>
        file.entities.flatMap(({ name, members }) => (name && members !== undefined ? [selfOf(file, members)] : [])),
      );
  return optionsOf(receiver)
    .flatMap((option) => (option.kind === "package" ? instancesIn(option) : [option]))
    .flatMap((option) => {
      const declared = declaredMembers(option, lookup);
      const listed =
        declared.length > 0 || !option || lookup.space !== "value"
          ? undefined
          : listedProperty(lookup.from, option, lookup.name);
      return listed ? valueless(listed) : declared;
    })
    .map((meaning) => guessIf(receiver?.isGuess, meaning));
}

/** An extension is reached through a receiver, and never by its bare name. */
function withoutExtensions(meanings: Meaning[], { from }: Lookup): Meaning[] {
  if (!from.rules.joinsExtensions) return meanings;
  return meanings.flatMap((meaning) => {
    const entities = meaning.entities.filter(({ receiver }) => receiver === undefined);
    return entities.length > 0 || meaning.entities.length === 0 ? [{ ...meaning, entities }] : [];
  });
}

/** The overloads of a top-level function may be in any file of its package. */
function withSiblings(own: Meaning[], lookup: Lookup): Meaning[] {
  const [first] = own;
  if (first?.entities[0]?.kind !== "function" || first.entities[0].file !== lookup.from) return own;
  const others = withoutExtensions(amongSiblings(lookup), lookup).flatMap(({ entities }) => entities);
  return [{ ...first, entities: [...first.entities, ...others] }];
}

/** Global imports are kept in files that define nothing, or are named for them. */
function filesOfGlobalImports({ program, project, modules: { index }, language }: SourceFile): string[] {
  const holdsThem = (path: string): boolean =>
    index.fileAt(path)?.definitionCount === 0 || /global|usings|program\.\w+$/i.test(path);
  return program
    .pathsMentioning(project, "global")
    .filter((path) => index.fileAt(path)?.language === language && holdsThem(path));
}

function throughGlobalImports(lookup: Lookup): Meaning[] {
  const { program, project } = lookup.from;
  for (const file of [lookup.from, ...program.filesAt(project, program.once(filesOfGlobalImports, lookup.from))]) {
    const found = throughWildcards(file, file.usage.globals, lookup);
    if (found.length > 0) return found;
  }
  return [];
}

/** Of the declarations of one name in one scope, those in force at an expression. */
export function visibleAt(entities: Entity[], at: ExprId): Entity[] {
  if (entities.every(({ from }) => from === undefined)) return entities;
  const earlier = entities.filter(({ from = 0, until = Infinity }) => from <= at && (at < until || until === Infinity));
  const last = earlier.findLast((entity) => !isPlaceholder(entity)) ?? earlier.at(-1);
  return last?.kind === "function" ? earlier.filter(({ kind }) => kind === "function") : last ? [last] : [];
}

/** `x = None`, which stands in for a value that is given elsewhere. */
function isPlaceholder({ file, type, values }: Entity): boolean {
  const value = file.expr(values?.[0]);
  return type === undefined && value?.[0] === "builtin" && value[1] === "null";
}

function throughImports(entities: readonly Entity[], space: Space): Meaning[] {
  const own = entities.filter(({ kind }) => kind !== "import");
  if (own.length > 0) return [{ entities: own }];
  // Each overload of an exported function is exported again.
  const followed = entities.flatMap(({ file, values = [] }) => meaningsOf(file, values[0] ?? NONE, space));
  return [...new Map(followed.map((meaning) => [meaning.entities[0] ?? meaning, meaning])).values()];
}

function throughWildcards(file: SourceFile, wildcards: ExprId[] | undefined, lookup: Lookup): Meaning[] {
  const seen = lookup.seen ?? new Set();
  for (const wildcard of wildcards ?? []) {
    const found = optionsOf(valueAt(file, wildcard)).flatMap((source) =>
      source.kind === "package" || source.kind === "namespace"
        ? exportedBy(source, { ...lookup, seen })
        : declaredMembers(source, lookup),
    );
    if (found.length > 0) return found;
  }
  return [];
}

function amongSiblings(lookup: Lookup): Meaning[] {
  const { project, modules, path } = lookup.from;
  const siblings = modules.siblingsOf(path);
  if (siblings.size === 0) return [];
  const definers = lookup.from
    .definitionsNamed(lookup.name)
    .filter((found) => found.path !== path && siblings.has(found.path) && isTopLevel(found.definition));
  return inFiles(
    lookup.from.program.filesAt(
      project,
      definers.map((found) => found.path),
    ),
    lookup,
  );
}

const isTopLevel = ({ name, shortName }: Definition): boolean => name === shortName;

function pathsByProject(located: readonly ModuleFile[]): [Project, Set<string>][] {
  const groups = Map.groupBy(located, ({ project }) => project);
  return [...groups].map(([project, files]) => [project, new Set(files.map(({ path }) => path))]);
}

/** The files of a module that may offer a name. Those of a package offer only what they define. */
function filesOffering(located: readonly ModuleFile[], { name, from }: Lookup): SourceFile[] {
  const { program, rules } = from;
  return program.once(pathsByProject, located).flatMap(([project, paths]) => {
    if (rules.reexports || (rules.isLoose && paths.size === 1)) return program.filesAt(project, paths);
    const definers = program.definitionsNamed(project, name);
    return program.filesAt(
      project,
      definers.flatMap(({ path, definition }) => (paths.has(path) && isTopLevel(definition) ? [path] : [])),
    );
  });
}

function inFiles(files: SourceFile[], lookup: Lookup): Meaning[] {
  const found = files.flatMap((file) => offeredBy(file, file.usage.exports, lookup));
  // Twins under different build conditions, or the parts of one type.
  return found.length > 1 && found.every(({ entities }) => entities.length > 0)
    ? [{ ...found[0], entities: found.flatMap(({ entities }) => entities) }]
    : found;
}

function offeredBy(file: SourceFile, scope: ScopeId, lookup: Lookup): Meaning[] {
  const { rules } = file;
  const seen = lookup.seen ?? new Set();
  if (seen.has(file.scope(scope))) return [];
  seen.add(file.scope(scope));
  const own = file
    .declaredIn(scope, lookup.name)
    .filter((entity) => rules.fits(entity, lookup.space, false) && (rules.reexports || entity.kind !== "import"))
    .filter((entity) => (!entity.isPrivate || file === lookup.from) && hasArity(entity, lookup));
  const found = throughImports(visibleAt(own, Infinity), lookup.space);
  const seesFurther = rules.reexports || rules.includesNest;
  return found.length > 0 || !seesFurther
    ? found
    : throughWildcards(file, file.scope(scope)?.wildcards, { ...lookup, seen });
}

type Module = Extract<Value, { kind: "package" | "namespace" }>;

function exportedBy(module: Module, lookup: Lookup): Meaning[] {
  if (module.kind === "namespace") return offeredBy(module.file, module.scope, lookup);
  return inFiles(filesOffering(module.from.modules.resolve(module.from.path, module.source), lookup), lookup);
}

/** `module.name`: what it exports, or else a module inside it. */
export function moduleMembers(module: Module, lookup: Lookup): Meaning[] {
  const own = module.kind === "package" ? module.from.rules.qualified?.(module.source, lookup) : undefined;
  if (own) return own;
  const found = exportedBy(module, lookup);
  if (found.length > 0 || module.kind === "namespace") return found;
  const { from, source } = module;
  const [first] = from.modules.resolve(from.path, source);
  if (first && lookup.name === "super" && from.rules.isolatesModules) {
    const [file] = from.program.filesAt(first.project, [first.path]);
    return file ? valueless({ kind: "package", from: file, source: "super" }) : [];
  }
  // A CommonJS module without a default export is its own.
  if (first && lookup.name === "default") return valueless(module);
  const { separator } = from.rules;
  if (!separator)
    return first || OWN_SOURCE.test(source) ? [] : valueless(externalMember(from, external(source), lookup.name));
  const outside = first || lookup.space !== "value" || !from.rules.library.types ? undefined : settled(module);
  const listed = outside && listedProperty(from, outside, lookup.name);
  if (listed) return valueless(listed);
  const inner = source.endsWith(separator) ? source + lookup.name : source + separator + lookup.name;
  const isLost = (first && !from.rules.isTyped) || OWN_SOURCE.test(source);
  return isLost && from.modules.resolve(from.path, inner).length === 0
    ? []
    : valueless({ kind: "package", from, source: inner });
}

export function externalMember(from: SourceFile, holder: Value, name: string, space: Space = "type"): Value {
  return (
    guessIf(holder.isGuess, fieldOfLibrary(from, holder, name, space)) ?? {
      kind: "external",
      name,
      args: [],
      holder,
      isGuess: holder.isGuess,
    }
  );
}

/** A module that is not in the workspace, as the external thing that its last segment names. */
export function settled(value: Maybe): Maybe {
  if (value?.kind !== "package" || value.from.modules.resolve(value.from.path, value.source).length > 0) return value;
  const [name = "", holder] = value.source.split(".").reverse();
  if (OWN_SOURCE.test(value.source)) return undefined;
  return holder ? externalMember(value.from, external(holder), name) : external(name);
}

/** A name that nothing in sight declares: a builtin, a global, or the start of a qualified name. */
function unbound(lookup: Lookup): Meaning[] {
  const { name, space, from } = lookup;
  const { rules, usage } = from;
  const own = rules.unbound?.(lookup);
  if (own) return own;
  if (rules.isTyped && rules.separator && space !== "call" && isPackageName(name, from))
    return valueless({ kind: "package", from, source: name });
  // A build file can import a namespace too.
  const byConvention = rules.isLoose || rules.hasGlobalImports ? onlyTypeNamed(name, from) : [];
  if (rules.isLoose || byConvention.length > 0) return byConvention;
  const isMacro = rules.macroSuffix !== "" && name.endsWith(rules.macroSuffix);
  const mayBeImported = rules.hasGlobalImports && space === "type";
  const mayBeGlobal = isMacro || mayBeImported || (rules.hasGlobals && usage.exports === FILE_SCOPE);
  const isDefined = from.definitionsNamed(isMacro ? name.slice(0, -1) : name).length > 0;
  return mayBeGlobal && isDefined ? [] : valueless({ ...external(name), isGuess: isDefined && space === "call" });
}

function isPackageName(name: string, { usage }: SourceFile): boolean {
  return /^[a-z]/.test(name) || usage.exprs.find("module", name).length > 0;
}

/** Where modules are loaded by convention, the one type of a name is most likely the one meant. */
function onlyTypeNamed(name: string, { modules, program, project, language, rules }: SourceFile): Meaning[] {
  const { index } = modules;
  const types = program
    .definitionsNamed(project, name)
    .filter(
      ({ path, definition }) =>
        KINDS_WITH_MEMBERS.has(definition.kind) && areAkin(index.fileAt(path)?.language, language),
    );
  const wholes = new Set(types.map((part) => rules.partKey?.(part.path, part.definition) ?? part));
  const files =
    wholes.size === 1 && new Set(types.map(({ definition }) => definition.name)).size === 1
      ? program.filesAt(
          project,
          types.map(({ path }) => path),
        )
      : [];
  const entities = files.flatMap((file) => file.named(name).filter(({ kind }) => kind === "type"));
  return entities.length > 0 ? [{ entities, isGuess: true }] : [];
}
