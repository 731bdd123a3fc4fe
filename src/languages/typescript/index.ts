import { typescriptGrammar } from "../javascript/grammars.ts";
import { ECMASCRIPT } from "../javascript/index.ts";
import type { Language } from "../language.ts";

/** The last space before a call signature `<T>(...)` that follows another member with no semicolon between. */
const BEFORE_CALL_SIGNATURE =
  / (?=<)(?<=^(?![ \t]*[/*]).{0,400}(?:[\w\]]|[^=\n]>)\n(?:[ \t]*(?:(?:\/[/*]|\*).*)?\n){0,40}[ \t]+)/gm;

export const typescript: Language = {
  ...ECMASCRIPT,
  id: "typescript",
  name: "TypeScript",
  extensions: [".ts", ".mts", ".cts"],
  platform: "ecmascript",
  shebangs: ["bun", "deno", "tsx", "ts-node"],
  grammar: typescriptGrammar,
  read: (text) => ({ grammar: typescriptGrammar, text: text.replace(BEFORE_CALL_SIGNATURE, ";") }),
};
