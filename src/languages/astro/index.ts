import { readComponent, tagsIn } from "../javascript/components.ts";
import { tsxGrammar } from "../javascript/grammars.ts";
import type { Language, Reading } from "../language.ts";
import { afterBrackets } from "../shared/translation.ts";

/** An expression may hold elements, which JSX reads. */
function* readMarkup(markup: string): Iterable<[number, string]> {
  for (let start = 0; start < markup.length; ) {
    const open = markup.indexOf("{", start);
    const at = open < 0 ? markup.length : open;
    for (const [offset, call] of tagsIn(markup.slice(start, at))) yield [start + offset, call];
    start = afterBrackets(markup, at);
    yield [at, `[${markup.slice(at + 1, start - 1)}];`];
  }
}

function read(text: string, path: string): Reading {
  const frontMatter = /^\s*---\n[\s\S]*?^---/m.exec(text);
  const script = frontMatter?.index === 0 ? frontMatter[0].replace(/^---/gm, "   ") : "";
  return { ...readComponent(text, path, readMarkup, "", script), grammar: tsxGrammar };
}

export const astro: Language = {
  id: "astro",
  name: "Astro",
  extensions: [".astro"],
  isNamedByFile: true,
  grammar: tsxGrammar,
  read,
};
