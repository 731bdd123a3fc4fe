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
import { type ExprId, FILE_SCOPE, NONE, SPREAD } from "../shared/usage-form.ts";

const MIXES_IN = /^(?:include|prepend)$/;
const DECLARES_READER = /^(?:attr|attr_reader|attr_accessor|attr_writer)$/;
const SENDS = /^(?:send|public_send|__send__|method|try)$/;
/** Macros whose symbols name methods of the class that are called later. */
const NAMES_CALLBACKS = /^(?:(?:before|after|around)_\w+|validate|helper_method)$/;

const symbolOf = (node: Syntax): Word => ({ text: node.text.replace(/^[:"']|["']$/g, ""), line: node.line });
const isSymbol = (node: Syntax | undefined): node is Syntax =>
  node?.type === "simple_symbol" || node?.type === "string";
/** Whether `self` is a class here, as it is in the class's body and in its own methods. */
const isOfClass = (b: Builder): boolean => b.usage.exprs[b.receiver]?.[0] === "classOf";
const lastValue = (node: Syntax, b: Builder): ExprId =>
  b.visitAll(node.children.filter(({ type }) => type !== "rescue" && type !== "ensure")).at(-1) ?? NONE;

/** The scopes in which `def` makes a method of the class: by `class << self`, or by `module_function`. */
const singletons = new WeakMap<Builder, Map<number, "only" | "too">>();
const singletonsOf = (b: Builder): Map<number, "only" | "too"> => singletons.getOrInsertComputed(b, () => new Map());

function readBody(node: Syntax, b: Builder): ExprId {
  const value = lastValue(node, b);
  b.visitAll([...node.all("rescue"), ...node.all("ensure")]);
  return value;
}

function readModule(node: Syntax, b: Builder): void {
  const written = node.field("name");
  b.visit(written?.field("scope"));
  const bases = b.visitAll(node.list("superclass")).map((base) => b.instance(base));
  b.type(written?.field("name") ?? written ?? anonymous(node), "type", {}, (owner) =>
    b.members({ owner, bases }, () =>
      b.withReceiver(b.derive("classOf", b.receiver), () => b.visit(node.field("body"))),
    ),
  );
}

function bindParameters(list: Syntax | undefined, b: Builder): void {
  for (const parameter of list?.children ?? []) {
    const { type } = parameter;
    const fallback = b.visit(parameter.field("value"));
    if (type === "block_parameter") b.local(parameter.field("name"), { values: [NONE] });
    else {
      const value = b.parameter(type === "identifier" ? parameter : nameOf(parameter), {
        isOptional: type !== "identifier",
        isRest: /splat|forward|keyword/.test(type),
      });
      if (type === "destructured_parameter")
        for (const part of parameter.children) b.assign(part, b.derive("index", value));
      else if (fallback !== NONE) b.assign(unwritten(nameOf(parameter).text), b.either([fallback, NONE]));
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
      bindParameters(node.field("parameters"), b);
      b.returns(b.visit(node.field("body")));
    }),
  );
  if (mode === "too" && !isStatic)
    b.declare(word, "function", { ...details, isStatic: true, values: [b.add(["call", method, [SPREAD], []])] });
}

function readMacro(name: string, args: Syntax[], b: Builder): void {
  const members = b.enclosing("members");
  if (members === NONE) return;
  const self = b.add(["self", members]);
  const isStatic = singletonsOf(b).get(members) === "only";
  if ((name === "module_function" && args.length === 0) || (name === "extend" && args[0]?.type === "self"))
    singletonsOf(b).set(members, "too");
  for (const word of args.filter(isSymbol).map(symbolOf)) {
    if (DECLARES_READER.test(name))
      b.declare(word, "function", { scope: members, isStatic, values: [b.member(self, unwritten(`@${word.text}`))] });
    else if (NAMES_CALLBACKS.test(name)) b.invoke("call", b.member(self, word), [SPREAD]);
    else if (name === "module_function")
      for (const method of b.usage.declarations.filter((each) => each.scope === members && each.name === word.text))
        b.declare({ text: word.text, line: method.line }, "function", { ...method, isStatic: true });
  }
  const [first, second] = args.filter(isSymbol).map(symbolOf);
  if (first && /^(?:alias_method|define_method)$/.test(name)) declareAlias(first, second, b);
}

function declareAlias(word: Word, original: Word | undefined, b: Builder): void {
  const members = b.enclosing("members");
  const self = b.add(["self", members]);
  const values = original && [b.add(["call", b.member(self, original, "call"), [SPREAD], []])];
  b.declare(word, "function", { scope: members, isStatic: singletonsOf(b).get(members) === "only", values });
}

function readBlock(node: Syntax, b: Builder): ExprId {
  return b.function(anonymous(node), {}, () => {
    bindParameters(node.field("parameters"), b);
    const body = node.field("body");
    b.returns(b.visit(node.type === "lambda" ? body?.field("body") : body));
  });
}

function readCall(node: Syntax, b: Builder): ExprId {
  const [written, method, block] = [node.field("receiver"), node.field("method"), node.field("block")];
  const [name, listed] = [method?.text ?? "call", node.list("arguments")];
  const object = written ? b.visit(written) : b.receiver;
  const args = b.visitAll(listed);
  if (!written && isOfClass(b)) {
    const holder = b.scopeAt(b.enclosing("members"));
    const mixins = args
      .filter((_, at) => listed[at]?.type !== "self")
      .map((mixin) => (MIXES_IN.test(name) || name === "extend" ? b.instance(mixin) : NONE));
    if (MIXES_IN.test(name)) holder.bases = [...mixins.reverse(), ...(holder.bases ?? [])];
    else if (name === "extend")
      holder.companion = b.either([...mixins, ...(holder.companion === undefined ? [] : [holder.companion])]);
    readMacro(name, listed, b);
  }
  if (!written && /^require/.test(name) && listed[0]?.type === "string")
    b.wildcard(b.add(["module", symbolOf(listed[0]).text]), FILE_SCOPE);
  if (method?.type === "super") return readSuper(method, b);
  if (name === "new") {
    b.visit(block);
    if (written && written.type !== "self") return b.invoke("new", object, [SPREAD]);
    b.invoke("new", b.member(b.instance(object), { text: "this", line: node.line }), [SPREAD]);
    return b.instance(object);
  }
  if (name === "class" && written) return b.derive("classOf", object);
  const sent = SENDS.test(name) && isSymbol(listed[0]) ? symbolOf(listed[0]) : undefined;
  const callee = written || sent ? b.member(object, sent ?? method) : bare(method, b);
  const symbol = listed.at(-1)?.type === "block_argument" ? listed.at(-1)?.child("simple_symbol") : undefined;
  if (symbol) b.invoke("call", b.member(b.derive("element", object), symbolOf(symbol)), []);
  const given =
    listed.some(({ type }) => /splat|forward|pair/.test(type)) || sent
      ? [SPREAD]
      : args.filter((_, at) => listed[at]?.type !== "block_argument");
  const call = b.invoke("call", callee, given);
  if (block) b.expect(b.visit(block), b.add(["expected", call, 0]));
  return call;
}

/** A call with no receiver goes to `self`, or else to a top-level method. */
const bare = (word: Word | undefined, b: Builder): ExprId =>
  b.within({ kind: "block", receiver: b.receiver }, () => b.name(word, "call"));

function readSuper(node: Syntax, b: Builder): ExprId {
  let name: string | undefined;
  for (let scope = b.scope; scope !== NONE && !name; scope = b.scopeAt(scope).parent)
    if (b.scopeAt(scope).kind === "function") name = b.declarationAt(b.scopeAt(scope).owner as number).name;
  const bases = b.derive("super", b.receiver);
  if (name === "initialize") return b.invoke("new", b.member(bases, { text: "super", line: node.line }), [SPREAD]);
  return name ? b.invoke("call", b.member(bases, { text: name, line: node.line }), [SPREAD]) : NONE;
}

function bind(target: Syntax | undefined, value: ExprId, b: Builder): void {
  if (target?.type === "identifier") b.assign(target, value);
  else if (target?.type === "constant")
    b.declare(target, "variable", { values: [value], scope: b.enclosing("members", "module") });
  else if (target?.type === "instance_variable") {
    const scope = b.enclosing("members");
    if (scope !== NONE) b.declare(target, "variable", { values: [value], isImplied: true, scope });
  } else if (target?.type === "call") {
    const method = target.field("method");
    b.invoke(
      "call",
      b.member(b.visit(target.field("receiver")), method && { text: `${method.text}=`, line: method.line }),
      [value],
    );
  } else if (target && /assignment|destructured/.test(target.type))
    for (const part of target.children) bind(part, NONE, b);
  else b.visit(target);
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
  super: readSuper,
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
  instance_variable: (node, b) => b.member(b.receiver, node),
  self: (_, b) => b.receiver,
  ...each("assignment operator_assignment", (node, b) => {
    if (node.type !== "assignment") b.visit(node.field("left"));
    const value = b.visit(node.field("right"));
    if (node.type === "assignment" || node.has("||=")) bind(node.field("left"), value, b);
    return value;
  }),
  exception_variable: (node, b) => b.assign(node.first, NONE),
  for(node, b) {
    bind(node.field("pattern"), b.derive("element", b.visit(node.field("value")?.first)), b);
    b.visit(node.field("body"));
  },
  return: (node, b) => b.returns(b.visit(node.first?.first)),
  ...each("if unless elsif conditional", (node, b) => b.either(b.visitAll(node.children).slice(1))),
  binary(node, b) {
    const sides = b.visitAll(node.children);
    return node.has("||") || node.has("or") ? b.either(sides) : node.has("&&") ? sides[1] : NONE;
  },
  element_reference: (node, b) => b.derive("index", b.visitAll(node.children)[0] ?? NONE),
  array: (node, b) => b.builtin("Array", [b.either(b.visitAll(node.children).slice(0, 4))]),
  hash: literal("Hash"),
  ...each("string chained_string heredoc_body", literal("String")),
  ...each("simple_symbol integer float regex true false", (node, b) => literal(node.type)(node, b)),
  nil: literal("null"),
};
