// Asks two builds the same things, and keeps the verdicts.
import { compareReplies, type Difference, type Reply, VERDICTS, type Verdict, verdictOf } from "./compare.ts";
import type { Ask, Call, Lens } from "./lens.ts";

export type Pair<T> = [before: T, after: T];

const SHOWN_DIFFERENCES = 4;

export function both<T, U>(pair: Pair<T>, work: (side: T, at: 0 | 1) => U | Promise<U>): Promise<Pair<U>> {
  return Promise.all([work(pair[0], 0), work(pair[1], 1)]);
}

export function coldAsks([before, after]: Pair<Lens>): Pair<Ask> {
  return [before.cold, after.cold];
}

export class Comparison {
  /** The tools for which the earlier build gave data. Two equal errors say nothing about a tool's data. */
  readonly answeredTools = new Set<string>();
  private readonly errorCounts = new Map<string, number>();
  private readonly results: { part: string; subject: string; verdict: Verdict; differences: Difference[] }[] = [];

  /** `newBuilds` gives the two builds, each with an empty home. */
  constructor(readonly newBuilds: () => Pair<Lens>) {}

  record(part: string, subject: string, differences: Difference[]): void {
    this.results.push({ part, subject, verdict: verdictOf(differences), differences });
  }

  /** `otherData` is the verdict on a reply of the same shape with other data. */
  replies(part: string, subject: string, [before, after]: Pair<Reply>, otherData?: Difference["verdict"]): void {
    if ("error" in before && "error" in after) this.errorCounts.set(part, (this.errorCounts.get(part) ?? 0) + 1);
    const differences = compareReplies(stable(before), stable(after));
    if (otherData) for (const one of differences) if (one.verdict === "different data") one.verdict = otherData;
    this.record(part, subject, differences);
  }

  /** Makes each call of both builds. Where both give a cursor, the second pages are compared too. */
  async calls(part: string, asks: Pair<Ask>, calls: Call[], otherData?: Difference["verdict"]): Promise<void> {
    for (const [tool, args] of calls) {
      const subject = `${tool} ${JSON.stringify(args)}`;
      const replies = await both(asks, (ask) => ask([tool, args]));
      if ("data" in replies[0]) this.answeredTools.add(tool);
      this.replies(part, subject, replies, otherData);
      const cursors = replies.map((reply) => "data" in reply && (reply.data as { next_cursor?: string }).next_cursor);
      if (!cursors.every(Boolean)) continue;
      const pages = await both(asks, (ask, at) => ask([tool, { ...args, cursor: cursors[at] }]));
      this.replies(part, `${subject}, second page`, pages, otherData);
    }
  }

  async commands(part: string, builds: Pair<Lens>, lines: string[][]): Promise<void> {
    for (const args of lines) this.replies(part, args.join(" "), await both(builds, (lens) => lens.command(args)));
  }

  /** Prints every difference and a table of counts, and returns the worst verdict. */
  report(): Verdict {
    for (const verdict of VERDICTS.slice(1)) {
      const results = this.results.filter((result) => result.verdict === verdict);
      if (results.length > 0) console.log(`\n## ${verdict}\n`);
      for (const { part, subject, differences } of results) {
        console.log(`${part}: ${subject}`);
        const worst = differences.filter((difference) => difference.verdict === verdict);
        for (const { detail } of worst.slice(0, SHOWN_DIFFERENCES)) console.log(`    ${detail}`);
        if (worst.length > SHOWN_DIFFERENCES) console.log(`    and ${worst.length - SHOWN_DIFFERENCES} more`);
      }
    }
    console.log(`\n| Part | ${VERDICTS.join(" | ")} | an error in both |\n|---|---|---|---|---|---|`);
    for (const [part, results] of Map.groupBy(this.results, ({ part }) => part)) {
      const counts = VERDICTS.map((verdict) => results.filter((result) => result.verdict === verdict).length);
      console.log(`| ${part} | ${counts.join(" | ")} | ${this.errorCounts.get(part) ?? 0} |`);
    }
    return verdictOf(this.results.flatMap(({ differences }) => differences));
  }
}

interface Table {
  name?: string;
  fields: string[];
  rows: unknown[][];
}

/** Replaces what differs between two runs of one build: homes, cursors, durations, and the state of the machine. */
function stable(reply: Reply): Reply {
  return JSON.parse(JSON.stringify(reply).replaceAll(/home-[A-Za-z0-9]{6}\b/g, "home"), (key, value) => {
    if (key === "next_cursor" && typeof value === "string") return "a cursor";
    if (key === "duration_ms" && typeof value === "number") return 0;
    // Which hits a truncated search keeps may vary, and so may whether they all fit the reply.
    if (value?.hits_returned !== undefined && value.truncated)
      return { ...value, files_matched: 0, hits_returned: 0, results: [], partial: undefined };
    return Array.isArray(value?.fields) && Array.isArray(value.rows) ? stableTable(value) : value;
  });
}

function stableTable(table: Table): Table {
  const isUnstable = (row: unknown[], column: number): boolean =>
    table.fields[column] === "index_bytes" || (table.name === "engines" && row[0] === "parser" && column > 0);
  const rows = table.rows.map((row) => row.map((cell, column) => (isUnstable(row, column) ? typeof cell : cell)));
  // The limits are compared by name, with the config's keys.
  return { ...table, rows: table.name === "limits" ? [] : rows };
}
