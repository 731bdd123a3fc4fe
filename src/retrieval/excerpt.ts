// Which lines of a passage to show when not all of them fit.
import { clip } from "../base/text.ts";
import { tokenWeight } from "../base/tokens.ts";
import { termSetOf } from "../syntax/term-scanner.ts";
import { sharesOf, type WeighedQueryTerm } from "./ranking/evidence.ts";

/** What showing the declaration is worth, beside 1 for a line that has the whole question. */
const DECLARATION_WORTH = 1.5;
const ANCHOR_WORTH = 1e6;
/** No line of more characters than this is worth measuring: it is cut anyway. */
const LONGEST_LINE = 2000;

export interface Excerpt {
  start: number;
  end: number;
  text: string;
  tokens: number;
  isCut: boolean;
}

export interface Focus {
  queryTerms: readonly WeighedQueryTerm[];
  /** A line that must be shown. */
  anchor?: number;
  /** The line of the enclosing definition's name. */
  declaration?: number;
}

/** A passage's lines, with what each costs. */
export class Excerpts {
  readonly wholeTokens: number;
  private readonly lines: string[];
  private readonly costs: number[];

  constructor(
    private readonly whole: readonly string[],
    /** The number of the first line. */
    private readonly first: number,
    private readonly focus: Focus,
  ) {
    this.lines = whole.map((line) => clip(line, LONGEST_LINE));
    // A blank line shares the token of the line break before it.
    this.costs = this.lines.map((line) => (line === "" ? 0.25 : tokenWeight(`${line}\n`)));
    this.wholeTokens = this.costs.reduce((sum, cost) => sum + cost, 0);
  }

  /** The run of whole lines that says most within `tokens`; part of one line if that is all that fits. */
  within(tokens: number): Excerpt {
    const { lines, costs } = this;
    let [from, to] = this.wholeTokens <= tokens ? [0, lines.length] : this.bestWindow(tokens);
    while (to - from > 1 && lines[from]?.trim() === "") from++;
    while (to - from > 1 && lines[to - 1]?.trim() === "") to--;
    let text = lines.slice(from, to).join("\n");
    let cost = costs.slice(from, to).reduce((sum, each) => sum + each, 0);
    for (; cost > tokens && text.length > 1; cost = tokenWeight(`${text}\n`)) {
      text = clip(text, Math.max(1, Math.min(text.length - 1, Math.floor((text.length * tokens) / cost))));
    }
    return {
      start: this.first + from,
      end: this.first + to - 1,
      text,
      tokens: cost,
      isCut: text !== this.whole.join("\n"),
    };
  }

  /** One line: the anchor, or else the declaration. */
  lineWithin(tokens: number): Excerpt {
    const { first, lines, focus } = this;
    const at = Math.min(focus.anchor ?? focus.declaration ?? first, first + lines.length - 1);
    const excerpt = new Excerpts(lines.slice(at - first, at - first + 1), at, focus).within(tokens);
    return { ...excerpt, isCut: excerpt.isCut || lines.length > 1 };
  }

  private bestWindow(tokens: number): [from: number, to: number] {
    const { costs } = this;
    const worths = this.worths();
    const { anchor, declaration = this.first } = this.focus;
    const natural = anchor === undefined || anchor === declaration ? declaration - this.first : anchor - this.first - 2;
    let best = { from: 0, to: 1, merit: -Infinity };
    let [to, cost, worth] = [0, 0, 0];
    for (let from = 0; from < costs.length; from++) {
      for (; to < costs.length && (to === from || cost + (costs[to] as number) <= tokens); to++) {
        cost += costs[to] as number;
        worth += worths[to] as number;
      }
      // Of windows that say as much, the one that starts where a reader would.
      const merit = worth - Math.abs(from - natural) / 1000;
      if (merit > best.merit) best = { from, to, merit };
      if (to === costs.length) break;
      cost -= costs[from] as number;
      worth -= worths[from] as number;
    }
    return [best.from, best.to];
  }

  private worths(): number[] {
    const { queryTerms, anchor, declaration } = this.focus;
    return this.lines.map((text, index) => {
      const line = this.first + index;
      if (anchor !== undefined) return line === anchor ? ANCHOR_WORTH : 0;
      const terms = termSetOf(text);
      // Squared, so that one line with much of the question beats many lines with one word of it.
      const worth = sharesOf(queryTerms.filter(({ term }) => terms.has(term))) ** 2;
      return (
        worth * (index + this.first < (declaration ?? 0) ? 0.5 : 1) + (line === declaration ? DECLARATION_WORTH : 0)
      );
    });
  }
}
