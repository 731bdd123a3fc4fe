import type { Syntax } from "./syntax-tree.ts";
import {
  type Declaration,
  type DeclarationId,
  type Expr,
  type ExprId,
  FILE_SCOPE,
  INDEX_MEMBER,
  type Invocation,
  isMention,
  NONE,
  type Scope,
  type ScopeId,
  SPREAD,
  type Space,
  UNWRITTEN,
  type Usage,
} from "./usage-form.ts";

/** Nesting is followed to this depth, which is far deeper than people write and well within the stack. */
const MAX_DEPTH = 600;
const MAX_ITEMS = 48;

/** Records what a node declares and mentions, and returns its expression if it has one. */
export type Reader = (node: Syntax, b: Builder) => unknown;
/** Readers by type of node. A node without one goes to the reader `_`, or has its children read in order. */
export type Readers = Record<string, Reader>;

export interface Word {
  text: string;
  line: number;
}

export type Details = Omit<Partial<Declaration>, "name" | "kind" | "line">;
type Heritage = Pick<Scope, "owner" | "extends" | "bases" | "interfaces" | "companion">;

export const unwritten = (text: string): Word => ({ text, line: UNWRITTEN });

/** One reader for several types of node, named with spaces between them. */
export function each(types: string, reader: Reader): Readers {
  return Object.fromEntries(types.split(" ").map((type) => [type, reader]));
}

export const ignored: Reader = () => NONE;
export const block: Reader = (node, b) => void b.within({ kind: "block" }, () => b.visitAll(node.children));
/** A node that has the value of its first child. */
export const transparent: Reader = (node, b) => b.visitAll(node.children)[0];
/** A block that has the value of its last statement. */
export const valued: Reader = (node, b) => b.within({ kind: "block" }, () => b.visitAll(node.children).at(-1));
export const literal =
  (type: string): Reader =>
  (node, b) => {
    b.visitAll(node.children);
    return b.builtin(type);
  };

/** Collects a `Usage` while a language's readers walk a tree. */
export class Builder {
  readonly usage: Usage;
  scope: ScopeId = FILE_SCOPE;
  /** What `this` or `self` means at the place being read. */
  receiver: ExprId = NONE;
  private readonly declared = new Map<string, Declaration>();
  private depth = 0;

  constructor(private readonly readers: Readers) {
    const scopes: Scope[] = [{ parent: NONE, kind: "module" }];
    this.usage = { scopes, declarations: [], exprs: [], exports: FILE_SCOPE, isIncomplete: false };
  }

  /** Reads a node, by `reader` if it needs another than that of its type. */
  visit(node: Syntax | undefined, reader?: Reader): ExprId {
    if (!node) return NONE;
    const read = reader ?? (Object.hasOwn(this.readers, node.type) ? this.readers[node.type] : this.readers._);
    const result = this.nested(() => (read ? read(node, this) : this.visitAll(node.children)));
    return typeof result === "number" ? result : NONE;
  }

  /** Runs a reader one level deeper. Past `MAX_DEPTH` it is skipped, and the usage is marked incomplete. */
  nested(read: () => unknown): unknown {
    if (this.depth >= MAX_DEPTH) {
      this.usage.isIncomplete = true;
      return undefined;
    }
    this.depth++;
    const result = read();
    this.depth--;
    return result;
  }

  visitAll(nodes: readonly Syntax[], reader?: Reader): ExprId[] {
    return nodes.map((node) => this.visit(node, reader));
  }

  add(expr: Expr): ExprId {
    return this.usage.exprs.push(expr) - 1;
  }

  /** The id that the next expression will get, which is what `Declaration.from` holds. */
  get now(): ExprId {
    return this.usage.exprs.length;
  }

  name(word: Word | undefined, space: Space = "value"): ExprId {
    return word ? this.add(["name", word.text, word.line, space, this.scope]) : NONE;
  }

