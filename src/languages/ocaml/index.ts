import wasm from "../../../assets/packed/grammars/ocaml.wasm.gz" with { type: "file" };
import interfaceWasm from "../../../assets/packed/grammars/ocaml-interface.wasm.gz" with { type: "file" };
import type { Grammar, Language } from "../language.ts";
import branches from "./branches.scm" with { type: "text" };
import query from "./definitions.scm" with { type: "text" };

const grammar: Grammar = {
  wasm,
  query,
  branches,
  comments: { line: [], block: ["(*", "*)"] },
  wrappers: ["value_definition", "type_definition", "module_definition", "class_definition", "exception_definition"],
  splitName: (written) => [written.replace(/^\(\s*|\s*\)$/g, "")],
  isExported: () => true,
};
const interfaceGrammar = { ...grammar, wasm: interfaceWasm };

export const ocaml: Language = {
  id: "ocaml",
  name: "OCaml",
  extensions: [".ml", ".mli"],
  grammar,
  read: (text, path) => ({ grammar: path.endsWith(".mli") ? interfaceGrammar : grammar, text }),
};
