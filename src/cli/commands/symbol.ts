import { findSymbol, GUESSES } from "../../tools/find-symbol.ts";
import { namedSignature } from "../../tools/symbol-rows.ts";
import { printHits } from "../hits.ts";
import { toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: findSymbol,
  positionals: ["name"],
  examples: ["symbol RetryPolicy", "symbol Flask.run -p flask --body", "symbol spawn -g rust --kind function"],
  found: ({ rows }) => rows.length > 0,
  async present({ rows, match }, view) {
    if (match) view.out.note(GUESSES[match]);
    const hits = rows.map(([project, file, line, , , name, signature]) => {
      return { project, file, line, text: namedSignature(name, signature) };
    });
    if (!view.args.body) return printHits(view, hits);
    for (const [index, hit] of hits.entries()) {
      await printHits(view, [hit]);
      view.out.text(`${rows[index]?.[7]}\n\n`);
    }
  },
});
