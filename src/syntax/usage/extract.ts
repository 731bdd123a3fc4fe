import { factsOfTree } from "../extract.ts";
import { languageOf } from "../languages/index.ts";
import { type ParseOptions, withTree } from "../parser.ts";
import { Builder, type Readers } from "./builder.ts";
import { csharpReaders } from "./csharp.ts";
import { ecmascriptReaders } from "./ecmascript.ts";
import type { DialectName, Usage } from "./form.ts";
import { goReaders } from "./go.ts";
import { javaReaders } from "./java.ts";
import { readOther } from "./other.ts";
import { pythonReaders } from "./python.ts";
import { rustReaders } from "./rust.ts";
import { Syntax } from "./tree.ts";

/** By grammar, so that the script of a Vue or Svelte file is read as what it is. */
const DIALECTS: Record<string, [DialectName, Readers]> = {
  javascript: ["ecmascript", ecmascriptReaders],
  typescript: ["ecmascript", ecmascriptReaders],
  tsx: ["ecmascript", ecmascriptReaders],
  python: ["python", pythonReaders],
  go: ["go", goReaders],
  java: ["java", javaReaders],
  csharp: ["csharp", csharpReaders],
  rust: ["rust", rustReaders],
};

/** How a file uses names. `text` has LF line ends. Throws `ParseTimeoutError` past the deadline. */
export async function extractUsage(path: string, text: string, options: ParseOptions): Promise<Usage> {
  const language = languageOf(path, text);
  if (!language?.grammar) return new Builder("other", {}).usage;
  return withTree({ language, text }, options, (parsed) => {
    const root = Syntax.of(parsed);
    const dialect = DIALECTS[parsed.grammar.id];
    const usage = dialect ? readWith(new Builder(...dialect), root) : readOther(root, factsOfTree(parsed, text));
    usage.isIncomplete ||= parsed.hasErrors;
    return usage;
  });
}

function readWith(builder: Builder, root: Syntax): Usage {
  builder.visitAll(root.children);
  return builder.usage;
}
