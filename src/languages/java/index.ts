import wasm from "../../../assets/packed/grammars/java.wasm.gz" with { type: "file" };
import { C_COMMENTS, type Declared, type Language } from "../language.ts";
import { type LinkRules, pathsMatching } from "../shared/links.ts";
import branches from "./branches.scm" with { type: "text" };
import query from "./definitions.scm" with { type: "text" };
import { impliedDefinitions } from "./lombok.ts";
import { stackFrames } from "./stack-frames.ts";

/** The rule of Java and C#: nothing leaves its package unless it says so, or is part of an interface or enum. */
export function isDeclaredPublic({ head, kind, owner }: Declared): boolean {
  if (/\b(?:public|protected)\b/.test(head)) return true;
  const isImplied = owner?.kind === "interface" || (owner?.kind === "enum" && kind === "constant");
  return isImplied && !/\bprivate\b/.test(head);
}

export const JVM_LINKS: LinkRules = {
  seesSiblings: true,
  paths: pathsMatching(/(?<![\w.])(?=[a-z])(?<!import\s+(?:static\s+)?)(?:[a-z]\w*\.){2,}[A-Z]\w*/g),
};
export const STATIC_MAIN =
  /^\s*(?:(?:public|private|internal) )?static (?:async )?(?:void|int|Task(?:<int>)?) [mM]ain ?\(/;

export const java: Language = {
  id: "java",
  name: "Java",
  stackFrames,
  extensions: [".java"],
  platform: "jvm",
  lexicon: { isTypeFirst: true },
  testFiles: /(?:Tests?|TestCase|[a-z]IT)\.java$/,
  grammar: {
    wasm,
    query,
    branches,
    usage: async () => (await import("./usage.ts")).javaReaders,
    comments: C_COMMENTS,
    splitImport: (written) => [written.replace(/^import\s+(?:static\s+)?|[\s;]/g, "")],
    isExported: isDeclaredPublic,
    impliedDefinitions,
  },
  main: { line: STATIC_MAIN, paths: /\.java$/ },
  links: JVM_LINKS,
};
