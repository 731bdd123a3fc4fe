// All that the graph knows of a language. Each language's `resolve/index.ts` gives the part that differs from `DEFAULTS`.
import type { Offer } from "../../../graph/files/offered-names.ts";
import type { Layout, ModuleFile } from "../../../graph/modules/layout.ts";
import type { Modules } from "../../../graph/modules/modules.ts";
import type { Called } from "../../../graph/trace/resolve/applicability.ts";
import type { Arguments } from "../../../graph/trace/resolve/arguments.ts";
import type { Lookup } from "../../../graph/trace/resolve/names.ts";
import type { Scored } from "../../../graph/trace/resolve/overloads.ts";
import type { Entity, SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import type { Definition } from "../facts.ts";
import { CALL_MEMBER, type Declaration, type ExprId, type Scope, type ScopeId, type Space } from "../usage-form.ts";
import type { Library } from "./library.ts";
import type { MakeResolver } from "./resolver.ts";
import type { Callable, Maybe, Meaning, Value } from "./values.ts";

/** How imports lead to files, and files to each other. */
interface ModuleRules {
  /** Languages of one family call each other directly. The default is the language's own id. */
  family?: string;
  imports?: MakeResolver;
  /** Its files declare a namespace. With `definitions`, an import may also name what is defined in one. */
  importsName?: "namespaces" | "definitions";
  /** Resolves a path that may go on past its module. Such paths then stand in for the file's imports. */
  resolvePath?(modules: Modules, from: string, path: string): readonly ModuleFile[];
  /** How the files that see a definition without an import could mention it. */
  offers?(definition: Definition): Offer[] | undefined;
  /** Importing a package depends on all its files, and their names are then written after a dot. */
  compilesPackagesWhole?: boolean;
  /** An import opens a namespace, and so binds no name of its own. */
  importsOpenNamespaces?: boolean;
  /** Why a file is a start, though it defines no `main`. */
  startsAt?(layout: Layout, path: string): string | undefined;
  /** A function called `main` is like any other. */
  runsNoMain?: boolean;
}

/** Which definition a question means. */
interface ChoiceRules {
  /** What the parts of one symbol have in common, when it may be written in several files. */
  partKey?(path: string, definition: Definition): string | undefined;
  /** Whether a definition is seldom meant when others have its name. */
  isLesser?(
    path: string,
    definition: Definition,
    namesakes: readonly { path: string; definition: Definition }[],
  ): boolean;
}

/** How names are bound. */
interface NameRules {
  /** Whether a declaration can be what a name means where it stands. */
  fits(declaration: Declaration, space: Space, isMember: boolean): boolean;
  /** Every receiver has a declared type, so a member that is not found is not one that was added at run time. */
  isTyped?: boolean;
  /** Read from words and definitions alone, so what is not bound may still be anything in the project. */
  isLoose?: boolean;
  /** A bare name may mean a member of the enclosing type. */
  impliesReceiver?: boolean;
  /** A bare call may be to a method that is mixed in, or of a receiver that is not known. */
  callsMethodsBare?: boolean;
  /** An assignment declares its name for the whole function or class body, and a later one replaces it. */
  assignmentDeclares?: boolean;
  /** Importers of a file see what it imports: all of it, or only what comes from `includes` that name no member. */
  reexports?: boolean;
  includesNest?: boolean;
  /** A module sees nothing of the one around it, and names that one's members and imports through `super`. */
  isolatesModules?: boolean;
  hasDefaultExports?: boolean;
  /** The top-level names of one file may be visible in another that does not import it. */
  hasGlobals?: boolean;
  hasGlobalImports?: boolean;
  /** Joins a module's name to that of one inside it. */
  separator?: string;
  /** Written after a macro's name where it is used. */
  macroSuffix: string;
  /** What a name means that nothing in sight declares, where the language can tell. */
  unbound?(lookup: Lookup): Meaning[] | undefined;
  /** Looks a name up beyond the functions and types around it, where imports do not decide that. Asked before them. */
  global?(lookup: Lookup, scope: Scope, innermost: ScopeId): Meaning[] | undefined;
  /** Looks a name up in the types around it, before anything else. */
  nested?(lookup: Lookup, scope: ScopeId): Meaning[];
  /** What a name means in a module that is named by no path, such as a namespace. */
  qualified?(source: string, lookup: Lookup): Meaning[] | undefined;
  /** Whether another file could call a definition by its bare name. */
  isLinkable(path: string, definition: Definition): boolean;
}

/** What types have, and what calls give. */
interface TypeRules {
  /** Functions of one name are told apart by their arguments: `inherited` ones too, or only a type's `own`. */
  overloads?: "inherited" | "own";
  /** Whether these functions of one name are overloads, and not versions of one for different builds. */
  areOverloads?(functions: Entity[]): boolean;
  /** The other declarations of one function, such as the bodies of a prototype, as a caller's file sees them. */
  redeclarations?(declared: Entity, from: SourceFile): Entity[];
  /** Takes the place of the general `fitsOf`, where the language ranks conversions in its own way. */
  fitsOf?(overload: Entity, called: Called, args: Arguments): number[];
  /** Whether two functions whose parameters have types of the same names are still different overloads. */
  areDistinct?(a: Entity, b: Entity): boolean;
  /** Whether an argument is written as its parameter demands, however well its type fits. */
  mayPass?(file: SourceFile, argument: ExprId, parameter: Entity, called: Called): boolean;
  /** Of the overloads that can take a call's arguments, those that compete for it. */
  candidatesAmong?(fitting: Scored[], from: SourceFile): Scored[];
  /** What a call gives, if it is a macro's. */
  expand?(called: Callable, args: Arguments): { value: Maybe } | undefined;
  /** What an `operator` expression gives. */
  operate?(file: SourceFile, sign: string, operands: ExprId[]): Maybe;
  /** A type parameter stands for just its argument's type, and what a lambda returns helps to pick an overload. */
  infersExactly?: boolean;
  /** Types of one name are told apart by how many type parameters they have. */
  countsTypeArguments?: boolean;
  /** An argument must have its parameter's label. */
  needsLabels?: boolean;
  /**
   * Code seldom names the class that it works on, so the objects that can reach a receiver are followed. A call of a base
   * method is then a likely call of each override, unless no object that has it can get there.
   */
  dispatchesWidely?: boolean;
  /** A class and its instances have different methods. */
  separatesStatics?: boolean;
  /** Extensions and members written outside a type are overloads of its own. Library types may have them too. */
  joinsExtensions?: boolean;
  /** The declarations that make up a type which may be written in many places. The first stands for them all. */
  partsOf?(type: Entity): Entity[];
  /** What such a type declares under a name, in any of its parts. */
  membersNamed?(type: Entity, name: string): Entity[];
  /** The ancestors whose members a type has, if that is not all of them. */
  inheritsFrom?(type: Entity): Value[];
  /** The supertypes that a type gains outside its declaration. */
  addedBases?(type: Entity): Value[];
  /** Whether an object whose class lacks a method can only have got this one by a mixin, while the program ran. */
  mayBeMixedIn?(method: Entity, object: Value): boolean;
  /** The classes whose own methods run only after those of this mixin. */
  prependedTo?(mixin: Entity): Entity[];
  /** A type implements an interface by having its methods. */
  isStructural?: boolean;
  /** Members may be written outside their type, as in an `impl` block. */
  hasOutsideMembers?: boolean;
  /** Types gain their supertypes from such blocks, and may be foreign. A call may then be written as a path. */
  hasTraits?: boolean;
  /** Declarations of one name in one scope make one type. */
  mergesTypes?: boolean;
  /** The methods that calling, indexing and looping over an instance run. */
  callMethod: string;
  indexMethod?: string;
  iterateMethod: string;
  constructorName?: string;
  /** An `async` function declares the type that awaiting it gives. */
  declaresAwaitedType?: boolean;
  /** Whether a function can be passed for one of the workspace's types. */
  takesFunction(type: Entity): boolean;
  /** A method that the receiver gains from elsewhere. */
  extension?(receiver: Value, lookup: Lookup): Meaning | undefined;
  /** What a type gives for one of a trait's own types, such as an iterator's `Item`. */
  associatedType?(object: Value, name: string, from: SourceFile): Maybe;
  /** The parameters of a type that lists none itself. */
  impliedParameters?(type: Entity): Entity[];
  /** What an instance reads from an attribute of its class that holds this value. */
  readAttribute?(held: Value, receiver: Value, attribute: Entity): Maybe;
  /** What a type has under a name from a base outside the workspace, where that depends on the type itself. */
  inheritedFromOutside?(object: Value, name: string): Maybe;
  /** What a framework passes for a function's untyped parameter; undefined if none calls it. */
  injected?(callback: Entity, position: number): { value: Maybe } | undefined;
  library: Library;
}

export type Rules = ModuleRules & ChoiceRules & NameRules & TypeRules;

export const isValue = ({ kind }: Declaration): boolean => kind === "variable" || kind === "function";

/** Where a property and a function may share a name, and a variable is called only if it holds a function. */
export const fitsWithCallables: Rules["fits"] = (declaration, space) => {
  const { kind, isConstructor, isCallable } = declaration;
  if (space === "type") return !isValue(declaration);
  if (kind === "function") return space === "call" && !isConstructor;
  return kind !== "variable" || space === "value" || isCallable === true;
};

export const DEFAULTS: Rules = {
  fits: (declaration, space) => !declaration.isConstructor && (space !== "type" || !isValue(declaration)),
  macroSuffix: "",
  isLinkable: () => true,
  callMethod: CALL_MEMBER,
  iterateMethod: "iterator",
  takesFunction: () => true,
  library: {},
};

/** For a language that has no usage reader of its own. */
export const LOOSE: Partial<Rules> = { isLoose: true, impliesReceiver: true, hasOutsideMembers: true };
