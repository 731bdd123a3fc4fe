import { type Dirent, lstatSync, readdirSync } from "node:fs";
import type { ByteString } from "../../base/byte-string.ts";
import { isMissing, LensError } from "../../base/errors.ts";
import { isInside, joinRelative } from "../../base/paths.ts";
import { stampOf } from "../../base/stamp.ts";
import { IgnoreRules } from "../../workspace/ignore-rules.ts";
import { throwIfOverdue } from "../errors.ts";
import { ignoreFileFormat, ignoresCase, repositoryExcludes } from "../excludes.ts";
import { diskPath, overlaps } from "../paths.ts";
import type { Repository } from "../repository.ts";
import type { FileFormat } from "../storage/files.ts";
import { type Listing, Listings } from "./listings.ts";
import { loadWorkTreeFile, stagedContent } from "./rule-files.ts";
import type { StatusContext } from "./status-context.ts";
import { repositoryAt } from "./submodules.ts";
import { type TrackedSet, trackedSetOf } from "./tracked.ts";

/** The ignore rules in force, nearest first. */
interface RuleChain {
  rules: IgnoreRules;
  baseLength: number;
  next: RuleChain | undefined;
}

export function showsUntracked({ config }: Repository): "no" | "normal" | "all" {
  if (config.flag("status.showuntrackedfiles") === false) return "no";
  return config.text("status.showuntrackedfiles") === "all" ? "all" : "normal";
}

function isIgnored(chain: RuleChain | undefined, path: ByteString, isDirectory: boolean): boolean {
  for (let link = chain; link; link = link.next) {
    const verdict = link.rules.verdictOfBytes(path.slice(link.baseLength), isDirectory);
    if (verdict !== undefined) return verdict;
  }
  return false;
}

class UntrackedWalk {
  private readonly tracked: TrackedSet;
  readonly listings: Listings;
  private readonly format: FileFormat<IgnoreRules>;

  constructor(
    private readonly context: StatusContext,
    private readonly collapses: boolean,
  ) {
    this.tracked = trackedSetOf(context.job, context.repo);
    this.listings = Listings.of(context.repo, this.tracked);
    this.format = ignoreFileFormat(context.job, context.repo);
  }

  /** Yields the untracked paths below `start`, and undefined after each directory so that the caller can pause. */
  *walk(start: ByteString, outer: RuleChain | undefined): Generator<ByteString | undefined> {
    const { scope } = this.context;
    const pending = [{ directory: start, above: outer }];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { entries, chain } = this.enter(next.directory, next.above);
      for (const { path, isDirectory } of entries) {
        if (!(isDirectory ? overlaps(path, scope) : isInside(scope, path)) || isIgnored(chain, path, isDirectory))
          continue;
        if (!isDirectory) yield path;
        else if (this.tracked.hasBelow(path)) pending.push({ directory: path, above: chain });
        else if (this.isRepository(path)) yield* this.asWhole(path);
        else if (this.collapses && start === "" && isInside(scope, path)) yield* this.ifNotEmpty(path, chain);
        else pending.push({ directory: path, above: chain });
      }
      yield undefined;
    }
  }

  private *ifNotEmpty(directory: ByteString, chain: RuleChain | undefined): Generator<ByteString | undefined> {
    for (const found of this.walk(directory, chain)) {
      if (found !== undefined) return yield* this.asWhole(directory);
      yield undefined;
    }
  }

  /** Git does not list a directory that took the place of a tracked file. */
  private *asWhole(directory: ByteString): Generator<ByteString> {
    if (!this.tracked.entryAt(directory) && isInside(this.context.scope, directory)) yield `${directory}/`;
  }

  private isRepository(directory: ByteString): boolean {
    try {
      return repositoryAt(this.context.repo, directory) !== undefined;
    } catch (error) {
      // A repository that we cannot read is still one.
      if (error instanceof LensError) return true;
      throw error;
    }
  }

  private enter(
    directory: ByteString,
    above: RuleChain | undefined,
  ): { entries: Listing["entries"]; chain: RuleChain | undefined } {
    try {
      const { entries, hasIgnoreFile } = this.list(directory);
      const rules = entries.length > 0 ? this.rulesIn(directory, hasIgnoreFile) : undefined;
      return {
        entries,
        chain: rules ? { rules, baseLength: directory === "" ? 0 : directory.length + 1, next: above } : above,
      };
    } catch (error) {
      if (!isMissing(error)) this.context.doubt(directory, error);
      return { entries: [], chain: above };
    }
  }

  private rulesIn(directory: ByteString, isOnDisk: boolean): IgnoreRules | undefined {
    const { repo } = this.context;
    const path = joinRelative(directory, ".gitignore");
    if (isOnDisk) return loadWorkTreeFile(repo, path, this.format);
    const entry = this.tracked.entryAt(path);
    const staged = entry?.has("skipWorktree") && stagedContent(repo, entry, this.format.maxBytes);
    return staged ? new IgnoreRules(staged, { ignoreCase: ignoresCase(repo) }) : undefined;
  }

  private list(directory: ByteString): Listing {
    const onDisk = diskPath(this.context.repo.workTree, directory);
    const stats = (directory !== "" && this.context.stats.ofDirectory(directory)) || lstatSync(onDisk);
    const known = this.listings.get(directory, stats);
    if (known) return known;
    const listing: Listing = { stamp: stampOf(stats), hasIgnoreFile: false, entries: [] };
    for (const entry of readdirSync(onDisk, { withFileTypes: true, encoding: "latin1" })) {
      const path = joinRelative(directory, entry.name);
      if (entry.name === ".gitignore") listing.hasIgnoreFile = true;
      if (this.isCandidate(entry, path)) listing.entries.push({ path, isDirectory: entry.isDirectory() });
    }
    if (this.tracked.hasBelow(directory)) this.listings.set(directory, listing);
    return listing;
  }

  private isCandidate(entry: Dirent, path: ByteString): boolean {
    if (entry.name === ".git") return false;
    if (entry.isDirectory()) return !this.tracked.isSubmodule(path);
    return (entry.isFile() || entry.isSymbolicLink()) && !this.tracked.entryAt(path);
  }
}

/** The untracked paths that are not ignored, in no order. A directory that is listed as a whole ends in a slash. */
export async function* untrackedPaths(
  context: StatusContext,
  mode = showsUntracked(context.repo),
): AsyncGenerator<ByteString> {
  const { job, repo } = context;
  if (mode === "no") return;
  let unreadRules: string | undefined;
  const chain = repositoryExcludes(job, repo, (reason) => {
    unreadRules = reason;
  }).reduceRight<RuleChain | undefined>((next, rules) => ({ rules, baseLength: 0, next }), undefined);
  const walker = new UntrackedWalk(context, mode === "normal");
  try {
    for (const path of walker.walk("", chain)) {
      if (path === undefined) {
        await job.yieldIfDue();
        throwIfOverdue(job);
      } else if (unreadRules) context.doubts.set(path, unreadRules);
      else yield path;
    }
  } finally {
    walker.listings.packIfDue(repo);
  }
}
