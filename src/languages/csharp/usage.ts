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
  valued,
} from "../shared/usage-builder.ts";
import { CALL_MEMBER, CONVERSION_MEMBER, type ExprId, INDEX_MEMBER, isInvocation, NONE } from "../shared/usage-form.ts";
import {
  explicitness,
  readChainedCall,
  readExtension,
  readFunction,
  readNamespace,
  readParameters,
  readType,
  readUsing,
} from "./usage-declarations.ts";
import { readPattern } from "./usage-patterns.ts";
import { readQuery } from "./usage-queries.ts";
import { plainName, tupleOf, typeArgumentsOf, typeOf, writtenType } from "./usage-types.ts";

/** As `row.Cells.Count`. */
const MEMBER_CHAIN = /^(\w+)((?:\.\w+){1,3})(?:<[^;]*>)?$/;
const MAX_CHAINS = 4;

const ARITHMETIC = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"];

/** What these give is the same for every receiver. */
const OBJECT_METHODS = new Map([
  ["ToString", "string"],
  ["GetType", "Type"],
]);

/** A value whose type is known from where it stands, which a lambda or a bare `new()` needs. */
function readTyped(written: Syntax | undefined, type: ExprId, b: Builder): ExprId {
  const isBare = written?.type === "implicit_object_creation_expression";
  const value = b.visit(written, isBare ? (node) => readCreation(node, type, b) : undefined);
  b.expect(value, type);
  return value;
}

/** What a function gives. A bare `new()` there calls the constructor of its result, as if it named that type. */
function readResult(written: Syntax | undefined, b: Builder): ExprId {
  if (written?.type !== "implicit_object_creation_expression") return b.visit(written);
  const { exprs } = b.usage;
  const result = exprs[b.currentFunction?.type ?? NONE];
  const name = result?.[0] === "instance" ? exprs[result[1]] : undefined;
  if (result?.[0] !== "instance" || name?.[0] !== "name") return b.visit(written);
  return readTyped(written, b.instance(b.name({ text: name[1], line: written.line }), result[2]), b);
}

function readVariables(node: Syntax, b: Builder): void {
  const type = typeOf(node, b);
  for (const declarator of node.all("variable_declarator")) {
    const value = declarator.has("this")
      ? b.receiver
      : declarator.has("=")
        ? readTyped(declarator.last, type, b)
        : NONE;
    b.local(declarator.field("name"), { type, values: type === NONE ? [value] : undefined });
    readPattern(declarator.child("tuple_pattern"), value, b);
  }
}

function readProperty(node: Syntax, b: Builder): void {
  b.visitAll(node.all("attribute_list"));
  const type = typeOf(node, b);
  const [name, modifiers] = [node.field("name"), explicitness(node)];
  b.local(name, { type, modifiers });
  b.function(name ? anonymous(node) : unwritten(INDEX_MEMBER), { type, modifiers }, () => {
    readParameters(node.field("parameters"), b);
    b.local(unwritten("value"), { type });
    b.visit(node.field("accessors"));
    readTyped(node.field("value"), type, b);
  });
}

function readCreation(node: Syntax, type: ExprId, b: Builder): ExprId {
  const args = b.visitAll(node.child("argument_list")?.children ?? []);
  const created = b.construct(type, args);
  if (/^(?:Action|Func|Predicate|EventHandler)\b/.test(node.field("type")?.text ?? "")) b.expect(args[0] ?? NONE, type);
  for (const part of node.child("initializer_expression")?.children ?? []) {
    const left = part.field("left");
    if (left?.type === "identifier") readTyped(part.field("right"), b.member(type, left), b);
    else
      b.invoke(
        "call",
        b.member(type, unwritten("Add")),
        b.visitAll(part.type === "initializer_expression" ? part.children : [part]),
      );
  }
  return isInvocation(b.usage.exprs[created]) ? created : type;
}

function readInvocation(node: Syntax, b: Builder): ExprId {
  const callee = node.field("function");
  const named = callee?.child("member_binding_expression") ?? callee;
  const args = node.list("arguments");
  const call = b.invoke("call", b.visit(callee), b.visitAll(args), typeArgumentsOf(named, b));
  for (const [position, { last }] of args.entries()) {
    const isInferred = last?.type === "declaration_expression" && last.field("type")?.type === "implicit_type";
    const variable = isInferred ? b.declaredHere(nameOf(last).text) : undefined;
    if (variable) variable.values = [b.add(["expected", call, position])];
  }
  const result = OBJECT_METHODS.get((named?.field("name") ?? named)?.text ?? "");
  return result && (result === "string" || args.length === 0) ? b.builtin(result) : call;
}

