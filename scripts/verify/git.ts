// Compares the compiled executable's `git` tool with real git, on copies of real repositories.
// Usage: bun scripts/verify/git.ts [--samples=40] <folder of checkouts> [name]...
// Exits 1 if an answer differs, a patch gives the wrong tree, or blame agrees on under 98% of lines.
import {
  appendFileSync,
  cpSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { LENS } from "../bench/harness.ts";
import {
  barePatch,
  blamePair,
  filePair,
  logPair,
  type Pair,
  refsPair,
  type Subject,
  statusPair,
  treeAfter,
} from "./git-oracle.ts";

const BLAME_TARGET = 0.98;
const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

const { values, positionals } = parseArgs({
  options: { samples: { type: "string", default: "40" } },
  allowPositionals: true,
});
const [corpus, ...only] = positionals;
const samples = Number(values.samples);

/** The tool said that it left something out, or that it may not or cannot read it: there is nothing to compare. */
class Excused extends Error {}

function run(command: string[], cwd: string, env: Record<string, string | undefined>, stdin?: string): string {
  const result = Bun.spawnSync(command, { cwd, env, stdin: stdin === undefined ? "ignore" : Buffer.from(stdin) });
  if (result.success) return result.stdout.toString();
  const excused = /partial clone|secret-pattern|binary file/.test(result.stderr.toString()) && command[0] === LENS;
  throw new (excused ? Excused : Error)(`${command.slice(1, 5).join(" ")}: ${result.stderr}`);
}

function subjectAt(project: string, scratch: string): Subject {
  const env = { PATH: process.env.PATH, HOME: scratch, GIT_CONFIG_NOSYSTEM: "1", GIT_NO_LAZY_FETCH: "1" };
  return {
    scratch,
    git: (args, options) =>
      run(["git", "-c", "core.quotePath=false", ...args], project, { ...env, ...options?.env }, options?.stdin),
    ask(args) {
      const command = [LENS, "call", "git", JSON.stringify({ project, ...args }), "--root", project];
      const answer = JSON.parse(run(command, project, { ...env, PATH: "" }));
      if (answer.partial) throw new Excused(answer.partial.join(" "));
      return answer;
    },
  };
}

/** Evenly spread, so that every run takes the same ones. */
function spread<Item>(items: Item[], count: number): Item[] {
  return items.filter((_, at) => at % Math.ceil(items.length / count) === 0);
}

class Tally {
  readonly counts = new Map<string, { agreed: number; compared: number; excused: number }>();

  of(check: string) {
    return this.counts.getOrInsert(check, { agreed: 0, compared: 0, excused: 0 });
  }

  async measure(
    check: string,
    what: string,
    compare: () => Promise<[agreed: number, compared: number]>,
  ): Promise<void> {
    try {
      const [agreed, compared] = await compare();
      this.of(check).agreed += agreed;
      this.of(check).compared += compared;
      if (agreed < compared) console.error(`${check} differs: ${what} (${agreed} of ${compared})`);
    } catch (error) {
      this.of(check)[error instanceof Excused ? "excused" : "compared"]++;
      console.error(
        `${check} ${error instanceof Excused ? "excused" : "failed"}: ${what}: ${(error as Error).message.trim()}`,
      );
    }
  }

  equal<Value>(check: string, what: string, pair: () => Promise<Pair<Value>>): Promise<void> {
    return this.measure(check, what, async () => [Number(Bun.deepEquals(...(await pair()))), 1]);
  }
}

async function checkPatch(
  tally: Tally,
  subject: Subject,
  args: Record<string, unknown>,
  [from, to]: [string, string],
): Promise<void> {
  let patch: string | undefined;
  await tally.equal("patch applies", to, async () => {
    patch = (await subject.ask({ ...args, max_tokens: 1e9 })).text;
    return [treeAfter(subject, from, patch), subject.git(["rev-parse", `${to}^{tree}`]).trim()];
  });
  if (patch === undefined) return;
  tally.of("patch identical").compared++;
  if (barePatch(patch) === barePatch(subject.git(["diff", from, to]))) tally.of("patch identical").agreed++;
  else console.error(`patch is not git's, byte for byte: ${from} ${to}`);
}

async function checkHistory(tally: Tally, subject: Subject, files: string[]): Promise<void> {
  const commits = subject
    .git(["rev-list", "--parents", "HEAD"])
    .trim()
    .split("\n")
    .map((line) => line.split(" ") as [string, string?]);
  await tally.equal("refs", "all", () => refsPair(subject));
  await tally.equal("log", "HEAD", () => logPair(subject));
  for (const [commit, parent = EMPTY_TREE] of spread(commits, samples * 2)) {
    await checkPatch(tally, subject, { action: "show", revision: commit }, [parent, commit]);
  }
  const stops = spread(commits.slice(0, 600), 6).map(([commit]) => commit);
  for (const [at, from] of stops.slice(1).entries()) {
    const to = stops[at] as string;
    await checkPatch(tally, subject, { action: "diff", revision: `${from}..${to}` }, [from, to]);
    await tally.equal("log", `${from}...${to}`, () => logPair(subject, `${from}...${to}`));
    await tally.equal("log by path", `${from}..${to}`, () =>
      logPair(subject, `${from}..${to}`, files.at(-1)?.split("/")[0]),
    );
  }
  for (const path of files) {
    await tally.equal("log by path", path, () => logPair(subject, "HEAD", path));
    await tally.equal("show file", path, () => filePair(subject, "HEAD", path));
    await tally.measure("blame lines", path, async () => {
      const [ours, theirs] = await blamePair(subject, path);
      return [theirs.filter((sha, line) => sha === ours[line]).length, Math.max(ours.length, theirs.length)];
    });
  }
}

async function checkWorkTree(tally: Tally, subject: Subject, project: string, files: string[]): Promise<void> {
  await tally.equal("status", "as copied", () => statusPair(subject));
  for (const [at, path] of files.entries()) {
    const file = join(project, path);
    if (at % 4 !== 3) appendFileSync(file, "edited\n");
    if (at % 4 === 1) renameSync(file, `${file}.moved`);
    if (at % 4 === 3) rmSync(file);
    if (at === files.length >> 1) subject.git(["add", "--all"]);
  }
  writeFileSync(join(project, "untracked.txt"), "new\n");
  await tally.equal("status", "after edits", () => statusPair(subject));
  const staged = subject.git(["write-tree", "--missing-ok"]).trim();
  await checkPatch(tally, subject, { action: "diff", staged: true }, ["HEAD", staged]);
}

if (!corpus) {
  console.error("Usage: bun scripts/verify/git.ts [--samples=40] <folder of checkouts> [name]...");
  process.exit(2);
}
let failed = false;
for (const name of only.length > 0 ? only : readdirSync(corpus)) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "lens-verify-")));
  try {
    const project = join(scratch, name);
    cpSync(join(corpus, name), project, { recursive: true, verbatimSymlinks: true });
    const [tally, subject] = [new Tally(), subjectAt(project, scratch)];
    const regular = subject
      .git(["ls-files", "--stage", "-z"])
      .split("\0")
      .filter((line) => line.startsWith("100"));
    const files = spread(regular, samples).map((line) => line.slice(line.indexOf("\t") + 1));
    await checkHistory(tally, subject, files);
    await checkWorkTree(tally, subject, project, files);
    const results = Array.from(tally.counts, ([check, { agreed, compared, excused }]) => {
      failed ||=
        check !== "patch identical" &&
        (compared === 0 || agreed < compared * (check === "blame lines" ? BLAME_TARGET : 1));
      return `${check} ${agreed}/${compared}${excused > 0 ? ` (${excused} excused)` : ""}`;
    });
    console.log(`${name}: ${results.join(", ")}`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
process.exit(failed ? 1 : 0);
