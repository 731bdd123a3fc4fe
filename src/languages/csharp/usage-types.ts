import type { Syntax } from "../shared/syntax-tree.ts";
import type { Builder, Reader } from "../shared/usage-builder.ts";
import { type ExprId, NONE } from "../shared/usage-form.ts";

/** The name in `Name` or `Name<T>`. */
export const plainName = (node: Syntax | undefined): Syntax | undefined =>
  node?.type === "generic_name" ? node.first : node;

export function typeArgumentsOf(node: Syntax | undefined, b: Builder): ExprId[] {
  return b.visitAll((node?.field("name") ?? node)?.child("type_argument_list")?.children ?? [], writtenType);
}

/** Types are written with the same nodes as values. */
export const writtenType: Reader = (node, b) => {
  switch (node.type) {
    case "identifier":
    case "generic_name":
    case "qualified_name":
    case "alias_qualified_name":
      return node.text === "dynamic" ? NONE : b.instance(b.visit(node), typeArgumentsOf(node, b));
    case "array_type":
      return b.builtin("array", [typeOf(node, b)]);
    case "nullable_type":
      return b.derive("nullable", typeOf(node, b));
    case "tuple_type":
      return tupleOf(
        b.visitAll(node.children, writtenType),
        node.children.map((part) => part.field("name")?.text),
        b,
      );
    case "predefined_type":
      return b.builtin(node.text);
    default:
      return b.visit(node.field("type") ?? node.first, writtenType);
  }
};

/** A tuple, with the names of its parts. */
export function tupleOf(parts: ExprId[], labels: (string | undefined)[], b: Builder): ExprId {
  const tuple = b.builtin("tuple", parts);
  return labels.some(Boolean) ? b.operator(`labels ${labels.join()}`, tuple) : tuple;
}

export function typeOf(node: Syntax, b: Builder): ExprId {
  return b.visit(node.field("type") ?? node.field("returns"), writtenType);
}
