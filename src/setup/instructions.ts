// The lines that tell an agent with a shell when to use this server, in the user's own instructions file.
import type { Edit } from "./edits.ts";

/** Each starts with `MARK`, which is how they are found again, also when a later release words them otherwise. */
const MARK = "- project-lens: ";
const LINES = [
  "its MCP tools see every repository on this machine, always current. Prefer them to grep, find, cat and git for reading code.",
  "`search` for text, `find_symbol` for a definition, `query` for how something works or a pasted stack trace.",
  "`trace` for callers and call chains, `impact` for what a change breaks, `git` for history, `endpoints` for routes and RPCs.",
  "`read_file` takes `symbol` or `path:40-50`. A reply's `partial` says what it left out.",
].map((line) => MARK + line);

const OUR_LINES = new RegExp(String.raw`(?:^${MARK}.*(?:\r?\n|$))+`, "gm");

export function instructionsEdit(file: string, isWanted: boolean): Edit {
  return {
    file,
    advice: "fix it, or add the lines by hand from setup --instructions --print",
    rewrite: (text) => (isWanted ? withInstructions(text) : withoutInstructions(text)),
  };
}

export function withInstructions(text: string): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const block = LINES.join(eol) + eol;
  const at = text.search(OUR_LINES);
  if (at >= 0) return text.slice(0, at) + block + text.slice(at).replace(OUR_LINES, "");
  return text === "" ? block : text + eol + block;
}

/** Also takes out the line end that `withInstructions` put before them. */
function withoutInstructions(text: string): string {
  const at = text.search(OUR_LINES);
  if (at < 0) return text;
  const rest = text.slice(at).replace(OUR_LINES, "");
  return rest === "" ? text.slice(0, at).replace(/\r?\n$/, "") : text.slice(0, at) + rest;
}
