import { listFiles } from "../../tools/list-files.ts";
import { toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: listFiles,
  positionals: ["project"],
  examples: ["files billing", "files -p . --glob '*.go'", "files billing --depth 2"],
  join: (data, next) => ({ ...next, files: data.files.concat(next.files) }),
  found: ({ files }) => files.length > 0,
  present({ files }, { out }) {
    for (const file of files) out.line(file);
  },
});
