import type * as z from "zod";
import type { View } from "./tool-command.ts";

export interface Hit {
  project: string;
  file: string;
  line: number;
  text: string;
  /** Whether the line is context around a hit, and not a hit itself. */
  isContext?: boolean;
}

/** Prints hits under a heading for each file on a terminal, and as grep's `/absolute/path:line:text` in a pipe. */
export async function printHits(
  { out, pathOf }: Pick<View<z.ZodRawShape>, "out" | "pathOf">,
  hits: readonly Hit[],
): Promise<void> {
  let heading: string | undefined;
  for (const { project, file, line, text, isContext } of hits) {
    const path = await pathOf(project, file);
    const separator = isContext ? "-" : ":";
    if (!out.isTerminal) {
      out.line(`${path}${separator}${line}${separator}${text}`);
      continue;
    }
    if (path !== heading) {
      if (heading) out.line();
      out.line([project, "cyan"], " ", [file, "magenta"]);
      heading = path;
    }
    out.line([String(line).padStart(5), isContext ? "dim" : "green"], `${separator} `, [
      text,
      isContext ? "dim" : undefined,
    ]);
  }
}
