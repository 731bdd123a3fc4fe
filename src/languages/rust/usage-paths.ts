// Paths and `use`. An inline module is a scope of this file; any other module is asked of the module resolver.

import type { Syntax } from "../shared/syntax-tree.ts";
import { type Builder, nameOf, type Readers, unwritten, type Word } from "../shared/usage-builder.ts";
import { type ExprId, FILE_SCOPE, NONE, type ScopeId } from "../shared/usage-form.ts";

function moduleAt(scope: ScopeId, b: Builder): ExprId {
  const owner = b.scopeAt(scope).owner;
  return b.add(["declared", owner ?? b.declare(unwritten(""), "module", { members: FILE_SCOPE })]);
}

function outerModule(scope: ScopeId, b: Builder): ScopeId {
  let outer = b.scopeAt(scope).parent;
  while (outer !== NONE && b.scopeAt(outer).kind !== "module") outer = b.scopeAt(outer).parent;
  return outer;
}

/** The first segment of a path. */
export function pathRoot(word: Word, b: Builder): ExprId {
  const module = b.enclosing("module");
  switch (word.text) {
    case "crate":
    case "$crate":
      return b.add(["module", "crate"]);
    case "self":
      return moduleAt(module, b);
    case "super":
      return module === FILE_SCOPE ? b.add(["module", "super"]) : moduleAt(outerModule(module, b), b);
    case "Self":
      return b.derive("classOf", b.receiver);
    default:
      return b.name(word, "type");
  }
}

/** Everything before the last `::`, or the whole of a path in a `use`. */
export function readPath(path: Syntax | undefined, b: Builder, prefix?: ExprId): ExprId {
  return b.visit(path, (node) => {
    if (node.type.startsWith("generic_type") || node.type === "bracketed_type")
      return b.derive("classOf", b.visit(node));
    const [before, name] = [node.field("path"), node.field("name") ?? node];
    if (before) return b.member(readPath(before, b, prefix), name, "type");
    if (prefix === undefined) return pathRoot(name, b);
    return name.text === "self" ? prefix : b.member(prefix, name, "type");
  });
}

function readUse(tree: Syntax | undefined, b: Builder, prefix?: { path: ExprId; name: Word }): void {
  b.visit(tree, (node) => {
    const path = node.field("path");
    const lastOf = (written: Syntax): Word =>
      written.type === "self" && prefix ? prefix.name : (written.field("name") ?? written);
    if (node.type === "use_list") for (const item of node.children) readUse(item, b, prefix);
    else if (node.type === "scoped_use_list") {
      readUse(node.field("list"), b, path && { path: readPath(path, b, prefix?.path), name: lastOf(path) });
    } else if (node.type === "use_wildcard") {
      b.wildcard(node.first ? readPath(node.first, b, prefix?.path) : (prefix?.path ?? NONE));
    } else {
      const alias = node.field("alias");
      b.declare(alias ?? lastOf(node), "import", { values: [readPath(alias ? path : node, b, prefix?.path)] });
    }
  });
}

function readModule(node: Syntax, b: Builder): void {
  const word = nameOf(node);
  if (node.field("body")) {
    const owner = b.declare(word, "module");
    b.within({ kind: "module", owner }, () => {
      b.declarationAt(owner).members = b.scope;
      b.declare(unwritten("super"), "import", { values: [moduleAt(outerModule(b.scope, b), b)] });
      b.visitAll(node.list("body"));
    });
    return;
  }
  const segments = [word.text];
  for (let scope = b.enclosing("module"); scope !== FILE_SCOPE; scope = outerModule(scope, b)) {
    segments.unshift(b.declarationAt(b.scopeAt(scope).owner as number).name);
  }
  b.declare(word, "module", { values: [b.add(["module", `self::${segments.join("::")}`])] });
}

export const pathReaders: Readers = {
  use_declaration: (node, b) => readUse(node.field("argument"), b),
  extern_crate_declaration: (node, b) => {
    const name = nameOf(node);
    const crate = b.add(["module", name.text === "self" ? "crate" : name.text]);
    b.declare(node.field("alias") ?? name, "import", { values: [crate] });
  },
  mod_item: readModule,
  scoped_identifier: (node, b) => b.asValue(readPath(node, b)),
  scoped_type_identifier: (node, b) => b.instance(readPath(node, b)),
};
