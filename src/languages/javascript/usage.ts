import type { Syntax } from "../shared/syntax-tree.ts";
import {
  anonymous,
  type Builder,
  block,
  each,
  literal,
  nameOf,
  type Readers,
  transparent,
  unwritten,
} from "../shared/usage-builder.ts";
import { type ExprId, NONE, SPREAD } from "../shared/usage-form.ts";
import { TAG } from "./angular-markup.ts";
import { GLOBAL_OBJECT } from "./grammars.ts";
import { readComponent } from "./usage-angular.ts";
import { bindPattern, readFunction, readFunctionValue, readGenerics, readMemberValue } from "./usage-functions.ts";
import { idiomOf } from "./usage-idioms.ts";
import {
  exportsOf,
  isExportsObject,
  moduleOf,
  moduleReaders,
  offerAssigned,
  ownExports,
  wordOf,
} from "./usage-modules.ts";
import { typeReaders } from "./usage-types.ts";

const FUNCTION_VALUES = new Set(["function_expression", "generator_function", "arrow_function", "class"]);
/** An array's type is inferred from at most this many of its elements. */
const SAMPLED_ELEMENTS = 4;

function readVariables(node: Syntax, b: Builder): void {
  const scope = node.type === "variable_declaration" ? b.enclosing("function", "module") : b.scope;
  for (const declarator of node.all("variable_declarator")) {
    const [name, written, initial] = [declarator.field("name"), declarator.field("type"), declarator.field("value")];
    const [type, value] = [b.visit(written), b.visit(initial)];
    b.expect(value, type);
    if (name?.type !== "identifier") bindPattern(name, written ? type : value, b, { scope });
    else b.declare(name, "variable", { type, values: initial ? [value] : [], scope });
  }
}

function readClass(node: Syntax, b: Builder): ExprId {
  b.visitAll(node.fields("decorator"));
  readComponent(node, node.field("name"), () => exportsOf(b), b);
  return b.type(nameOf(node), "type", {}, (owner) => {
    readGenerics(node, b);
    const heritage = node.child("class_heritage");
    const clause = heritage?.child("extends_clause");
    const base = clause?.field("value") ?? (heritage?.child("implements_clause") ? undefined : heritage?.first);
    // A base is a value, such as the result of a mixin, and not only a type's name.
    const bases = base && [b.add(["instance", b.visit(base), b.visitAll(clause?.list("type_arguments") ?? [])])];
    const interfaces = b.visitAll(heritage?.child("implements_clause")?.children ?? []);
    b.members({ owner, bases, interfaces }, () => b.visitAll(node.list("body")));
  });
}

/** A function with a capital initial may be a constructor, whose `this` is its instance. */
function readDeclaredFunction(node: Syntax, b: Builder): void {
  const word = nameOf(node);
  let receiver = NONE;
  if (/^[A-Z]/.test(word.text)) {
    b.members({ extends: b.add(["instance", b.name(unwritten(word.text)), []]) }, () => {
      receiver = b.receiver;
    });
  }
  readFunction(node, word, receiver, b);
}

function keyOf(node: Syntax, b: Builder): ReturnType<typeof wordOf> {
  const key = node.field("name") ?? node.field("property") ?? node.field("key");
  if (key?.type === "computed_property_name") b.visit(key);
  return key ? wordOf(key) : anonymous(node);
}

function readMethod(node: Syntax, b: Builder): void {
  const [key, isStatic] = [keyOf(node, b), node.has("static")];
  b.visitAll(node.fields("decorator"));
  readFunction(node, key, isStatic ? b.derive("classOf", b.receiver) : b.receiver, b, {
    isStatic,
    isGetter: node.has("get") || node.has("set"),
    isConstructor: key.text === "constructor",
  });
}

function readField(node: Syntax, b: Builder): void {
  b.visitAll(node.fields("decorator"));
  const [type, initial, isStatic] = [b.visit(node.field("type")), node.field("value"), node.has("static")];
  const value = b.withReceiver(isStatic ? b.derive("classOf", b.receiver) : b.receiver, () =>
    readMemberValue(initial, b),
  );
  b.expect(value, type);
  b.declare(keyOf(node, b), "variable", { type, values: initial && [value], isStatic });
}