  member(object: ExprId, word: Word | undefined, space: Space = "value"): ExprId {
    return word ? this.add(["member", word.text, word.line, space, object]) : NONE;
  }

  /** `a.b.c` where `a` is the outermost package. */
  qualified([first, ...rest]: Word[]): ExprId {
    return first
      ? rest.reduce((path, word) => this.member(path, word, "type"), this.add(["module", first.text]))
      : NONE;
  }

  invoke(op: Invocation[0], callee: ExprId, args: ExprId[], typeArgs: ExprId[] = []): ExprId {
    const called = this.usage.exprs[callee];
    if (isMention(called) && called[3] === "value") called[3] = "call";
    const call = this.add([op, callee, args, typeArgs]);
    for (const [position, arg] of args.entries()) {
      if (this.callbackOf(arg)) this.expect(arg, this.add(["expected", call, position]));
    }
    return call;
  }

  labelled(value: ExprId, label: string | undefined): ExprId {
    return label === undefined || value === SPREAD ? value : this.add(["labelled", value, label]);
  }

  /** `new` of a written type. */
  construct(type: ExprId, args: ExprId[]): ExprId {
    const written = this.usage.exprs[type];
    return written?.[0] === "instance" ? this.invoke("new", written[1], args, written[2]) : type;
  }

  /** Tells a callback which function type it is meant to have. */
  expect(value: ExprId, type: ExprId): void {
    const callback = this.callbackOf(value);
    if (callback && type !== NONE) callback.context = type;
  }

  /** `value` as a `type`. */
  cast(value: ExprId, type: ExprId): ExprId {
    this.expect(value, type);
    return type;
  }

  private callbackOf(value: ExprId): Declaration | undefined {
    const given = this.usage.exprs[value];
    const expr = given?.[0] === "labelled" ? this.usage.exprs[given[1]] : given;
    const declaration = expr?.[0] === "declared" ? this.usage.declarations[expr[1]] : undefined;
    return declaration?.kind === "function" ? declaration : undefined;
  }

  /** Marks a dotted path as naming a type or a module. */
  asType(path: ExprId): ExprId {
    for (let part = this.usage.exprs[path]; isMention(part); ) {
      part[3] = "type";
      part = part[0] === "member" ? this.usage.exprs[part[4]] : undefined;
    }
    return path;
  }

  /** The reverse, for a path that the grammar took for a type. */
  asValue(path: ExprId): ExprId {
    const last = this.usage.exprs[path];
    if (isMention(last)) last[3] = "value";
    return path;
  }

  /** A value of the type that `path` names. `path` may be one already, which then gains the arguments. */
  instance(path: ExprId, typeArgs: ExprId[] = []): ExprId {
    const expr = this.usage.exprs[path];
    if (expr?.[0] !== "instance") return expr ? this.add(["instance", this.asType(path), typeArgs]) : NONE;
    expr[2].push(...typeArgs);
    return path;
  }

  builtin(name: string, typeArgs: ExprId[] = []): ExprId {
    return this.add(["builtin", name, typeArgs]);
  }

  either(options: ExprId[]): ExprId {
    return options.length > 1 ? this.add(["either", options]) : (options[0] ?? NONE);
  }

  /** Any of a list's items. Those past the first few are recorded as unknown. */
  anyOf(items: ExprId[]): ExprId {
    return this.either(items.length > MAX_ITEMS ? [...items.slice(0, MAX_ITEMS), NONE] : items);
  }

  derive(op: "super" | "classOf" | "element" | "index" | "unwrap" | "nullable" | "present", of: ExprId): ExprId {
    return of < 0 ? NONE : this.add([op, of]);
  }

  operator(sign: string, first: ExprId, ...others: ExprId[]): ExprId {
    return first < 0 ? NONE : this.add(["operator", sign, [first, ...others]]);
  }

  item(of: ExprId, position: number): ExprId {
    return of < 0 ? NONE : this.add(["item", of, position]);
  }

