import type { Node, QueryCapture, QueryMatch } from "web-tree-sitter";
import type { Grammar } from "../languages/language.ts";
import type { DefinitionKind } from "../languages/shared/facts.ts";
import type { Parsed } from "./parser.ts";

const DEFINITION = "definition.";
const KIND = "kind.";

export interface Span {
  start: number;
  end: number;
}

/** A definition or a scope as a query matched it, before its place among the others is known. */
export interface Candidate extends Span {
  node: Node;
  kind: DefinitionKind;
  /** What the query took it for, before `findName` looked closer. */
  capturedKind: DefinitionKind;
  name: Span;
  /** A type that it belongs to without being written inside it, such as a method's receiver. */
  container?: Span;
  /** Where its signature ends, if the query says. */
  bodyStart?: number;
  /** The node of the function or class that it gives a name to. */
  valueId?: number;
  /** It lends its name to what it contains but defines nothing, like an `impl` block. */
  isScope: boolean;
  /** The `#set!` properties of its pattern. */
  flags: Record<string, unknown>;
  pattern: number;
}

export interface Captures {
  /** Outer before inner, then in source order. */
  candidates: Candidate[];
  decorators: Span[];
  imports: Span[];
  /** The full names that an import lists, by the offset of its module's name. */
  members: Map<number, string[]>;
  globalImports: string[];
  /** The parts of the package's name, which may be spread over several clauses. */
  packages: string[];
  /** Names exported apart from their definitions, as by `export { a }`. */
  exports: Set<string>;
}

const spanOf = (node: Node): Span => ({ start: node.startIndex, end: node.endIndex });
const lastOf = ({ captures }: QueryMatch): Node => (captures.at(-1) as QueryCapture).node;

/** Runs a grammar's query and sorts what it captures by meaning. */
export function collectCaptures({ grammar, text, matches }: Parsed): Captures {
  const captures: Captures = {
    candidates: [],
    decorators: [],
    imports: [],
    members: new Map(),
    globalImports: [],
    packages: [],
    exports: new Set(),
  };
  const textOf = (node: Node): string => text.slice(node.startIndex, node.endIndex);
  const byName = new Map<number, Candidate>();
  for (const match of matches(grammar.query)) {
    for (const { name, node } of match.captures) {
      if (name === "decorator") captures.decorators.push({ start: node.startIndex, end: lastOf(match).endIndex });
      else if (name === "import") captures.imports.push(spanOf(node));
      else if (name === "export") captures.exports.add(textOf(node));
      else if (name === "package") captures.packages.push(textOf(node));
      else if (name === "import.global") captures.globalImports.push(textOf(node));
      else if (name === "import.from") {
        const [module, separator] = [textOf(node), match.setProperties?.separator ?? ""];
        const prefix = module.endsWith(separator) ? module : module + separator;
        captures.members.getOrInsert(node.startIndex, []).push(prefix + textOf(lastOf(match)));
      } else if (name === "scope" || name.startsWith(DEFINITION)) {
        const candidate = candidateOf(match, name, node, grammar);
        // Where several patterns match one name, the first in the query file wins.
        if (candidate && candidate.pattern < (byName.get(candidate.name.start)?.pattern ?? Infinity)) {
          byName.set(candidate.name.start, candidate);
        }
      }
    }
  }
  // In `const a = function b() {}` there is one definition, not two.
  const values = new Set([...byName.values()].map(({ valueId }) => valueId));
  captures.candidates = [...byName.values()]
    .filter(({ node }) => !values.has(node.id))
    .sort((a, b) => a.start - b.start || b.end - a.end || a.name.start - b.name.start);
  captures.imports.sort((a, b) => a.start - b.start);
  return captures;
}

function candidateOf(match: QueryMatch, capture: string, node: Node, grammar: Grammar): Candidate | undefined {
  const captured = (wanted: string): Node | undefined => match.captures.find(({ name }) => name === wanted)?.node;
  const isScope = capture === "scope";
  const refined = match.captures.find(({ name }) => name.startsWith(KIND))?.name.slice(KIND.length);
  const kind = (refined ?? (isScope ? "class" : capture.slice(DEFINITION.length))) as DefinitionKind;
  const value = captured("value");
  const written = match.captures.findLast(({ name }) => name === "name")?.node;
  const named = written && (grammar.findName ? grammar.findName(written, kind, value) : { node: written, kind });
  if (!named) return undefined;
  // A name may run over several captures, such as a block's type and labels.
  const first = captured("name") as Node;
  const name = { start: (first === written ? named.node : first).startIndex, end: named.node.endIndex };
  // The parser invents an empty name to get past half-typed code.
  if (name.start === name.end) return undefined;
  const [container, body] = [captured("container"), captured("body") ?? value?.childForFieldName("body")];
  const end = node.endIndex;
  return {
    start: node.startIndex,
    end: body && body.startIndex >= end ? body.endIndex : end,
    node,
    kind: named.kind,
    capturedKind: kind,
    name,
    container: container && spanOf(container),
    bodyStart: body?.startIndex ?? captured("header")?.endIndex,
    valueId: value?.id,
    isScope,
    flags: match.setProperties ?? {},
    pattern: match.patternIndex,
  };
}
