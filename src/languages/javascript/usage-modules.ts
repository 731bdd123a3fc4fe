// ES modules and CommonJS. What a file offers goes in a scope of its own, since export names are not local names.
import { unquote } from "../shared/names.ts";
import type { Syntax } from "../shared/syntax-tree.ts";
import { type Builder, type Readers, unwritten, type Word } from "../shared/usage-builder.ts";
import { type ExprId, FILE_SCOPE, NONE, type ScopeId } from "../shared/usage-form.ts";
import { readComponent } from "./usage-angular.ts";

const DEFAULT_EXPORT = "default";

export function exportsOf(b: Builder): ScopeId {
  if (b.usage.exports === FILE_SCOPE) b.usage.exports = b.usage.scopes.push({ parent: NONE, kind: "module" }) - 1;
  return b.usage.exports;
}

export const wordOf = (node: Syntax): Word => ({ text: unquote(node.text), line: node.line });

export function moduleOf(source: Syntax | undefined, b: Builder): ExprId {
  return source?.type === "string" ? b.add(["module", unquote(source.text)]) : NONE;
}

function offer(word: Word, value: ExprId, b: Builder, kind: "import" | "variable" = "import"): void {
  b.declare(word, kind, { values: [value], scope: exportsOf(b) });
}

function readImport(node: Syntax, b: Builder): void {
  // An import makes the file a module, whose top-level names are no longer global.
  exportsOf(b);
  const required = node.child("import_require_clause");
  const module = moduleOf((required ?? node).field("source"), b);
  const bind = (word: Syntax | undefined, value: ExprId): unknown =>
    word && b.declare(word, "import", { values: [value] });
  bind(required?.first, module);
  for (const part of node.child("import_clause")?.children ?? []) {
    if (part.type === "identifier") bind(part, b.member(module, { text: DEFAULT_EXPORT, line: part.line }));
    else if (part.type === "namespace_import") bind(part.first, module);
    for (const specifier of part.all("import_specifier")) {
      bind(specifier.last, b.member(module, specifier.first && wordOf(specifier.first)));
    }
  }
}

function readExportedDeclaration(node: Syntax, declaration: Syntax, b: Builder): void {
  const before = b.usage.declarations.length;
  b.visit(declaration);
  const names = b.usage.declarations.slice(before).filter(({ scope, name }) => scope === FILE_SCOPE && name !== "");
  for (const { name, line } of names) {
    offer({ text: node.has("default") ? DEFAULT_EXPORT : name, line }, b.name(unwritten(name)), b);
  }
}

function readExport(node: Syntax, b: Builder): void {
  if (b.scope !== FILE_SCOPE) {
    b.visitAll(node.children);
    return;
  }
  b.visitAll(node.fields("decorator"));
  const [declaration, value, source] = [node.field("declaration"), node.field("value"), node.field("source")];
  readComponent(node, declaration?.field("name"), () => exportsOf(b), b);
  const module = moduleOf(source, b);
  const namespace = node.child("namespace_export")?.first;
  if (declaration) readExportedDeclaration(node, declaration, b);
  else if (value) offer({ text: DEFAULT_EXPORT, line: node.line }, b.visit(value), b, "variable");
  else if (node.has("=")) offerWhole(node, b.visit(node.last), b);
  else if (namespace) offer(wordOf(namespace), module, b);
  else if (node.has("*")) b.wildcard(module, exportsOf(b));
  for (const { first, last } of node.child("export_clause")?.children ?? []) {
    if (first && last) offer(wordOf(last), source ? b.member(module, wordOf(first)) : b.name(first), b);
  }
}

/** `module.exports = value`: the module can be called, and has the value's members. */
function offerWhole(node: Syntax, value: ExprId, b: Builder): void {
  offer({ text: DEFAULT_EXPORT, line: node.line }, value, b, "variable");
  b.wildcard(value, exportsOf(b));
}

export function isExportsObject(node: Syntax | undefined): boolean {
  return node !== undefined && node.end - node.start < 16 && /^(?:module\.)?exports$/.test(node.text);
}

/** The file's own exports, as `exports.name` reads them. */
export function ownExports(b: Builder): ExprId {
  return b.add(["declared", b.declare(unwritten(""), "module", { members: exportsOf(b) })]);
}

/** Records an assignment to `module.exports` or to one of its members. */
export function offerAssigned(target: Syntax, value: ExprId, b: Builder): void {
  const property = target.field("property");
  if (target.text === "module.exports") offerWhole(target, value, b);
  else if (property) offer(property, value, b, "variable");
}

export const moduleReaders: Readers = { import_statement: readImport, export_statement: readExport };
