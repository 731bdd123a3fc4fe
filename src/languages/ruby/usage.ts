import type { Syntax } from "../shared/syntax-tree.ts";
import {
  anonymous,
  type Builder,
  each,
  literal,
  nameOf,
  type Readers,
  unwritten,
  type Word,
} from "../shared/usage-builder.ts";
import { callByPrefix } from "../shared/usage-computed.ts";
import {
  type Declaration,
  type ExprId,
  FILE_SCOPE,
  NONE,
  type ScopeId,
  SPREAD,
  YIELDED,
} from "../shared/usage-form.ts";
import { entriesOf, indexed, itemsOf, keyed, keyLiteral, position } from "../shared/usage-keys.ts";
import {
  declareAlias,
  extendWith,
  isConstant,
  isOfClass,
  isSymbol,
  readMacro,
  readMixingInto,
  singletonsOf,
  symbolOf,
} from "./usage-macros.ts";
import { factsAfter, factsOf, narrow, narrowedBy, readCase, readIf } from "./usage-narrowing.ts";
import { commentAbove, documentedParameter, documentedResult } from "./usage-yard.ts";

const MIXES_IN = /^(?:include|prepend)$/;
const STORES = /^(?:push|append|unshift|prepend|add)$/;
const SENDS = /^(?:send|public_send|__send__|method|try)$/;
const COMPUTED = /^:?"(\w+)#\{/;
const DEFINITION = /\bdef[ \t]+(?:self\.)?(\w+[?!]?)/g;
const MEMOIZES = /^(?:let|let!|subject)$/;
const DESCRIBES = /^(?:describe|context)$/;
const EXPECTS_ERROR = /^assert_raises?$/;

function readBody(node: Syntax, b: Builder): ExprId {
  const narrowings: Declaration[] = [];
  let value = NONE;
  for (const statement of node.children.filter(({ type }) => type !== "rescue" && type !== "ensure")) {
    value = b.visit(statement);
    narrowings.push(...narrow(factsAfter(statement), b));
  }
  for (const narrowing of narrowings) narrowing.until = b.now;
  b.visitAll([...node.all("rescue"), ...node.all("ensure")]);
  return value;
}

/** A subclass of `DelegateClass(Other)` has the methods of `Other`. */
const delegatedBy = (base: Syntax): Syntax | undefined =>
  base.field("method")?.text === "DelegateClass" ? base.list("arguments")[0] : undefined;

function readModule(node: Syntax, b: Builder): void {
  const written = node.field("name");
  b.visit(written?.field("scope"));
  const bases = node.list("superclass").map((base) => b.instance(b.visit(delegatedBy(base) ?? base)));
  const details = node.type === "module" ? { modifiers: ["module"] } : {};
  b.type(written?.field("name") ?? written ?? anonymous(node), "type", details, (owner) =>
    b.members({ owner, bases }, () =>
      b.withReceiver(b.derive("classOf", b.receiver), () => b.visit(node.field("body"))),
    ),
  );
}

function bindParameters(list: Syntax | undefined, b: Builder, comment = ""): void {
  for (const parameter of list?.children ?? []) {
    const { type } = parameter;
    const fallback = b.visit(parameter.field("value"));
    if (type === "block_parameter") b.local(parameter.field("name"), { values: [NONE], isCallable: true });
    else {
      const value = b.parameter(type === "identifier" ? parameter : nameOf(parameter), {
        isOptional: type !== "identifier",
        isRest: /splat|forward|keyword/.test(type),
        label: type === "keyword_parameter" ? nameOf(parameter).text : undefined,
      });
      if (type === "destructured_parameter")
        for (const part of parameter.children) b.assign(part, b.derive("index", value));
      else {
        const { text } = type === "identifier" ? parameter : nameOf(parameter);
        const hints = [fallback, /splat/.test(type) ? NONE : documentedParameter(comment, text, b)].filter(
          (hint) => hint !== NONE,
        );
        if (hints.length > 0) b.assign(unwritten(text), b.either([...hints, NONE]));
      }
    }
  }
}

