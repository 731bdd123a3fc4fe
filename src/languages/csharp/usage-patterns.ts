// The variables that patterns and deconstructions declare. One without a type holds the part that it matches.

import type { Syntax } from "../shared/syntax-tree.ts";
import type { Builder } from "../shared/usage-builder.ts";
import { type ExprId, NONE } from "../shared/usage-form.ts";
import { writtenType } from "./usage-types.ts";

const COMBINED = /^(?:negated|and|or|parenthesized)_pattern$|^argument$/;
const POSITIONAL = /^(?:tuple_pattern|tuple_expression|parenthesized_variable_designation|positional_pattern_clause)$/;
const DECLARING = /^(?:declaration_pattern|declaration_expression|recursive_pattern|var_pattern)$/;

export function readPattern(node: Syntax | undefined, subject: ExprId, b: Builder): void {
  if (!node) return;
  if (COMBINED.test(node.type)) for (const part of node.children) readPattern(part, subject, b);
  else if (POSITIONAL.test(node.type)) {
    for (const [position, part] of node.children.entries()) {
      const value = b.operator(`part ${position}`, subject);
      if (part.type === "identifier") b.local(part, { values: [value] });
      else readPattern(part.type === "subpattern" ? part.last : part, value, b);
    }
  } else if (node.type === "property_pattern_clause") {
    for (const { first, last } of node.children) {
      const isNamed = first !== last && first?.type === "identifier";
      if (!isNamed && first !== last) b.visit(first);
      readPattern(last, isNamed ? b.member(b.derive("present", subject), first) : NONE, b);
    }
  } else if (DECLARING.test(node.type)) {
    const type = b.visit(node.field("type"), writtenType);
    const isPresent = node.type === "recursive_pattern";
    const value = type !== NONE ? type : isPresent ? b.derive("present", subject) : subject;
    for (const part of node.children) if (part.role === null) readPattern(part, value, b);
    b.local(node.field("name"), type === NONE ? { values: [value] } : { type });
  } else b.visit(node);
}
