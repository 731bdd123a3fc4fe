// A reference is read as a member of the path before it, which `resolve/index.ts` looks up in the module's folder.

import { unquote } from "../shared/names.ts";
import type { Syntax } from "../shared/syntax-tree.ts";
import type { Builder, Readers, Word } from "../shared/usage-builder.ts";
import { FILE_SCOPE } from "../shared/usage-form.ts";

function refer(path: string, word: Word | undefined, b: Builder): void {
  b.member(b.add(["module", path]), word);
}

function readBlock(node: Syntax, b: Builder): void {
  const [type, label] = [node.first?.text, node.all("string_lit").at(-1)];
  const name = label && unquote(label.text);
  if (name) b.declare({ text: name, line: node.line }, "variable", { scope: FILE_SCOPE });
  for (const part of node.child("body")?.children ?? []) {
    if (type === "locals" && part.first) b.declare(part.first, "variable", { scope: FILE_SCOPE });
    if (type === "module" && part.type === "attribute") refer(`input.${name}`, part.first, b);
    b.visit(part);
  }
}

export const hclReaders: Readers = {
  block: readBlock,
  _(node, b) {
    let path = "";
    for (const part of node.children) {
      if (part.type === "variable_expr") path = part.text;
      else if (part.type === "get_attr" && path) {
        refer(path, part.first, b);
        path += `.${part.first?.text}`;
      } else b.visit(part);
    }
  },
};
