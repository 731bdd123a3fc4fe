import { MAX_TYPOS, typoDistance } from "../base/similarity.ts";
import type { Content } from "../index/content.ts";
import { LANGUAGES } from "../languages/index.ts";
import type { Definition } from "../languages/shared/facts.ts";

/** The ways in which a name can match, best first. In a `member` match, only the last segment is right. */
const MATCHES = ["exact", "case", "member", "partial", "typo"] as const;
export type Match = (typeof MATCHES)[number];

export interface Fit {
  match: Match;
  /** Only the definitions of the lowest rank are an answer. */
  rank: number;
  /** Orders those of one rank. */
  distance: number;
}

/** A definition, with all that a qualifier such as `tokio::` or `flask.app.` could name. */
export interface Placed {
  definition: Definition;
  /** Its project, its file and the modules around it. */
  surroundings(): string;
}

/** A shorter query is not matched inside other names, since it is part of too many. */
export const MIN_PARTIAL_LENGTH = 3;
/** What documentation and stack traces put after a name: `List<T>`, `get(String, int)`, `start_link/1`. */
const AFTER_NAME = /(?<=[\w?!])(?<!\boperator)(?:<[\w\s,.:?<>]+>)?(?:\([^()]*\)|\/\d+)?$/;
const SEPARATOR = /::|->|[.#\\/:]/;
// A query does not say which language it is in, so the rules of all apply.
const IMPLIED_NAMES = new Map(LANGUAGES.flatMap(({ impliedNames = [] }) => [...impliedNames]));
const ROOT_QUALIFIERS = new Set(LANGUAGES.map(({ rootQualifier }) => rootQualifier));

/** `retry_policy`, `retry-policy` and `RetryPolicy` are one name in different cases. */
export function foldCase(name: string): string {
  return name.replace(/[_-]/g, "").toLowerCase() || name;
}

const BEYOND_ASCII = 1 << 26;

/** One bit for each ASCII letter that some text has, in either case. */
function lettersOf(text: string, start: number, end: number): number {
  let letters = 0;
  for (let at = start; at < end; at++) {
    const letter = (text.charCodeAt(at) | 0x20) - 0x61;
    if (letter >= 0 && letter < 26) letters |= 1 << letter;
    else if (text.charCodeAt(at) > 0x7f) letters |= BEYOND_ASCII;
  }
  return letters;
}

/** A name as a caller typed it, which may be qualified in the way of any language. */
export class NameQuery {
  readonly text: string;
  /** The last segment. */
  readonly shortName: string;
  readonly folded: string;
  /** The longest word. A file may space or decorate a name otherwise, as with `operator ==`, but it has this. */
  readonly surestWord: string;
  private readonly qualifiers: string[];
  private readonly lowerCase: string;
  private readonly letters: number;

  constructor(typed: string) {
    this.text = typed.trim();
    const segments = this.text.replace(AFTER_NAME, "").split(SEPARATOR).filter(Boolean);
    this.shortName = segments.pop() ?? this.text;
    this.folded = foldCase(this.shortName);
    const words = this.shortName.match(/\w+|[^\0-\x7f]+/g) ?? [this.shortName];
    this.surestWord = words.reduce((longest, word) => (word.length > longest.length ? word : longest));
    this.qualifiers = segments;
    this.lowerCase = this.shortName.toLowerCase();
    this.letters = lettersOf(this.shortName, 0, this.shortName.length) & ~BEYOND_ASCII;
  }

  /** What a file says when it gives this name to something without writing it, as `module.exports = …` does. */
  get impliedBy(): string | undefined {
    return IMPLIED_NAMES.get(this.shortName);
  }

  /** The short names that an exact match can have. A heading or an operator may hold what looks like a separator. */
  get exactNames(): string[] {
    return [...new Set([this.shortName, this.text, this.text.slice(this.text.indexOf(".") + 1)])];
  }

  isExact(placed: Placed): boolean {
    const { name, shortName } = placed.definition;
    if (name === this.text || shortName === this.text) return true;
    return shortName === this.shortName && this.isQualifiedBy(placed, (text) => text);
  }

  /** How a short name resembles the one asked for, if at all. */
  similarityOf(shortName: string): { match: "case" | "partial" | "typo"; distance: number } | undefined {
    const folded = foldCase(shortName);
    if (folded === this.folded || folded === foldCase(this.text)) return { match: "case", distance: 0 };
    if (this.folded.length >= MIN_PARTIAL_LENGTH && folded.includes(this.folded)) {
      return { match: "partial", distance: folded.length - this.folded.length };
    }
    const distance = typoDistance(this.lowerCase, shortName.toLowerCase());
    return distance === undefined ? undefined : { match: "typo", distance };
  }

  /** The names that resemble the query, out of a text with one name on each line. */
  similarAmong(lines: string): string[] {
    const similar: string[] = [];
    for (let start = 0; start < lines.length; ) {
      const next = lines.indexOf("\n", start) + 1 || lines.length + 1;
      if (next - 1 > start && !this.cannotBeSimilar(lines, start, next - 1)) {
        const name = lines.slice(start, next - 1);
        if (this.similarityOf(name)) similar.push(name);
      }
      start = next;
    }
    return similar;
  }

  /** Rules out nearly every name without making a string of it, which counts when there are millions. */
  private cannotBeSimilar(text: string, start: number, end: number): boolean {
    const letters = lettersOf(text, start, end);
    let lacking = this.letters & ~letters;
    if (lacking === 0 || letters & BEYOND_ASCII) return false;
    if (Math.abs(end - start - this.lowerCase.length) > MAX_TYPOS) return true;
    for (let typo = 0; typo < MAX_TYPOS; typo++) lacking &= lacking - 1;
    return lacking !== 0;
  }

  fitOf(placed: Placed): Fit | undefined {
    if (this.isExact(placed)) return { match: "exact", rank: 0, distance: 0 };
    const { shortName } = placed.definition;
    const similarity = this.similarityOf(shortName);
    if (!similarity) return undefined;
    const isQualified = this.isQualifiedBy(placed, foldCase) || foldCase(shortName) === foldCase(this.text);
    if (isQualified) return { ...similarity, rank: MATCHES.indexOf(similarity.match) };
    // An inherited member is most likely declared near its class: `Flask.route` somewhere in flask.
    const around = foldCase(placed.surroundings());
    const distance = similarity.distance + this.qualifiers.filter((name) => !around.includes(foldCase(name))).length;
    if (shortName === this.shortName) return { match: "member", rank: MATCHES.indexOf("member"), distance };
    // A guess at both the name and its container comes after any other.
    return { match: similarity.match, rank: MATCHES.length + MATCHES.indexOf(similarity.match), distance };
  }

  /** Qualifiers name the definition's containers, from the inside out, and after those its surroundings. */
  private isQualifiedBy({ definition, surroundings }: Placed, fold: (text: string) => string): boolean {
    const containers = definition.name.slice(0, -definition.shortName.length).split(".").filter(Boolean);
    const rest = [...this.qualifiers];
    while (rest.length > 0 && containers.length > 0) {
      if (fold(rest.pop() as string) !== fold(containers.pop() as string)) return false;
    }
    if (rest.length === 0) return true;
    // Case tells the class `Flask` from the package `flask`, so it always counts here.
    const around = new Set(surroundings().replaceAll("-", "_").split(SEPARATOR));
    return rest.every((qualifier) => ROOT_QUALIFIERS.has(qualifier) || around.has(qualifier.replaceAll("-", "_")));
  }
}

/** `location` is the project's name and the file's path. */
export function placedIn(location: string, content: Content, definition: Definition): Placed {
  const surroundings = (): string => {
    const modules = content.facts?.definitions.filter(
      ({ kind, start, end }) =>
        kind === "module" && start <= definition.line && (definition.line <= end || start === end),
    );
    return [location, ...(modules ?? []).map(({ name }) => name)].join("/");
  };
  return { definition, surroundings };
}
