// Reads definitions, imports and usage from text, by the records in src/languages. `extractFacts` is the entry point.
import { languageOf } from "../languages/index.ts";
import type { FileFacts, Header, Import } from "../languages/shared/facts.ts";
import { unquote } from "../languages/shared/names.ts";
import { Lines } from "../languages/shared/source-text.ts";
import { type Captures, collectCaptures, type Span } from "./captures.ts";
import { buildDefinitions } from "./definitions.ts";
import { type Parsed, type ParseOptions, withTree } from "./parser.ts";

/** What a file defines and imports. `text` has LF line ends. Throws `ParseTimeoutError` past the deadline. */
export async function extractFacts(path: string, text: string, options: ParseOptions): Promise<FileFacts> {
  const language = languageOf(path, text);
  if (!language?.grammar) {
    return {
      language: language?.id ?? "text",
      definitions: language?.scan?.(text) ?? [],
      imports: [],
      hasErrors: false,
    };
  }
  return withTree({ language, path, text }, options, (parsed) => factsOfTree(parsed, text));
}

/** The same facts, for a caller of `withTree` that has more to read from the tree. `text` is the file's own. */
export function factsOfTree(parsed: Parsed, text: string): FileFacts {
  const captures = collectCaptures(parsed);
  // Mending may close a block on lines that the file does not have.
  const lines = new Lines(parsed.isTranslated ? parsed.text.split("\n", text.split("\n").length).join("\n") : text);
  const definitions = buildDefinitions(captures, lines, parsed);
  const [first] = definitions;
  if (first && first.shortName === parsed.component) first.signature = `<${first.shortName}>`;
  return {
    language: parsed.language.id,
    definitions: [...definitions, ...(parsed.grammar.impliedDefinitions?.(definitions, text) ?? [])],
    imports: captures.imports.flatMap((span) => importsIn(span, captures, parsed, lines)),
    header: headerOf(captures, parsed),
    hasErrors: parsed.hasErrors,
  };
}

function importsIn({ start, end }: Span, { members }: Captures, { grammar, text }: Parsed, lines: Lines): Import[] {
  const written = text.slice(start, end);
  const sources = grammar.splitImport?.(written) ?? [unquote(written)];
  return sources
    .filter((source) => source !== "")
    .map((source) => ({ line: lines.lineAt(start), source, members: members.get(start) }));
}

function headerOf({ packages, globalImports }: Captures, { grammar }: Parsed): Header | undefined {
  if (grammar.query.includes("@package")) return { package: packages.join(".").replaceAll("`", "") };
  return globalImports.length > 0 ? { globalImports } : undefined;
}
