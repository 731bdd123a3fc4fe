import wasm from "../../../assets/packed/grammars/kotlin.wasm.gz" with { type: "file" };
import { JVM_LINKS } from "../java/index.ts";
import { C_COMMENTS, DOLLAR_INTERPOLATION, isNotPrivate, type Language } from "../language.ts";
import { blank } from "../shared/source-text.ts";
import branches from "./branches.scm" with { type: "text" };
import query from "./definitions.scm" with { type: "text" };

/** A primary constructor below its class's name, which the grammar takes for a member of the class outside. */
const CONSTRUCTOR_BELOW =
  /(\bclass \w+(?:<.*>)?)(\n\s*(?:(?:@[\w.:]+(?:\(.*\))?|public|protected|private|internal|actual)\s+)*constructor)\(/g;

/** The arguments of a top-level annotation, which can make the grammar read the declaration as an expression. */
const ANNOTATION_ARGUMENTS = /\((?<=^@(?:.{0,200} @)?[\w.]+\()(?:[^()\n]|\([^()\n]*\))*\)/gm;

/** A body on one line, whose last member the grammar wants ended. */
const ONE_LINE_BODY = /^([ \t]*(?:\w+ )*(?:class|object|interface)\b[^\n{]*\{ .*[^\s;{]) \}$/gm;

function prepare(text: string): string {
  return text
    .replace(ONE_LINE_BODY, "$1;}")
    .replace(CONSTRUCTOR_BELOW, (_, name, modifiers) => `${name}(${blank(modifiers)}`)
    .replace(ANNOTATION_ARGUMENTS, (written) => "_".repeat(written.length));
}

export const kotlin: Language = {
  id: "kotlin",
  name: "Kotlin",
  extensions: [".kt", ".kts"],
  platform: "jvm",
  lexicon: { interpolation: DOLLAR_INTERPOLATION },
  testFiles: /Tests?\.kt$/,
  grammar: {
    wasm,
    query,
    branches,
    prepare,
    usage: async () => (await import("./usage.ts")).kotlinReaders,
    // Multi-dollar strings, context parameters and receivers, and a modifier that it takes for an annotated variable.
    unsupported:
      /(?<=\s)\$\$+(?=")|(?<=^[ \t]*)context\((?:\w+: .*\)$|[A-Z][\w.<>, ]*\)(?=\s+(?:\w+ )*(?:fun|va[lr]|class) ))|\bannotation (?=class )(?<=@[\w.]+\s+(?:\w+ )?annotation )/gm,
    comments: C_COMMENTS,
    splitName: (written) => [written.replaceAll("`", "")],
    splitImport: (written) => [written.split(/[\s;]+/)[1] ?? ""],
    isExported: isNotPrivate,
  },
  main: { line: /^(?:suspend )?fun main\(/, paths: /\.kt$/ },
  links: JVM_LINKS,
};
