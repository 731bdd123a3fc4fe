// Usage for a language without a grammar: its definitions, and every other word as a mention.
import { type Definition, isCallable, isType } from "../../languages/shared/facts.ts";
import { Lines } from "../../languages/shared/source-text.ts";
import { Builder } from "../../languages/shared/usage-builder.ts";
import { NONE, SPREAD, type Usage } from "../../languages/shared/usage-form.ts";

/** A name such as `Get-Item` is a command, which is called without parentheses. */
const WORD = /(\.|->|::)?([A-Z][a-z]+-[A-Z]\w*|[\p{L}_][\p{L}\p{N}_]*)( *\()?/gu;

export function usageOfWords(code: string, definitions: Definition[]): Usage {
  const [b, lines] = [new Builder({}), new Lines(code)];
  const defining = new Set(definitions.map(({ shortName, line }) => `${line} ${shortName}`));
  for (const found of definitions)
    b.declare(
      { text: found.shortName, line: found.line },
      isCallable(found) ? "function" : isType(found) ? "type" : "variable",
    );
  for (const { 1: accessor, 2: text = "", 3: parenthesis, index } of code.matchAll(WORD)) {
    const word = { text, line: lines.lineAt(index) };
    if (defining.delete(`${word.line} ${text}`)) continue;
    const mention = accessor ? b.member(NONE, word) : b.name(word);
    if (parenthesis || accessor === "->" || text.includes("-")) b.invoke("call", mention, [SPREAD]);
  }
  return b.usage;
}
