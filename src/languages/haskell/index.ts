import wasm from "../../../assets/packed/grammars/haskell.wasm.gz" with { type: "file" };
import type { Language } from "../language.ts";
import branches from "./branches.scm" with { type: "text" };
import query from "./definitions.scm" with { type: "text" };

export const haskell: Language = {
  id: "haskell",
  name: "Haskell",
  extensions: [".hs"],
  shebangs: ["runghc", "runhaskell"],
  testFiles: /(?:Spec|Tests?)\.hs$/,
  grammar: {
    wasm,
    query,
    branches,
    comments: { line: ["--"], block: ["{-", "-}"] },
    findName(captured, kind) {
      // An instance is named for its type, `Tree` in `Show (Tree a)`, and a pattern for its constructor.
      const isApplied = kind === "class" || captured.type === "apply";
      return { node: (isApplied && captured.descendantsOfType(["name", "constructor"])[0]) || captured, kind };
    },
    splitName: (written) => [written.replace(/^[(`](.*)[)`]$/, "$1")],
    isExported: () => true,
  },
  main: { line: /^main (?:::|=) /, paths: /\.hs$/ },
};
