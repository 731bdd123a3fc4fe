import wasm from "../../../assets/packed/grammars/scala.wasm.gz" with { type: "file" };
import { C_COMMENTS, DOLLAR_INTERPOLATION, isNotPrivate, type Language } from "../language.ts";
import branches from "./branches.scm" with { type: "text" };
import query from "./definitions.scm" with { type: "text" };

export const scala: Language = {
  id: "scala",
  name: "Scala",
  extensions: [".scala", ".sc"],
  platform: "jvm",
  lexicon: { interpolation: DOLLAR_INTERPOLATION },
  shebangs: ["scala"],
  testFiles: /(?:Tests?|Spec|Suite)\.scala$/,
  grammar: {
    wasm,
    query,
    usage: async () => (await import("./usage.ts")).scalaReaders,
    branches,
    comments: C_COMMENTS,
    splitName: (written) => [written.replaceAll("`", "")],
    splitImport: (written) => written.replace(/^import|\.\{[^}]*\}|\sas\s+\w+|\s/g, "").split(","),
    isExported: isNotPrivate,
  },
  main: { line: /^@main\b/, paths: /\.scala$/ },
  links: { seesSiblings: true },
};
