// Asks the `git` tool and real git the same question. Each function returns both answers in one form.
import { rmSync } from "node:fs";
import { join } from "node:path";

export interface Answer {
  rows: (string | number)[][];
  text: string;
  total: number;
  next_cursor?: string;
  renamed_from?: Record<string, string>;
  partial?: string[];
}

export interface Subject {
  /** The tool's data for this repository. */
  ask(args: Record<string, unknown>): Answer | Promise<Answer>;
  /** Real git's stdout in this repository. */
  git(args: string[], options?: { stdin?: string; env?: Record<string, string> }): string;
  /** A folder outside the repository. */
  scratch: string;
}

export type Pair<Value> = [ours: Value, theirs: Value];

const EVERYTHING = { max_tokens: 1e9 };

const linesOf = (text: string): string[] => text.split("\n").filter(Boolean);
const pathArguments = (path?: string): string[] => (path ? ["--", `:(literal)${path}`] : ["--"]);

export async function statusPair({ ask, git }: Subject, path?: string): Promise<Pair<string>> {
  const { rows, renamed_from = {} } = await ask({ action: "status", relative_path: path, ...EVERYTHING });
  const ours = rows.map(
    ([status, name = ""]) => `${status} ${name}\0${Object.hasOwn(renamed_from, name) ? `${renamed_from[name]}\0` : ""}`,
  );
  return [ours.join(""), git(["--no-optional-locks", "status", "--porcelain", "-z", ...pathArguments(path)])];
}

export async function refsPair({ ask, git }: Subject): Promise<Pair<string[]>> {
  const { rows } = await ask({ action: "refs", ...EVERYTHING });
  const theirs = git([
    "for-each-ref",
    "--format=%(refname) %(objectname) %(creatordate:iso-strict)",
    "refs/heads",
    "refs/remotes",
    "refs/tags",
  ]);
  return [rows.map((row) => row.join(" ")), linesOf(theirs)];
}

export async function logPair({ ask, git }: Subject, revision = "HEAD", path?: string): Promise<Pair<string[]>> {
  const { rows } = await ask({ action: "log", revision, relative_path: path, ...EVERYTHING });
  const theirs = git(["log", "--format=%H %aI %aN %s", revision, ...pathArguments(path)]);
  // Before 2.45, git wrote UTC as an offset.
  return [rows.map((row) => row.join(" ")), linesOf(theirs).map((line) => line.replace(/^(\S+ \S+)\+00:00/, "$1Z"))];
}

export async function filePair({ ask, git }: Subject, revision: string, path: string): Promise<Pair<string>> {
  const { text } = await ask({ action: "show", revision, relative_path: path, ...EVERYTHING });
  return [
    text,
    git(["show", `${revision}:${path}`])
      .replaceAll("\r\n", "\n")
      .replace(/^\ufeff/, ""),
  ];
}

/** The commit of each line. */
export async function blamePair({ ask, git }: Subject, path: string, revision?: string): Promise<Pair<string[]>> {
  const { rows } = await ask({ action: "blame", revision, relative_path: path, ...EVERYTHING });
  const theirs = git(["blame", "--porcelain", ...(revision ? [revision] : []), "--", path]);
  return [
    rows.flatMap(([start, end, sha]) => Array(Number(end) - Number(start) + 1).fill(sha)),
    theirs.split("\n").flatMap((line) => /^([0-9a-f]{40,64}) \d+ \d+/.exec(line)?.[1] ?? []),
  ];
}

/** The patches alone, without the summary before them, and without what git varies: hash lengths and hunk headings. */
export function barePatch(text: string): string {
  const start = text.search(/^diff --git /m);
  return (start < 0 ? "" : text.slice(start))
    .replace(/^(index \w{7})\w*(\.\.\w{7})\w*/gm, "$1$2")
    .replace(/(\n@@ [^@]+ @@)[^\n]*/g, "$1");
}

/** The tree that `patch` makes of `base`. */
export function treeAfter({ git, scratch }: Subject, base: string, patch: string): string {
  const env = { GIT_INDEX_FILE: join(scratch, "index") };
  const plain = ["-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"];
  rmSync(env.GIT_INDEX_FILE, { force: true });
  git([...plain, "read-tree", base], { env });
  if (barePatch(patch) !== "") git([...plain, "apply", "--cached", "--whitespace=nowarn"], { env, stdin: patch });
  return git([...plain, "write-tree", "--missing-ok"], { env }).trim();
}