/** `new { A = 1, b.C }` has a type of its own, with those properties. */
function readAnonymousObject(node: Syntax, b: Builder): ExprId {
  const isLabel = (part: Syntax, at: number): boolean =>
    /^\s*=/.test(node.slice(part.end, node.children[at + 1]?.start ?? part.end));
  const fields = node.children.flatMap((part, at) => {
    const before = node.children[at - 1];
    const name = before && isLabel(before, at - 1) ? before : (part.field("name") ?? part);
    return isLabel(part, at) ? [] : [{ name: unwritten(name.text), values: [b.visit(part)] }];
  });
  return b.instance(
    b.type(anonymous(node), "type", {}, (owner) =>
      b.members({ owner }, () => {
        for (const { name, values } of fields) b.declare(name, "variable", { values });
      }),
    ),
  );
}

/** A condition and its branches. One that throws has no say in the type. */
function readChoice(node: Syntax, b: Builder): ExprId {
  const throws = (branch?: Syntax): boolean => [branch?.type, branch?.last?.type].includes("throw_expression");
  return b.add(["operator", "?:", b.visitAll(node.children).filter((_, at) => at > 0 && !throws(node.children[at]))]);
}

/** The members that a lambda uses of an untyped parameter tell which delegate it is. */
function noteChain(access: Syntax, b: Builder): void {
  const [, name, chain] = (b.currentFunction?.name === "" && MEMBER_CHAIN.exec(access.text)) || [];
  const variable = name ? b.visible(name) : undefined;
  if (!variable || !chain || b.usage.exprs[variable.values?.[0] ?? NONE]?.[0] !== "parameter") return;
  variable.modifiers = [...new Set([...(variable.modifiers ?? []), chain])].slice(0, MAX_CHAINS);
}

/** `this` and `base` are keywords, so they leave no node. */
function readAccess(node: Syntax, b: Builder): ExprId {
  const object = node.field("expression") ?? node.field("qualifier");
  noteChain(node, b);
  const own = node.has("base") ? b.derive("super", b.receiver) : b.receiver;
  const holder =
    object?.type === "generic_name"
      ? b.derive("classOf", b.visit(object, writtenType))
      : object
        ? b.visit(object)
        : own;
  return b.member(holder, plainName(node.field("name")));
}

function readTypedName(node: Syntax, b: Builder): ExprId {
  const type = typeOf(node, b);
  b.visitAll(node.children.filter(({ role }) => role === null));
  b.local(node.field("name"), { type });
  return type;
}

