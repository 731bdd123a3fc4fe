import type { Node } from "web-tree-sitter";
import wasm from "../../../assets/packed/grammars/dart.wasm.gz" with { type: "file" };
import { C_COMMENTS, DOLLAR_INTERPOLATION, type Language } from "../language.ts";
import branches from "./branches.scm" with { type: "text" };
import query from "./definitions.scm" with { type: "text" };

const NAME_TYPES = ["identifier", "binary_operator", "[]", "[]=", "~"];

/** The last name before a signature's parameters: `named` in `Point.named(this.x)`. */
function nameInSignature(signature: Node): Node | undefined {
  const { children } = signature;
  const parameters = children.findIndex(({ type }) => type === "formal_parameter_list");
  return children.slice(0, parameters < 0 ? undefined : parameters).findLast(({ type }) => NAME_TYPES.includes(type));
}

export const dart: Language = {
  id: "dart",
  name: "Dart",
  extensions: [".dart"],
  lexicon: { isTypeFirst: true, interpolation: DOLLAR_INTERPOLATION },
  shebangs: ["dart"],
  testFiles: /_test\.dart$/,
  grammar: {
    wasm,
    query,
    usage: async () => (await import("./usage.ts")).dartReaders,
    branches,
    // A library without a name, and abstract fields.
    unsupported: /^library;|\babstract (?=final (?!class))/gm,
    comments: C_COMMENTS,
    findName(captured, kind) {
      const node = captured.type.endsWith("_signature") ? nameInSignature(captured) : captured;
      return node && { node, kind };
    },
    isExported: ({ shortName }) => !shortName.startsWith("_"),
  },
  main: { line: /^(?:(?:int|void|Future<void>) +)?main ?\(.*[{),]\s*$/, paths: /\.dart$/ },
};
