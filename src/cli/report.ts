import type { Report } from "../tools/framework/replies.ts";
import type { Output } from "./output.ts";

/** Each section that has rows, as a table under its name. */
export function printReport(out: Output, { sections }: Report): void {
  const filled = sections.filter(({ rows }) => rows.length > 0);
  for (const section of filled) {
    if (section !== filled[0]) out.line();
    out.line([`# ${section.name}`, "bold"]);
    out.table(section.fields, section.rows);
  }
}
