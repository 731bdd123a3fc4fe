// Patterns for comments and literals, from which a language puts its `bareCode` together.
import type { Language } from "../language.ts";
import { blank } from "./source-text.ts";

export const COMMENT = String.raw`\/\/.*|\/\*[\s\S]*?(?:\*\/|$)`;
export const STRING = String.raw`"(?:[^"\\\n]|\\.)*"`;
export const CHARACTER = String.raw`'(?:[^'\\\n]|\\.[^'\n]{0,8})'`;
export const SINGLE_QUOTED = String.raw`'(?:[^'\\\n]|\\.)*'`;
export const TRIPLE_QUOTED = String.raw`"""[\s\S]*?(?:"""|$)`;

/** A function that blanks whatever matches one of the patterns. */
export function blanking(...patterns: string[]): (text: string) => string {
  const any = new RegExp(patterns.join("|"), "g");
  return (text) => text.replace(any, blank);
}

const byDefault = blanking(COMMENT, TRIPLE_QUOTED, STRING, CHARACTER);

/** The text with comments and literals blanked. Every offset and line stays where it was. */
export function bareCode(language: Language | undefined, text: string): string {
  return (language?.bareCode ?? byDefault)(text);
}
