import { readFile } from "../../tools/read-file.ts";
import { toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: readFile,
  positionals: ["project", "relative_path"],
  examples: ["read billing README.md", "read -p . src/main.go --offset 40 --limit 20"],
  present(text, { out, args }) {
    // The tool leaves off the line end of a range's last line, which a shell expects.
    out.text((args.limit ?? args.symbol) !== undefined && !text.endsWith("\n") ? `${text}\n` : text);
  },
});
