import { expect, test } from "bun:test";
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { barePatch } from "../../scripts/verify/git-oracle.ts";
import { git, makeRepo } from "../support/git.ts";
import { connect } from "../support/lens.ts";
import { scratchDir } from "../support/scratch.ts";
import { numbered, porcelain, snapshot, vcsOf } from "./support.ts";

const PATHS = ["a", "a/b", "a.c", "a-b", "d/x.log", "d/e/f", "d/e", "é t", "build/out", "z.txt"];
const CONTENTS = [
  "",
  "0\n",
  "1\n",
  "x\r\ny\r\n",
  "x\ny\n",
  "no end",
  "\0binary",
  numbered(20),
  numbered(22),
  numbered(15),
];
const RULES = ["*.log", "!x.log", "build/", "/a", "e", "d/*", "!d/e", "*", "!*/", "**/f", ".gitignore"];
const ATTRIBUTES = ["* text=auto", "*.txt text", "a* -text", "* eol=crlf", "z.txt binary"];
const SETTINGS = ["core.autocrlf true", "core.fileMode false", "status.showUntrackedFiles all", "status.renames false"];

const path = fc.constantFrom(...PATHS);
const some = (choices) => fc.array(fc.constantFrom(...choices), { maxLength: 3 }).map((lines) => lines.join("\n"));
const gitStep = (...args) =>
  fc.tuple(fc.constant("git"), ...args.map((arg) => (typeof arg === "string" ? fc.constant(arg) : arg)));
const write = fc.tuple(fc.constant("write"), path, fc.constantFrom(...CONTENTS));
const step = fc.oneof(
  write,
  write,
  fc.tuple(fc.constantFrom("remove", "chmod", "touch", "link", "mkdir"), path),
  fc.tuple(fc.constant("move"), path, path),
  fc.tuple(fc.constant("write"), fc.constantFrom(".gitignore", "d/.gitignore", ".git/info/exclude"), some(RULES)),
  fc.tuple(fc.constant("write"), fc.constant(".gitattributes"), some(ATTRIBUTES)),
  fc.oneof(
    gitStep("add", "--all"),
    gitStep("add", "--force", path),
    gitStep("add", "-N", path),
    gitStep("rm", "-r", "--cached", path),
  ),
  fc.oneof(
    gitStep("commit", "-m", "x"),
    gitStep("commit", "-am", "x"),
    gitStep("stash", "-u"),
    gitStep("stash", "pop"),
    gitStep("reset", "--hard"),
  ),
  fc.constantFrom(...SETTINGS).map((setting) => ["git", "config", ...setting.split(" ")]),
);

function statOf(path) {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}

/** Clears `path`, and whatever stands where its folders must be. */
function makeRoom(path) {
  if (!statOf(dirname(path))?.isDirectory()) mkdirSync(makeRoom(dirname(path)));
  rmSync(path, { recursive: true, force: true });
  return path;
}

function apply(dir, [kind, ...args]) {
  const [file, isFile] = [join(dir, args[0]), statOf(join(dir, args[0]))?.isFile()];
  if (kind === "git") git(dir, args, { mayFail: true });
  else if (kind === "write") writeFileSync(isFile ? file : makeRoom(file), args[1]);
  else if (kind === "remove") makeRoom(file);
  else if (kind === "mkdir") mkdirSync(makeRoom(file));
  else if (kind === "link") symlinkSync("nowhere", makeRoom(file));
  else if (isFile && kind === "chmod") chmodSync(file, statOf(file).mode ^ 0o111);
  else if (isFile && kind === "touch") writeFileSync(file, readFileSync(file));
  else if (isFile) {
    renameSync(file, `${dir}.moving`);
    renameSync(`${dir}.moving`, makeRoom(join(dir, args[1])));
  }
}

/** Git trusts a file's times even when a setting has changed what it would stage. Older times make it look. */
function ageFiles(dir, seconds) {
  for (const path of [...PATHS, ".gitignore", "d/.gitignore", ".gitattributes"]) {
    if (statOf(join(dir, path))?.isFile()) utimesSync(join(dir, path), seconds, seconds);
  }
}

test("after random edits, stagings and rules, one running server always says what git says", async () => {
  const root = scratchDir();
  await using server = await connect(root);
  let runs = 0;
  const agrees = async (steps) => {
    const project = makeRepo(join(root, `r${runs++}`), { "a/b": numbered(20), "d/e/f": "0\n", "z.txt": "x\ny\n" });
    let converts = false;
    for (const [nth, change] of steps.entries()) {
      apply(project, change);
      converts ||= change.includes(".gitattributes") || change.includes("core.autocrlf");
      if (converts) ageFiles(project, 1e9 + nth);
      const before = snapshot(join(project, ".git"));
      const status = await server.text("git", { project, action: "status" });
      const { is_clean } = await vcsOf(server, project);
      expect(snapshot(join(project, ".git"))).toEqual(before);
      const expected = porcelain(project).replace(/(^|\0)(R.|.R) ([^\0]+)\0([^\0]+)/g, "$1$2 $4 -> $3");
      expect(status.split("\n").slice(1).join("\n")).toBe(
        expected.replaceAll("\0", "\n").trimEnd() || "No changes to show.",
      );
      expect(is_clean).toBe(expected === "");
    }
    if (git(project, ["ls-files", "--unmerged"]) !== "") return;
    for (const [args, flags] of [
      [{}, []],
      [{ staged: true }, ["--staged"]],
      [{ revision: "HEAD" }, ["HEAD"]],
    ]) {
      const ours = await server.text("git", { project, action: "diff", max_tokens: 1e6, ...args });
      expect(barePatch(ours)).toBe(barePatch(git(project, ["-c", "core.quotePath=false", "diff", ...flags])));
    }
  };
  const steps = fc.array(step, { minLength: 1, maxLength: 20, size: "max" });
  await fc.assert(fc.asyncProperty(steps, agrees), {
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? 15),
  });
}, 600_000);
