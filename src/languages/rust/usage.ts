import type { Syntax } from "../shared/syntax-tree.ts";
import {
  anonymous,
  type Builder,
  each,
  ignored,
  literal,
  nameOf,
  type Readers,
  transparent,
  unwritten,
} from "../shared/usage-builder.ts";
import { type ExprId, NONE, SPREAD } from "../shared/usage-form.ts";
import { readTokens } from "./usage-macros.ts";
import { pathReaders, readPath } from "./usage-paths.ts";

const DIVERGING_MACROS = new Set(["panic", "unreachable", "todo", "unimplemented", "bail"]);

/** Declares the names in a pattern that takes `value` apart. */
function bindPattern(pattern: Syntax | undefined, value: ExprId, b: Builder): void {
  b.visit(pattern, (node) => {
    const written = node.field("type");
    const parts = node.children.filter((part) => part !== written && part.role !== "condition");
    if (node.type === "identifier" && /^[a-z_]/.test(node.text)) b.local(node, { values: [value] });
    else if (node.type.endsWith("identifier")) b.visit(node);
    else if (node.type === "tuple_pattern") parts.map((part, at) => bindPattern(part, b.item(value, at), b));
    else if (written?.text === "Some" || written?.text === "Ok") bindPattern(parts[0], b.derive("unwrap", value), b);
    else if (written?.text === "Err") bindPattern(parts[0], b.item(value, 1), b);
    else if (written) bindFields(parts, b.add(["instance", b.asValue(readPath(written, b)), []]), value, b);
    else
      for (const part of parts) bindPattern(part, node.type === "slice_pattern" ? b.derive("index", value) : value, b);
    b.visit(node.field("condition"));
  });
}

function bindFields(parts: Syntax[], variant: ExprId, value: ExprId, b: Builder): void {
  const holder = b.add(["narrowed", value, variant]);
  for (const [position, part] of parts.entries()) {
    const name = part.field("name");
    const field = b.member(holder, name ?? unwritten(String(position)));
    if (name && !part.field("pattern")) b.local(name, { values: [field] });
    else bindPattern(part.field("pattern") ?? part, field, b);
  }
}

function boundsOf(bounds: Syntax[], b: Builder): ExprId[] {
  return b.visitAll(bounds).filter((bound) => bound !== NONE);
}

function readGenerics(node: Syntax, b: Builder): void {
  const predicates = node.child("where_clause")?.children ?? [];
  const own = node.list("type_parameters").filter(({ type }) => type === "type_parameter");
  const boundsFor = (name: string | undefined): Syntax[] =>
    predicates.filter((predicate) => predicate.field("left")?.text === name).flatMap((found) => found.list("bounds"));
  for (const generic of own) {
    const [name, fallback] = [generic.field("name"), generic.field("default_type")];
    const type = b.either(boundsOf([...generic.list("bounds"), ...boundsFor(name?.text)], b));
    b.generic(name, { type, values: fallback && [b.visit(fallback)] });
  }
}

function readParameter(node: Syntax, b: Builder): void {
  const pattern = node.type === "parameter" ? node.field("pattern") : node;
  const type = b.visit(node.field("type"));
  if (pattern?.type === "identifier") b.parameter(pattern, { type, from: b.now });
  else bindPattern(pattern, b.parameter(anonymous(node), { type }), b);
}

function readFunction(node: Syntax, b: Builder): ExprId {
  const isSelf = (parameter: Syntax): boolean => parameter.child("self") !== undefined;
  const parameters = node.list("parameters").filter(({ type }) => type !== "attribute_item");
  const body = node.field("body");
  const isStatic = b.scopeAt().kind === "members" && !parameters.some(isSelf);
  const isAsync = node.child("function_modifiers")?.has("async");
  return b.function(nameOf(node), { isStatic, isAbstract: !body }, (declaration) => {
    readGenerics(node, b);
    for (const parameter of parameters) if (!isSelf(parameter)) readParameter(parameter, b);
    if (node.type !== "closure_expression" || node.field("return_type")) {
      const result = node.field("return_type") ? b.visit(node.field("return_type")) : b.builtin("tuple");
      declaration.type = isAsync ? b.builtin("Future", [result]) : result;
    }
    b.returns(b.visit(body));
  });
}