function readMethod(node: Syntax, b: Builder): void {
  const members = b.enclosing("members");
  const self = members === NONE ? NONE : b.add(["self", members]);
  const mode = singletonsOf(b).get(members);
  const isStatic = node.type === "singleton_method" || mode === "only";
  const word = nameOf(node);
  const details = { scope: members === NONE ? FILE_SCOPE : members, isConstructor: word.text === "initialize" };
  const method = b.withReceiver(isStatic ? b.derive("classOf", self) : self, () =>
    b.function(word, { ...details, isStatic }, () => {
      const comment = commentAbove(node);
      bindParameters(node.field("parameters"), b, comment);
      b.asMethod(() => b.returns(b.visit(node.field("body"))));
      const told = documentedResult(comment, b);
      if (told !== NONE) b.returns(told);
    }),
  );
  if (mode === "too" && !isStatic)
    b.declare(word, "function", { ...details, isStatic: true, values: [b.add(["call", method, [SPREAD], []])] });
}

/** `Class.new(Base) do ... end` and `Struct.new(:a) do ... end`. */
function readMadeClass(node: Syntax, bases: ExprId[], b: Builder): ExprId {
  return b.type(anonymous(node), "type", {}, (owner) =>
    b.members({ owner, bases }, () =>
      b.withReceiver(b.derive("classOf", b.receiver), () => b.visit(node.field("block")?.field("body"))),
    ),
  );
}

/** The scope of the method around the place being read, past any blocks. */
function methodScope(b: Builder): ScopeId {
  let scope = b.enclosing("function");
  while (scope !== NONE && !b.usage.declarations[b.scopeAt(scope).owner ?? NONE]?.name) scope = b.scopeAt(scope).parent;
  return scope;
}

const isOwnBlock = (node: Syntax | undefined, b: Builder): boolean =>
  node?.type === "identifier" && b.visible(node.text)?.isCallable === true;

/** A block that is passed on with `&` gets what a block in its place would. */
function forwardBlock(node: Syntax, b: Builder): ExprId {
  return b.function(anonymous(node), {}, () =>
    recordYield([b.parameter(unwritten("&0")), b.parameter(unwritten("&1"))], b),
  );
}

function recordYield(values: ExprId[], b: Builder): void {
  const scope = methodScope(b);
  for (const [at, value] of values.entries())
    if (scope !== NONE) b.declare(unwritten(YIELDED + at), "variable", { values: [value], isImplied: true, scope });
}

/** `described` is the class that a spec's block is about. */
function readBlock(node: Syntax, b: Builder, described?: ExprId): ExprId {
  return b.function(anonymous(node), {}, () => {
    bindParameters(node.field("parameters"), b);
    const body = node.field("body");
    const read = (): void => b.returns(b.visit(node.type === "lambda" ? body?.field("body") : body));
    // A block in a class's body is often run by an instance: a test, a route, a callback.
    const isInBody = isOfClass(b) && b.scopeAt(b.scopeAt().parent).kind === "members";
    if (isInBody) b.within({ kind: "block", receiver: b.add(["self", b.enclosing("members")]) }, read);
    else read();
    if (described === undefined) return;
    b.declare(unwritten("described_class"), "function", { values: [described] });
    if (!b.declaredHere("subject"))
      b.declare(unwritten("subject"), "function", { values: [b.add(["instance", described, []])] });
  });
}

/** Those after a splat or a hash have no known place. */
function argumentsOf(listed: Syntax[], values: ExprId[], b: Builder): ExprId[] {
  const given: ExprId[] = [];
  for (const [at, { type, first }] of listed.entries()) {
    if (/splat|forward/.test(type)) break;
    if (type === "pair" && first?.type === "hash_key_symbol") given.push(b.labelled(values[at] ?? NONE, first.text));
    else if (type !== "pair" && type !== "block_argument") given.push(values[at] ?? NONE);
  }
  return listed.some(({ type }) => /splat|forward|pair/.test(type)) ? [...given, SPREAD] : given;
}

/** Outside a class, an instance variable is shared by the blocks and methods beside the one that assigns it. */
function scopeOfField(b: Builder): ScopeId {
  const [members, own] = [b.enclosing("members"), b.enclosing("function")];
  if (members !== NONE) return members;
  let scope = own === NONE ? FILE_SCOPE : b.scopeAt(own).parent;
  while (b.scopeAt(scope).kind === "block") scope = b.scopeAt(scope).parent;
  return scope;
}

