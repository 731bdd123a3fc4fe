import { isAbsolute } from "node:path";
import { readFile } from "../../tools/read-file.ts";
import { toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: readFile,
  positionals: ["project", "relative_path"],
  requires: (flags, positionals) =>
    (flags.symbol || flags.symbols) && positionals.length === 0 && !flags["relative-path"]
      ? []
      : ["project", "relative_path"],
  examples: ["read billing README.md", "read src/main.go:40-60", "read --symbol Invoice.total --line-numbers"],
  async settle(args, flags, _workspace, out) {
    if (!flags.project && isAbsolute(String(args.relative_path))) args.project = undefined;
    // A budget is for a reader. What a pipe gets may be saved or compared, so it is whole.
    if (!out.isTerminal && !flags.json) args.max_tokens ??= Number.MAX_SAFE_INTEGER;
  },
  present(text, { out, args }) {
    // The tool omits the newline after a line range or a truncation notice, and a shell expects one.
    const isPart =
      (args.limit ?? args.symbol ?? args.symbols) !== undefined ||
      /\d-L?\d+$/.test(args.relative_path ?? "") ||
      /\n\[truncated .*$/.test(text);
    out.text(isPart && !text.endsWith("\n") ? `${text}\n` : text);
  },
});
