// What text a regex needs in order to match. It reads ripgrep's syntax, and takes whatever it does not know for "anything".
import { matchesRawBytes, piecesOf } from "../../files/ripgrep/pattern.ts";
import { gramsOf } from "./signature.ts";

/** All of the grams, and for each list of alternatives, one of those. */
export interface Requirement {
  grams: number[];
  choices: Requirement[][];
}

/** A part of a pattern: the few texts that it can match, or else what its matches must hold. */
type Part = string[] | Requirement;

const MAX_TEXTS = 16;
const MAX_DEPTH = 100;
const ANYTHING: Requirement = { grams: [], choices: [] };
const NOTHING_TO_MATCH = /^(?:[$^]|\\[bBAz<>])$/;

const isAnything = ({ grams, choices }: Requirement): boolean => grams.length + choices.length === 0;

function oneOf(options: Requirement[]): Requirement {
  if (options.length === 1) return options[0] as Requirement;
  if (options.some(isAnything)) return ANYTHING;
  // What all have in common is tested once, and first.
  const grams = options[0]?.grams.filter((gram) => options.every((option) => option.grams.includes(gram))) ?? [];
  return { grams, choices: [options] };
}

function requirementOf(part: Part): Requirement {
  return Array.isArray(part) ? oneOf(part.map((text) => ({ grams: gramsOf(text), choices: [] }))) : part;
}

/** Undefined when the patterns can match without any particular gram. */
export function requiredBy(patterns: readonly string[]): Requirement | undefined {
  // With the flag `x`, spaces and comments are no text.
  if (patterns.some((pattern) => matchesRawBytes(pattern) || /\(\?[a-zA-Z-]*x/.test(pattern))) return undefined;
  const required = oneOf(patterns.map((pattern) => requirementOf(new Reader(piecesOf(pattern)).alternatives(0))));
  return isAnything(required) ? undefined : required;
}

class Reader {
  private at = 0;

  constructor(private readonly pieces: string[]) {}

  alternatives(depth: number): Part {
    const options = [this.sequence(depth)];
    while (this.skip("|")) options.push(this.sequence(depth));
    const texts = options.every(Array.isArray) ? options.flat() : undefined;
    return texts && texts.length <= MAX_TEXTS ? texts : oneOf(options.map(requirementOf));
  }

  private sequence(depth: number): Part {
    const done: Part[] = [];
    let texts = [""];
    while (!["|", ")", undefined].includes(this.pieces[this.at])) {
      const part = this.repeated(this.atom(depth));
      if (Array.isArray(part) && texts.length * part.length <= MAX_TEXTS)
        texts = texts.flatMap((before) => part.map((text) => before + text));
      else {
        done.push(texts, ...(Array.isArray(part) ? [] : [part]));
        texts = Array.isArray(part) ? part : [""];
      }
    }
    if (done.length === 0) return texts;
    const all = [...done, texts].map(requirementOf);
    return { grams: all.flatMap(({ grams }) => grams), choices: all.flatMap(({ choices }) => choices) };
  }

  private repeated(atom: Part): Part {
    let part = atom;
    for (;;) {
      if (this.skip("?")) part = Array.isArray(part) ? ["", ...part] : ANYTHING;
      else if (this.skip("*")) part = ANYTHING;
      else if (this.skip("+")) part = requirementOf(part);
      else if (this.skip("{")) part = /^\s*0*[1-9]/.test(this.until("}")) ? requirementOf(part) : ANYTHING;
      else return part;
    }
  }

  private atom(depth: number): Part {
    const piece = this.pieces[this.at++] as string;
    if (piece === "(") return this.group(depth);
    if (piece.startsWith("[")) return this.characterClass(piece === "[^");
    if (piece === "\\b" && this.pieces[this.at] === "{" && /[a-z]/.test(this.pieces[this.at + 1] ?? ""))
      this.until("}");
    if (NOTHING_TO_MATCH.test(piece)) return [""];
    if (piece === "\\U") this.at += 8;
    const literal = literalOf(piece);
    return literal === undefined || piece === "." ? ANYTHING : [literal];
  }

  private group(depth: number): Part {
    if (depth > MAX_DEPTH) this.at = this.pieces.length;
    if (this.skip("?")) {
      if (this.skip("P") || this.pieces[this.at] === "<") this.until(">");
      else while (/^[a-zA-Z-]$/.test(this.pieces[this.at] ?? "")) this.at++;
      this.skip(":");
    }
    const inside = this.alternatives(depth + 1);
    return this.skip(")") ? inside : ANYTHING;
  }

  /** Only a plain list of characters, such as `[Ff]`, says anything. */
  private characterClass(isNegated: boolean): Part {
    const members: (string | undefined)[] = [];
    for (let first = true; this.at < this.pieces.length; first = false) {
      const piece = this.pieces[this.at++] as string;
      if (piece === "]" && !first) break;
      if (piece.startsWith("[")) this.characterClass(true);
      members.push(/^[-[&~]/.test(piece) ? undefined : literalOf(piece));
    }
    const isPlain = !isNegated && members.length <= MAX_TEXTS && !members.includes(undefined);
    return isPlain ? (members as string[]) : ANYTHING;
  }

  private skip(piece: string): boolean {
    return this.pieces[this.at] === piece && ++this.at > 0;
  }

  private until(end: string): string {
    const start = this.at;
    while (this.at < this.pieces.length && !this.skip(end)) this.at++;
    return this.pieces.slice(start, this.at).join("");
  }
}

/** Line ends are left out, since a file's may be shown otherwise than they are saved. */
function literalOf(piece: string): string | undefined {
  if (piece.startsWith("\\")) return /^\\[ -/:-@[-`{-~]$/.test(piece) ? piece.slice(1) : undefined;
  return /[\r\n]/.test(piece) ? undefined : piece;
}
