import { splitLines } from "../../base/text.ts";
import { SHORT_SHA_LENGTH } from "../../git/storage/format.ts";
import { briefRows, releaseNote, type StatusData, statusHeading, statusLines } from "../../tools/git/render.ts";
import { git } from "../../tools/git.ts";
import { valuesOf } from "../command.ts";
import type { Output, Style } from "../output.ts";
import { projectArgument, toolCommand } from "../tool-command.ts";
import { placePositionals, settleWords } from "./git/words.ts";

const EVERYTHING = 1e9;
const GIT_SPELLINGS = { grep: "query", after: "since", before: "until" };
const PATCH_STYLES: [RegExp, Style][] = [
  [/^(diff --git |--- |\+\+\+ )/, "bold"],
  [/^commit /, "yellow"],
  [/^@@/, "cyan"],
  [/^\+/, "green"],
  [/^-/, "red"],
];

function printPatch(out: Output, text: string): void {
  for (const line of splitLines(text))
    out.line([line.replace(/\r$/, ""), PATCH_STYLES.find(([start]) => start.test(line))?.[1]]);
}

function printStatus(out: Output, status: StatusData): void {
  out.line([statusHeading(status), "dim"]);
  for (const line of statusLines(status))
    out.line([line.slice(0, 1), line.startsWith("?") ? "red" : "green"], [line.slice(1, 2), "red"], line.slice(2));
}

export const command = toolCommand({
  tool: git,
  positionals: ["project", "action", "revision", "relative_path"],
  requires: () => ["project", "action"],
  flags: Object.fromEntries(
    Object.entries(GIT_SPELLINGS).map(([flag, name]) => [
      flag,
      { type: "string", description: `The same as --${name}` },
    ]),
  ),
  examples: [
    "git billing status",
    "git log src/tax.go --since 7d",
    "git log -S retry_budget -5",
    "git log --scope all --author me --since 7d",
    "git billing api v1.2..HEAD",
    "git billing diff main...HEAD",
    "git billing show v1.2 src/tax.go",
    "git blame src/tax.go --offset 40 --limit 20",
  ],
  prepare(args, flags) {
    for (const [flag, name] of Object.entries(GIT_SPELLINGS))
      if (flags[flag]) args[name] = valuesOf(flags, flag).join("|");
    placePositionals(args, flags);
    if (args.project === projectArgument(".") && !flags.project && (args.group || args.scope)) delete args.project;
    // Text output has no token limit, except for a log without `--since`, which would print the whole history.
    if (!flags.json && (args.action !== "log" || args.since)) args.max_tokens ??= EVERYTHING;
  },
  settle: settleWords,
  found: (data) => ("text" in data ? data.text !== "" : data.rows.length > 0),
  present(data, { out }) {
    if (!("text" in data)) {
      if (out.isTerminal && "branch" in data) printStatus(out, data);
      else out.table(data.fields, out.isTerminal ? briefRows(data) : data.rows);
      for (const [name, project, file, line] of ("used_by" in data && data.used_by?.rows) || [])
        out.note(`${name} is used by ${project} ${file}:${line}`);
      for (const [sha, tags] of Object.entries(("released_in" in data && data.released_in) || {}))
        out.note(`${sha.slice(0, SHORT_SHA_LENGTH)} ${releaseNote(tags)}`);
    } else if (out.isTerminal && data.text.includes("\ndiff --git ")) printPatch(out, data.text);
    else out.text(data.text);
  },
});