/** Records what is put into the collection that a variable holds. */
function store(items: Syntax | undefined, value: ExprId, b: Builder): void {
  if (items?.type === "instance_variable") b.store(items.text, value, scopeOfField(b));
  else if (items?.type === "constant") b.store(items.text, value, b.enclosing("members", "module"));
  else if (items?.type === "identifier") {
    const local = b.visible(items.text);
    // A reader most likely gives the field of its name.
    if (local?.kind === "variable") b.store(items.text, value, local.scope);
    else b.store(`@${items.text}`, value, b.enclosing("members"));
  } else if (items?.type === "element_reference") store(items.first, b.builtin("Array", [value]), b);
}

function readCall(node: Syntax, b: Builder): ExprId {
  const [written, method, block] = [node.field("receiver"), node.field("method"), node.field("block")];
  const [name, listed] = [method?.text ?? "call", node.list("arguments")];
  const object = written ? b.visit(written) : b.receiver;
  const args = listed.map((argument) =>
    argument.type === "pair" ? (b.visitAll(argument.children)[1] ?? NONE) : b.visit(argument),
  );
  const given = argumentsOf(listed, args, b);
  if (STORES.test(name)) for (const value of given) store(written, value, b);
  if (!written && isOfClass(b)) {
    const holder = b.scopeAt(b.enclosing("members"));
    const mixins = args
      .filter((_, at) => listed[at]?.type !== "self")
      .map((mixin) => (MIXES_IN.test(name) || name === "extend" ? b.instance(mixin) : NONE));
    if (name === "include" && listed[0]?.text === "Singleton")
      b.declare(unwritten("instance"), "function", { isStatic: true, values: [b.instance(b.receiver)] });
    if (name === "prepend") holder.prepended = [...mixins, ...(holder.prepended ?? [])];
    if (MIXES_IN.test(name)) holder.bases = [...mixins.reverse(), ...(holder.bases ?? [])];
    else if (name === "extend" && listed[0]?.text.endsWith("Concern"))
      extendWith([b.instance(b.name(unwritten("ClassMethods")))], b);
    else if (name === "extend") extendWith(mixins, b);
    readMacro(name, listed, b);
  }
  const sent = SENDS.test(name) && isSymbol(listed[0]) ? symbolOf(listed[0]) : undefined;
  if (written) readMixingInto(written, object, sent?.text ?? name, args.slice(sent ? 1 : 0), b);
  if (name === "new" && written?.text === "Class")
    return readMadeClass(
      node,
      args.slice(0, 1).map((base) => b.instance(base)),
      b,
    );
  if (name === "new" && written?.text === "Module" && block) return readMadeClass(node, [], b);
  if (name === "new" && written?.text === "Struct" && block) return readMadeClass(node, [b.builtin("Struct")], b);
  if (!written && /^require/.test(name) && listed[0]?.type === "string")
    b.wildcard(b.add(["module", symbolOf(listed[0]).text]), FILE_SCOPE);
  const prefix = SENDS.test(name) && (!written || written.type === "self") && COMPUTED.exec(listed[0]?.text ?? "")?.[1];
  if (prefix) {
    b.visit(block);
    return callByPrefix(prefix, given.slice(1), DEFINITION, node, b);
  }
  if (method?.type === "super") return readSuper(method, b, node.field("arguments") && given);
  if (name === "new") {
    b.visit(block);
    if (written && written.type !== "self") {
      const made = b.invoke("new", object, given);
      // A variable that holds a class is read, and not called.
      if (/^(?:identifier|instance_variable)$/.test(written.type)) b.asValue(object);
      return made;
    }
    b.invoke("new", b.member(b.instance(object), { text: "this", line: node.line }), given);
    return b.instance(object);
  }
  if (name === "class" && written) return b.derive("classOf", object);
  const callee = written || sent ? b.member(object, sent ?? method) : bare(method, b);
  const symbol = listed.at(-1)?.type === "block_argument" ? listed.at(-1)?.child("simple_symbol") : undefined;
  if (symbol) b.invoke("call", b.member(b.derive("element", object), symbolOf(symbol)), []);
  const call = b.invoke("call", callee, sent ? [...given.slice(1), SPREAD] : given);
  if (name === "call" && isOwnBlock(written, b)) recordYield(given, b);
  const passed = listed.at(-1)?.type === "block_argument" ? listed.at(-1)?.first : undefined;
  const described = DESCRIBES.test(name) && isConstant(listed[0]) ? args[0] : undefined;
  const callback = isOwnBlock(passed, b)
    ? forwardBlock(node, b)
    : b.visit(block, (each) => readBlock(each, b, described));
  if (callback !== NONE) b.expect(callback, b.add(["expected", call, 0]));
  if (!written && block && MEMOIZES.test(name)) declareMemoized(listed[0], method as Syntax, callback, b);
  if (!written && EXPECTS_ERROR.test(name) && isConstant(listed[0])) return b.instance(args[0] as ExprId);
  return call;
}

