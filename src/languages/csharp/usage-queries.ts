// LINQ's query syntax. Each range variable holds an element of its source.

import type { Syntax } from "../shared/syntax-tree.ts";
import type { Builder } from "../shared/usage-builder.ts";
import { type ExprId, NONE } from "../shared/usage-form.ts";
import { writtenType } from "./usage-types.ts";

/** `from Type name in source`, or the same after `join`. Returns the element. */
function readRange(clause: Syntax, b: Builder): ExprId {
  const [name, source, ...keys] = clause.children.filter(
    ({ role, type }) => role !== "type" && type !== "join_into_clause",
  );
  const type = b.visit(clause.field("type"), writtenType);
  const yielded = b.operator("each", b.visit(source));
  const element = type === NONE ? yielded : type;
  b.local(name, { values: [element] });
  b.visitAll(keys);
  return element;
}

export function readQuery(node: Syntax, b: Builder): ExprId {
  return b.within({ kind: "block" }, () => {
    let selected = NONE;
    for (const clause of node.children) {
      if (clause.type === "from_clause" || clause.type === "join_clause") {
        const element = readRange(clause, b);
        const group = clause.child("join_into_clause")?.first;
        if (group) b.local(group, { type: b.builtin("IEnumerable", [element]) });
      } else if (clause.type === "let_clause") b.local(clause.first, { values: [b.visit(clause.last)] });
      else if (clause.type === "select_clause") selected = b.visit(clause.first);
      else if (clause.type === "group_clause") selected = b.builtin("IGrouping", b.visitAll(clause.children).reverse());
      // The name after `into`.
      else if (clause.type === "identifier") b.local(clause, { values: [selected] });
      else b.visit(clause);
    }
    return b.builtin("IEnumerable", [selected]);
  });
}
