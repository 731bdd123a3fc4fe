// How one file uses names, in a form that is the same for every language. It depends on that file alone.

/** Positions in a usage's three tables. */
export type ExprId = number;
export type ScopeId = number;
export type DeclarationId = number;

/** An expression about which nothing is recorded. */
export const NONE: ExprId = -1;
/** An argument that stands for any number of them. */
export const SPREAD: ExprId = -2;
/** The line of a name that the language implies and nobody wrote, such as `__enter__`. */
export const UNWRITTEN = 0;
export const FILE_SCOPE: ScopeId = 0;

/** Members that make an instance callable, constructible or indexable. */
export const CALL_MEMBER = "()";
export const NEW_MEMBER = "new()";
export const INDEX_MEMBER = "[]";
/** A member that converts its type to or from another, unasked. */
export const CONVERSION_MEMBER = "implicit()";

/** The label of a lambda that follows the arguments. */
export const TRAILING = "{}";

/** The label of an array that is passed as all the arguments of a variable list. */
export const WHOLE = "*";

/** With a position after it, the name of a variable that records what a method passes to its block. */
export const YIELDED = "yield ";
/** The same for what a parameter is given by no call: its default, or the data that a test's framework passes. */
export const SUPPLIED = "supply ";

/** Where a name stands. Most languages let a type, a value and a method share one. */
export type Space = "value" | "type" | "call";

export type Mention =
  | [op: "name", name: string, line: number, space: Space, scope: ScopeId]
  | [op: "member", name: string, line: number, space: Space, object: ExprId];

export type Invocation = [op: "call" | "new", callee: ExprId, args: ExprId[], typeArgs: ExprId[]];

/** A written type is an expression too: it stands for a value of that type. Tuples keep the stored form small. */
export type Expr =
  | Mention
  | Invocation
  | [op: "instance", type: ExprId, typeArgs: ExprId[]]
  /** A literal, array, map or tuple. `text` is that of a literal which may serve as a key. */
  | [op: "builtin", name: string, typeArgs: ExprId[], text?: string]
  /** One of a collection's things, with the key that it is kept under. */
  | [op: "keyed", value: ExprId, key: ExprId]
  | [op: "module", source: string]
  /** A function, class or object that is written in place. */
  | [op: "declared", declaration: DeclarationId]
  /** `this`, with the method that it stands in where the values that reach it are followed. */
  | [op: "self", members: ScopeId, method?: DeclarationId]
  /** Any of several types; or, if `agreed`, branches that the compiler holds to one type. */
  | [op: "either" | "agreed", options: ExprId[]]
  /** A value that a pattern has shown to be of a type or variant. */
  | [op: "narrowed", value: ExprId, to: ExprId]
  /** A value that a test has shown to have a type, perhaps beside the one that it had. */
  | [op: "tested", value: ExprId, type: ExprId]
  /** In turn: its bases, its class, what a loop over it yields, and what `await` or `?` gives. */
  | [op: "super" | "classOf" | "element" | "unwrap", of: ExprId]
  /** A class whose methods are not sought in its subclasses, as with `self::`. */
  | [op: "fixed", of: ExprId]
  /** `of[key]`. */
  | [op: "index", of: ExprId, key?: ExprId]
  /** A type that may be null too, and a value that is known not to be. */
  | [op: "nullable" | "present", of: ExprId]
  /** A part of a tuple. */
  | [op: "item", of: ExprId, position: number]
  /** The type that a call wants for one of its arguments. */
  | [op: "expected", call: ExprId, position: number]
  /** An untyped parameter of a callback, which takes its type from the callback's context. */
  | [op: "parameter", callback: DeclarationId, position: number]
  /** The same for what `this` is inside it, where its function type has a receiver. */
  | [op: "receiver", callback: DeclarationId]
  /** An operator or a qualifier, which the language's rules evaluate. */
  | [op: "operator", sign: string, operands: ExprId[]]
  /** An argument that names its parameter. */
  | [op: "labelled", value: ExprId, label: string];

