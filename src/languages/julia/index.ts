import type { Node } from "web-tree-sitter";
import wasm from "../../../assets/packed/grammars/julia.wasm.gz" with { type: "file" };
import type { Language } from "../language.ts";
import branches from "./branches.scm" with { type: "text" };
import query from "./definitions.scm" with { type: "text" };

export const julia: Language = {
  id: "julia",
  name: "Julia",
  extensions: [".jl"],
  shebangs: ["julia"],
  grammar: {
    wasm,
    query,
    branches,
    comments: { line: ["#"], block: ["#=", "=#"] },
    findName(captured, kind) {
      let node: Node | null = captured;
      while (node?.firstNamedChild && node.type !== "field_expression") node = node.firstNamedChild;
      return node ? { node, kind } : undefined;
    },
    splitName: (written) => written.split(/(?<=\w)\./),
    isExported: ({ shortName }) => !shortName.startsWith("_"),
  },
};
