import { explainableQuery, summaryOf } from "../../tools/query.ts";
import { toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: explainableQuery,
  positionals: ["query"],
  examples: [
    "query 'how are routes registered' -p flask",
    "query 'who calls retry_request' -g shop",
    "query 'session cookie expiry' -p . --explain",
  ],
  found: ({ matched }) => matched > 0,
  async present(data, { out, pathOf }) {
    for (const [index, [project, file, start, end, symbol, text]] of data.rows.entries()) {
      const path = await pathOf(project, file);
      const signals = Object.entries(data.signals?.[index] ?? {}).map(([name, value]) => `${name} ${value.toFixed(2)}`);
      if (out.isTerminal)
        out.line([project, "cyan"], " ", [`${file}:${start}-${end}`, "magenta"], " ", [symbol ?? "", "bold"]);
      if (signals.length > 0)
        out.line(out.isTerminal ? [signals.join(", "), "yellow"] : `${path}:${start}:# ${signals.join(", ")}`);
      for (const [offset, line] of text.split("\n").entries()) {
        if (out.isTerminal) out.line([String(start + offset).padStart(5), "green"], `  ${line}`);
        else out.line(`${path}:${start + offset}:${line}`);
      }
      if (out.isTerminal) out.line();
    }
    if (!out.isTerminal) {
      if (data.limited_by) out.note(summaryOf(data));
      return;
    }
    for (const { file, symbols } of data.calls ?? [])
      out.line(["calls ", "dim"], [file, "magenta"], ` ${symbols.join(", ")}`);
    out.line([`${summaryOf(data)}; about ${data.tokens} of ${data.max_tokens} tokens`, "dim"]);
  },
});