export interface Scope {
  parent: ScopeId;
  kind: "block" | "function" | "members" | "module";
  /** The function or type whose body this is. */
  owner?: DeclarationId;
  /** The type that gains these members, when they are written outside it: an `impl` block, a method with a receiver. */
  extends?: ExprId;
  bases?: ExprId[];
  interfaces?: ExprId[];
  /** Mixins whose methods run before the type's own. */
  prepended?: ExprId[];
  /** Modules and types whose members are all visible here. */
  wildcards?: ExprId[];
  /** A value whose members may be named here without it. */
  receiver?: ExprId;
  /** The object that holds a type's static members. */
  companion?: ExprId;
  /** A namespace's full name, joined by dots. */
  name?: string;
}

export interface Declaration {
  /** Empty for a lambda or an object literal. */
  name: string;
  /** An `import` is another name for a declaration; an `alias` for a type; a `generic` is a type parameter. */
  kind: "function" | "type" | "variable" | "import" | "alias" | "generic" | "module";
  line: number;
  scope: ScopeId;
  /** The first expression that sees it, where order matters. */
  from?: ExprId;
  /** The first that no longer does. Only a narrowing or a script's own import has one. */
  until?: ExprId;
  /** For an assignment: the first expression that may be reached without it. Before that, earlier values are gone. */
  holdsUntil?: ExprId;
  /** As declared: a variable's type, a function's result, an alias's meaning, a generic's bound, a type's substance. */
  type?: ExprId;
  /** What a variable is given, a function returns, an import names, or a generic defaults to. */
  values?: ExprId[];
  members?: ScopeId;
  generics?: DeclarationId[];
  /** The type arguments that this version of a generic type or function is written for. */
  specializes?: ExprId[];
  /** Without the receiver. */
  parameters?: DeclarationId[];
  /** For a callback: the function type that it is expected to have. */
  context?: ExprId;
  /** What a call writes before this parameter, where that is not its name. */
  label?: string;
  /** Keywords and signs that only its own language's rules read. */
  modifiers?: string[];
  /** A variable that holds a function. */
  isCallable?: boolean;
  isOptional?: boolean;
  isRest?: boolean;
  isStatic?: boolean;
  isAsync?: boolean;
  /** No other file sees it, even by inheritance. */
  isPrivate?: boolean;
  /** A function without a body, or an interface. */
  isAbstract?: boolean;
  isConstructor?: boolean;
  /** A function that is read like a field. */
  isGetter?: boolean;
  /** An override that has the default arguments of what it overrides. */
  inheritsDefaults?: boolean;
  /** A type whose values are never null, or a type parameter that stands only for such. */
  isValueType?: boolean;
  isFixture?: boolean;
  /** A field that exists only because something assigns to it. */
  isImplied?: boolean;
  /** A type whose members may be spread over files, or a function that each platform declares again. */
  isPartial?: boolean;
  /** The type that an extension method is called on. */
  receiver?: ExprId;
  /** The enum that a variant belongs to. */
  variantOf?: ExprId;
}

export interface Usage {
  scopes: Scope[];
  declarations: Declaration[];
  /** In the order of evaluation. */
  exprs: Expr[];
  /** The scope that importers see. */
  exports: ScopeId;
  /** Modules whose members this file makes visible to its whole project, as `global using` does. */
  globals?: ExprId[];
  /** Part of the file did not parse, or was nested too deeply to follow. */
  isIncomplete: boolean;
}

export function isMention(expr: Expr | undefined): expr is Mention {
  return expr?.[0] === "name" || expr?.[0] === "member";
}

export function isInvocation(expr: Expr | undefined): expr is Invocation {
  return expr?.[0] === "call" || expr?.[0] === "new";
}

export const hasModifier = ({ modifiers }: Declaration, word: string): boolean => modifiers?.includes(word) === true;
