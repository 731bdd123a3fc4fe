import bash from "../languages/bash/branches.scm" with { type: "text" };
import c from "../languages/c/branches.scm" with { type: "text" };
import cpp from "../languages/cpp/branches.scm" with { type: "text" };
import csharp from "../languages/csharp/branches.scm" with { type: "text" };
import dart from "../languages/dart/branches.scm" with { type: "text" };
import elixir from "../languages/elixir/branches.scm" with { type: "text" };
import go from "../languages/go/branches.scm" with { type: "text" };
import haskell from "../languages/haskell/branches.scm" with { type: "text" };
import { LANGUAGES, languageOf } from "../languages/index.ts";
import java from "../languages/java/branches.scm" with { type: "text" };
import ecmascript from "../languages/javascript/branches.scm" with { type: "text" };
import kotlin from "../languages/kotlin/branches.scm" with { type: "text" };
import lua from "../languages/lua/branches.scm" with { type: "text" };
import php from "../languages/php/branches.scm" with { type: "text" };
import python from "../languages/python/branches.scm" with { type: "text" };
import ruby from "../languages/ruby/branches.scm" with { type: "text" };
import rust from "../languages/rust/branches.scm" with { type: "text" };
import scala from "../languages/scala/branches.scm" with { type: "text" };
import { Lines } from "../languages/shared/source-text.ts";
import swift from "../languages/swift/branches.scm" with { type: "text" };
import zig from "../languages/zig/branches.scm" with { type: "text" };
import { factsOfTree } from "./extract.ts";
import { type Parsed, type ParseOptions, withTree } from "./parser.ts";

/**
 * By grammar. `@branch` adds a path. `@exhaustive` takes one away, for a match that must take one of its arms.
 * `@anonymous` is a function without a name, which is measured apart only where no named function holds it.
 */
const BRANCH_QUERIES: Record<string, string> = {
  bash,
  c,
  cpp: c + cpp,
  csharp,
  dart,
  elixir,
  go,
  haskell,
  java,
  javascript: ecmascript,
  kotlin,
  lua,
  php,
  python,
  ruby,
  rust,
  scala,
  swift,
  tsx: ecmascript,
  typescript: ecmascript,
  zig,
};

const WEIGHTS: Record<string, number> = { branch: 1, exhaustive: -1 };

export interface FunctionComplexity {
  name: string;
  line: number;
  end: number;
  /** Cyclomatic: one more than its number of branches. */
  complexity: number;
}

export function canMeasure(languageId: string | undefined): boolean {
  return LANGUAGES.some(({ id, grammar }) => id === languageId && grammar && grammar.id in BRANCH_QUERIES);
}

/** Each function of a file, in source order. A named inner function counts for itself alone. */
export async function measureComplexity(
  path: string,
  text: string,
  options: ParseOptions,
): Promise<FunctionComplexity[]> {
  const language = languageOf(path, text);
  return language?.grammar ? withTree({ language, text }, options, (parsed) => measureTree(parsed, text)) : [];
}

function measureTree(parsed: Parsed, text: string): FunctionComplexity[] {
  const query = BRANCH_QUERIES[parsed.grammar.id];
  if (query === undefined) return [];
  const lines = new Lines(text);
  const captures = parsed.matches(query).flatMap((match) => match.captures);
  const functions: FunctionComplexity[] = [];
  const ownerOfLine: FunctionComplexity[] = [];
  const add = (name: string, line: number, end: number): FunctionComplexity => {
    const measured = { name, line, end, complexity: 1 };
    functions.push(measured);
    return measured;
  };

  // Outer definitions come first, so an inner one takes its lines from them.
  for (const { kind, name, line, end } of factsOfTree(parsed, text).definitions) {
    if (kind !== "function" && kind !== "method") continue;
    const measured = add(name, line, end);
    for (let at = line; at <= end; at++) ownerOfLine[at] = measured;
  }
  for (const { node } of captures.filter(({ name }) => name === "anonymous")) {
    const [line, end] = [lines.lineAt(node.startIndex), lines.lastLineBefore(node.endIndex)];
    if (ownerOfLine[line] && ownerOfLine[end]) continue;
    const measured = add("(anonymous)", line, end);
    for (let at = line; at <= end; at++) ownerOfLine[at] ??= measured;
  }
  for (const { name, node } of captures) {
    const owner = ownerOfLine[lines.lineAt(node.startIndex)];
    if (owner) owner.complexity += WEIGHTS[name] ?? 0;
  }
  return functions
    .map((each) => ({ ...each, complexity: Math.max(1, each.complexity) }))
    .sort((a, b) => a.line - b.line);
}
