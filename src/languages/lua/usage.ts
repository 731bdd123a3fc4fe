import { unquote } from "../shared/names.ts";
import type { Syntax } from "../shared/syntax-tree.ts";
import {
  anonymous,
  type Builder,
  block,
  each,
  type Readers,
  transparent,
  unwritten,
  type Word,
} from "../shared/usage-builder.ts";
import { type ExprId, FILE_SCOPE, NONE } from "../shared/usage-form.ts";

function keyOf(node: Syntax): Word | undefined {
  const key = node.field("field") ?? node.field("method") ?? node.field("name");
  const isComputed = node.has("[") && key?.type !== "string";
  return key && !isComputed ? { text: unquote(key.text), line: key.line } : undefined;
}

function readFunction(node: Syntax, word: Word, b: Builder, self = NONE): ExprId {
  return b.function(word, {}, () => {
    if (self !== NONE) b.local(unwritten("self"), { values: [self] });
    for (const name of node.field("parameters")?.fields("name") ?? []) b.parameter(name);
    b.visitAll(node.list("body"));
  });
}

const table = (node: Syntax, bases: ExprId[], b: Builder, read: () => void): ExprId =>
  b.instance(b.type(anonymous(node), "type", {}, (owner) => b.members({ owner, bases }, read)));

function readAssignment(node: Syntax, b: Builder, isLocal = false): void {
  const values = b.visitAll(node.child("expression_list")?.children ?? []);
  for (const [at, target] of (node.child("variable_list")?.fields("name") ?? []).entries()) {
    const [value, key] = [values[at] ?? NONE, keyOf(target)];
    const known = target.type === "identifier" ? b.visible(target.text) : undefined;
    if (isLocal) b.local(target, { values: [value] });
    else if (known) known.values?.push(value);
    else if (target.type === "identifier") b.declare(target, "variable", { values: [value], scope: FILE_SCOPE });
    else if (key) b.members({ extends: b.visit(target.first) }, () => b.declare(key, "variable", { values: [value] }));
    else b.visit(target);
  }
}

function readCall(node: Syntax, b: Builder): ExprId {
  const [name, written] = [node.field("name"), node.list("arguments")];
  const builtin = name?.type === "identifier" ? name.text : "";
  if (builtin === "require" && written[0]?.type === "string") return b.add(["module", unquote(written[0].text)]);
  const [callee, args] = [b.visit(name), b.visitAll(written)];
  const [object = NONE, meta = NONE] = args;
  if (builtin === "setmetatable") return table(node, [object, b.member(meta, unwritten("__index")), meta], b, () => {});
  return b.invoke("call", callee, args);
}

export const luaReaders: Readers = {
  ...each("block for_statement", block),
  identifier: (node, b) => b.name(node),
  variable_declaration(node, b) {
    if (node.first?.type === "assignment_statement") readAssignment(node.first, b, true);
    else readAssignment(node, b, true);
  },
  assignment_statement: (node, b) => readAssignment(node, b),
  for_generic_clause(node, b) {
    b.visit(node.last);
    for (const name of node.first?.children ?? []) b.local(name);
  },
  function_declaration(node, b) {
    const name = node.field("name") ?? node;
    const key = name.type === "identifier" ? undefined : keyOf(name);
    if (!key) return void readFunction(node, name, b);
    const holder = b.visit(name.first);
    return b.members({ extends: holder }, () => readFunction(node, key, b, name.has(":") ? holder : NONE));
  },
  function_definition: (node, b) => readFunction(node, anonymous(node), b),
  ...each("dot_index_expression method_index_expression bracket_index_expression", (node, b) => {
    const key = keyOf(node);
    return key ? b.member(b.visit(node.first), key) : void b.visitAll(node.children);
  }),
  table_constructor: (node, b) =>
    table(node, [], b, () => {
      for (const field of node.children)
        b.declare(keyOf(field) ?? anonymous(field), "variable", { values: [b.visit(field.field("value"))] });
    }),
  function_call: readCall,
  parenthesized_expression: transparent,
  return_statement(node, b) {
    const [value = NONE] = b.visitAll(node.first?.children ?? []);
    if (b.scope !== FILE_SCOPE) return b.returns(value);
    b.usage.exports = b.usage.scopes.push({ parent: NONE, kind: "module", wildcards: [value] }) - 1;
    return b.declare(unwritten("default"), "variable", { values: [value], scope: b.usage.exports });
  },
};
