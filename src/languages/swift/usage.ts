import type { Syntax } from "../shared/syntax-tree.ts";
import {
  anonymous,
  type Builder,
  dottedType,
  each,
  functionType,
  ignored,
  literal,
  operation,
  type Readers,
  transparent,
  unwritten,
  valued,
  type Word,
} from "../shared/usage-builder.ts";
import { type ExprId, NONE, TRAILING } from "../shared/usage-form.ts";

const isType = ({ type }: Syntax): boolean => type.endsWith("_type") && type !== "lambda_function_type";
const wordOf = ({ text, line }: Syntax): Word => ({ text: text.replaceAll("`", ""), line });
const isStatic = (node: Syntax): boolean =>
  /\b(?:static|class)\b/.test(node.child("modifiers")?.text ?? "") || node.has("class");
const typeIn = (node: Syntax | undefined, b: Builder): ExprId => b.visit(node?.children.findLast(isType));

function readGenerics(node: Syntax, b: Builder): void {
  for (const generic of node.child("type_parameters")?.all("type_parameter") ?? [])
    b.generic(generic.first, { type: typeIn(generic, b) });
}

function readType(node: Syntax, b: Builder): void {
  b.visit(node.child("modifiers"));
  const name = node.field("name") ?? node;
  const supertypes = (): ExprId[] => node.all("inheritance_specifier").map((base) => typeIn(base, b));
  const readBody = (): unknown => b.visitAll(node.list("body"));
  if (node.has("extension")) b.members({ extends: b.visit(name), interfaces: supertypes() }, readBody);
  else
    b.type(wordOf(name), "type", { isAbstract: node.has("protocol") }, (owner) => {
      readGenerics(node, b);
      b.members({ owner, bases: supertypes() }, readBody);
    });
}

function readFunction(node: Syntax, b: Builder): void {
  b.visit(node.child("modifiers"));
  const keyword = ["init", "deinit", "subscript"].find((word) => node.has(word));
  const word = keyword ? { text: keyword, line: node.lineOf(keyword) } : wordOf(node.field("name") ?? node);
  const body = node.field("body") ?? node.child("computed_property");
  b.function(
    word,
    { isStatic: isStatic(node), isAbstract: !body, isConstructor: keyword === "init" },
    (declaration) => {
      readGenerics(node, b);
      for (const [at, part] of node.children.entries()) {
        if (part.type !== "parameter") continue;
        const [written, next] = [part.children.findLast(isType), node.children[at + 1]];
        const isOptional = next?.role === "default_value";
        if (isOptional) b.visit(next);
        b.parameter(wordOf(part.field("name") ?? part), {
          type: b.visit(written),
          label: part.field("external_name")?.text,
          isOptional,
          isRest: part.has("..."),
          isCallable: written?.text.includes("->"),
        });
      }
      declaration.type = node.has("->") ? typeIn(node, b) : b.builtin("Void");
      b.visit(body);
    },
  );
}

function bind(pattern: Syntax, value: ExprId, b: Builder): void {
  const parts = pattern.all("pattern");
  const cast = pattern.children.find(isType);
  for (const [position, part] of parts.entries()) bind(part, cast ? b.visit(cast) : b.item(value, position), b);
  const name = pattern.child("simple_identifier");
  if (name && parts.length === 0 && !pattern.has(".")) b.local(wordOf(name), { values: [value] });
}

function readProperty(node: Syntax, b: Builder): void {
  b.visit(node.child("modifiers"));
  for (const pattern of node.fields("name")) {
    const after = node.children.slice(node.children.indexOf(pattern) + 1);
    const next = after.findIndex(({ role }) => role === "name");
    const parts = next < 0 ? after : after.slice(0, next);
    const annotation = parts.find(({ type }) => type === "type_annotation");
    const type = typeIn(annotation, b);
    const initial = parts.find(({ role }) => role === "value");
    const value = b.visit(initial);
    b.expect(value, type);
    b.visitAll(parts.filter((part) => part !== annotation && part !== initial));
    const name = pattern.child("simple_identifier");
    const isCallable = annotation?.text.includes("->") || initial?.type === "lambda_literal";
    const details = { type, values: [value], isStatic: isStatic(node), isCallable };
    if (!name) bind(pattern, value, b);
    else if (/members|module/.test(b.scopeAt().kind)) b.declare(wordOf(name), "variable", details);
    else b.local(wordOf(name), details);
  }
}

function readLambda(node: Syntax, b: Builder): ExprId {
  return b.function(anonymous(node), {}, () => {
    const listed = node.field("type")?.child("lambda_function_type_parameters")?.children;
    for (const part of listed ?? []) b.parameter(part.field("name") ?? anonymous(part), { type: typeIn(part, b) });
    for (const name of listed ? [] : ["$0", "$1"]) b.parameter(unwritten(name), { isOptional: true });
    b.returns(b.visit(node.child("statements")));
  });
}

