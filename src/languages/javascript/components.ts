// Single-file components, read as their scripts plus a function that makes the calls of their markup.
import type { Reading } from "../language.ts";
import { blank } from "../shared/source-text.ts";
import { componentNameOf, pascalCase, Translation } from "../shared/translation.ts";
import { tsxGrammar, typescriptGrammar } from "./grammars.ts";

/** Gives the statements for a stretch of markup, each with its offset in that. */
export type MarkupReader = (markup: string) => Iterable<[offset: number, code: string]>;

/** A comment, a style or a script. An attribute such as `generic="T extends Map<K, V>"` may hold a `>`. */
const NOT_MARKUP =
  /<!--[\s\S]*?(?:-->|$)|<style\b[\s\S]*?(?:<\/style\s*>|$)|(<script(?=[\s>])(?:"[^"]*"|'[^']*'|[^"'<>])*(?<!\/)>)([\s\S]*?)(?:<\/script\s*>|$)/g;
const OPTIONS_EXPORT = /^([ \t]*)export default(?!\s+(?:abstract |async )?(?:class|function)\b)/m;
/** Holds what a script exports as its default, which gives way to the component. */
export const OPTIONS = "$options";

/** A tag with a capital or a hyphen is a call of its component. */
export function* tagsIn(markup: string): Iterable<[number, string]> {
  for (const { 1: tag = "", index } of markup.matchAll(/<([A-Z][\w.]*|[a-z]\w*(?:-\w+)+)(?=[\s/>])/g))
    yield [index, `${tag.includes("-") ? pascalCase(tag) : tag}();`];
}

/** Scripts are read as TypeScript, which covers JavaScript too. `prelude` opens the block of each stretch of markup. */
export function readComponent(
  text: string,
  path: string,
  readMarkup: MarkupReader,
  prelude = "",
  frontMatter = "",
): Reading {
  const [code, component] = [new Translation(text), componentNameOf(path)];
  const scripts: [start: number, script: string][] = frontMatter ? [[0, frontMatter]] : [];
  let grammar = typescriptGrammar;
  const body = blank(frontMatter) + text.slice(frontMatter.length);
  const markup = body.replace(NOT_MARKUP, (whole: string, tag: string | undefined, script: string, index: number) => {
    if (tag && !/\stype=["'][^"']*(?:json|template|importmap)/.test(tag)) scripts.push([index + tag.length, script]);
    if (/\slang=["']?[jt]sx/.test(tag ?? "")) grammar = tsxGrammar;
    return blank(whole);
  });
  const isDeclared = scripts.some(([, script]) =>
    /^[ \t]*export default (?:abstract |async )?(?:class|function)\b/m.test(script),
  );
  if (!isDeclared) code.put(0, `export default function ${component}(){};{var ${OPTIONS}};`);
  let start = 0;
  for (const [at, script] of [...scripts, [text.length, ""] as const]) {
    const statements = [...readMarkup(markup.slice(start, at))].sort((a, b) => a[0] - b[0]);
    for (const [position, [offset, statement]] of statements.entries())
      code.put(
        start + offset,
        `${position === 0 ? `;(async()=>{${prelude}{` : ""}${statement}${position === statements.length - 1 ? "}});" : ""}`,
      );
    code.put(at, isDeclared ? script : script.replace(OPTIONS_EXPORT, (_, indent) => `${indent};${OPTIONS} =`));
    start = at + script.length;
  }
  return { grammar, text: code.toString(), isTranslated: true, component };
}
