import { search } from "../../tools/search.ts";
import { type Hit, printHits } from "../hits.ts";
import { toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: search,
  positionals: ["query"],
  examples: [
    "search RetryPolicy",
    "search 'fn \\w+_retry' -g shop --glob '*.rs'",
    "search -F -i 'todo(' -p . -C 2",
    "search -- --force",
  ],
  prepare(args) {
    if (!args.project && !args.group) args.scope ??= "all";
  },
  found: ({ results }) => results.length > 0,
  async present({ results, truncated, hits_returned }, view) {
    const hits = results.flatMap(({ project, file, lines }) => {
      const matching = new Set(lines.map(([line]) => line));
      // Neighbouring hits share context lines. A line's own hit wins, because its excerpt is cut around the match.
      const byLine = new Map<number, Hit>();
      for (const [hitLine, excerpt] of lines) {
        for (const [index, text] of excerpt.split("\n").entries()) {
          const line = Math.max(1, hitLine - view.args.context_lines) + index;
          if (line === hitLine || !byLine.has(line))
            byLine.set(line, { project, file, line, text, isContext: !matching.has(line) });
        }
      }
      return [...byLine.values()];
    });
    await printHits(view, hits);
    if (truncated) view.out.note(`stopped at ${hits_returned} lines; raise --limit or narrow the search`);
  },
});
