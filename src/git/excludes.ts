import { join } from "node:path";
import { toByteString } from "../base/byte-string.ts";
import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { quoted } from "../base/text.ts";
import { IgnoreRules } from "../workspace/ignore-rules.ts";
import type { Repository } from "./repository.ts";
import type { FileFormat } from "./storage/files.ts";
import { loadConfiguredFile } from "./worktree/rule-files.ts";
import { type TrackedSet, trackedSetOf } from "./worktree/tracked.ts";

const NO_RULES = new IgnoreRules("");
const ruleLists = new WeakMap<IgnoreRules, WeakMap<IgnoreRules, IgnoreRules[]>>();
const trackedViews = new WeakMap<TrackedSet, TrackedPaths>();

export function ignoresCase(repo: Repository): boolean {
  return repo.config.flag("core.ignorecase") ?? false;
}

export function ignoreFileFormat(job: Job, repo: Repository): FileFormat<IgnoreRules> {
  const ignoreCase = ignoresCase(repo);
  const parse = (bytes: Buffer): IgnoreRules => new IgnoreRules(bytes, { ignoreCase });
  return { name: `ignore ${ignoreCase}`, maxBytes: job.limits.metadata_bytes, expansion: 10, parse };
}

/**
 * The rules of `info/exclude`, then of `core.excludesFile`: the same array for as long as neither changes.
 * A file that cannot be read is left out and reported to `onUnread`, which by default notes it in the job.
 */
export function repositoryExcludes(
  job: Job,
  repo: Repository,
  onUnread = (reason: string): void => job.omit(rulesNotApplied(repo.workTree, reason)),
): IgnoreRules[] {
  const format = ignoreFileFormat(job, repo);
  const orNone = (load: () => IgnoreRules | undefined): IgnoreRules => {
    try {
      return load() ?? NO_RULES;
    } catch (error) {
      if (!(error instanceof LensError)) throw error;
      onUnread(error.message);
      return NO_RULES;
    }
  };
  const local = orNone(() => repo.files.load(join(repo.commonDir, "info", "exclude"), format));
  const global = orNone(() => loadConfiguredFile(repo, "core.excludesfile", "ignore", format));
  return ruleLists
    .getOrInsertComputed(local, () => new WeakMap())
    .getOrInsertComputed(global, () => [local, global].filter((rules) => rules !== NO_RULES));
}

export function rulesNotApplied(workTree: string, reason: string): string {
  return `Some ignore rules of ${quoted(workTree)} were not applied. ${reason}`;
}

export interface TrackedPaths {
  has(path: string): boolean;
  hasBelow(directory: string): boolean;
  isSubmodule(path: string): boolean;
}

/** What the index holds: the same object for as long as the index is unchanged. */
export function trackedPaths(job: Job, repo: Repository): TrackedPaths {
  return trackedViews.getOrInsertComputed(trackedSetOf(job, repo), (tracked) => ({
    has: (path) => tracked.entryAt(toByteString(path)) !== undefined,
    hasBelow: (directory) => tracked.hasBelow(toByteString(directory)),
    isSubmodule: (path) => tracked.isSubmodule(toByteString(path)),
  }));
}
