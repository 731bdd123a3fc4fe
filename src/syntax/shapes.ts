// Structural search, by ast-grep on our own grammars.

import * as astGrep from "@ast-grep/wasm/wasm_bg.js";
import type { Node, Parser, Tree } from "web-tree-sitter";
import wasm from "../../assets/packed/grammars/ast-grep.wasm.gz" with { type: "file" };
import { unpackAsset } from "../base/embedded.ts";
import { reasonOf } from "../base/errors.ts";
import { languageById } from "../languages/index.ts";
import type { Grammar } from "../languages/language.ts";
import { Lines } from "../languages/shared/source-text.ts";
import { load } from "./parser.ts";
import { finderOf, type Phrases, phrasesIn } from "./phrases.ts";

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
  phrases?: Phrases;
}

type Matcher = string | { rule: { pattern: { context: string; selector: string } } };

/** Trying one node costs about as much as walking this many characters' worth of tree. */
const TEXT_PER_ANCHOR = 1000;

/** Languages in which a name may have a `$`. In the others, ast-grep puts a letter in its place. */
const TAKES_DOLLAR = /^(?:javascript|typescript|tsx|java|scala|bash|lua|solidity|dart)$/;

const OPENING_TAG = "<?php ";
const CONTINUATION = { node: "line_continuation", text: /\\\r?\n/g };

const registered = new Map<string, Promise<void>>();
let latest: { key: string; compiled: Promise<Compiled> } | undefined;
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

/** As ast-grep hands a pattern to the grammar. */
function spelled(pattern: string, language: string): string {
  return TAKES_DOLLAR.test(language)
    ? pattern
    : pattern.replace(/\$\$\$|\$+(?=[A-Z_])/g, (sigils) => "µ".repeat(sigils.length));
}

/** The package passes over comments, but not over Python's `\` at the end of a line. Spaces in its place keep every offset. */
function withLinesJoined(text: string, parser: Parser): string {
  if (!parser.language?.idForNodeType(CONTINUATION.node, true) || text.search(CONTINUATION.text) < 0) return text;
  const tree = parser.parse(text) as Tree;
  const starts = new Set(tree.rootNode.descendantsOfType(CONTINUATION.node).map(({ startIndex }) => startIndex));
  tree.delete();
  return text.replace(CONTINUATION.text, (found, at: number) => (starts.has(at) ? " ".repeat(found.length) : found));
}

/**
 * Some grammars want an opening tag, or end a file with a token that the package counts as a second node. The pattern's
 * own node is then picked by its kind.
 */
function withinContext(context: string, outer: Node): Matcher {
  let node = outer;
  while (node.childCount === 1) node = node.firstChild as Node;
  return { rule: { pattern: { context, selector: node.type } } };
}

function read({ pattern, language }: Shape, parser: Parser, hasOpeningTag: boolean): [Matcher, Phrases] {
  const code = pattern.trim();
  const context = hasOpeningTag ? `${OPENING_TAG}${code}${/[;}]$/.test(code) ? "" : ";"}` : pattern;
  const tree = parser.parse(spelled(context, language)) as Tree;
  const { rootNode } = tree;
  try {
    if (hasOpeningTag) {
      const node = rootNode.descendantForIndex(OPENING_TAG.length, OPENING_TAG.length + code.length) as Node;
      // Several statements stay as they are written, to be rejected.
      return [node.parent ? withinContext(context, node) : context, phrasesIn(pattern, node)];
    }
    const hasEndToken = rootNode.childCount === 2 && rootNode.lastChild?.text === "";
    return [hasEndToken ? withinContext(context, rootNode.firstChild as Node) : pattern, phrasesIn(pattern, rootNode)];
  } finally {
    tree.delete();
  }
}

interface Compiled {
  matcher: Matcher;
  parser: Parser;
  finders: ReturnType<typeof finderOf>[];
  /** The kind of node that it matches, unless it may be any. */
  kind?: string;
  /** What is known of the pattern without a text. */
  check: ShapeHits;
}

async function compile({ pattern: given, language }: Shape): Promise<Compiled> {
  await registered.getOrInsertComputed(language, register);
  const grammar = languageById(language)?.grammar as Grammar;
  const { parser } = await load(grammar);
  const pattern = withLinesJoined(given, parser);
  const [matcher, phrases] = read({ pattern, language }, parser, grammar.openingTag?.test(OPENING_TAG) ?? false);
  const finders = phrases.runs.map((run) => finderOf(run, phrases.keywords));
  try {
    const dumped = typeof matcher === "string" ? astGrep.dumpPattern(language, matcher) : undefined;
    const kind = typeof matcher === "string" ? dumped?.kind : matcher.rule.pattern.selector;
    const isDoubtful = !isBalanced(pattern) || JSON.stringify(dumped ?? "").includes('"ERROR"');
    const check = { lines: [], isDoubtful, phrases };
    return { matcher, parser, finders, kind: kind === "ERROR" ? undefined : kind, check };
  } catch (error) {
    return { matcher, parser, finders, check: { lines: [], rejection: reasonOf(error).replace(/\. .*/s, "") } };
  }
}

function startOf(found: astGrep.SgNode): number {
  using node = found;
  using range = node.range();
  using start = range.start;
  return start.index;
}

/** Tries only the nodes that hold one of some offsets. The package's own walk of a tree costs as much as parsing it. */
function startsAround(offsets: number[], node: Node, twin: astGrep.SgNode, kind: string, matcher: Matcher): number[] {
  const own = node.type === kind && twin.matches(matcher) ? [node.startIndex] : [];
  const below = node.children.flatMap((child, nth) => {
    const { startIndex, endIndex } = child;
    const inside = offsets.filter((offset) => startIndex <= offset && offset < endIndex);
    if (inside.length === 0) return [];
    using next = twin.child(nth) as astGrep.SgNode;
    return startsAround(inside, child, next, kind, matcher);
  });
  return [...own, ...below];
}

/** With no text, it only checks the pattern. */
export async function matchShape(shape: Shape, text: string): Promise<ShapeHits> {
  const { pattern, language } = shape;
  const key = `${language} ${pattern}`;
  if (latest?.key !== key) latest = { key, compiled: compile(shape) };
  const { matcher, parser, finders, kind, check } = await latest.compiled;
  if (text === "") return check;
  using parsed = astGrep.parse(language, withLinesJoined(text, parser));
  using root = parsed.root();
  const tree = parsed.getInnerTree();
  const [anchors] = finders.map((find) => [...find(text)]).sort((a, b) => a.length - b.length);
  const starts =
    kind && anchors && anchors.length * TEXT_PER_ANCHOR < text.length
      ? startsAround(anchors, tree.rootNode, root, kind, matcher)
      : root.findAll(matcher).map(startOf);
  tree.delete();
  const lines = new Lines(text);
  return { lines: [...new Set(starts.map((start) => lines.lineAt(start)))].sort((a, b) => a - b) };
}
