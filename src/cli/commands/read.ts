import { readFile } from "../../tools/read-file.ts";
import { toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: readFile,
  positionals: ["project", "relative_path"],
  examples: ["read billing README.md", "read -p . src/main.go --offset 40 --limit 20"],
  present(text, { out, args }) {
    // The tool omits the newline after a line range or a truncation notice, and a shell expects one.
    const isPart = (args.limit ?? args.symbol) !== undefined || /\n\[truncated .*$/.test(text);
    out.text(isPart && !text.endsWith("\n") ? `${text}\n` : text);
  },
});