  declare(word: Word, kind: Declaration["kind"], details: Details = {}): DeclarationId {
    const declaration: Declaration = { name: word.text, kind, line: word.line, scope: this.scope };
    for (const [key, value] of Object.entries(details)) {
      const isSaid = value !== undefined && value !== false && value !== NONE;
      if (isSaid) Object.assign(declaration, { [key]: value });
    }
    this.declared.set(`${declaration.scope} ${declaration.name}`, declaration);
    return this.usage.declarations.push(declaration) - 1;
  }

  /** A variable that is visible from here on. */
  local(word: Word | undefined, details: Details = {}): void {
    if (word) this.declare(word, "variable", { from: this.now, ...details });
  }

  /** An assignment in a language where that declares the variable, for the whole of its function. */
  assign(word: Word | undefined, value: ExprId, type: ExprId = NONE): void {
    this.local(word, { values: [value], type, scope: this.enclosing("function", "members", "module") });
  }

  declarationAt(id: DeclarationId): Declaration {
    return this.usage.declarations[id] as Declaration;
  }

  scopeAt(id: ScopeId = this.scope): Scope {
    return this.usage.scopes[id] as Scope;
  }

  declaredHere(name: string): Declaration | undefined {
    return this.declared.get(`${this.scope} ${name}`);
  }

  /** The innermost declaration of a name among those read so far. */
  visible(name: string): Declaration | undefined {
    for (let scope = this.scope; scope !== NONE; scope = this.scopeAt(scope).parent) {
      const found = this.scopeAt(scope).kind === "members" ? undefined : this.declared.get(`${scope} ${name}`);
      if (found) return found;
    }
    return undefined;
  }

  /** The innermost scope of a kind, or `NONE`. */
  enclosing(...kinds: Scope["kind"][]): ScopeId {
    let scope = this.scope;
    while (scope !== NONE && !kinds.includes(this.scopeAt(scope).kind)) scope = this.scopeAt(scope).parent;
    return scope;
  }

  wildcard(source: ExprId, scope: ScopeId = this.scope): void {
    const holder = this.scopeAt(scope);
    holder.wildcards ??= [];
    holder.wildcards.push(source);
  }

  within<T>(details: Omit<Scope, "parent">, read: () => T): T {
    const outer = this.scope;
    this.scope = this.usage.scopes.push({ parent: outer, ...details }) - 1;
    const result = read();
    this.scope = outer;
    return result;
  }

  /** Makes `receiver` what `this` is, and what a bare name may be a member of. */
  implying<T>(receiver: ExprId, read: () => T): T {
    return receiver === NONE
      ? read()
      : this.within({ kind: "block", receiver }, () => this.withReceiver(receiver, read));
  }

  withReceiver<T>(receiver: ExprId, read: () => T): T {
    const outer = this.receiver;
    this.receiver = receiver;
    const result = read();
    this.receiver = outer;
    return result;
  }

  /** Reads the members of a type, or those that `heritage.extends` gains. */
  members(heritage: Heritage, read: () => void): void {
    this.within({ kind: "members", ...heritage }, () => {
      if (heritage.owner !== undefined) this.declarationAt(heritage.owner).members = this.scope;
      this.withReceiver(this.add(["self", this.scope]), read);
    });
  }

  /** Declares a type or an alias. `read` runs in the scope of its type parameters. */
  type(word: Word, kind: "type" | "alias", details: Details, read: (id: DeclarationId) => void): ExprId {
    const id = this.declare(word, kind, details);
    this.within({ kind: "block", owner: id }, () => read(id));
    return this.add(["declared", id]);
  }

  /** Declares a function. `read` runs in the scope of its parameters. */
  function(word: Word, details: Details, read: (declaration: Declaration) => void): ExprId {
    const id = this.declare(word, "function", { parameters: [], ...details });
    this.within({ kind: "function", owner: id }, () => read(this.declarationAt(id)));
    return this.add(["declared", id]);
  }

