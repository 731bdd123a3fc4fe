import type { Syntax } from "../shared/syntax-tree.ts";
import { anonymous, type Builder, type Reader } from "../shared/usage-builder.ts";
import { type ExprId, NONE } from "../shared/usage-form.ts";

const QUALIFIERS = new Set(["Optional", "ClassVar", "Final", "Annotated", "Required", "NotRequired", "InitVar"]);
const TYPING =
  /^(?:Union|Optional|Callable|Annotated|Iterable|Sequence|Mapping|[Ll]ist|[Dd]ict|[Ss]et|[Tt]uple|[Tt]ype)$/;
const DOTTED = /^[\p{L}_][\p{L}\p{N}_.]*/u;

export const lastName = (node: Syntax | undefined): string => (node?.field("attribute") ?? node)?.text ?? "";

/** Whether an assignment makes an alias without saying so: `Text = Union[str, Markup]`, `Reply = Page | None`. */
export function isTypeExpression(name: Syntax, value: Syntax | undefined): boolean {
  if (!/^_?[A-Z]\w*[a-z]\w*$/.test(name.text)) return false;
  if (value?.type === "binary_operator") return value.has("|") && !/[()\d]\W|\b[A-Z_]{2,}\b/.test(value.text);
  return value?.type === "subscript" && TYPING.test(lastName(value.field("value")));
}

/** A forward reference, such as `"Order"` or `"models.Order | None"`. */
function readQuoted(node: Syntax, b: Builder): ExprId {
  const written = node.child("string_content")?.text.replace(/^(?:\w+\.)?Optional\[/, "") ?? "";
  const [first, ...rest] = (DOTTED.exec(written)?.[0].split(".") ?? []).map((text) => ({ text, line: node.line }));
  return b.instance(rest.reduce((path, word) => b.member(path, word), b.name(first)));
}

function readSubscripted(head: Syntax | undefined, written: Syntax[], b: Builder): ExprId {
  const name = lastName(head);
  if (name === "Literal") {
    b.visitAll(written);
    return b.builtin("str");
  }
  if (name === "Callable" && head) {
    return b.function(anonymous(head), { isAbstract: true }, (declaration) => {
      const [parameters, result] = written;
      for (const parameter of (parameters?.child("list") ?? parameters)?.children ?? []) {
        b.parameter(anonymous(parameter), { type: readType(parameter, b) });
      }
      declaration.type = readType(result, b);
    });
  }
  const args = written.map((arg) => readType(arg, b));
  if (QUALIFIERS.has(name)) return args[0] ?? NONE;
  if (name === "Union") return b.either(args);
  if (name === "type" || name === "Type") return b.derive("classOf", args[0] ?? NONE);
  return b.instance(b.visit(head), args);
}

const annotation: Reader = (node, b) => {
  switch (node.type) {
    case "type":
    case "parenthesized_expression":
      return readType(node.first, b);
    case "identifier":
    case "attribute":
      if (lastName(node) === "Any") return NONE;
      return lastName(node) === "Self" ? b.receiver : b.instance(b.visit(node));
    case "string":
      return readQuoted(node, b);
    case "binary_operator":
    case "union_type":
    case "tuple":
      return b.either(b.visitAll(node.children, annotation));
    case "subscript":
      return readSubscripted(node.field("value"), node.fields("subscript"), b);
    case "generic_type":
      return readSubscripted(node.first, node.last?.children ?? [], b);
    default:
      return b.visit(node);
  }
};

/** An annotation, which is written as an ordinary expression. */
export function readType(node: Syntax | undefined, b: Builder): ExprId {
  return b.visit(node, annotation);
}
