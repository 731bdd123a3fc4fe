import type { Node } from "web-tree-sitter";
import wasm from "../../../assets/packed/grammars/elixir.wasm.gz" with { type: "file" };
import { HASH_COMMENTS, type Language } from "../language.ts";
import { blanking, STRING, TRIPLE_QUOTED } from "../shared/bare-code.ts";
import { pathsMatching } from "../shared/links.ts";
import branches from "./branches.scm" with { type: "text" };
import query from "./definitions.scm" with { type: "text" };

/** Finds `f` in `f(a) when a > 0` and in `f(a) :: b`, and `<~>` in `a <~> b`. A computed name is none. */
function nameInHead(head: Node | null): Node | undefined {
  if (head?.type === "identifier" || head?.type === "alias") return head.text === "unquote" ? undefined : head;
  if (head?.type === "call") return nameInHead(head.childForFieldName("target"));
  const operator = head?.childForFieldName("operator") ?? undefined;
  if (operator?.type === "when" || operator?.type === "::") return nameInHead(head?.childForFieldName("left") ?? null);
  return operator?.type === "." ? undefined : operator;
}

export const elixir: Language = {
  id: "elixir",
  name: "Elixir",
  extensions: [".ex", ".exs"],
  lexicon: { hasHashComments: true, isBare: true, interpolation: /#\{([^{}]*)\}/g },
  shebangs: ["elixir"],
  testFiles: /_test\.exs$/,
  grammar: {
    wasm,
    query,
    usage: async () => (await import("./usage.ts")).elixirReaders,
    branches,
    comments: HASH_COMMENTS,
    findName(captured, kind) {
      const node = nameInHead(captured);
      return node && { node, kind };
    },
    splitName: (written) => (/^[A-Z]/.test(written) ? written.split(".") : [written]),
    splitImport(written) {
      const [prefix, members = ""] = written.replace(/[\s}]|,\s*\}/g, "").split("{");
      return members.split(",").map((member) => prefix + member);
    },
    isExported: ({ head }) => !/^@?\w+p\b/.test(head),
  },
  bareCode: blanking(TRIPLE_QUOTED, STRING, "#.*"),
  links: { paths: pathsMatching(/(?<![\w.:])[A-Z]\w*(?:\.[A-Z]\w*)*/g) },
};
