import { languageById, languageOf } from "../languages/index.ts";
import { Lines } from "../languages/shared/source-text.ts";
import { factsOfTree } from "./extract.ts";
import { type Parsed, type ParseOptions, withTree } from "./parser.ts";

/**
 * The captures of a grammar's `branches` query. `@branch` adds a path. `@exhaustive` takes one away, for a match that
 * must take one of its arms. `@anonymous` is a function without a name, measured apart where no named one holds it.
 */
const WEIGHTS: Record<string, number> = { branch: 1, exhaustive: -1 };

export interface FunctionComplexity {
  name: string;
  line: number;
  end: number;
  /** Cyclomatic: one more than its number of branches. */
  complexity: number;
}

export function canMeasure(languageId: string | undefined): boolean {
  return languageById(languageId)?.grammar?.branches !== undefined;
}

/** Each function of a file, in source order. A named inner function counts for itself alone. */
export async function measureComplexity(
  path: string,
  text: string,
  options: ParseOptions,
): Promise<FunctionComplexity[]> {
  const language = languageOf(path, text);
  return language?.grammar ? withTree({ language, path, text }, options, (parsed) => measureTree(parsed, text)) : [];
}

function measureTree(parsed: Parsed, text: string): FunctionComplexity[] {
  const query = parsed.grammar.branches;
  if (query === undefined) return [];
  const lines = new Lines(parsed.text);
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
    if ((kind !== "function" && kind !== "method") || name === parsed.component) continue;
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
