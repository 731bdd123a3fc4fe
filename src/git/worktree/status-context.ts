import { join, resolve } from "node:path";
import type { ByteString } from "../../base/byte-string.ts";
import { LensError, reasonOf } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { counted } from "../../base/text.ts";
import { corrupt, throwIfOverdue } from "../errors.ts";
import type { Repository } from "../repository.ts";
import { Config } from "../storage/config.ts";
import { readConfigFile } from "../storage/config-file.ts";
import { WorkTreeContent } from "./content.ts";
import { WorkTreeStats } from "./stats.ts";

function throwUnlessWorkTree(job: Job, repo: Repository): void {
  if (!repo.files.locate(join(repo.commonDir, "objects"))) throw corrupt("object store", "it is missing");
  // A linked worktree does not take these two from the shared config.
  const own = ["config", "config.worktree"].flatMap((name) =>
    readConfigFile(repo.files, join(repo.gitDir, name), job.limits.metadata_bytes),
  );
  const config = new Config(own);
  if (config.flag("core.bare"))
    throw new LensError("It is a bare repository, which has no work tree; name one of its worktrees.");
  const elsewhere = config.text("core.worktree");
  if (elsewhere && repo.files.locate(resolve(repo.gitDir, elsewhere))?.realPath !== repo.workTree) {
    throw new LensError("Its core.worktree names another folder, which is not followed; use git itself here.");
  }
}

/** One look at a work tree: which part of it, and what could not be decided. */
export class StatusContext {
  readonly content: WorkTreeContent;
  readonly stats: WorkTreeStats;
  /** The paths that could not be compared, each with a sentence that does not name it, for it may be secret. */
  readonly doubts = new Map<ByteString, string>();

  constructor(
    readonly job: Job,
    readonly repo: Repository,
    readonly scope: ByteString = "",
  ) {
    throwUnlessWorkTree(job, repo);
    this.stats = new WorkTreeStats(repo);
    this.content = new WorkTreeContent(job, repo);
  }

  reportDoubts(): void {
    for (const [reason, paths] of Map.groupBy(this.doubts.values(), String)) {
      this.job.omit(`${counted(paths.length, "path")} could not be compared. ${reason}`);
    }
  }

  /** Notes that `error` kept `path` from being compared, unless it is the job itself that has ended. */
  doubt(path: ByteString, error: unknown): void {
    throwIfOverdue(this.job);
    const reason = reasonOf(error);
    this.doubts.set(path, reason.endsWith(".") ? reason : `A file or folder cannot be read: ${reason}.`);
  }
}
