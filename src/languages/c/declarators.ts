// What a declarator adds to the type that is written before it.
import type { Syntax } from "../shared/syntax-tree.ts";
import type { Builder } from "../shared/usage-builder.ts";
import type { ExprId } from "../shared/usage-form.ts";

export interface Declarator {
  name: Syntax | undefined;
  /** Set when it declares a function, and not a pointer to one. */
  signature: Syntax | undefined;
  isFunctionPointer: boolean;
  /** An array counts as a pointer. Of a function, these two describe its result. */
  pointers: number;
  reference: "&" | "&&" | undefined;
  value: Syntax | undefined;
}

const isDeclaratorOrName = ({ type }: Syntax): boolean => /_declarator$|identifier$|_name$/.test(type);

export function declaratorOf(outer: Syntax | undefined): Declarator {
  const found: Declarator = {
    name: undefined,
    signature: undefined,
    isFunctionPointer: false,
    pointers: 0,
    reference: undefined,
    value: undefined,
  };
  let node = outer;
  for (
    ;
    node?.type.endsWith("_declarator") && node.type !== "structured_binding_declarator";
    node = node.field("declarator") ?? node.children.find(isDeclaratorOrName)
  ) {
    if (node.type === "init_declarator") found.value = node.field("value");
    else if (node.type.endsWith("function_declarator")) found.signature = node;
    else if (!/pointer|array|reference/.test(node.type)) continue;
    else if (found.signature) Object.assign(found, { isFunctionPointer: true, signature: undefined });
    else if (node.type.includes("reference")) found.reference = node.has("&&") ? "&&" : "&";
    else found.pointers++;
  }
  const conversion = conversionIn(node);
  return { ...(conversion ? declaratorOf(conversion.field("declarator")) : found), name: node };
}

/** The `operator int()` that a name ends in. */
export function conversionIn(name: Syntax | undefined): Syntax | undefined {
  if (name?.type === "qualified_identifier") return conversionIn(name.field("name"));
  return name?.type === "operator_cast" ? name : undefined;
}

export const hasQualifier = (node: Syntax | undefined, word: string): boolean =>
  node?.all("type_qualifier").some(({ text }) => text === word) === true;

/** `base` with the `const` that `node` writes beside it, and the pointers of the declarator. */
export function declaredType(base: ExprId, node: Syntax, declarator: Declarator, b: Builder): ExprId {
  const isConst = hasQualifier(node, "const") || (!declarator.signature && hasQualifier(node, "constexpr"));
  let type = isConst ? b.operator("const", base) : base;
  for (let count = 0; count < declarator.pointers; count++) type = b.operator("address", type);
  return declarator.isFunctionPointer ? b.builtin("function", [type]) : type;
}

/** What a variable of type `auto` holds, when it is given `value`. */
export function deducedType(value: ExprId, node: Syntax, { reference, pointers }: Declarator, b: Builder): ExprId {
  const held = reference ? value : b.operator("copy", value);
  if (!hasQualifier(node, "const")) return held;
  return pointers > 0
    ? b.operator("address", b.operator("const", b.operator("deref", held)))
    : b.operator("const", held);
}
