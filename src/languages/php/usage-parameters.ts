// What parameters are given other than by a call that names their function.
import type { Syntax } from "../shared/syntax-tree.ts";
import { type Builder, unwritten } from "../shared/usage-builder.ts";
import { type ExprId, NONE, SUPPLIED, YIELDED } from "../shared/usage-form.ts";
import { indexed, position } from "../shared/usage-keys.ts";
import { commentAbove } from "./usage-types.ts";

const PROVIDER = /@dataProvider[ \t]+(\w+)(?![\w:\\])|\bDataProvider\(\s*["'](\w+)/g;

function record(name: string, value: ExprId, b: Builder): void {
  b.declare(unwritten(name), "variable", { values: [value], isImplied: true, scope: b.enclosing("function") });
}

/** The objects that are a function's defaults, and the columns of a PHPUnit test's data providers. */
export function recordSupplied(node: Syntax, fallbacks: ExprId[], b: Builder): void {
  for (const [at, fallback] of fallbacks.entries())
    if (fallback !== NONE && b.usage.exprs[fallback]?.[0] !== "builtin") record(SUPPLIED + at, fallback, b);
  if (fallbacks.length === 0 || node.type !== "method_declaration") return;
  const header = commentAbove(node) + (node.field("attributes")?.text ?? "");
  for (const [, tagged, attributed] of header.matchAll(PROVIDER)) {
    const row = b.derive("element", b.invoke("call", b.member(b.receiver, unwritten(tagged ?? attributed ?? "")), []));
    for (const at of fallbacks.keys()) record(SUPPLIED + at, indexed(row, position(at, b), b), b);
  }
}

/** A function that calls one of its parameters hands those arguments to the closures that it is given. */
export function recordCallback(variable: string, args: ExprId[], b: Builder): void {
  if (!b.currentFunction?.parameters?.some((id) => b.declarationAt(id).name === variable)) return;
  for (const [at, value] of args.entries()) record(YIELDED + at, value, b);
}
