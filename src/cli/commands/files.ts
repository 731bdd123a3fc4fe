import { listFiles } from "../../tools/list-files.ts";
import { joinRows, toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: listFiles,
  positionals: ["project"],
  requires: (flags) => (flags.group || flags.scope ? [] : ["project"]),
  examples: [
    "files billing",
    "files -p . --glob '*.go'",
    "files billing --depth 2",
    "files --scope all --glob Dockerfile",
  ],
  join: (data, next) =>
    "rows" in data
      ? joinRows(data, next as typeof data)
      : { ...next, files: data.files.concat((next as typeof data).files) },
  found: (data) => ("rows" in data ? data.rows : data.files).length > 0,
  present(data, { out }) {
    if ("rows" in data) out.table(data.fields, data.rows);
    else for (const file of data.files) out.line(file);
  },
});