function readObject(node: Syntax, b: Builder): ExprId {
  const outer = b.receiver;
  const readPart = (part: Syntax): unknown => {
    if (part.type === "shorthand_property_identifier") return b.declare(part, "variable", { values: [b.name(part)] });
    if (part.type === "method_definition") return readMethod(part, b);
    const written = part.field("value") ?? part.first;
    const hasOwnThis = written?.type === "function_expression";
    const value = b.withReceiver(hasOwnThis ? b.receiver : outer, () => readMemberValue(written, b));
    // Of two spreads the later wins, so it is searched first.
    if (part.type === "spread_element") return b.scopeAt().bases?.unshift(value);
    return b.declare(keyOf(part, b), "variable", { values: [value] });
  };
  const readParts = (): unknown => b.visitAll(node.children, readPart);
  return b.instance(b.type(anonymous(node), "type", {}, (owner) => b.members({ owner, bases: [] }, readParts)));
}

/** `holder.name = function () {}` and `Holder.prototype.name = ...` add a member from outside. */
function readAddedMember(holder: Syntax, property: Syntax, written: Syntax, b: Builder): ExprId {
  const isPrototype = holder.field("property")?.text === "prototype";
  const target = isPrototype ? b.add(["instance", b.visit(holder.field("object")), []]) : b.visit(holder);
  const outer = b.receiver;
  let value = NONE;
  b.members({ extends: target }, () => {
    value = b.withReceiver(written.type === "arrow_function" ? outer : b.receiver, () => readMemberValue(written, b));
    b.declare(property, "variable", { values: [value] });
  });
  return value;
}

function readAssignment(node: Syntax, b: Builder): ExprId {
  const [left, right] = [node.field("left"), node.field("right")];
  const [holder, property] = [left?.field("object"), left?.field("property")];
  if (left && (isExportsObject(left) || isExportsObject(holder))) {
    b.visit(left.field("index"));
    const value = b.visit(right);
    offerAssigned(left, value, b);
    return value;
  }
  const isOwn = holder?.type === "this";
  if (holder && property && right && !isOwn && FUNCTION_VALUES.has(right.type)) {
    return readAddedMember(holder, property, right, b);
  }
  const [target, value] = [b.visit(left), isOwn ? readMemberValue(right, b) : b.visit(right)];
  b.expect(value, target);
  if (isOwn && property) b.impliedField(property, { values: [value] });
  const variable = left?.type === "identifier" ? b.visible(left.text) : undefined;
  if (variable?.kind === "variable") variable.values?.push(value);
  return value;
}

function readArguments(node: Syntax, b: Builder): ExprId[] {
  return node.list("arguments").map((arg) => {
    const value = b.visit(arg);
    return arg.type === "spread_element" ? SPREAD : value;
  });
}

function readCall(node: Syntax, b: Builder, callee = node.field("function")): ExprId {
  // The grammar reads `await f<T>()` as `(await f)<T>()`, and `!f<T>()` likewise.
  if (callee?.type === "await_expression")
    return b.derive(
      "unwrap",
      b.visit(node, () => readCall(node, b, callee.first)),
    );
  if (callee?.type === "unary_expression") {
    b.visit(node, () => readCall(node, b, callee.first));
    return NONE;
  }
  const isShort = callee !== undefined && callee.end - callee.start < 16;
  const [written, source] = [isShort ? callee.text : "", node.list("arguments")[0]];
  if (written === "require" || written === "import") {
    readArguments(node, b);
    return written === "require" ? moduleOf(source, b) : b.builtin("Promise", [moduleOf(source, b)]);
  }
  if (written === TAG && source?.type === "string") return b.invoke("call", b.name(wordOf(source)), [SPREAD]);
  if (written === "super")
    return b.invoke("new", b.member(b.derive("super", b.receiver), callee), readArguments(node, b));
  if (written === "Object.create" || written === "Object.assign") {
    const bases = readArguments(node, b).reverse();
    return b.instance(b.type(anonymous(node), "type", {}, (owner) => b.members({ owner, bases }, () => {})));
  }
  const method = callee?.field("property")?.text;
  if (method === "call" || method === "apply") return readIndirectCall(node, callee as Syntax, b);
  const [called, args] = [b.visit(callee), readArguments(node, b)];
  const result = b.invoke("call", called, args, b.visitAll(node.list("type_arguments")));
  return idiomOf(node, args, b) ?? result;
}

/** `f.call(self)` calls `f` if that is a function, and its method `call` if not. */
function readIndirectCall(node: Syntax, callee: Syntax, b: Builder): ExprId {
  const object = b.visit(callee.field("object"));
  const indirect = b.add(["call", object, [SPREAD], []]);
  return b.either([b.invoke("call", b.member(object, callee.field("property")), readArguments(node, b)), indirect]);
}

function readElement(node: Syntax, b: Builder): void {
  const name = node.field("name");
  if (name && !/^[a-z][\w-]*$/.test(name.text)) b.invoke("call", b.visit(name), [SPREAD]);
  b.visitAll(node.fields("attribute"));
}

