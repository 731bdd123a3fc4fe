// The layout of the cache: a folder for each repository and format, which holds a database, a label, and an
// inverted index and a gram file for each worktree.

import { readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isMissing, LensError } from "../../base/errors.ts";
import { makePrivateDirectory, tryLstat } from "../../base/files.ts";
import type { Job } from "../../base/job.ts";
import { Repositories } from "../../git/repositories.ts";
import { assignment } from "../../languages/index.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { FORMAT } from "./schema.ts";

/** Says whose index this is. Its mtime is when the index was last opened. */
const LABEL = "label.json";

export interface CachedIndex {
  folder: string;
  /** Undefined when the label is missing or damaged. */
  repository: string | undefined;
  isCurrentFormat: boolean;
  bytes: number;
  lastUsedMs: number;
}

export function indexesDirectory(cacheDir: string): string {
  return join(cacheDir, "indexes");
}

/** The format and the config's `languages` are part of the name, so that an old server and a new command line do not undo each other's work. */
export function folderFor(cacheDir: string, repository: string): string {
  const name = basename(repository.replace(/[\\/]\.git$/, "")).replace(/[^\w-]/g, "_");
  return join(indexesDirectory(cacheDir), `${name.slice(0, 40)}-${shortHash(`${FORMAT}${assignment} ${repository}`)}`);
}

export function invertedIndexIn(folder: string, tree: string): string {
  return join(folder, `${shortHash(tree)}.inverted`);
}

export function gramFileIn(folder: string, tree: string): string {
  return join(folder, `${shortHash(tree)}.grams`);
}

/** What a project's index is kept under. Worktrees of one repository share it. */
export function repositoryOf(job: Job, workspace: Workspace, project: Project): string {
  if (project.vcs !== "git") return project.path;
  try {
    return workspace.use(Repositories).open(job, project.path).commonDir;
  } catch (error) {
    if (error instanceof LensError) return project.path; // Its files are still worth indexing.
    throw error;
  }
}

function shortHash(text: string): string {
  return new Bun.CryptoHasher("sha256").update(text).digest("hex").slice(0, 16);
}

export function databaseIn(folder: string): string {
  return join(folder, "index.db");
}

/** Makes the folder if need be, and marks it as used. */
export function claimFolder(folder: string, repository: string): void {
  makePrivateDirectory(dirname(folder));
  makePrivateDirectory(folder);
  const label = join(folder, LABEL);
  if (readLabel(folder).repository === repository) utimesSync(label, new Date(), new Date());
  else writeFileSync(label, JSON.stringify({ repository, format: FORMAT }), { mode: 0o600 });
}

export function removeFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
}

export function bytesIn(folder: string): number {
  return namesIn(folder).reduce((sum, name) => sum + (tryLstat(join(folder, name))?.size ?? 0), 0);
}

/** Most recently used first. */
export function cachedIndexes(cacheDir: string): CachedIndex[] {
  const indexes = namesIn(indexesDirectory(cacheDir)).flatMap((name): CachedIndex[] => {
    const folder = join(indexesDirectory(cacheDir), name);
    const stats = tryLstat(folder);
    if (!stats?.isDirectory()) return [];
    const { repository, format } = readLabel(folder);
    const lastUsedMs = (tryLstat(join(folder, LABEL)) ?? stats).mtimeMs;
    return [{ folder, repository, isCurrentFormat: format === FORMAT, bytes: bytesIn(folder), lastUsedMs }];
  });
  return indexes.sort((a, b) => b.lastUsedMs - a.lastUsedMs);
}

function readLabel(folder: string): { repository?: string; format?: unknown } {
  try {
    const label = JSON.parse(readFileSync(join(folder, LABEL), "utf8"));
    return typeof label.repository === "string" ? label : {};
  } catch {
    return {}; // Whoever next opens the index writes it again.
  }
}

function namesIn(directory: string): string[] {
  try {
    return readdirSync(directory);
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}