function readFields(body: Syntax | undefined, b: Builder): void {
  for (const field of body?.all("field_declaration") ?? []) {
    b.local(field.field("name"), { type: b.visit(field.field("type")) });
  }
  for (const [position, type] of (body?.fields("type") ?? []).entries()) {
    b.local(unwritten(String(position)), { type: b.visit(type) });
  }
}

function readType(node: Syntax, b: Builder): void {
  b.type(nameOf(node), "type", { isAbstract: node.type === "trait_item" }, (owner) => {
    readGenerics(node, b);
    b.members({ owner, bases: boundsOf(node.list("bounds"), b) }, () => {
      if (node.type === "struct_item" || node.type === "union_item") readFields(node.field("body"), b);
      else b.visitAll(node.list("body"));
    });
  });
}

/** A variant is a type with fields of its own, whose values are those of its enum. */
function readVariant(node: Syntax, b: Builder): void {
  b.visit(node.field("value"));
  b.type(nameOf(node), "type", { variantOf: b.receiver }, (owner) =>
    b.within({ kind: "members", owner }, () => {
      b.declarationAt(owner).members = b.scope;
      readFields(node.field("body"), b);
    }),
  );
}

function readImpl(node: Syntax, b: Builder): void {
  b.within({ kind: "block" }, () => {
    readGenerics(node, b);
    const heritage = { extends: b.visit(node.field("type")), interfaces: b.visitAll(node.fields("trait")) };
    b.members(heritage, () => b.visitAll(node.list("body")));
  });
}

function readBlock(node: Syntax, b: Builder): ExprId {
  let value = NONE;
  b.within({ kind: "block" }, () => {
    value = b.visitAll(node.children).at(-1) ?? NONE;
  });
  return node.last?.has(";") ? b.builtin("null") : value;
}

function readCall(node: Syntax, b: Builder): ExprId {
  const written = node.field("function");
  const callee = written?.type === "generic_function" ? written.field("function") : written;
  const args = node.list("arguments").filter(({ type }) => type !== "attribute_item");
  if (callee?.text === "Some") return b.builtin("Option", b.visitAll(args));
  if (callee?.text === "Ok") return b.builtin("Result", b.visitAll(args));
  // `(self.f)()` calls a field, where `self.f()` would call a method.
  const called = callee?.type === "parenthesized_expression" ? b.add(["either", [b.visit(callee)]]) : b.visit(callee);
  return b.invoke("call", called, b.visitAll(args), b.visitAll(written?.list("type_arguments") ?? []));
}

/** Macros have names of their own kind, which the `!` keeps apart. */
function readMacroCall(node: Syntax, b: Builder): ExprId {
  const written = node.field("macro");
  const name = written?.field("name") ?? written;
  if (name) b.invoke("call", b.name({ text: `${name.text}!`, line: name.line }), [SPREAD]);
  const last = b.visit(node.child("token_tree"), readTokens);
  if (name?.text === "vec") return b.builtin("Vec", [node.last?.text.includes(";") ? NONE : last]);
  if (name?.text === "format") return b.builtin("String");
  if (name?.text === "ready") return b.derive("unwrap", last);
  return DIVERGING_MACROS.has(name?.text ?? "") ? b.builtin("null") : NONE;
}

function readStructLiteral(node: Syntax, b: Builder): ExprId {
  const type = b.visit(node.field("name"));
  for (const field of node.list("body")) {
    const name = field.type === "shorthand_field_initializer" ? field.last : field.field("field");
    b.member(type, name);
    b.visit(field.last);
  }
  return type;
}

function readMatch(node: Syntax, b: Builder): ExprId {
  const subject = b.visit(node.field("value"));
  const results: ExprId[] = [];
  for (const arm of node.list("body")) {
    b.within({ kind: "block" }, () => {
      bindPattern(arm.field("pattern"), subject, b);
      results.push(b.visit(arm.field("value")));
    });
  }
  return b.add(["agreed", results]);
}

function readConditional(node: Syntax, b: Builder): ExprId {
  let taken = NONE;
  b.within({ kind: "block" }, () => {
    b.visit(node.field("condition"));
    taken = b.visit(node.field("consequence") ?? node.field("body"));
  });
  return b.add(["agreed", [taken, b.visit(node.field("alternative")?.first)]]);
}

