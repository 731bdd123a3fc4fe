import { LensError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { decodeText, quoted, splitLines } from "../../base/text.ts";
import type { Repository } from "../repository.ts";
import { isOid, type Oid } from "../storage/format.ts";
import { configuredPath, loadNamedFile } from "../worktree/rule-files.ts";
import { resolveCommit } from "./revisions.ts";

const KEY = "blame.ignorerevsfile";

function parseHashes(bytes: Buffer): string[] {
  return splitLines(decodeText(bytes)).map((line) => line.replace(/#.*/s, "").trim().toLowerCase());
}

/** A listed hash may be a tag's, or that of a commit which this clone does not have. */
function commitsAt(repo: Repository, oid: Oid): Oid[] {
  try {
    return [resolveCommit(repo, oid)];
  } catch (error) {
    if (error instanceof LensError) return [];
    throw error;
  }
}

function readCommits(job: Job, repo: Repository, path: string): Oid[] {
  const format = { name: "hashes", maxBytes: job.limits.metadata_bytes, parse: parseHashes };
  const lines = loadNamedFile(repo, KEY, path, format);
  if (!lines) throw new LensError("It does not exist.");
  const bad = lines.findIndex((line) => line !== "" && !isOid(line, repo.hash));
  if (bad >= 0) throw new LensError(`Its line ${bad + 1} is not a whole commit hash.`);
  return lines.filter(Boolean).flatMap((oid) => commitsAt(repo, oid));
}

/** The commits that `blame.ignoreRevsFile` lists. A file that cannot be used is left out and noted in the job. */
export function ignoredRevisions(job: Job, repo: Repository): Set<Oid> {
  const commits = repo.config.all(KEY).flatMap((value) => {
    try {
      const path = value && configuredPath(repo, value);
      return path ? readCommits(job, repo, path) : [];
    } catch (error) {
      if (!(error instanceof LensError)) throw error;
      job.omit(
        `Blame did not skip the commits in ${quoted(value)}, which blame.ignoreRevsFile names. ${error.message}`,
      );
      return [];
    }
  });
  return new Set(commits);
}
