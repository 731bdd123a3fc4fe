import type { Syntax } from "../shared/syntax-tree.ts";
import { type Builder, ignored, type Readers, unwritten } from "../shared/usage-builder.ts";
import { type ExprId, NONE, SPREAD } from "../shared/usage-form.ts";

const DEFINES = /^def(?:p|delegate|np?|macrop?|guardp?)?$/;

const optionOf = (args: Syntax[], key: string): Syntax | undefined =>
  args
    .at(-1)
    ?.children.find((pair) => pair.field("key")?.text.trim() === `${key}:`)
    ?.field("value");

/** Aliases are lexical, so a module's full name is known as its file is read. */
function fullName(written: string, b: Builder): string {
  const [first = "", ...rest] = written.replace(/\s/g, "").split(".");
  const aliased = b.usage.exprs[b.visible(`alias ${first}`)?.type ?? NONE];
  return [aliased?.[0] === "module" ? aliased[1] : first, ...rest].join(".");
}

function declareAlias(name: string, module: string, b: Builder): void {
  b.declare(unwritten(`alias ${name}`), "variable", { type: b.add(["module", module]) });
}

function mention(module: string, line: number, b: Builder): ExprId {
  const cut = module.lastIndexOf(".");
  b.member(b.add(["module", module.slice(0, Math.max(cut, 0))]), { text: module.slice(cut + 1), line }, "type");
  return b.add(["module", module]);
}

function readAlias(args: Syntax[], b: Builder): void {
  const [prefix = "", members] = (args[0]?.text ?? "").replace(/[\s}]/g, "").split("{");
  for (const written of members
    ?.split(",")
    .filter(Boolean)
    .map((member) => prefix + member) ?? [prefix]) {
    const module = fullName(written, b);
    mention(module, args[0]?.line ?? 0, b);
    declareAlias(optionOf(args, "as")?.text ?? module.slice(module.lastIndexOf(".") + 1), module, b);
  }
}

function readModule(node: Syntax, name: Syntax, b: Builder): void {
  const outer = b.visible("alias __MODULE__") ? `${fullName("__MODULE__", b)}.` : "";
  const [first = "", ...rest] = name.text.split(".");
  if (outer) declareAlias(first, outer + first, b);
  b.declare({ text: rest.at(-1) ?? first, line: name.line }, "type");
  b.within({ kind: "module" }, () => {
    declareAlias("__MODULE__", outer + name.text, b);
    b.visit(node.child("do_block"));
  });
}

function bind(pattern: Syntax, b: Builder): void {
  if (pattern.type === "identifier") b.local(pattern);
  else if (pattern.type === "alias") b.visit(pattern);
  else for (const part of pattern.children) b.nested(() => bind(part, b));
}

function readFunction(node: Syntax, args: Syntax[], b: Builder): void {
  const guarded = args[0]?.has("when") ? args[0] : undefined;
  const head = (guarded?.first ?? args[0]) as Syntax;
  const name = head.field("target") ?? head;
  b.function(name, { parameters: undefined }, () => {
    for (const pattern of head.child("arguments")?.children ?? []) bind(pattern, b);
    const delegate = optionOf(args, "to");
    const called = { text: optionOf(args, "as")?.text.slice(1) ?? name.text, line: name.line };
    if (delegate) b.invoke("call", b.member(b.visit(delegate), called), [SPREAD]);
    else b.visitAll([guarded?.last, ...args.slice(1), node.child("do_block")].filter((part) => part !== undefined));
  });
}

function readCall(node: Syntax, b: Builder): unknown {
  const [target, args] = [node.field("target"), node.child("arguments")?.children ?? []];
  const macro = target?.type === "identifier" && args[0] ? target.text : "";
  if (macro === "alias") return readAlias(args, b);
  if (macro === "import") return b.wildcard(b.visit(args[0]));
  if (/^def(?:module|protocol|impl)$/.test(macro)) return readModule(node, args[0] as Syntax, b);
  if (DEFINES.test(macro)) return readFunction(node, args, b);
  const result = b.invoke("call", b.visit(target), [SPREAD]);
  b.visitAll(node.children.slice(1));
  return result;
}

export const elixirReaders: Readers = {
  call: readCall,
  alias: (node, b) => mention(fullName(node.text, b), node.line, b),
  atom: (node, b) => b.add(["module", node.text]),
  identifier: (node, b) => (node.text === "__MODULE__" ? b.add(["module", fullName(node.text, b)]) : b.name(node)),
  dot: (node, b) =>
    node.last?.type === "alias"
      ? mention(fullName(node.text, b), node.line, b)
      : b.member(b.visit(node.first), node.field("right")),
  // A type or a spec is written like a call.
  unary_operator: (node, b) =>
    /^@(?:spec|typep?|opaque|(?:macro)?callback)\b/.test(node.slice(node.start, node.start + 15))
      ? NONE
      : void b.visitAll(node.children),
  binary_operator(node, b) {
    const [left, right] = [node.first as Syntax, node.last as Syntax];
    const called = node.has("|>")
      ? right
      : node.slice(node.start - 1, node.start) === "&" && node.has("/")
        ? left
        : undefined;
    if (node.has("=") || node.has("<-")) {
      b.visit(right);
      bind(left, b);
    } else
      for (const side of [left, right])
        side === called && side.type === "identifier" ? b.invoke("call", b.name(side), [SPREAD]) : b.visit(side);
  },
  stab_clause: (node, b) =>
    b.within({ kind: "block" }, () => {
      for (const part of node.children)
        part.role === "left" && !part.text.includes("(") ? bind(part, b) : b.visit(part);
    }),
  keyword: ignored,
};