function readLet(node: Syntax, b: Builder): void {
  const [written, value] = [b.visit(node.field("type")), b.visit(node.field("value"))];
  b.visit(node.field("alternative"));
  bindPattern(node.field("pattern"), written === NONE ? value : written, b);
}

export const rustReaders: Readers = {
  ...pathReaders,
  block: readBlock,
  ...each("attribute_item inner_attribute_item lifetime label visibility_modifier", ignored),
  ...each("function_item function_signature_item closure_expression", readFunction),
  ...each("struct_item union_item enum_item trait_item", readType),
  enum_variant: readVariant,
  impl_item: readImpl,
  ...each("type_item associated_type", (node, b) =>
    b.type(nameOf(node), "alias", {}, (id) => {
      readGenerics(node, b);
      b.declarationAt(id).type = b.either(boundsOf([...node.fields("type"), ...node.list("bounds")], b));
    }),
  ),
  ...each("const_item static_item", (node, b) => {
    b.declare(nameOf(node), "variable", { type: b.visit(node.field("type")), isStatic: true });
    b.visit(node.field("value"));
  }),
  macro_definition: (node, b) => {
    const { text, line } = nameOf(node);
    b.function({ text: `${text}!`, line }, {}, () => {
      for (const rule of node.all("macro_rule")) b.visit(rule.field("right"), readTokens);
    });
  },
  macro_invocation: readMacroCall,
  ...each("let_declaration let_condition", readLet),
  ...each("if_expression while_expression", readConditional),
  match_expression: readMatch,
  for_expression: (node, b) =>
    b.within({ kind: "block" }, () => {
      bindPattern(node.field("pattern"), b.derive("element", b.visit(node.field("value"))), b);
      b.visit(node.field("body"));
    }),
  identifier: (node, b) => {
    if (node.text === "None") return b.builtin("null");
    return node.text === "Self" ? b.derive("classOf", b.receiver) : b.name(node);
  },
  self: (_, b) => b.receiver,
  field_expression: (node, b) => b.member(b.visit(node.field("value")), node.field("field")),
  call_expression: readCall,
  struct_expression: readStructLiteral,
  ...each("try_expression await_expression", (node, b) => b.derive("unwrap", b.visit(node.first))),
  async_block: (node, b) => b.builtin("Future", b.visitAll(node.children)),
  index_expression: (node, b) => {
    const [of = NONE] = b.visitAll(node.children);
    return node.last?.type === "range_expression" ? of : b.derive("index", of);
  },
  ...each("parenthesized_expression unary_expression unsafe_block expression_statement generic_function", transparent),
  ...each("reference_expression type_cast_expression reference_type pointer_type", (node, b) =>
    b.visitAll(node.children).at(-1),
  ),
  ...each("return_expression break_expression continue_expression", literal("null")),
  ...each("tuple_expression tuple_type", (node, b) => b.builtin("tuple", b.visitAll(node.children))),
  ...each("array_expression array_type", (node, b) => b.builtin("slice", b.visitAll(node.children).slice(0, 1))),
  ...each("string_literal raw_string_literal", literal("str")),
  type_identifier: (node, b) => {
    if (node.text === "_") return NONE;
    return node.text === "Self" ? b.receiver : b.instance(b.name(node));
  },
  primitive_type: ({ text }, b) => b.builtin(text),
  ...each("generic_type generic_type_with_turbofish", (node, b) => {
    const args = node.list("type_arguments").filter(({ type }) => type !== "lifetime");
    return b.instance(b.visit(node.field("type")), b.visitAll(args));
  }),
  ...each("dynamic_type abstract_type bracketed_type type_binding higher_ranked_trait_bound", (node, b) =>
    b.visit(node.last),
  ),
  qualified_type: (node, b) => b.visitAll(node.children).at(-1),
  bounded_type: (node, b) => b.either(boundsOf(node.children, b)),
  function_type: (node, b) =>
    b.function(anonymous(node), { isAbstract: true }, (declaration) => {
      for (const type of node.list("parameters"))
        b.parameter(anonymous(type), { type: b.visit(type.field("type") ?? type) });
      declaration.type = b.visit(node.field("return_type"));
    }),
};
