// Functions and the patterns that bind names, which JavaScript's values and TypeScript's types share.

import type { Syntax } from "../shared/syntax-tree.ts";
import { anonymous, type Builder, type Details, type Word } from "../shared/usage-builder.ts";
import { type ExprId, NONE } from "../shared/usage-form.ts";

/** Declares the names in a pattern that takes `value` apart. */
export function bindPattern(pattern: Syntax | undefined, value: ExprId, b: Builder, details: Details = {}): void {
  const bindPart = (part: Syntax | undefined, of: ExprId): void => bindPattern(part, of, b, details);
  b.visit(pattern, (node) => {
    switch (node.type) {
      case "identifier":
        return b.declare(node, "variable", { values: [value], ...details });
      case "shorthand_property_identifier_pattern":
        return b.declare(node, "variable", { values: [b.member(value, node)], ...details });
      case "pair_pattern":
        b.visit(node.child("computed_property_name"));
        return bindPart(node.field("value"), b.member(value, node.field("key")));
      case "assignment_pattern":
      case "object_assignment_pattern":
        b.visit(node.field("right"));
        return bindPart(node.field("left"), value);
      case "array_pattern":
        return node.children.map((part, position) => bindPart(part, b.item(value, position)));
      case "object_pattern":
        return node.children.map((part) => bindPart(part, value));
      default:
        return node.children.map((part) => bindPart(part, NONE));
    }
  });
}

export function readGenerics(node: Syntax, b: Builder): void {
  for (const generic of node.list("type_parameters")) {
    const fallback = generic.field("value");
    b.generic(generic.field("name"), {
      type: b.visit(generic.field("constraint")?.first),
      values: fallback && [b.visit(fallback.first)],
    });
  }
}

function readParameter(node: Syntax, b: Builder): void {
  const isWrapped = node.type.endsWith("_parameter");
  const written = (isWrapped ? (node.field("pattern") ?? node.field("name")) : node.field("left")) ?? node;
  const type = b.visit(node.field("type"));
  if (written.type === "this") {
    b.receiver = type;
    return;
  }
  b.visitAll(node.fields("decorator"));
  const fallback = node.field("value") ?? node.field("right");
  b.visit(fallback);
  const isRest = written.type === "rest_pattern";
  const pattern = (isRest && written.first) || written;
  const isNamed = pattern.type === "identifier";
  const isOptional = node.type !== "required_parameter" || fallback !== undefined;
  const value = b.parameter(isNamed ? pattern : anonymous(node), { type, isRest, isOptional });
  if (!isNamed) bindPattern(pattern, value, b);
  else if (node.child("accessibility_modifier") || node.has("readonly")) {
    b.impliedField(pattern, { type, isImplied: false });
  }
}

/** Any function, method or signature. Inside it, `this` is `receiver`. */
export function readFunction(node: Syntax, word: Word, receiver: ExprId, b: Builder, details: Details = {}): ExprId {
  const body = node.field("body");
  return b.withReceiver(receiver, () =>
    b.function(word, { isAsync: node.has("async"), isAbstract: !body, ...details }, (declaration) => {
      readGenerics(node, b);
      for (const parameter of [...node.list("parameters"), ...node.fields("parameter")]) readParameter(parameter, b);
      const result = node.field("return_type") ?? node.field("type");
      if (result) declaration.type = b.visit(result);
      if (body?.type === "statement_block") b.visitAll(body.children);
      else if (body) b.returns(b.visit(body));
    }),
  );
}

/** `function () {}` as a value. Its own name is visible only inside it. */
export function readFunctionValue(node: Syntax, receiver: ExprId, b: Builder): ExprId {
  let value = NONE;
  b.within({ kind: "block" }, () => {
    value = readFunction(node, node.field("name") ?? anonymous(node), receiver, b);
  });
  return value;
}

/** The value of a member, in which a `function` has the member's holder as `this`. */
export function readMemberValue(node: Syntax | undefined, b: Builder): ExprId {
  const isFunction = node?.type === "function_expression" || node?.type === "generator_function";
  return b.visit(node, isFunction ? (value) => readFunctionValue(value, b.receiver, b) : undefined);
}
