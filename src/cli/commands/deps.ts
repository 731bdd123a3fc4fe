import { LensError } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import { dependencies } from "../../graph/deps/dependencies.ts";
import { DIAGRAM_FORMATS, drawDiagram } from "../../graph/deps/diagram.ts";
import { deps, viewOf } from "../../tools/deps.ts";
import { type Flags, valuesOf } from "../command.ts";
import { joinRows, toolCommand } from "../tool-command.ts";

function formatOf(flags: Flags): (typeof DIAGRAM_FORMATS)[number] | undefined {
  const given = valuesOf(flags, "format").at(-1);
  const format = DIAGRAM_FORMATS.find((known) => known === given);
  if (given !== undefined && !format) throw new LensError(`Invalid --format ${quoted(given)}: use mermaid or dot.`);
  if (format && flags.json) throw new LensError("--format and --json are two kinds of output; give one.");
  return format;
}

export const command = toolCommand({
  tool: deps,
  positionals: ["project", "relative_path"],
  flags: { format: { type: "string", valueHint: DIAGRAM_FORMATS.join("|"), description: "Print a diagram" } },
  examples: [
    "deps --format mermaid",
    "deps billing src/tax.ts --view importers --depth 2",
    "deps billing src/main.ts --to src/db",
    "deps -p . --view cycles",
  ],
  prepare: (_args, flags) => void formatOf(flags),
  join: joinRows,
  found: ({ total }) => total > 0,
  async present({ fields, rows, external }, { out, args, flags, workspace }) {
    const format = formatOf(flags);
    if (format) {
      const found = await dependencies(workspace.newJob(), workspace, { ...args, view: viewOf(args) });
      for (const line of drawDiagram(found.rows, format)) out.line(line);
      return;
    }
    out.table(fields, rows);
    if (external) out.note(`external: ${external.join(", ")}`);
  },
});