/** A spec's `let(:name) { ... }` is a method for the blocks beside it. */
function declareMemoized(symbol: Syntax | undefined, macro: Syntax, block: ExprId, b: Builder): void {
  const names = [isSymbol(symbol) ? symbolOf(symbol).text : [], macro.text === "subject" ? "subject" : []].flat();
  for (const name of names)
    b.declare(unwritten(name), "function", {
      values: [b.add(["call", block, [], []])],
      scope: b.enclosing("function", "members", "module"),
    });
}

/** A call with no receiver goes to `self`, or else to a top-level method. */
const bare = (word: Word | undefined, b: Builder): ExprId =>
  b.within({ kind: "block", receiver: b.receiver }, () => b.name(word, "call"));

/** Without arguments of its own, it passes on those of its method. */
function readSuper(node: Syntax, b: Builder, written?: ExprId[]): ExprId {
  let method: Declaration | undefined;
  for (let scope = b.scope; scope !== NONE && !method?.name; scope = b.scopeAt(scope).parent)
    if (b.scopeAt(scope).kind === "function") method = b.declarationAt(b.scopeAt(scope).owner as number);
  const name = method?.name;
  const parameters = (method?.parameters ?? []).map((id) => b.declarationAt(id));
  const args = written ?? parameters.map((each) => (each.isRest ? SPREAD : b.name(unwritten(each.name))));
  const bases = b.derive("super", b.receiver);
  if (name === "initialize") return b.invoke("new", b.member(bases, { text: "super", line: node.line }), args);
  return name ? b.invoke("call", b.member(bases, { text: name, line: node.line }), args) : NONE;
}

/** One of the values on the right of `a, b = c, d`. */
function partOf(value: ExprId, at: number, b: Builder): ExprId {
  const list = b.usage.exprs[value];
  return list?.[0] === "builtin" && list[1] === "tuple"
    ? (list[2][at] ?? NONE)
    : b.either([indexed(value, position(at, b), b), NONE]);
}

function bind(target: Syntax | undefined, value: ExprId, b: Builder): void {
  if (target?.type === "identifier") {
    // A block assigns to the variable of the code around it, and may or may not run.
    const [outer, own] = [b.visible(target.text), b.enclosing("function")];
    const isCaptured = outer?.kind === "variable" && outer.scope !== own && b.currentFunction?.name === "";
    if (isCaptured) b.local(unwritten(target.text), { values: [value], scope: outer.scope });
    b.assign(target, value);
  } else if (target?.type === "constant")
    b.declare(target, "variable", { values: [value], scope: b.enclosing("members", "module") });
  else if (target?.type === "instance_variable") {
    b.declare(target, "variable", { values: [value], isImplied: true, scope: scopeOfField(b) });
  } else if (target?.type === "element_reference") {
    b.visit(target.first);
    store(target.first, keyed(value, readKey(target.children.slice(1), b), b), b);
  } else if (target?.type === "call") {
    const method = target.field("method");
    b.invoke(
      "call",
      b.member(b.visit(target.field("receiver")), method && { text: `${method.text}=`, line: method.line }),
      [value],
    );
  } else if (target && /assignment|destructured/.test(target.type))
    for (const [at, part] of target.children.entries())
      bind(
        part,
        (target.child("rest_assignment") && at > 0) || part.type === "rest_assignment" ? NONE : partOf(value, at, b),
        b,
      );
  else b.visit(target);
}

/** What stands between the brackets of a lookup. */
function readKey([key, ...more]: Syntax[], b: Builder): ExprId {
  const value = key?.type === "integer" && /^\d+$/.test(key.text) ? position(key.text, b) : b.visit(key);
  return b.visitAll(more).length > 0 ? NONE : value;
}

function readEntry(entry: Syntax, b: Builder): ExprId {
  if (entry.type !== "pair") return b.derive("index", b.visit(entry.first));
  const key = readKey(entry.fields("key"), b);
  return keyed(b.visit(entry.field("value")), key, b);
}

/** It may be given more through another name, so any value is only a guess. */
function readHash(node: Syntax, b: Builder): ExprId {
  const values = node.children.map((entry) => readEntry(entry, b));
  return b.builtin("Hash", values.length > 0 ? [b.builtin("Object"), entriesOf([...values, NONE], b)] : []);
}

