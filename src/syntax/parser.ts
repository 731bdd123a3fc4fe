// Parses text with tree-sitter, within a deadline. `withTree` is the entry point.
import { type Node, Parser, type ParseState, Query, type Tree, type Language as WasmGrammar } from "web-tree-sitter";
import { unpackAsset } from "../base/embedded.ts";
import { sliceWhole } from "../base/text.ts";
import type { Grammar, Language, Reading } from "../languages/language.ts";
import { blank } from "../languages/shared/source-text.ts";
import { loadGrammar } from "./grammar-wasm.ts";
import { mend } from "./mend.ts";
import { runtimeModule } from "./runtime-module.ts";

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
  path: string;
  text: string;
}

export interface ParseOptions {
  /** Time allowed for parsing and queries. Loading a grammar does not count. */
  deadlineMs: number;
}

/** A parsed file. The tree is freed when the callback of `withTree` is done. */
export interface Parsed extends Reading {
  tree: Tree;
  /** The file's own, or the `dialect` that its text turned out to be in. */
  language: Language;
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

function startRuntime(): Promise<void> {
  runtime ??= Parser.init({
    instantiateWasm(imports: Bun.WebAssembly.Imports, done: (...made: unknown[]) => void) {
      done(new WebAssembly.Instance(runtimeModule(), imports), runtimeModule());
    },
  });
  return runtime;
}

async function instantiate(grammar: Grammar): Promise<Loaded> {
  const started = startRuntime();
  const bytes = unpackAsset(grammar.wasm);
  await started;
  const wasm = loadGrammar(bytes);
  return { wasm, parser: new Parser().setLanguage(wasm), queries: new Map() };
}

export function load(grammar: Grammar): Promise<Loaded> {
  return loadedGrammars.getOrInsertComputed(grammar.wasm, () => instantiate(grammar));
}

/** The time that parsing and querying one file may still use. */
class TimeBudget {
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

/** Parses one file, and trial versions of it, with a loaded grammar. */
class FileParser {
  constructor(
    private readonly loaded: Loaded,
    private readonly language: Language,
    private readonly reading: Reading,
    private readonly budget: TimeBudget,
  ) {}

  parse(text: string): Parsed {
    const { loaded, language, reading, budget } = this;
    const tree = budget.spend((cancelled) => this.run(text, cancelled)) as Tree;
    const matches: Parsed["matches"] = (source) => {
      const query = loaded.queries.getOrInsertComputed(source, () => new Query(loaded.wasm, source));
      return budget.spend((progressCallback) => query.matches(tree.rootNode, { progressCallback }));
    };
    return { ...reading, tree, language, text, hasErrors: hasFault(tree, () => true), matches };
  }

  parsesCleanly(text: string): boolean {
    const tree = this.budget.spend((cancelled) => this.run(text, ({ hasError }) => hasError || cancelled()));
    const isClean = tree?.rootNode.hasError === false;
    tree?.delete();
    return isClean;
  }

  private run(text: string, progressCallback: (state: ParseState) => boolean): Tree | null {
    const tree = this.loaded.parser.parse((at) => sliceWhole(text, at, at + CHUNK_LENGTH), null, { progressCallback });
    // A cancelled parser would resume this text in the middle of the next.
    if (!tree) this.loaded.parser.reset();
    return tree;
  }
}

/**
 * Whether an error node or a missing token passes a test. A missing token that the grammar hides is no fault: it is
 * a separator that valid code may leave out, as before the brace in `class A { val b = 1 }`.
 */
function hasFault(tree: Tree, counts: (node: Node) => boolean): boolean {
  const pending = tree.rootNode.hasError ? [tree.rootNode] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if ((node.isError || node.isMissing) && counts(node)) return true;
    for (const child of node.children) if (child.hasError || child.isError) pending.push(child);
  }
  return false;
}

/** Whether an error reaches beyond its line or upsets the nesting, so that it may have cost definitions. */
function hasSpreadingError({ tree, text }: Parsed): boolean {
  return hasFault(tree, (node) =>
    node.isError ? /[\n{}]/.test(text.slice(node.startIndex, node.endIndex)) : /^(?:[})\]]|end)$/.test(node.type),
  );
}

/** The 0-based lines on which something other than a variable is defined. */
function definedLines({ matches, grammar }: Parsed): Set<number> {
  const names = matches(grammar.query)
    .filter(({ captures }) => captures.some(({ name }) => /^definition\.(?!variable|constant|field)/.test(name)))
    .flatMap(({ captures }) => captures.filter(({ name }) => name === "name"));
  return new Set(names.map(({ node }) => node.startPosition.row));
}

/** Parses a text, and again after `mend` if an error spreads. Every tree goes into `made`, for the caller to free. */
async function bestTree(source: Source, budget: TimeBudget, made: Parsed[]): Promise<Parsed> {
  const language = source.language.dialect?.(source.text) ?? source.language;
  const reading: Reading | undefined =
    language.read?.(source.text, source.path) ?? (language.grammar && { grammar: language.grammar, text: source.text });
  if (!reading) throw new TypeError(`${language.name} has no grammar`);
  const { grammar } = reading;
  const parser = new FileParser(await load(grammar), language, reading, budget);
  const prepared = grammar.prepare?.(reading.text) ?? reading.text;
  const text = grammar.unsupported ? prepared.replace(grammar.unsupported, blank) : prepared;
  // Several grammars want a line break after the last statement or directive.
  const first = parser.parse(text.endsWith("\n") ? text : `${text}\n`);
  made.push(first);
  if (!first.hasErrors || !hasSpreadingError(first)) return first;

  const defined = definedLines(first);
  const mendedText = mend({
    text: first.text,
    written: reading.isTranslated ? reading.text : source.text,
    openingTag: grammar.openingTag?.exec(first.text)?.[0] ?? "",
    flatBlock: grammar.flatBlock,
    defined,
    parsesCleanly: (trial) => parser.parsesCleanly(trial),
  });
  if (mendedText === first.text) return first;
  const mended = parser.parse(mendedText);
  made.push(mended);
  // Mending may lose one definition, the one being typed, in return for nesting the others correctly.
  return definedLines(mended).size >= defined.size - 1 ? { ...mended, hasErrors: true } : first;
}

/**
 * Parses a text in a language that has a grammar, lends the tree to `use`, and frees it when that is done.
 * Throws `ParseTimeoutError` past the deadline. A grammar's scanner can still loop without reporting progress,
 * so untrusted text belongs in a worker that can be ended.
 */
export async function withTree<T>(
  source: Source,
  options: ParseOptions,
  use: (parsed: Parsed) => T | Promise<T>,
): Promise<T> {
  const made: Parsed[] = [];
  try {
    return await use(await bestTree(source, new TimeBudget(options.deadlineMs), made));
  } finally {
    for (const { tree } of made) tree.delete();
  }
}
