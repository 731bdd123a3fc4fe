import { mkdirSync } from "node:fs";
import { scratchDir, writeFiles } from "./scratch.ts";

const environment = {
  PATH: process.env.PATH,
  HOME: scratchDir(),
  LC_ALL: "C",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Ada",
  GIT_AUTHOR_EMAIL: "ada@example.com",
  GIT_COMMITTER_NAME: "Ada",
  GIT_COMMITTER_EMAIL: "ada@example.com",
};

/** Runs real git, untouched by this machine's config, and returns its stdout. */
export function git(cwd, args, { env = {}, stdin, mayFail = false } = {}) {
  const defaults = ["-c", "protocol.file.allow=always", "-c", "gc.auto=0", "-c", "maintenance.auto=false"];
  const result = Bun.spawnSync(["git", ...defaults, ...args], {
    cwd,
    env: { ...environment, ...env },
    stdin: stdin === undefined ? "ignore" : Buffer.from(stdin),
  });
  if (!result.success && !mayFail) throw new Error(`git ${args.join(" ")}: ${result.stderr}`);
  return result.stdout.toString();
}

export function commitAll(dir, message = "Change files") {
  git(dir, ["add", "--all"]);
  git(dir, ["commit", "--quiet", "--allow-empty", "--message", message]);
}

/** A repository on branch `main` with `files` in its one commit. */
export function makeRepo(dir, files = {}, initFlags = []) {
  mkdirSync(dir, { recursive: true });
  git(dir, ["init", "--quiet", "--template=", "--initial-branch=main", ...initFlags]);
  writeFiles(dir, files);
  commitAll(dir, "First commit");
  return dir;
}
