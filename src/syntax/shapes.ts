// Structural search, by ast-grep on our own grammars.

import * as astGrep from "@ast-grep/wasm/wasm_bg.js";
import type { Node } from "web-tree-sitter";
import wasm from "../../assets/packed/grammars/ast-grep.wasm.gz" with { type: "file" };
import { unpackAsset } from "../base/embedded.ts";
import { reasonOf } from "../base/errors.ts";
import { languageById } from "../languages/index.ts";
import type { Grammar } from "../languages/language.ts";
import { load } from "./parser.ts";

export interface Shape {
  pattern: string;
  language: string;
  /** Text that every match holds. */
  anchor?: string;
}

export interface ShapeHits {
  /** Where matches start. */
  lines: number[];
  /** Why the pattern cannot be used. */
  rejection?: string;
  /** It parses with errors. Such a pattern may still match, but its finding nothing means nothing. */
  isDoubtful?: boolean;
}

type Matcher = string | { rule: { pattern: { context: string; selector: string } } };

/** Trying one node costs about as much as walking this many characters' worth of tree. */
const TEXT_PER_ANCHOR = 1000;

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
async function matcherOf({ pattern, language }: Shape): Promise<Matcher> {
  const { parser } = await load(languageById(language)?.grammar as Grammar);
  const tree = parser.parse(TAKES_DOLLAR.test(language) ? pattern : pattern.replaceAll("$", "µ"));
  let node = tree?.rootNode.childCount === 2 && tree.rootNode.lastChild?.text === "" ? tree.rootNode.firstChild : null;
  while (node?.childCount === 1) node = node.firstChild;
  const selector = node?.type;
  tree?.delete();
  return selector ? { rule: { pattern: { context: pattern, selector } } } : pattern;
}

/** The kind of node that a pattern matches, unless it may be any. */
function kindOf({ pattern, language }: Shape, matcher: Matcher): string | undefined {
  const kind =
    typeof matcher === "string" ? astGrep.dumpPattern(language, pattern).kind : matcher.rule.pattern.selector;
  return kind === "ERROR" ? undefined : kind;
}

function lineOf(found: astGrep.SgNode): number {
  using node = found;
  using range = node.range();
  using start = range.start;
  return start.line + 1;
}

/** Tries only the nodes that hold one of some offsets. The package's own walk of a tree costs as much as parsing it. */
function linesAround(offsets: number[], node: Node, twin: astGrep.SgNode, kind: string, matcher: Matcher): number[] {
  const own = node.type === kind && twin.matches(matcher) ? [node.startPosition.row + 1] : [];
  const below = node.children.flatMap((child, nth) => {
    const { startIndex, endIndex } = child;
    const inside = offsets.filter((offset) => startIndex <= offset && offset < endIndex);
    if (inside.length === 0) return [];
    using next = twin.child(nth) as astGrep.SgNode;
    return linesAround(inside, child, next, kind, matcher);
  });
  return [...own, ...below];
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
  const tree = parsed.getInnerTree();
  const kind = shape.anchor && kindOf(shape, matcher);
  const anchors = kind ? [...text.matchAll(new RegExp(RegExp.escape(shape.anchor as string), "g"))] : [];
  const lines =
    kind && anchors.length * TEXT_PER_ANCHOR < text.length
      ? linesAround(
          anchors.map(({ index }) => index),
          tree.rootNode,
          root,
          kind,
          matcher,
        )
      : root.findAll(matcher).map(lineOf);
  tree.delete();
  return { lines: [...new Set(lines)].sort((a, b) => a - b) };
}
