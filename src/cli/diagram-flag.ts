import { LensError } from "../base/errors.ts";
import { quoted } from "../base/text.ts";
import { DIAGRAM_FORMATS } from "../graph/deps/diagram.ts";
import { type Flags, valuesOf } from "./command.ts";

export const diagramFlag = {
  format: { type: "string", valueHint: DIAGRAM_FORMATS.join("|"), description: "Print a diagram" },
} as const;

export function formatOf(flags: Flags): (typeof DIAGRAM_FORMATS)[number] | undefined {
  const given = valuesOf(flags, "format").at(-1);
  const format = DIAGRAM_FORMATS.find((known) => known === given);
  if (given !== undefined && !format) throw new LensError(`Invalid --format ${quoted(given)}: use mermaid or dot.`);
  if (format && flags.json) throw new LensError("--format and --json are two kinds of output; give one.");
  return format;
}
