import type { Syntax } from "../shared/syntax-tree.ts";
import {
  anonymous,
  type Builder,
  block,
  each,
  ignored,
  literal,
  type Readers,
  transparent,
} from "../shared/usage-builder.ts";
import { type ExprId, isInvocation, NONE } from "../shared/usage-form.ts";
import { CAST, stringOf } from "./macro-values.ts";
import { typeOfNumber } from "./numbers.ts";
import {
  declarationReaders,
  readArguments,
  readParameters,
  readPath,
  typeArgumentsOf,
  typeOf,
} from "./usage-declarations.ts";
import { macroReaders } from "./usage-macros.ts";

const SOURCE_TEXT = /^__(?:FILE|func|FUNCTION|PRETTY_FUNCTION)__$/;
const ARITHMETIC = "+ - * / % << >> & | ^ ~".split(" ");

function readCall(node: Syntax, b: Builder): ExprId {
  const callee = node.field("function");
  if (callee?.type === "template_function" && CAST.test(callee.field("name")?.text ?? "")) {
    b.visit(node.field("arguments"));
    return typeArgumentsOf(callee, b)[0] ?? NONE;
  }
  const [called, typeArgs] = [b.visit(callee), typeArgumentsOf(callee, b)];
  const args = readArguments(node.field("arguments"), b);
  if (callee?.type === "primitive_type") return called;
  const [, position] = /^std::get<(\d+)>$/.exec(callee?.text ?? "") ?? [];
  if (position) return b.operator(`part ${position}`, args[0] ?? NONE);
  // These pass their arguments on to a constructor.
  if (/\bmake_(?:unique|shared)$/.test(callee?.text.replace(/<.*/s, "") ?? ""))
    return b.builtin(callee?.text.includes("make_shared") ? "shared_ptr" : "unique_ptr", [
      b.construct(typeArgs[0] ?? NONE, args),
    ]);
  return b.invoke("call", called, args, typeArgs);
}

/** `->` on an iterator or a smart pointer reaches what it holds. */
function readField(node: Syntax, b: Builder): ExprId {
  const [object, field] = [b.visit(node.field("argument")), node.field("field")];
  const name =
    field?.type === "qualified_identifier" || field?.type === "template_method"
      ? field.field("name")
      : field?.type === "dependent_name"
        ? field.first?.field("name")
        : field;
  if (field?.type === "qualified_identifier") return b.member(b.instance(b.name(field.field("scope"))), name);
  if (node.has("->")) return b.member(b.operator("->", object), name);
  const type = b.usage.exprs[b.visible(node.field("argument")?.text ?? "")?.type ?? NONE];
  if (type?.[0] === "instance" && type[2].length > 0) return b.member(b.operator("specialized", object), name);
  // Whether it is a temporary picks between `f() &` and `f() &&`.
  return b.member(isInvocation(b.usage.exprs[object]) ? b.operator("object", object) : object, name);
}

function readInitializer(node: Syntax, b: Builder): void {
  const [target, list] = node.children;
  const name = target?.field("name") ?? target;
  // It names a base or a field. Only a type's name is a call.
  const isType = /^[A-Z]/.test(name?.text ?? "");
  const mention = isType ? b.name(name) : b.member(b.receiver, name);
  const args = readArguments(list, b);
  if (isType) b.invoke("new", mention, args);
}

function readOperation(node: Syntax, b: Builder): ExprId {
  const [left = NONE, ...right] = b.visitAll(node.children);
  const sign = ARITHMETIC.find((each) => node.has(each));
  return sign ? b.operator(sign, left, ...right) : b.builtin("bool");
}

function readString(node: Syntax, b: Builder): ExprId {
  b.visitAll(node.all("identifier"));
  return stringOf(node.text.startsWith("L") ? "wchar_t" : "char", b);
}

const readers = (hasConstructors: boolean): Readers => ({
  ...declarationReaders(hasConstructors),
  ...each("compound_statement for_statement if_statement while_statement switch_statement", block),
  ...macroReaders,
  ...each("preproc_include attribute_specifier attribute_declaration", ignored),
  identifier: (node, b) => (SOURCE_TEXT.test(node.text) ? stringOf("char", b) : b.name(node)),
  namespace_identifier: (node, b) => b.name(node),
  user_defined_literal: ({ text }, b) =>
    text.endsWith('"s') ? b.builtin(text[0] === "L" ? "wstring" : "string") : NONE,
  ...each("qualified_identifier template_function", readPath),
  this: (_, b) => b.operator("address", b.receiver),
  call_expression: readCall,
  field_expression: readField,
  field_initializer: readInitializer,
  field_designator: (node, b) => b.member(NONE, node.first),
  new_expression(node, b) {
    b.visitAll([...node.fields("placement"), ...node.fields("declarator")]);
    return b.operator("address", b.construct(typeOf(node.field("type"), b), readArguments(node.field("arguments"), b)));
  },
  compound_literal_expression(node, b) {
    const [type, args] = [typeOf(node.field("type"), b), readArguments(node.field("value"), b)];
    return hasConstructors ? b.construct(type, args) : type;
  },
  cast_expression: (node, b) => b.visitAll(node.children)[0],
  pointer_expression: (node, b) => b.operator(node.has("*") ? "deref" : "address", b.visit(node.first)),
  ...each("parenthesized_expression update_expression assignment_expression", transparent),
  subscript_expression(node, b) {
    const items = b.visit(node.first);
    return b.operator("[]", items, ...b.visitAll(node.field("indices")?.children ?? node.children.slice(1)));
  },
  conditional_expression: (node, b) => b.either(b.visitAll(node.children).slice(1)),
  ...each("binary_expression unary_expression", readOperation),
  comma_expression: (node, b) => b.visitAll(node.children).at(-1),
  lambda_capture_initializer: (node, b) => b.local(node.field("left"), { values: [b.visit(node.field("right"))] }),
  lambda_expression: (node, b) =>
    b.function(anonymous(node), {}, (declaration) => {
      b.visit(node.field("captures"));
      readParameters(node.field("declarator")?.field("parameters"), b);
      const result = node.field("declarator")?.child("trailing_return_type");
      if (result) declaration.type = b.visit(result.first);
      b.visit(node.field("body"));
    }),
  catch_clause: (node, b) =>
    void b.function(anonymous(node), {}, () => {
      readParameters(node.field("parameters"), b);
      b.visit(node.field("body"));
    }),
  return_statement: (node, b) => node.first && b.returns(b.visit(node.first)),
  ...each("string_literal concatenated_string raw_string_literal", readString),
  char_literal: ({ text }, b) => b.builtin(text.startsWith("L") ? "wchar_t" : "char"),
  // Zero is also a null pointer.
  number_literal: ({ text }, b) => (text === "0" ? b.add(["operator", "0", []]) : b.builtin(typeOfNumber(text))),
  sizeof_expression: literal("ulong"),
  ...each("true false", literal("bool")),
  null: literal("null"),
});

export const cReaders = readers(false);
export const cppReaders = readers(true);