  /** A type parameter of the function or type being read. */
  generic(word: Word | undefined, details: Details = {}): void {
    if (!word) return;
    const id = this.declare(word, "generic", details);
    const owner = this.usage.declarations[this.scopeAt().owner ?? NONE];
    if (owner) owner.generics = [...(owner.generics ?? []), id];
  }

  /** The next parameter of the function being read. Returns its value, for a pattern to take apart. */
  parameter(word: Word, details: Details = {}): ExprId {
    const owner = this.scopeAt().owner ?? NONE;
    const parameters = this.usage.declarations[owner]?.parameters ?? [];
    const isTyped = (details.type ?? NONE) !== NONE;
    const value = isTyped ? (details.type as ExprId) : this.add(["parameter", owner, parameters.length]);
    parameters.push(this.declare(word, "variable", { ...details, values: isTyped ? undefined : [value] }));
    return value;
  }

  /** Records a result of the function being read. A declared type says more, and is what a returned callback must be. */
  returns(value: ExprId): void {
    const scope = this.usage.scopes[this.enclosing("function")];
    const owner = this.usage.declarations[scope?.owner ?? NONE];
    if (!owner) return;
    if ((owner.type ?? NONE) !== NONE) this.expect(value, owner.type as ExprId);
    else {
      owner.values ??= [];
      owner.values.push(value);
    }
  }

  /** The function or block whose body is being read. */
  get currentFunction(): Declaration | undefined {
    return this.usage.declarations[this.usage.scopes[this.enclosing("function")]?.owner ?? NONE];
  }

  /** Runs `read` with a `this` of the method being read, so that the objects which that is called on can be followed. */
  asMethod(read: () => void): void {
    const outer = this.usage.exprs[this.receiver];
    const self = outer?.[0] === "classOf" ? this.usage.exprs[outer[1]] : outer;
    const own = self?.[0] === "self" ? this.add(["self", self[1], this.scopeAt().owner]) : NONE;
    this.withReceiver(outer === self ? own : this.derive("classOf", own), read);
  }

  /** Records that a value is put into the collection which a variable of `scope` holds. */
  store(name: string, value: ExprId, scope: ScopeId): void {
    if (scope !== NONE)
      this.declare(unwritten(name + INDEX_MEMBER), "variable", { values: [value], isImplied: true, scope });
  }

  /** Records `receiver.word = value` as a field of the type being read. */
  impliedField(word: Word, details: Details): void {
    const self = this.usage.exprs[this.receiver];
    if (self?.[0] === "self") this.declare(word, "variable", { isImplied: true, ...details, scope: self[1] });
  }
}

/** The empty name of a lambda or a literal. */
export const anonymous = (node: Syntax): Word => ({ text: "", line: node.line });

export const nameOf = (node: Syntax): Word => node.field("name") ?? anonymous(node);

/** The type of a function, for the callbacks that are given for it. */
export function functionType(node: Syntax, parameters: ExprId[], details: Details, b: Builder): ExprId {
  return b.function(anonymous(node), details, () => {
    for (const type of parameters) b.parameter(unwritten(""), { type });
  });
}

/** `a.b.C<T>`, as a value of that type. */
export function dottedType(words: readonly Word[], typeArgs: ExprId[], b: Builder): ExprId {
  return b.instance(
    words.slice(1).reduce((path, word) => b.member(path, word), b.name(words[0])),
    typeArgs,
  );
}

const COMPARISONS = ["==", "!=", "===", "!==", "<", ">", "<=", ">=", "&&", "||"];

/** A comparison gives `truth`. Any other operator is taken to give what is on its left. */
export const operation =
  (truth: string): Reader =>
  (node, b) => {
    const [left] = b.visitAll(node.children);
    return COMPARISONS.some((token) => node.has(token)) ? b.builtin(truth) : left;
  };
