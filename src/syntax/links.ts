import { languageOf } from "../languages/index.ts";
import { bareCode } from "../languages/shared/bare-code.ts";
import type { LinkRules, Links } from "../languages/shared/links.ts";
import { Lines } from "../languages/shared/source-text.ts";

/** What ties a file to others, beyond the imports in its facts. */
export async function readLinks(path: string, text: string): Promise<Links> {
  const language = languageOf(path, text);
  const rules = language?.links;
  const isScript = /^#!(?!\[)/.test(text) || (language?.scriptGuard?.test(text) ?? false);
  if (!rules) return { paths: [], mentions: [], mentionLines: [], isScript };
  const [code, lines] = [bareCode(language, text), new Lines(text)];
  const firstOfEach = Map.groupBy(rules.paths?.(code, lines) ?? [], (use) => (use.declares ? use : use.path));
  const firstLines = rules.seesSiblings ? mentionsIn(rules, code, lines) : new Map();
  return {
    paths: [...firstOfEach.values()].flatMap((same) => same.slice(0, 1)),
    mentions: [...firstLines.keys()],
    mentionLines: [...firstLines.values()],
    isScript,
  };
}

function mentionsIn(rules: LinkRules, code: string, lines: Lines): Map<string, number> {
  const locals = rules.locals?.(code);
  const firstLines = new Map<string, number>();
  for (const { 0: name, index } of code.matchAll(/(?:(?<!\.)\.|\$)?[\p{L}_][\p{L}\p{N}_]*/gu)) {
    if (!firstLines.has(name) && !locals?.has(name)) firstLines.set(name, lines.lineAt(index));
  }
  return firstLines;
}
