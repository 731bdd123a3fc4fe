// How a family of languages offers and loads code, where the mentions of names do not tell.
import type { Modules } from "../../../graph/modules/modules.ts";
import type { Entity, SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import type { Unit } from "../../../insight/unused/units.ts";
import type { Ecosystem } from "../../../workspace/manifest-formats/manifest.ts";
import type { ExprId } from "../usage-form.ts";

/** What a family's conventions are read from. */
export interface Codebase {
  modules: Modules;
  /** The family's files that were parsed. */
  paths: readonly string[];
  /** Every file of the project, with the dot-files that the index leaves out. */
  allFiles: ReadonlySet<string>;
  text(path: string): string;
  /** The definitions of one file. */
  unitsIn(path: string): readonly Unit[];
  /** Whether source code imports a file. */
  isImported(path: string): boolean;
}

export interface Mention {
  path: string;
  line: number;
  name: string;
  /** It is written after a dot. */
  isMember: boolean;
  /** It is taken from `self`. */
  isOnSelf: boolean;
  /** It is taken from a name that its file declares only as an import. */
  isOnImport: boolean;
  /** Its file declares or imports that name. */
  isDeclared: boolean;
}

/** A type that the project extends and does not declare. */
export interface Base {
  name: string;
  /** The dotted name of the import that it is reached through, if that is known. */
  source?: string;
}

/** The source of the project's installed libraries. */
export interface LibrarySources {
  /** The files whose paths match, of the library that is imported by that name. None if it is not installed. */
  textsOf(ecosystem: Ecosystem, module: string, files: RegExp): AsyncIterable<string>;
  /** Nothing that was asked for has been left out. */
  readonly isWhole: boolean;
}

export interface Conventions {
  /** A library may call any method of an object that it is given, whatever the object's type declares. */
  isDuckTyped?: boolean;
  /** Whether a library may go on to call the methods of what those methods return, as a GraphQL server does. */
  followsResults?(source: string): boolean;
  /** No value of a type exists unless some code names the type, as is not so with extension methods or implicit classes. */
  typesMustBeNamed?: boolean;
  /** What a file exports is out of reach of other projects, unless it is public. */
  exportsOnlyToImporters?: boolean;
  /** A call that resolves to a concrete method runs no other, since none can override it. */
  hasNoOverrides?: boolean;
  /** The functions of libraries that only print or keep their arguments, and so call no method of the author's choosing. */
  inertCalls?: RegExp;
  /** Whether a framework may load what a file exports, because of where the file is. */
  isLoadedByPlace(path: string): boolean;
  /** Whether code outside the project is meant to use it. */
  isPublic(unit: Unit): boolean;
  /** Whether a tool reads it, as it does a setting or a declaration, so that it cannot be judged. */
  isReadByTools(unit: Unit): boolean;
  /** Whether no framework finds it, though its annotations or its name suggest that one does. */
  isNoHook?(unit: Unit): boolean;
  /** Whether a method may be called with no mention of its name. */
  isCalledImplicitly(method: Unit, file: SourceFile): boolean;
  /** The types whose values a file may put into an interface. With this, no other type has a method called implicitly. */
  typesEscapingIn?(file: SourceFile): Entity[];
  /** Whether a library made a value whose type is not known, so that it is the project's only if that escaped. */
  comesFromLibrary?(file: SourceFile, value: ExprId): boolean;
  /** Whether a library that is given a value of a type cannot get at the part of it that has another type. */
  hides?(type: Unit, part: Unit): boolean;
  /** Whether a library's type may call a method of a subclass, or register the subclass itself. */
  baseMayUse(base: Base, unit: Unit): boolean;
  /** Of the methods that `baseMayUse` keeps, each with those bases, the ones that the libraries' source shows to be uncalled. */
  uncalledAmong?(methods: ReadonlyMap<Unit, readonly Base[]>, sources: LibrarySources): Promise<Unit[]>;
  /** The names of the methods that a well-known library's module may call on the project's objects. */
  calledByToolkit?(source: string): RegExp | undefined;
  /** Whether a definition in test code runs only if other code names it. Without this, test code is not judged. */
  isTestHelper?(unit: Unit): boolean;
  /** Whether it may be found at run time by a name that is computed, or by a framework that knows its place. */
  isFoundAtRunTime?(unit: Unit): boolean;
  /** The definitions that may find a method by a computed name, so that it is used only if one of them is. */
  findersOf?(method: Unit): Unit[];
  /** Whether a file's statements run only when another file imports it. */
  runsOnlyIfImported?(path: string): boolean;
  /** Whether a mention only offers a definition to importers, or labels it. */
  isPassedOn?(path: string, line: number, name: string): boolean;
  /** What a file's imports take without writing its name. */
  takenBy?(path: string): Unit[];
  /** The other names under which importers know it. */
  aliasesOf?(unit: Unit): string[];
  /** Rules out a mention that has its name. */
  canBeMeantBy?(unit: Unit, mention: Mention): boolean;
  /** Whether a text that was not read as code could mean it. Without this, any that holds its name could. */
  canBeNamedIn?(unit: Unit, path: string, place: "string" | "code" | "file"): boolean;
  /** A line of the family's code, without the strings that cannot mean it. */
  withoutData?(unit: Unit, path: string, code: string): string;
}

/** The project's own files that an import names. */
export function targetsOf(modules: Modules, path: string, source: string): string[] {
  return modules
    .resolve(path, source)
    .flatMap((target) => (target.project.path === modules.project.path ? target.path : []));
}

/** What an import lists may be modules too. */
export function sourcesImportedBy({ index }: Modules, path: string): string[] {
  return index.contentOf(path)?.imports.flatMap(({ source, members = [] }) => [source, ...members]) ?? [];
}

export function filesImportedBy(modules: Modules, path: string): string[] {
  return sourcesImportedBy(modules, path).flatMap((source) => targetsOf(modules, path, source));
}

/** The first part of a module's dotted name, which is its library's. */
export const topOf = (dotted = ""): string => dotted.replace(/\..*/, "");

export const isTopLevel = ({ definition }: Unit): boolean => definition.name === definition.shortName;

/** Whether it is a name that its file declares only as an import. */
export function isImport(file: SourceFile, id: ExprId): boolean {
  const expr = file.expr(id);
  const entities = expr?.[0] === "name" ? file.named(expr[1]) : [];
  return entities.length > 0 && entities.every(({ kind }) => kind === "import");
}
