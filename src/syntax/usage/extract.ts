import { languageOf } from "../../languages/index.ts";
import type { FileFacts } from "../../languages/shared/facts.ts";
import { Syntax } from "../../languages/shared/syntax-tree.ts";
import { Builder } from "../../languages/shared/usage-builder.ts";
import type { Usage } from "../../languages/shared/usage-form.ts";
import { factsOfTree } from "../extract.ts";
import { type Parsed, type ParseOptions, withTree } from "../parser.ts";
import { GenericReader } from "./generic.ts";
import { usageOfWords } from "./words.ts";

/** How a file uses names. `text` has LF line ends. Throws `ParseTimeoutError` past the deadline. */
export async function extractUsage(path: string, text: string, options: ParseOptions): Promise<Usage> {
  const language = languageOf(path, text);
  if (language?.scan && language.bareCode) return usageOfWords(language.bareCode(text), language.scan(text));
  if (!language?.grammar) return new Builder({}).usage;
  return withTree({ language, path, text }, options, (parsed) => usageOfTree(parsed, text));
}

/** For a caller of `withTree` that has more to read from the tree, and may have its facts already. */
export async function usageOfTree(parsed: Parsed, text: string, facts?: FileFacts): Promise<Usage> {
  const usage = await read(parsed, text, facts);
  usage.isIncomplete ||= parsed.hasErrors;
  return usage;
}

/** The readers are the grammar's, so a script inside a page is read as the language that it is written in. */
async function read(parsed: Parsed, text: string, facts?: FileFacts): Promise<Usage> {
  const { grammar } = parsed;
  const root = Syntax.of(parsed);
  if (!grammar.usage) return new GenericReader(root, facts ?? factsOfTree(parsed, text)).read();
  const readers = await grammar.usage();
  const builder = new Builder(readers);
  if (readers._) builder.visit(root, readers._);
  else builder.visitAll(root.children);
  return builder.usage;
}