function readCall(node: Syntax, b: Builder): ExprId {
  const [written, suffix] = [node.first as Syntax, node.last as Syntax];
  const list = suffix.child("value_arguments");
  const callee = b.visit(written);
  const args = (list?.children ?? []).map((part) => b.labelled(b.visit(part.field("value")), part.field("name")?.text));
  for (const lambda of suffix.all("lambda_literal")) args.push(b.labelled(b.visit(lambda), TRAILING));
  if (list?.text.startsWith("[")) return b.derive("index", callee);
  if (node.type === "constructor_expression") return b.construct(callee, args);
  const result = b.invoke("call", callee, args);
  const expr = b.usage.exprs[callee];
  return expr?.[0] === "member" && expr[1] === "init" ? b.add(["instance", expr[4], []]) : result;
}

/** `if let a = b, let c`: a name without a value unwraps its namesake. */
function readConditions(node: Syntax, b: Builder): void {
  const parts = node.children;
  for (let at = 0; at < parts.length; at++) {
    const part = parts[at] as Syntax;
    if (part.role !== "bound_identifier") {
      b.visit(part);
      continue;
    }
    const type = parts[at + 1]?.type === "type_annotation" ? typeIn(parts[++at], b) : NONE;
    const isGiven = /^\s*=/.test(node.slice((parts[at] as Syntax).end, parts[at + 1]?.start ?? node.end));
    if (isGiven) b.local(wordOf(part), { type, values: [b.visit(parts[++at])] });
  }
}

export const swiftReaders: Readers = {
  ...each("import_declaration value_argument_label statement_label", ignored),
  ...each("class_declaration protocol_declaration", readType),
  ...each(
    "function_declaration protocol_function_declaration init_declaration deinit_declaration subscript_declaration",
    readFunction,
  ),
  ...each("property_declaration protocol_property_declaration", readProperty),
  typealias_declaration: (node, b) =>
    void b.type(node.child("type_identifier") ?? anonymous(node), "alias", {}, (id) => {
      readGenerics(node, b);
      b.declarationAt(id).type = typeIn(node, b);
    }),
  associatedtype_declaration: (node, b) =>
    void b.declare(node.child("type_identifier") ?? anonymous(node), "generic", { type: typeIn(node, b) }),
  enum_entry(node, b) {
    for (const part of node.children)
      if (part.role === "name")
        b.declare(wordOf(part), "variable", { type: b.receiver, isStatic: true, isCallable: true });
      else b.visitAll(part.children.filter(isType));
  },
  user_type: (node, b) =>
    node.text === "Self"
      ? b.receiver
      : dottedType(node.all("type_identifier"), b.visitAll(node.child("type_arguments")?.children ?? []), b),
  ...each("optional_type opaque_type existential_type tuple_type_item", (node, b) => typeIn(node, b)),
  array_type: (node, b) => b.builtin("Array", b.visitAll(node.children)),
  dictionary_type: (node, b) => b.builtin("Dictionary", b.visitAll(node.children)),
  tuple_type: (node, b) =>
    node.children.length === 1 ? b.visit(node.first) : b.builtin("tuple", b.visitAll(node.children)),
  function_type: (node, b) => functionType(node, b.visitAll(node.list("params")), { type: b.visit(node.last) }, b),
  simple_identifier: (node, b) => (node.text === "Self" ? b.derive("classOf", b.receiver) : b.name(wordOf(node))),
  self_expression: (_, b) => b.receiver,
  super_expression: (_, b) => b.derive("super", b.receiver),
  navigation_expression(node, b) {
    const [target, name] = [node.field("target"), node.field("suffix")?.last];
    const object = target && isType(target) ? b.derive("classOf", b.visit(target)) : b.visit(target);
    return !name || name.text === "self" ? object : b.member(object, wordOf(name));
  },
  // `.name` is a member of whatever type is expected.
  prefix_expression: (node, b) => (node.has(".") && node.last ? b.member(NONE, wordOf(node.last)) : b.visit(node.last)),
  ...each("call_expression constructor_expression", readCall),
  lambda_literal: readLambda,
  statements: valued,
  ...each("if_statement while_statement", (node, b) => b.within({ kind: "block" }, () => readConditions(node, b))),
  guard_statement: readConditions,
  for_statement: (node, b) =>
    b.within({ kind: "block" }, () => {
      bind(node.field("item") ?? node, b.derive("element", b.visit(node.field("collection"))), b);
      b.visitAll(node.children.filter(({ role }) => role !== "item" && role !== "collection"));
    }),
  ...each("switch_entry catch_block", valued),
  pattern(node, b) {
    if (/\b(?:let|var)\b/.test(node.text)) bind(node, NONE, b);
    const name = node.child("simple_identifier");
    if (name && node.has(".")) b.member(b.derive("classOf", typeIn(node, b)), wordOf(name));
  },
  as_expression: (node, b) => b.cast(b.visit(node.first), b.visit(node.last)),
  ...each("try_expression await_expression", (node, b) => b.visit(node.last)),
  ...each("postfix_expression nil_coalescing_expression tuple_expression directly_assignable_expression", transparent),
  ternary_expression: (node, b) => b.either(b.visitAll(node.children).slice(1)),
  ...each("additive_expression comparison_expression equality_expression", operation("Bool")),
  array_literal: (node, b) => b.builtin("Array", b.visitAll(node.children).slice(0, 1)),
  ...each("line_string_literal multi_line_string_literal", literal("String")),
  boolean_literal: literal("Bool"),
};
