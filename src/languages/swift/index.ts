import wasm from "../../../assets/packed/grammars/swift.wasm.gz" with { type: "file" };
import { C_COMMENTS, isNotPrivate, type Language } from "../language.ts";
import branches from "./branches.scm" with { type: "text" };
import query from "./definitions.scm" with { type: "text" };

export const swift: Language = {
  id: "swift",
  name: "Swift",
  extensions: [".swift"],
  lexicon: { interpolation: /\\\(([^()]*)\)/g },
  shebangs: ["swift"],
  testFiles: /Tests?\.swift$/,
  grammar: {
    wasm,
    query,
    usage: async () => (await import("./usage.ts")).swiftReaders,
    branches,
    // Directives, which it rejects among members; `sending`; typed throws; an attribute's empty arguments.
    unsupported:
      /^[ \t]*#(?:if|elseif|else|endif)\b.*|\bsending (?=[@(A-Z])|\([\w.]+\)(?<=throws\([\w.]+\))|\(\)(?<=@\w+\(\))/gm,
    comments: C_COMMENTS,
    findName(captured, kind) {
      const node = kind === "function" ? captured.childForFieldName("name") : captured;
      return node ? { node, kind } : undefined;
    },
    splitName: (written) => [written.replaceAll("`", "")],
    isExported: isNotPrivate,
  },
  main: { line: /^@main\b|^func main\(/, paths: /\.swift$/ },
  links: { seesSiblings: true },
};
