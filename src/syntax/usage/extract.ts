import { languageOf } from "../../languages/index.ts";
import { Syntax } from "../../languages/shared/syntax-tree.ts";
import { Builder } from "../../languages/shared/usage-builder.ts";
import type { Usage } from "../../languages/shared/usage-form.ts";
import { factsOfTree } from "../extract.ts";
import { type Parsed, type ParseOptions, withTree } from "../parser.ts";
import { GenericReader } from "./generic.ts";

/** How a file uses names. `text` has LF line ends. Throws `ParseTimeoutError` past the deadline. */
export async function extractUsage(path: string, text: string, options: ParseOptions): Promise<Usage> {
  const language = languageOf(path, text);
  if (!language?.grammar) return new Builder({}).usage;
  return withTree({ language, text }, options, async (parsed) => {
    const usage = await usageOfTree(parsed, text);
    usage.isIncomplete ||= parsed.hasErrors;
    return usage;
  });
}

/** The readers are the grammar's, so a script inside a page is read as the language that it is written in. */
async function usageOfTree(parsed: Parsed, text: string): Promise<Usage> {
  const { grammar } = parsed;
  const root = Syntax.of(parsed);
  if (!grammar.usage) return new GenericReader(root, factsOfTree(parsed, text), grammar).read();
  const builder = new Builder(await grammar.usage());
  builder.visitAll(root.children);
  return builder.usage;
}
