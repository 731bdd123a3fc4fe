import { Parser, Query, type Tree, Language as WasmGrammar } from "web-tree-sitter";
import runtimeWasm from "../../assets/packed/grammars/runtime.wasm.gz" with { type: "file" };
import { unpackAsset } from "../base/embedded.ts";
import type { Grammar, Language, Reading } from "./languages/language.ts";

/** The binding copies a whole chunk into wasm memory each time the lexer steps back out of one, so small is fast. */
const CHUNK_LENGTH = 1024;

export class ParseTimeoutError extends Error {
  override name = "ParseTimeoutError";

  constructor(deadlineMs: number) {
    super(`parsing took more than ${deadlineMs} ms`);
  }
}

export interface Source {
  language: Language;
  text: string;
}

export interface ParseOptions {
  /** Time allowed for parsing and queries. Loading a grammar does not count. */
  deadlineMs: number;
}

/** Valid only until `use` returns. */
export interface Parsed {
  tree: Tree;
  /** The file's own, except that a `.h` file may turn out to be C++. */
  language: Language;
  /** The one that made the tree: a Vue file gets TypeScript's. */
  grammar: Grammar;
  /** What was parsed. Slice it by a node's offsets, which is far cheaper than `node.text`. */
  text: string;
  hasErrors: boolean;
  /** Runs a query over the tree within the deadline. Each query is compiled once for each grammar. */
  matches(query: string): ReturnType<Query["matches"]>;
}

interface Loaded {
  parser: Parser;
  wasm: WasmGrammar;
  queries: Map<string, Query>;
}

let runtime: Promise<void> | undefined;
/** Wasm cannot unload a grammar; ending the worker does. */
const loadedGrammars = new Map<string, Promise<Loaded>>();

async function instantiate(grammar: Grammar): Promise<Loaded> {
  runtime ??= Parser.init({ wasmBinary: unpackAsset(runtimeWasm) });
  const bytes = unpackAsset(grammar.wasm);
  await runtime;
  const wasm = await WasmGrammar.load(bytes);
  return { wasm, parser: new Parser().setLanguage(wasm), queries: new Map() };
}

function load(grammar: Grammar): Promise<Loaded> {
  return loadedGrammars.getOrInsertComputed(grammar.id, () => instantiate(grammar));
}

/** The time that one file may still use. */
class Allowance {
  private spent = 0;

  constructor(private readonly deadlineMs: number) {}

  /** Runs `work`, which is to stop once `cancelled` says so. */
  spend<T>(work: (cancelled: () => boolean) => T): T {
    const began = performance.now();
    let overdue = false;
    const result = work(() => (overdue ||= this.spent + performance.now() - began > this.deadlineMs));
    this.spent += performance.now() - began;
    if (overdue) throw new ParseTimeoutError(this.deadlineMs);
    return result;
  }
}

async function parse(language: Language, { grammar, text }: Reading, allowance: Allowance): Promise<Parsed> {
  const { parser, wasm, queries } = await load(grammar);
  const tree = allowance.spend((progressCallback) => {
    const result = parser.parse((at) => text.slice(at, at + CHUNK_LENGTH), null, { progressCallback });
    // A cancelled parser would resume this text in the middle of the next.
    if (!result) parser.reset();
    return result as Tree;
  });
  const matches: Parsed["matches"] = (source) => {
    const query = queries.getOrInsertComputed(source, () => new Query(wasm, source));
    return allowance.spend((progressCallback) => query.matches(tree.rootNode, { progressCallback }));
  };
  return { tree, language, grammar, text, hasErrors: tree.rootNode.hasError, matches };
}

/** How much text lies in nodes that the parser could not place. */
function damageOf({ tree }: Parsed): number {
  let damage = 0;
  const pending = [tree.rootNode];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.isError || node.isMissing) damage += node.endIndex - node.startIndex + 1;
    else for (const child of node.children) if (child.hasError) pending.push(child);
  }
  return damage;
}

function readingsOf(language: Language, text: string): Iterable<Reading> {
  return language.readings?.(text) ?? (language.grammar ? [{ grammar: language.grammar, text }] : []);
}

/**
 * Parses a text in a language that has a grammar, lends the tree to `use`, which must not be async, and frees it.
 * Throws `ParseTimeoutError` past the deadline. A grammar's scanner can still loop without reporting progress,
 * so untrusted text belongs in a worker that can be ended.
 */
export async function withTree<T>(source: Source, options: ParseOptions, use: (parsed: Parsed) => T): Promise<T> {
  const allowance = new Allowance(options.deadlineMs);
  const language = source.language.dialect?.(source.text) ?? source.language;
  let best: Parsed | undefined;
  try {
    for (const reading of readingsOf(language, source.text)) {
      const next = await parse(language, reading, allowance);
      const [kept, dropped] = best && damageOf(best) <= damageOf(next) ? [best, next] : [next, best];
      dropped?.tree.delete();
      best = kept;
      if (!best.hasErrors) break;
    }
    if (!best) throw new TypeError(`${source.language.name} has no grammar`);
    return use(best);
  } finally {
    best?.tree.delete();
  }
}
