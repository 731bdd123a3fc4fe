// The words of a file in any grammar, and the part that each plays, going by the names that grammars give their nodes.
import type { Syntax } from "../../languages/shared/syntax-tree.ts";

const WORD_TYPE =
  /identifier$|^(?:name|constant|word|variable|variable_name|alias|self|this|constructor|(?:value|method|constructor)_name|type_constructor)$/;
const WORD_TEXT = /^[\p{L}_$][\p{L}\p{N}_$-]*[?!']?$/u;
const CALL_TYPE =
  /call(?:_expression)?$|invocation|^command$|^apply$|^(?:application|message|new|object_creation|instance)_expression$/;
const ARGUMENTS_TYPE = /argument|^call_suffix$|block$|lambda/;
const BASES_TYPE =
  /^superclass$|^base_(?:class_)?clause$|^(?:delegation|inheritance)_specifier$|^extends_clause$|interface_clause$|^interfaces$/;
const BINDING_TYPE = /(?<!type_)parameter|^variable_declaration$|^patterns$|^initialized_variable_definition$/;
const BINDING_ROLES = new Set(["declarator", "pattern", "bound_identifier"]);
/** Nodes inside a binding or a list of bases that are no part of it. */
const UNBOUND_TYPE = /type|namespace|expression|body|block|argument/;
const UNBOUND_ROLES = new Set(["type", "value", "default_value", "external_name"]);

/** A `binding` declares a parameter or a variable. */
type Part = "binding" | "base" | undefined;

export interface Token {
  node: Syntax;
  isCalled: boolean;
  part: Part;
}

/** The word that a call node calls: the last one before its arguments. */
function calledBy(call: Syntax): Syntax | undefined {
  let callee =
    call.field("method") ?? call.field("function") ?? call.field("name") ?? call.field("target") ?? call.first;
  while (callee?.first) {
    if (CALL_TYPE.test(callee.type)) return undefined;
    callee = callee.children.findLast(({ type }) => !ARGUMENTS_TYPE.test(type));
  }
  return callee;
}

function partOf({ type, role }: Syntax, outer: Part): Part {
  if (BASES_TYPE.test(type)) return "base";
  if (outer === "base") return ARGUMENTS_TYPE.test(type) ? undefined : outer;
  if (BINDING_TYPE.test(type) || BINDING_ROLES.has(role ?? "")) return "binding";
  return UNBOUND_TYPE.test(type) || UNBOUND_ROLES.has(role ?? "") || CALL_TYPE.test(type) ? undefined : outer;
}

export function tokensOf(root: Syntax): Token[] {
  const tokens: Token[] = [];
  const called = new Set<Syntax | undefined>();
  const pending: [node: Syntax, outer: Part][] = [[root, undefined]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, part] = [next[0], partOf(...next)];
    if (CALL_TYPE.test(node.type)) called.add(calledBy(node));
    for (const child of node.children.toReversed()) pending.push([child, part]);
    if (node.first || !WORD_TYPE.test(node.type) || !WORD_TEXT.test(node.text)) continue;
    const isApplied = part === undefined && node.slice(node.end, node.end + 1) === "(";
    tokens.push({ node, part, isCalled: called.has(node) || isApplied });
  }
  return tokens;
}