function readLoop(node: Syntax, b: Builder): void {
  const items = b.visit(node.field("right"));
  b.within({ kind: "block" }, () => {
    const declares = node.has("const") || node.has("let") || node.has("var");
    if (declares) bindPattern(node.field("left"), node.has("of") ? b.derive("element", items) : b.builtin("string"), b);
    else b.visit(node.field("left"));
    b.visit(node.field("body"));
  });
}

/** Inside `if (x instanceof T)`, `x` is a `T`. */
function readIf(node: Syntax, b: Builder): void {
  b.visit(node.field("condition"));
  let test = node.field("condition")?.first;
  while (test?.has("&&")) test = test.field("left");
  const [subject, type] = test?.has("instanceof") ? [test.field("left"), test.field("right")] : [];
  if (subject?.type === "identifier") {
    const narrowed = b.add(["instance", b.visit(type), []]);
    b.within({ kind: "block" }, () => {
      b.local(subject, { type: narrowed });
      b.visit(node.field("consequence"));
    });
  } else b.visit(node.field("consequence"));
  b.visit(node.field("alternative"));
}

export const ecmascriptReaders: Readers = {
  ...moduleReaders,
  ...typeReaders,
  ...each("statement_block for_statement switch_body", block),
  ...each("lexical_declaration variable_declaration", readVariables),
  ...each("class class_declaration abstract_class_declaration", readClass),
  ...each("method_definition method_signature abstract_method_signature", readMethod),
  ...each("field_definition public_field_definition", readField),
  ...each("function_declaration generator_function_declaration function_signature", readDeclaredFunction),
  ...each("function_expression generator_function", (node, b) => readFunctionValue(node, NONE, b)),
  arrow_function: (node, b) => readFunction(node, anonymous(node), b.receiver, b),
  ...each("identifier shorthand_property_identifier", (node, b) =>
    isExportsObject(node)
      ? ownExports(b)
      : /^(?:window|globalThis)$/.test(node.text) && !b.visible(node.text)
        ? b.add(["module", GLOBAL_OBJECT])
        : b.name(node),
  ),
  ...each("member_expression nested_identifier", (node, b) =>
    isExportsObject(node) ? ownExports(b) : b.member(b.visit(node.field("object")), node.field("property")),
  ),
  this: (_, b) => b.receiver,
  super: (_, b) => b.derive("super", b.receiver),
  call_expression: (node, b) => readCall(node, b),
  new_expression: (node, b) =>
    b.invoke(
      "new",
      b.visit(node.field("constructor")),
      readArguments(node, b),
      b.visitAll(node.list("type_arguments")),
    ),
  decorator: ({ first }, b) =>
    first?.type === "call_expression" ? b.visit(first) : b.invoke("call", b.visit(first), [SPREAD]),
  ...each("jsx_opening_element jsx_self_closing_element", readElement),
  jsx_closing_element: () => NONE,
  assignment_expression: readAssignment,
  object: readObject,
  array: (node, b) => b.builtin("Array", [b.either(b.visitAll(node.children).slice(0, SAMPLED_ELEMENTS))]),
  ...each("string template_string", literal("string")),
  ...each("null undefined", literal("null")),
  ...each("true false", literal("boolean")),
  number: literal("number"),
  regex: literal("RegExp"),
  ...each("parenthesized_expression non_null_expression satisfies_expression instantiation_expression", transparent),
  as_expression: (node, b) =>
    node.has("const") ? b.visit(node.first) : b.cast(b.visit(node.first), b.visit(node.last)),
  type_assertion: (node, b) => b.visitAll([...(node.first?.children ?? []), ...node.children.slice(1)])[0],
  await_expression: (node, b) => b.derive("unwrap", b.visit(node.first)),
  subscript_expression: (node, b) => b.derive("index", b.visitAll(node.children)[0] ?? NONE),
  ternary_expression: (node, b) => b.either(b.visitAll(node.children).slice(1)),
  binary_expression: (node, b) => {
    const sides = b.visitAll(node.children);
    return node.has("??") || node.has("||") ? b.either(sides) : node.has("&&") ? sides[1] : NONE;
  },
  return_statement: (node, b) => node.first && b.returns(b.visit(node.first)),
  for_in_statement: readLoop,
  if_statement: readIf,
  with_statement: (node, b) =>
    b.within({ kind: "block", receiver: b.derive("unwrap", b.visit(node.first)) }, () => b.visit(node.last)),
  catch_clause: (node, b) =>
    b.within({ kind: "block" }, () => {
      bindPattern(node.field("parameter"), NONE, b);
      b.visit(node.field("body"));
    }),
};