export const rubyReaders: Readers = {
  ...each("module class", readModule),
  singleton_class(node, b) {
    const members = b.enclosing("members");
    const before = singletonsOf(b).get(members);
    singletonsOf(b).set(members, "only");
    b.visit(node.field("body"));
    if (before) singletonsOf(b).set(members, before);
    else singletonsOf(b).delete(members);
  },
  ...each("method singleton_method", readMethod),
  alias: ({ first, last }, b) =>
    first && last && b.enclosing("members") !== NONE && declareAlias(symbolOf(first), symbolOf(last), b),
  ...each("block do_block lambda", readBlock),
  ...each("body_statement block_body begin else parenthesized_statements", readBody),
  // A key called `then` would make this table a promise.
  _: (node, b) => (node.type === "then" ? readBody(node, b) : void b.visitAll(node.children)),
  call: readCall,
  yield: (node, b) => recordYield(b.visitAll(node.first?.children ?? []), b),
  super: (node, b) => readSuper(node, b),
  identifier(node, b) {
    if (b.visible(node.text)?.kind === "variable") return b.name(node);
    if (isOfClass(b)) readMacro(node.text, [], b);
    return node.text === "new" && isOfClass(b) ? b.instance(b.receiver) : b.invoke("call", bare(node, b), []);
  },
  constant: (node, b) => b.name(node),
  scope_resolution(node, b) {
    const [scope, name] = [node.field("scope"), node.field("name")];
    return scope ? b.member(b.visit(scope), name) : name && b.add(["name", name.text, name.line, "value", FILE_SCOPE]);
  },
  instance_variable: (node, b) => (b.receiver === NONE ? b.name(node) : b.member(b.receiver, node)),
  self: (_, b) => b.receiver,
  ...each("assignment operator_assignment", (node, b) => {
    const before = node.type === "assignment" ? NONE : b.visit(node.field("left"));
    const value = b.visit(node.field("right"));
    if (node.type === "assignment" || node.has("||=")) bind(node.field("left"), value, b);
    else if (node.has("+=")) store(node.first, b.derive("index", value), b);
    // A memoized field is all that it was ever given, with whatever was put into it since.
    return node.has("||=") && node.first?.type === "instance_variable" ? b.either([value, before]) : value;
  }),
  rescue(node, b) {
    const classes = b.visitAll(node.list("exceptions"));
    b.assign(node.field("variable")?.first, b.either([...classes.map((each) => b.instance(each)), NONE]));
    b.visit(node.field("body"));
  },
  for(node, b) {
    bind(node.field("pattern"), b.derive("element", b.visit(node.field("value")?.first)), b);
    b.visit(node.field("body"));
  },
  return: (node, b) => b.returns(b.visit(node.first?.first)),
  ...each("if unless elsif conditional if_modifier unless_modifier", readIf),
  case: readCase,
  binary(node, b) {
    const isConjunction = node.has("&&") || node.has("and");
    const sides = [
      b.visit(node.first),
      narrowedBy(isConjunction ? factsOf(node.first, true) : [], node.children[1], b),
    ];
    if (node.has("<<")) store(node.first, sides[1] ?? NONE, b);
    return node.has("||") || node.has("or") ? b.either(sides) : isConjunction ? sides[1] : NONE;
  },
  element_reference: (node, b) => indexed(b.visit(node.first), readKey(node.children.slice(1), b), b),
  array: (node, b) =>
    b.builtin(
      "Array",
      node.first ? [(node.child("splat_argument") ? entriesOf : itemsOf)(b.visitAll(node.children), b)] : [],
    ),
  right_assignment_list: (node, b) => b.builtin("tuple", b.visitAll(node.children)),
  hash: readHash,
  ...each("chained_string heredoc_body", literal("String")),
  string: (node, b) =>
    node.children.length === 1 && node.first?.type === "string_content"
      ? keyLiteral("String", node.first.text, b)
      : literal("String")(node, b),
  ...each("simple_symbol hash_key_symbol", (node, b) => keyLiteral("Symbol", node.text.replace(":", ""), b)),
  integer: literal("Integer"),
  float: literal("Float"),
  regex: literal("Regexp"),
  true: literal("TrueClass"),
  false: literal("FalseClass"),
  nil: literal("null"),
};
