import { clip } from "../base/text.ts";
import type { Grammar } from "../languages/language.ts";
import { type Definition, type DefinitionKind, isCallable, isType } from "../languages/shared/facts.ts";
import { typeName } from "../languages/shared/names.ts";
import type { Lines } from "../languages/shared/source-text.ts";
import type { Candidate, Captures } from "./captures.ts";
import { Layout } from "./layout.ts";
import type { Parsed } from "./parser.ts";

const VALUES = new Set<DefinitionKind>(["variable", "constant", "field"]);
const UPPER_CASE = /^_*[A-Z][A-Z0-9_]+$/;
/** Bounds on a name, so that absurd nesting cannot make the facts far larger than the file. */
const NAME_SEGMENTS = 12;
const SEGMENT_LENGTH = 200;

/** A definition or scope that is still open at the place being read. */
interface Owner {
  candidate: Candidate;
  kind: DefinitionKind;
  path: string[];
  /** The innermost definition: itself, unless it is only a scope. */
  index: number;
  head: string;
  exported: boolean;
}

/** Nests what a query captured, which settles each definition's full name, kind and visibility. */
export function buildDefinitions(captures: Captures, lines: Lines, parsed: Parsed): Definition[] {
  const { grammar } = parsed;
  const layout = new Layout(lines, parsed, captures.decorators);
  const definitions: Definition[] = [];
  const open: Owner[] = [];
  for (const candidate of captures.candidates) {
    while ((open.at(-1)?.candidate.end ?? Infinity) <= candidate.start) open.pop();
    const enclosing = open.findLastIndex((each) => encloses(each, candidate));
    const owner = open["sibling" in candidate.flags ? enclosing - 1 : enclosing];
    if ("ignore" in candidate.flags || isLocal(candidate, owner)) continue;
    const written = writtenPath(candidate, lines.text, grammar);
    const shortName = written.at(-1);
    if (!shortName || (shortName === "_" && VALUES.has(candidate.kind))) continue;

    const path = [...(owner?.path ?? []), ...written].slice(-NAME_SEGMENTS);
    const kind = settleKind(candidate, shortName, written.length > 1, owner);
    const { head, ...place } = layout.place(candidate, shortName, definitions.at(-1)?.line ?? 0);
    const exported =
      !isCallable(owner) &&
      ((!owner && captures.exports.has(written[0] as string)) || grammar.isExported({ shortName, kind, head, owner }));
    const parent = owner?.index ?? -1;
    const definition = { name: path.join("."), shortName, kind, ...place, parent, exported };
    const index = candidate.isScope ? parent : add(definitions, definition, "clause" in candidate.flags);
    if ("leaf" in candidate.flags) continue;
    open.push({
      candidate,
      kind,
      path: "namespace" in candidate.flags ? (owner?.path ?? []) : path,
      index,
      head,
      exported,
    });
  }
  return definitions;
}

/** Adds a definition and returns its index. A further clause of the previous function extends that function instead. */
function add(definitions: Definition[], definition: Definition, isClause: boolean): number {
  let index = isClause ? definitions.length - 1 : -1;
  while (index > definition.parent && definitions[index]?.parent !== definition.parent) {
    index = definitions[index]?.parent ?? -1;
  }
  const sibling = definitions[index];
  if (sibling?.name !== definition.name || sibling.parent !== definition.parent)
    return definitions.push(definition) - 1;
  sibling.end = definition.end;
  return index;
}

/** Names that share one declaration, as in `int a, b`, do not enclose each other. */
function encloses({ candidate: outer }: Owner, inner: Candidate): boolean {
  return inner.end <= outer.end && (inner.start > outer.start || inner.end < outer.end);
}

function isLocal({ capturedKind }: Candidate, owner: Owner | undefined): boolean {
  return owner !== undefined && VALUES.has(capturedKind) && (isCallable(owner) || VALUES.has(owner.kind));
}

function writtenPath({ name, container, isScope }: Candidate, text: string, grammar: Grammar): string[] {
  const written = text.slice(name.start, name.end);
  const path = isScope ? [typeName(written)] : (grammar.splitName?.(written) ?? [written]);
  if (container) path.unshift(typeName(text.slice(container.start, container.end)));
  return path.map((segment) => clip(segment, SEGMENT_LENGTH));
}

/** A query says "function" or "variable"; where it stands may make it a method, a field or a constant. */
function settleKind({ kind }: Candidate, shortName: string, qualified: boolean, owner?: Owner): DefinitionKind {
  const isMember = owner !== undefined && isType(owner);
  if (kind === "function" && (isMember || qualified)) return "method";
  if (kind !== "variable") return kind;
  if (UPPER_CASE.test(shortName)) return "constant";
  return isMember ? "field" : "variable";
}
