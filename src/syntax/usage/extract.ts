import { csharpReaders } from "../../languages/csharp/usage.ts";
import { goReaders } from "../../languages/go/usage.ts";
import { languageOf } from "../../languages/index.ts";
import { javaReaders } from "../../languages/java/usage.ts";
import { ecmascriptReaders } from "../../languages/javascript/usage.ts";
import { pythonReaders } from "../../languages/python/usage.ts";
import { rustReaders } from "../../languages/rust/usage.ts";
import { Syntax } from "../../languages/shared/syntax-tree.ts";
import { Builder, type Readers } from "../../languages/shared/usage-builder.ts";
import type { DialectName, Usage } from "../../languages/shared/usage-form.ts";
import { factsOfTree } from "../extract.ts";
import { type ParseOptions, withTree } from "../parser.ts";
import { readOther } from "./other.ts";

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
