import { notes } from "../../../tools/notes.ts";
import { toolCommand } from "../../tool-command.ts";

export const readAction = toolCommand({
  tool: notes,
  positionals: ["project", "name"],
  examples: ["notes", "notes billing Build", "notes --query 'rotate the keys'", "notes -p . --view stale"],
  join(data, next) {
    if ("content" in next) return { ...next, content: ("content" in data ? data.content : "") + next.content };
    return { ...next, rows: [...("rows" in data ? data.rows : []), ...next.rows] };
  },
  found: (data) => ("content" in data ? data.content !== "" || data.keywords !== undefined : data.rows.length > 0),
  present(data, { out }) {
    if (!("content" in data)) {
      out.table(
        data.fields,
        data.rows.map((row) => row.map((cell) => (typeof cell === "string" ? cell.replace(/\s*\n\s*/g, " ") : cell))),
      );
      return;
    }
    if (data.content !== "") out.text(data.content.replace(/\n?$/, "\n"));
    if (data.keywords?.length) out.line(["keywords: ", "dim"], data.keywords.join(", "));
  },
});
