import type { Syntax } from "../shared/syntax-tree.ts";
import {
  type Builder,
  each,
  ignored,
  literal,
  nameOf,
  type Readers,
  transparent,
  unwritten,
} from "../shared/usage-builder.ts";
import { callByPrefix } from "../shared/usage-computed.ts";
import { type ExprId, FILE_SCOPE, NONE, SPREAD, UNWRITTEN } from "../shared/usage-form.ts";
import { entriesOf, indexed, itemsOf, keyed, keyLiteral, position } from "../shared/usage-keys.ts";
import { isConjunction, isJunction, narrowedBy, narrowedProperty, readBlock, readIf } from "./usage-narrowing.ts";
import { recordCallback, recordSupplied } from "./usage-parameters.ts";
import {
  aliases,
  classNamed,
  declaredAs,
  documented,
  documentedMethods,
  documentedProperties,
  isName,
  templatesOf,
  typeNamed,
  typeOf,
} from "./usage-types.ts";

/** A string that is a full name stands for its class, as `A::class` does. */
const CLASS_NAME = /^\\?[A-Z]\w*(?:\\[A-Z]\w*)+$/;

const COMPUTED = /^["'](\w+)(?:["']\s*\.|\{?\$)/;
const DEFINITION = /\bfunction\s+&?(\w+)/g;
/** How many characters before a call the variable that names its method is looked for. */
const ASSIGNMENT_REACH = 600;
/** The language's own functions over arrays, which are often written with a leading backslash. */
const ARRAY_FUNCTION = /^\\(?:array_\w+|iterator_to_array|current|end|reset|ua?sort)$/;

const readLastName = (node: Syntax, b: Builder): ExprId => b.name(node.last);
const isStatic = (node: Syntax): boolean => node.child("static_modifier") !== undefined;
const isPrivate = (node: Syntax): boolean =>
  node.child("visibility_modifier")?.text === "private" && !/\btrait \w/.test(node.slice(0, node.start));
const typesIn = (clause: Syntax | undefined, b: Builder): ExprId[] =>
  (clause?.children ?? []).filter(isName).map((name) => typeNamed(name, b));

function readUse(node: Syntax, b: Builder): void {
  const prefix = node.child("namespace_name")?.text;
  for (const clause of (node.field("body") ?? node).all("namespace_use_clause")) {
    const written = clause.first as Syntax;
    const fullName = prefix ? `${prefix}\\${written.text}` : written.text;
    const alias = clause.field("alias") ?? written.last ?? written;
    aliases.getOrInsertComputed(b, () => new Map()).set(alias.text, fullName);
    b.declare(alias, "import", { values: [b.asType(declaredAs(fullName, written.line, b))] });
  }
}

function readClass(node: Syntax, b: Builder): ExprId {
  b.visit(node.field("attributes"));
  const body = node.field("body");
  return b.type(nameOf(node), "type", { isAbstract: node.type === "interface_declaration" }, (owner) => {
    // A trait's methods come before inherited ones.
    const bases = [...(body?.all("use_declaration") ?? []), node.child("base_clause")].flatMap((clause) =>
      typesIn(clause, b),
    );
    b.members({ owner, bases, interfaces: typesIn(node.child("class_interface_clause"), b) }, () => {
      for (const [name, type] of documentedProperties(node, b)) b.impliedField(unwritten(name), { type });
      for (const [name, type] of documentedMethods(node, b))
        b.declare(unwritten(name), "function", { type, isImplied: true });
      b.visitAll(body?.children ?? []);
    });
  });
}

function readFunction(node: Syntax, b: Builder): ExprId {
  b.visit(node.field("attributes"));
  const [word, body] = [nameOf(node), node.field("body")];
  const details = {
    isStatic: isStatic(node),
    isAbstract: !body,
    isConstructor: word.text === "__construct",
    isPrivate: isPrivate(node),
  };
  return b.function(word, details, (declaration) => {
    for (const name of templatesOf(node)) b.generic(unwritten(name));
    const fallbacks: ExprId[] = [];
    for (const parameter of node.list("parameters")) {
      const name = nameOf(parameter);
      const [fallback, isRest] = [parameter.field("default_value"), parameter.type === "variadic_parameter"];
      const type = typeOf(parameter.field("type"), () => documented(node, "param", b, name.text), b);
      b.visitAll(parameter.fields("attributes"));
      fallbacks.push(b.visit(fallback));
      b.parameter(name, {
        type: isRest ? b.builtin("array", [type]) : type,
        isOptional: fallback !== undefined,
        isRest,
      });
      if (parameter.type === "property_promotion_parameter")
        b.impliedField(
          { text: name.text.slice(1), line: name.line },
          { type, isImplied: false, values: [b.name(unwritten(name.text))] },
        );
    }
    recordSupplied(node, fallbacks, b);
    declaration.type = typeOf(node.field("return_type"), () => documented(node, "return", b), b);
    if (node.type === "arrow_function") giveResult(b.visit(body), b);
    else if (node.type === "method_declaration") b.asMethod(() => b.visit(body));
    else b.visit(body);
  });
}

/** What is returned is kept even beside a declared type, which seldom names the class. */
function giveResult(value: ExprId, b: Builder): void {
  const owner = b.currentFunction;
  b.returns(value);
  if (owner && (owner.type ?? NONE) !== NONE) owner.values = [...(owner.values ?? []), value];
}

/** The name in `$this->name` or `self::$name`. */
function ownProperty(node: Syntax | undefined): Syntax | undefined {
  const name = node?.field("name");
  if (node?.field("object")?.text === "$this") return name?.type === "name" ? name : undefined;
  return /^(?:self|static)$/.test(node?.field("scope")?.text ?? "") ? name?.first : undefined;
}

/** Records what is put into an array that a variable or a property holds. */
function store(items: Syntax | undefined, value: ExprId, b: Builder): void {
  const property = ownProperty(items);
  if (property) b.store(property.text, value, b.enclosing("members"));
  else if (items?.type === "variable_name") b.store(items.text, value, b.enclosing("function", "module"));
  else if (items?.type === "subscript_expression") store(items.first, b.builtin("array", [value]), b);
}

function readFunctionCall(node: Syntax, b: Builder): ExprId {
  const [callee, args] = [
    b.visit(node.first, ARRAY_FUNCTION.test(node.first?.text ?? "") ? readLastName : undefined),
    readArguments(node, b),
  ];
  if (/^\\?array_(?:push|unshift)$/.test(node.first?.text ?? ""))
    for (const value of args.slice(1)) store(node.child("arguments")?.first?.last, value, b);
  if (/^\\?array_splice$/.test(node.first?.text ?? "") && args[3] !== undefined)
    store(node.child("arguments")?.first?.last, b.derive("index", args[3]), b);
  // `count($object)` runs the method of a `Countable`.
  if (/^\\?count$/.test(node.first?.text ?? "") && (args[0] ?? NONE) >= 0)
    b.invoke("call", b.member(args[0] as ExprId, { text: "count", line: node.line }), []);
  if (node.first?.type === "variable_name") recordCallback(node.first.text, args, b);
  return b.invoke("call", callee, args);
}

function bind(target: Syntax | undefined, value: ExprId, b: Builder, type: ExprId = NONE): void {
  if (target?.type === "variable_name") b.assign(target, value, type);
  else if (target?.type === "by_ref") bind(target.first, value, b);
  else if (target?.type === "list_literal") {
    // Keys and gaps put a variable somewhere other than its place in the list.
    const isInOrder = !/=>|[[(,]\s*,/.test(target.text);
    for (const [at, part] of target.children.entries())
      bind(part, indexed(value, isInOrder ? position(at, b) : NONE, b), b);
  } else b.visit(target);
}

const readKey = (key: Syntax | undefined, b: Builder): ExprId =>
  key?.type === "integer" ? position(key.text, b) : b.visit(key);

function readAugmented(node: Syntax, b: Builder): ExprId {
  if (node.has("??=")) return readAssignment(node, b);
  b.visitAll(node.children);
  // It is no longer the key that it started as.
  if (node.has(".=") && node.first?.type === "variable_name") b.assign(unwritten(node.first.text), b.builtin("string"));
  return NONE;
}

function readAssignment(node: Syntax, b: Builder): ExprId {
  const [left, value] = [node.field("left"), b.visit(node.field("right"))];
  const property = ownProperty(left);
  if (property) b.impliedField(property, { values: [value] });
  if (left?.type === "subscript_expression") {
    b.visit(left.first);
    store(left.first, keyed(value, readKey(left.children[1], b), b), b);
  } else bind(left, value, b, documented(node, "var", b, left?.text));
  return value;
}

function readArguments(node: Syntax, b: Builder): ExprId[] {
  return (node.child("arguments")?.children ?? []).map((argument) => {
    const [value, label] = [b.visit(argument.last), argument.field("name")];
    return (argument.last ?? argument).type.startsWith("variadic_")
      ? SPREAD
      : b.labelled(value, label && `$${label.text}`);
  });
}

function readMember(node: Syntax, b: Builder): ExprId {
  const [holder, name] = [node.field("object") ?? node.field("scope") ?? node.first, node.field("name") ?? node.last];
  const object =
    holder?.text === "parent"
      ? b.derive("super", b.receiver)
      : holder && isName(holder)
        ? classNamed(holder, b)
        : b.visit(holder);
  if (name?.text === "class" && node.type === "class_constant_access_expression") return object;
  if (name?.text === "__construct" && holder?.text === "parent")
    return b.member(object, { text: "super", line: name.line });
  // Before `::`, a string is the name of any class.
  const isNamedByValue = node.type === "scoped_call_expression" && holder && !isName(holder);
  if (name?.type === "name" && node.type === "scoped_call_expression" && holder?.text === "self" && object !== NONE)
    return b.member(b.add(["fixed", object]), name);
  if (name?.type === "name") return b.member(isNamedByValue ? b.either([object, NONE]) : object, name);
  if (node.type === "scoped_property_access_expression") return b.member(object, name?.first);
  b.visit(name);
  return NONE;
}

function readCreation(node: Syntax, b: Builder): ExprId {
  const written = node.children.find(({ type }) => type !== "attribute_list");
  if (written?.type === "anonymous_class") {
    readArguments(written, b);
    return b.instance(readClass(written, b));
  }
  if (written && /^(?:self|static)$/.test(written.text)) {
    b.invoke("new", b.member(b.receiver, { text: "this", line: written.line }), readArguments(node, b));
    const isOwn = written.text === "self" && b.receiver !== NONE;
    return isOwn ? b.instance(b.add(["fixed", classNamed(written, b)])) : b.receiver;
  }
  if (written && isName(written)) return b.invoke("new", b.asValue(classNamed(written, b)), readArguments(node, b));
  const held = b.visit(written);
  const made = b.invoke("new", held, readArguments(node, b));
  // A property that holds a class is read, and not called.
  b.asValue(held);
  return made;
}

function readBinary(node: Syntax, b: Builder): ExprId {
  const [left, right] = [node.field("left"), node.field("right")];
  const first = b.visit(left);
  const second = narrowedBy(isJunction(node) ? left : undefined, isConjunction(node), b, () =>
    right && node.has("instanceof") && isName(right) ? typeNamed(right, b) : b.visit(right),
  );
  return node.has("??") ? b.either([first, second]) : b.builtin("scalar");
}

function readConditional(node: Syntax, b: Builder): ExprId {
  const [condition, body] = [node.field("condition"), node.field("body")];
  const tested = b.visit(condition);
  return b.either([
    body ? narrowedBy(condition, true, b, () => b.visit(body)) : tested,
    narrowedBy(condition, false, b, () => b.visit(node.field("alternative"))),
  ]);
}

function readMatch(node: Syntax, b: Builder): ExprId {
  const isOfTests = node.field("condition")?.first?.text === "true";
  b.visit(node.field("condition"));
  const results = node.list("body").map((arm) => {
    const tests = arm.list("conditional_expressions");
    b.visitAll(tests);
    const only = isOfTests && tests.length === 1 ? tests[0] : undefined;
    return narrowedBy(only, true, b, () => b.visit(arm.field("return_expression")));
  });
  return b.anyOf(results);
}

/** `[$object, 'method']` is a call that happens later. */
function readArray(node: Syntax, b: Builder): ExprId {
  const values = node.children.map(({ children, first, last }) => {
    if (last?.type === "variadic_unpacking") return b.derive("index", b.visit(last.first));
    const key = children.length > 1 ? readKey(first, b) : NONE;
    return keyed(b.visit(last), key, b);
  });
  const isList = node.children.every(
    ({ children, last }) => children.length === 1 && last?.type !== "variadic_unpacking",
  );
  const [holder, method] = node.children.map(({ last }) => last);
  const isCallable =
    values.length === 2 && method?.type === "string" && (holder?.text === "$this" || holder?.text.endsWith("::class"));
  if (isCallable && method.first) b.invoke("call", b.member(values[0] as ExprId, method.first), [SPREAD]);
  return b.builtin("array", values.length > 0 ? [(isList ? itemsOf : entriesOf)(values, b)] : []);
}

function readCall(node: Syntax, b: Builder): ExprId {
  const [callee, args] = [readMember(node, b), readArguments(node, b)];
  const [holder, name] = [node.first?.text, node.field("name")];
  const prefix = holder === "$this" && name && name.type !== "name" && prefixOf(name);
  if (prefix) return callByPrefix(prefix, args, DEFINITION, node, b);
  return b.invoke(name?.text === "__construct" && holder === "parent" ? "new" : "call", callee, args);
}

/** The fixed start of a computed name: `{'visit' . $kind}`, or a variable that was given such a name just before. */
function prefixOf(name: Syntax): string | undefined {
  if (name.type !== "variable_name") return COMPUTED.exec(name.text)?.[1];
  const before = name.slice(name.start - ASSIGNMENT_REACH, name.start);
  const at = before.lastIndexOf(`${name.text} = `);
  return at < 0 ? undefined : COMPUTED.exec(before.slice(at + name.text.length + 3))?.[1];
}

/** The things that an array is written with. */
function itemsIn(array: ExprId, b: Builder): ExprId {
  const expr = b.usage.exprs[array];
  return (expr?.[0] === "builtin" ? expr[2][0] : undefined) ?? NONE;
}

export const phpReaders: Readers = {
  namespace_definition(node, b) {
    b.scopeAt(FILE_SCOPE).name = node.field("name")?.text ?? "";
    aliases.delete(b);
    b.visitAll(node.list("body"));
  },
  namespace_use_declaration: readUse,
  ...each("use_declaration anonymous_function_use_clause named_label_statement goto_statement", ignored),
  ...each("class_declaration interface_declaration trait_declaration enum_declaration", readClass),
  ...each("function_definition method_declaration anonymous_function arrow_function", readFunction),
  property_declaration(node, b) {
    const type = typeOf(node.field("type"), () => documented(node, "var", b), b);
    b.visit(node.field("attributes"));
    for (const element of node.all("property_element")) {
      const [word, written] = [element.field("name")?.first ?? element, element.field("default_value")];
      const initial = b.visit(written);
      // What it starts with says little of its type, unless that is a class or a table of them.
      if (written?.type === "array_creation_expression" && written.first)
        b.store(word.text, itemsIn(initial, b), b.scope);
      else if (written?.text.endsWith("::class")) b.impliedField(unwritten(word.text), { values: [initial] });
      b.declare(word, "variable", {
        type,
        isStatic: isStatic(node),
        isPrivate: isPrivate(node),
        values: [],
      });
    }
  },
  const_element: (node, b) =>
    void b.declare(node.first ?? node, "variable", { values: [b.visit(node.last)], isStatic: true }),
  enum_case: (node, b) => void b.declare(nameOf(node), "variable", { type: b.receiver, isStatic: true }),
  variable_name: (node, b) => (node.text === "$this" ? b.receiver : b.name(node)),
  name: (node, b) => b.name(node),
  ...each("qualified_name relative_name", (node, b) => b.asValue(classNamed(node, b))),
  ...each("named_type primitive_type", (node, b) => typeNamed(node, b)),
  ...each("union_type intersection_type type_list", (node, b) => b.either(b.visitAll(node.children))),
  ...each("optional_type parenthesized_expression clone_expression error_suppression_expression", transparent),
  ...each("assignment_expression reference_assignment_expression", readAssignment),
  augmented_assignment_expression: readAugmented,
  member_access_expression: (node, b) => narrowedProperty(node, readMember(node, b), b),
  nullsafe_member_access_expression: readMember,
  ...each("scoped_property_access_expression class_constant_access_expression", readMember),
  ...each("member_call_expression nullsafe_member_call_expression scoped_call_expression", readCall),
  function_call_expression: readFunctionCall,
  ...each("object_creation_expression attribute", readCreation),
  binary_expression: readBinary,
  conditional_expression: readConditional,
  match_expression: readMatch,
  throw_expression: literal("null"),
  ...each("compound_statement colon_block program", readBlock),
  ...each("if_statement while_statement", readIf),
  subscript_expression: (node, b) => indexed(b.visit(node.first), readKey(node.children[1], b), b),
  array_creation_expression: readArray,
  return_statement: (node, b) => node.first && giveResult(b.visit(node.first), b),
  yield_expression(node, b) {
    const value = b
      .visitAll(node.first?.type === "array_element_initializer" ? node.first.children : node.children)
      .at(-1);
    const isDelegated = node.first?.type !== "array_element_initializer";
    if (value !== undefined) giveResult(isDelegated ? value : b.builtin("array", [value]), b);
  },
  foreach_statement(node, b) {
    const [items, target, ...body] = node.children;
    const variable = target?.type === "pair" ? target.last : target;
    bind(variable, b.derive("element", b.visit(items)), b, documented(node, "var", b, variable?.text));
    b.visitAll(body);
  },
  catch_clause(node, b) {
    b.assign(node.field("name"), NONE, b.visit(node.field("type")));
    b.visit(node.field("body"));
  },
  heredoc: literal("string"),
  encapsed_string: (node, b) =>
    /^"[^$\\]*"$/.test(node.text) ? keyLiteral("string", node.text.slice(1, -1), b) : literal("string")(node, b),
  string({ text }, b) {
    const name = text.slice(1, -1).replaceAll("\\\\", "\\");
    return CLASS_NAME.test(name) ? b.asValue(declaredAs(name, UNWRITTEN, b)) : keyLiteral("string", name, b);
  },
  null: literal("null"),
};
