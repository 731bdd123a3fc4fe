// The grammar keeps expressions and types flat: `a.b()` is three siblings, and `p.T<U>` three more.
import type { Syntax } from "../shared/syntax-tree.ts";
import { type Builder, functionType } from "../shared/usage-builder.ts";
import { type ExprId, NONE } from "../shared/usage-form.ts";

const SUFFIX = /selector$|^argument_part$|^cascade_section$/;
const TYPE_PART = /^(?:type_identifier|type_arguments|nullable_type|function_type|void_type|record_type)$/;

export const isTypePart = ({ type }: Syntax): boolean => TYPE_PART.test(type);

export function typesAmong(nodes: readonly Syntax[], b: Builder): ExprId[] {
  const types: ExprId[] = [];
  for (const [at, node] of nodes.entries()) {
    if (node.type === "type_identifier") {
      const isQualified = nodes[at - 1]?.type === node.type && node.slice(node.start - 1, node.start) === ".";
      types.push(isQualified ? b.member(types.pop() ?? NONE, node) : b.name(node));
    } else if (node.type === "type_arguments")
      types.push(b.instance(types.pop() ?? NONE, typesAmong(node.children, b)));
    else if (node.type === "function_type") {
      const parameters = (node.child("parameter_type_list")?.children ?? []).map((part) => typeIn(part, b));
      types.push(functionType(node, parameters, { type: typeIn(node, b) }, b));
    }
  }
  return types
    .filter((type) => type !== NONE)
    .map((type) => (b.usage.exprs[type]?.[0] === "declared" ? type : b.instance(type)));
}

export const typeIn = (node: Syntax | undefined, b: Builder): ExprId => typesAmong(node?.children ?? [], b)[0] ?? NONE;

export function readArguments(list: Syntax | undefined, b: Builder): ExprId[] {
  return (list?.children ?? []).map((part) => b.labelled(b.visit(part), part.child("label")?.first?.text));
}

function applied(value: ExprId, suffix: Syntax, b: Builder): ExprId {
  const name = suffix.child("identifier");
  switch (suffix.type) {
    case "argument_part":
      return b.invoke(
        "call",
        value,
        readArguments(suffix.child("arguments"), b),
        typesAmong(suffix.child("type_arguments")?.children ?? [], b),
      );
    case "index_selector":
      valuesOf(suffix.children, b);
      return b.derive("index", value);
    case "cascade_section":
      valuesOf(suffix.children, b, [value]);
      return value;
    case "type_arguments":
      typesAmong(suffix.children, b);
      return value;
    default:
      return name ? b.member(value, name) : suffix.children.reduce((object, part) => applied(object, part, b), value);
  }
}

/** The expressions that a run of siblings spells. */
export function valuesOf(nodes: readonly Syntax[], b: Builder, values: ExprId[] = []): ExprId[] {
  typesAmong(nodes, b);
  for (const node of nodes) {
    if (SUFFIX.test(node.type)) values.push(applied(values.pop() ?? NONE, node, b));
    else if (!isTypePart(node) && node.type !== "label") values.push(b.visit(node));
  }
  return values;
}

export const lastValue = (nodes: readonly Syntax[], b: Builder): ExprId => valuesOf(nodes, b).at(-1) ?? NONE;