export const csharpReaders: Readers = {
  ...each("block for_statement using_statement catch_clause switch_body", block),
  switch_expression_arm: valued,
  switch_expression: readChoice,
  anonymous_object_creation_expression: readAnonymousObject,
  query_expression: readQuery,
  using_directive: readUsing,
  ...each("namespace_declaration file_scoped_namespace_declaration", (node, b) => readNamespace(node, b)),
  ...each("class_declaration struct_declaration interface_declaration record_declaration enum_declaration", readType),
  extension_declaration: readExtension,
  delegate_declaration: (node, b) =>
    b.type(nameOf(node), "type", {}, (owner) =>
      b.members({ owner, bases: [b.builtin("Delegate")] }, () => {
        const called = readFunction(node, b, unwritten(CALL_MEMBER));
        b.declare(unwritten("Invoke"), "variable", { values: [called] });
      }),
    ),
  ...each("method_declaration constructor_declaration local_function_statement", (node, b) => readFunction(node, b)),
  ...each("lambda_expression anonymous_method_expression destructor_declaration", (node, b) =>
    readFunction(node, b, anonymous(node)),
  ),
  operator_declaration: (node, b) =>
    readFunction(node, b, unwritten(`operator${ARITHMETIC.find((sign) => node.has(sign)) ?? ""}`)),
  conversion_operator_declaration: (node, b) =>
    readFunction(node, b, node.has("implicit") ? unwritten(CONVERSION_MEMBER) : anonymous(node)),
  constructor_initializer: (node, b) =>
    readChainedCall({ text: node.has("base") ? "super" : "this", line: node.line }, node.first, b),
  variable_declaration: readVariables,
  ...each("property_declaration indexer_declaration event_declaration", readProperty),
  enum_member_declaration: (node, b) => {
    b.visit(node.field("value"));
    b.local(node.field("name"), { type: b.receiver, isStatic: true });
  },
  ...each("declaration_expression declaration_pattern recursive_pattern catch_declaration", readTypedName),
  var_pattern: readTypedName,
  foreach_statement: (node, b) =>
    b.within({ kind: "block" }, () => {
      const items = node.has("this") ? b.receiver : b.visit(node.field("right"));
      const [left, element] = [node.field("left"), b.operator("each", items)];
      if (left?.type.startsWith("tuple_")) readPattern(left, element, b);
      else b.local(left, { type: typeOf(node, b), values: [element] });
      b.visit(node.field("body"));
    }),
  identifier: (node, b) => (node.text === "_" && !b.visible("_") ? NONE : b.name(node)),
  generic_name: (node, b) => b.name(node.first),
  alias_qualified_name: (node, b) => b.name(plainName(node.field("name"))),
  ...each("member_access_expression qualified_name", readAccess),
  conditional_access_expression: (node, b) => {
    const [object, binding] = [
      b.derive("present", b.visit(node.field("condition"))),
      node.child("member_binding_expression"),
    ];
    if (binding) return b.member(object, plainName(binding.field("name")));
    return b.operator("[]", object, ...b.visitAll(node.last?.children ?? []));
  },
  invocation_expression: readInvocation,
  argument: (node, b) => {
    const value = node.has("this") ? b.receiver : b.visit(node.last);
    const isByReference = node.has("ref") || node.has("out");
    return b.labelled(isByReference ? b.add(["operator", "ref", [value]]) : value, node.field("name")?.text);
  },
  object_creation_expression: (node, b) => readCreation(node, typeOf(node, b), b),
  implicit_object_creation_expression: (node, b) => readCreation(node, NONE, b),
  attribute: (node, b) => b.visitAll(node.children),
  assignment_expression: (node, b) => {
    if (node.field("left")?.type === "tuple_expression")
      return readPattern(node.field("left"), b.visit(node.field("right")), b);
    const target = b.visit(node.field("left"));
    readTyped(node.field("right"), target, b);
    return target;
  },
  ...each("cast_expression array_creation_expression default_expression", readCast),
  as_expression: (node, b) => {
    b.visit(node.field("left"));
    return b.visit(node.field("right"), writtenType);
  },
  collection_expression: literal("array"),
  implicit_array_creation_expression: (node, b) =>
    b.builtin("array", [b.either(b.visitAll(node.last?.children ?? []).slice(0, 4))]),
  typeof_expression: (node, b) => b.builtin("Type", [typeOf(node, b)]),
  ...each("parenthesized_expression postfix_unary_expression", transparent),
  prefix_unary_expression: (node, b) => (node.has("!") ? literal("bool") : transparent)(node, b),
  arrow_expression_clause: (node, b) => readResult(node.first, b),
  ...each("checked_expression with_expression ref_expression", transparent),
  binary_expression: (node, b) => {
    const sides = b.visitAll(node.children);
    if (node.has("??")) return b.add(["agreed", [b.derive("present", sides[0] ?? NONE), sides[1] ?? NONE]]);
    const sign = ARITHMETIC.find((token) => node.has(token));
    if (sign) return b.add(["operator", sign, sides]);
    return ["==", "!=", "<", ">", "<=", ">=", "&&", "||"].some((token) => node.has(token))
      ? b.builtin("bool")
      : sides[0];
  },
  sizeof_expression: (node, b) => {
    typeOf(node, b);
    return b.builtin("int");
  },
  is_expression: literal("bool"),
  is_pattern_expression: (node, b) => {
    readPattern(node.field("pattern"), node.has("this") ? b.receiver : b.visit(node.field("expression")), b);
    return b.builtin("bool");
  },
  conditional_expression: readChoice,
  await_expression: (node, b) => b.derive("unwrap", b.visit(node.first)),
  element_access_expression: (node, b) => {
    const items = node.has("this")
      ? b.receiver
      : node.has("base")
        ? b.derive("super", b.receiver)
        : b.visit(node.field("expression"));
    const keys = b.visitAll(node.list("subscript"));
    return node.last?.first?.last?.type === "range_expression" ? items : b.operator("[]", items, ...keys);
  },
  tuple_expression: (node, b) =>
    tupleOf(
      b.visitAll(node.children),
      node.children.map((part) => /(\w+)$/.exec((part.field("name") ?? part).text)?.[1]),
      b,
    ),
  return_statement: (node, b) => node.first && b.returns(readResult(node.first, b)),
  predefined_type: ({ text }, b) => b.builtin(text),
  ...each(
    "string_literal verbatim_string_literal raw_string_literal interpolated_string_expression",
    literal("string"),
  ),
  // Zero converts to any enum.
  integer_literal: ({ text }, b) =>
    text === "0"
      ? b.add(["operator", "0", []])
      : b.builtin(
          (/ul?$|lu$/i.test(text) ? "u" : "") +
            (/lu?$/i.test(text) || Number(text.replaceAll("_", "")) >= 2 ** 32 ? "long" : "int"),
        ),
  real_literal: ({ text }, b) => b.builtin(/f$/i.test(text) ? "float" : /m$/i.test(text) ? "decimal" : "double"),
  character_literal: literal("char"),
  boolean_literal: literal("bool"),
  null_literal: literal("null"),
};

function readCast(node: Syntax, b: Builder): ExprId {
  const [value = NONE] = b.visitAll(node.children.filter(({ role }) => role !== "type"));
  b.visit(node.field("type")?.field("rank"));
  return b.cast(value, typeOf(node, b));
}
