import { counted } from "../../base/text.ts";
import { trace } from "../../tools/trace.ts";
import { printHits } from "../hits.ts";
import { joinRows, toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: trace,
  positionals: ["symbol"],
  examples: [
    "trace Cart.add",
    "trace close -p . --relative-path src/pool.ts --depth 3",
    "trace Store --direction implementors",
    "trace MAX_RETRIES --direction references --guesses",
  ],
  join: joinRows,
  found: ({ rows }) => rows.length > 0,
  async present({ rows, candidates = [], unresolved }, view) {
    const { out, args } = view;
    const hits = rows.map(([project, file, line, symbol, text, confidence, depth]) => {
      const notes = [
        out.isTerminal && symbol && `in ${symbol}`,
        confidence !== "exact" && confidence,
        depth > 1 && `depth ${depth}`,
      ];
      const note = notes.filter(Boolean).join(", ");
      return { project, file, line, text: note ? `${text}  [${note}]` : text };
    });
    const choices = candidates.map(([project, file, line, kind, name]) => ({
      project,
      file,
      line,
      text: `${kind} ${name}`,
    }));
    await printHits(view, [...hits, ...choices]);
    if (unresolved > 0 && rows.length > 0 && !args.guesses) {
      out.note(`${counted(unresolved, "more line")} by name only; --guesses lists them`);
    }
  },
});
