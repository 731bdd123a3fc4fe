// Structural search, by ast-grep on our own grammars.

import * as astGrep from "@ast-grep/wasm/wasm_bg.js";
import wasm from "../../assets/packed/grammars/ast-grep.wasm.gz" with { type: "file" };
import { unpackAsset } from "../base/embedded.ts";
import { reasonOf } from "../base/errors.ts";
import { languageById } from "../languages/index.ts";
import type { Grammar } from "../languages/language.ts";
import { load } from "./parser.ts";

export interface Shape {
  pattern: string;
  language: string;
}

export interface ShapeHits {
  /** Where matches start. */
  lines: number[];
  /** Why the pattern cannot be used. */
  rejection?: string;
  /** It parses with errors. Such a pattern may still match, but its finding nothing means nothing. */
  isDoubtful?: boolean;
}

/** Languages in which a name may have a `$`. In the others, ast-grep puts a letter in its place. */
const TAKES_DOLLAR = /^(?:javascript|typescript|tsx|java|scala|bash|lua|solidity|dart)$/;

const registered = new Map<string, Promise<void>>();
let instance: WebAssembly.Instance | undefined;

/** The package would read a grammar from a path. Ours are packed, so its loader is given the language's id instead. */
async function register(language: string): Promise<void> {
  const grammarOf = async (id: string): Promise<unknown> => (await load(languageById(id)?.grammar as Grammar)).wasm;
  await grammarOf(language);
  if (!instance) {
    const memory = (): ArrayBuffer => ((instance as WebAssembly.Instance).exports.memory as WebAssembly.Memory).buffer;
    const loader = (start: number, length: number): unknown =>
      grammarOf(Buffer.from(memory(), start, length).toString());
    const imports = Object.entries(astGrep).map(([name, value]) => [
      name,
      name.startsWith("__wbg_load_") ? loader : value,
    ]);
    instance = new WebAssembly.Instance(new WebAssembly.Module(unpackAsset(wasm)), {
      "./wasm_bg.js": Object.fromEntries(imports),
    });
    astGrep.__wbg_set_wasm(instance.exports);
    (instance.exports.__wbindgen_start as () => void)();
  }
  await astGrep.initializeTreeSitter();
  await astGrep.registerDynamicLanguage({
    [language]: { libraryPath: language, expandoChar: TAKES_DOLLAR.test(language) ? "$" : "µ" },
  });
}

function isBalanced(pattern: string): boolean {
  const code = pattern.replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g, "");
  return ["()", "[]", "{}"].every(([open = "", close = ""]) => code.split(open).length === code.split(close).length);
}

/** Some grammars end a file with a token that the package counts as a second node. The one named node is then picked by its kind. */
async function matcherOf({ pattern, language }: Shape): Promise<unknown> {
  const { parser } = await load(languageById(language)?.grammar as Grammar);
  const tree = parser.parse(TAKES_DOLLAR.test(language) ? pattern : pattern.replaceAll("$", "µ"));
  let node = tree?.rootNode.childCount === 2 && tree.rootNode.lastChild?.text === "" ? tree.rootNode.firstChild : null;
  while (node?.childCount === 1) node = node.firstChild;
  const selector = node?.type;
  tree?.delete();
  return selector ? { rule: { pattern: { context: pattern, selector } } } : pattern;
}

/** With no text, it only checks the pattern. */
export async function matchShape(shape: Shape, text: string): Promise<ShapeHits> {
  const { pattern, language } = shape;
  await registered.getOrInsertComputed(language, register);
  const matcher = await matcherOf(shape);
  if (text === "") {
    try {
      const dumped = matcher === pattern ? JSON.stringify(astGrep.dumpPattern(language, pattern)) : "";
      return { lines: [], isDoubtful: !isBalanced(pattern) || dumped.includes('"ERROR"') };
    } catch (error) {
      return { lines: [], rejection: reasonOf(error).replace(/\. .*/s, "") };
    }
  }
  using parsed = astGrep.parse(language, text);
  using root = parsed.root();
  const lines = root.findAll(matcher).map((found) => {
    using node = found;
    using range = node.range();
    using start = range.start;
    return start.line + 1;
  });
  parsed.getInnerTree().delete();
  return { lines: [...new Set(lines)].sort((a, b) => a - b) };
}
