// What answers the questions: the executable, the same engine less one signal, or semble.
import { join } from "node:path";
import { answerQuery } from "../../../src/retrieval/query.ts";
import type { Signal } from "../../../src/retrieval/ranking/signals.ts";
import type { Workspace } from "../../../src/workspace/workspace.ts";
import type { Server } from "../../bench/harness.ts";
import type { Span } from "./cases.ts";

export interface Scope {
  checkout: string;
  /** The folder that the questions are about. */
  root?: string;
}

/** The rows for each query, best first. */
export type Searcher = (scope: Scope, queries: string[]) => Promise<Span[][]>;

/** Ten rows, and a budget that does not bind. */
export const UNBOUND = { limit: 10, max_tokens: 20_000 };

const FOOTER = /^calls \S+: |^\[route /;
const HEADING = /^(\S.*?):(\d+)-(\d+)(?: [^(].*| \(of .*)?$/;
const SEMBLE = `
import json, sys
from semble import SembleIndex
index = SembleIndex.from_path(sys.argv[1], model_path=sys.argv[2])
chunks = [[hit.chunk for hit in index.search(query, top_k=10)] for query in json.load(sys.stdin)]
json.dump([[dict(file=c.file_path, start=c.start_line, end=c.end_line) for c in row] for row in chunks], sys.stdout)`;

export function executable(server: Server, args: object): Searcher {
  return async ({ checkout, root }, queries) => {
    const found: Span[][] = [];
    for (const query of queries) {
      const text = await server.call("query", { query, project: checkout, path_prefix: root, ...args });
      if (/^partial:.*(?:unavailable|Still )/m.test(text)) throw new Error(`${query}: ${text.split("\n").at(-1)}`);
      found.push(spansIn(text));
    }
    return found;
  };
}

/** A strong hit's heading is followed by as many lines as it names, and a weak one's by none. */
export function spansIn(text: string): (Span & { hasLines: boolean })[] {
  const [lines, spans] = [text.split("\n"), [] as (Span & { hasLines: boolean })[]];
  let at = 0;
  for (let heading = HEADING.exec(lines[0] ?? ""); heading; heading = HEADING.exec(lines[at] ?? "")) {
    const span = { file: heading[1] as string, start: Number(heading[2]), end: Number(heading[3]) };
    const hasLines = !HEADING.test(lines[at + 1] ?? "") && !FOOTER.test(lines[at + 1] ?? "");
    spans.push({ ...span, hasLines });
    at += hasLines ? span.end - span.start + 2 : 1;
  }
  if (!FOOTER.test(lines[at] ?? "")) throw new Error(`A reply could not be read:\n${text}`);
  return spans;
}

export function ablated(workspace: Workspace, signal: Signal): Searcher {
  return async ({ checkout, root }, queries) => {
    const found: Span[][] = [];
    for (const query of queries) {
      const job = workspace.newJob();
      const scope = { projects: [await workspace.registry.resolve(job, checkout)], path_prefix: root || undefined };
      const { snippets } = await answerQuery(job, workspace, {
        query,
        ...scope,
        mode: "auto",
        ...UNBOUND,
        without: [signal],
      });
      found.push(snippets.map(({ passage, start, end }) => ({ file: passage.path, start, end })));
    }
    return found;
  };
}

export function semble(python: string, model: string, home: string): Searcher {
  return async ({ checkout, root = "" }, queries) => {
    const { stdout } = Bun.spawnSync([python, "-c", SEMBLE, join(checkout, root), model], {
      stdin: Buffer.from(JSON.stringify(queries)),
      stderr: "inherit",
      env: { ...process.env, HOME: home },
    });
    const found: Span[][] = JSON.parse(stdout.toString());
    return found.map((rows) => rows.map((row) => ({ ...row, file: join(root, row.file) })));
  };
}
