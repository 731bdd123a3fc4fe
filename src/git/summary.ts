import type { Job } from "../base/job.ts";
import { type CommitSummary, summarizeCommit } from "./history/commit.ts";
import { divergenceOf } from "./history/divergence.ts";
import { upstreamOf } from "./history/upstream.ts";
import type { Repository } from "./repository.ts";

/** The short name; `HEAD` when detached; null before the first commit. */
export function branchOf(repo: Repository): string | null {
  const { branch = "HEAD", oid } = repo.refs.head();
  return oid ? branch : null;
}

/** Origin's URL without its user and password. An scp-style address stays whole. */
export function remoteOf(repo: Repository): string | null {
  const urls = repo.config.all("remote.origin.url");
  // An empty value clears those before it.
  const url = urls[urls.lastIndexOf("") + 1];
  // The first alternative is a password with a bare slash in it, told from a port by not being a number.
  return url?.replace(/^([^/]*:\/\/)(?:[^/:@[]*:(?!\d*\/)[^@/]*\/[^@]*@|[^/]*@)/, "$1") ?? null;
}

/** How many commits the branch has that its upstream lacks, and the reverse. Null without an upstream. */
export async function aheadBehind(job: Job, repo: Repository): Promise<[number, number] | null> {
  const { branch, oid } = repo.refs.head();
  const upstream = branch && upstreamOf(repo, branch);
  const theirs = upstream && repo.refs.follow(upstream).oid;
  if (!oid || !theirs) return null;
  const { onlyLeft, onlyRight } = await divergenceOf(job, repo, oid, theirs);
  return [onlyLeft.size, onlyRight.size];
}

export function lastCommit(repo: Repository): CommitSummary | null {
  const { oid } = repo.refs.head();
  return oid ? summarizeCommit(repo, oid) : null;
}
