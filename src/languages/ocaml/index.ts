import wasm from "../../../assets/packed/grammars/ocaml.wasm.gz" with { type: "file" };
import type { Language } from "../language.ts";
import branches from "./branches.scm" with { type: "text" };
import query from "./definitions.scm" with { type: "text" };

export const ocaml: Language = {
  id: "ocaml",
  name: "OCaml",
  extensions: [".ml", ".mli"],
  grammar: {
    wasm,
    query,
    branches,
    comments: { line: [], block: ["(*", "*)"] },
    wrappers: ["value_definition", "type_definition", "module_definition", "class_definition", "exception_definition"],
    isExported: () => true,
  },
};
