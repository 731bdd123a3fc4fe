import { lstatSync, type Stats } from "node:fs";
import { isMissing } from "../../base/errors.ts";
import type { ByteString } from "../../workspace/wildmatch.ts";
import { throwIfOverdue } from "../errors.ts";
import type { Change, Version } from "../history/tree.ts";
import { diskPath, isWithin, parentOf } from "../paths.ts";
import type { Repository } from "../repository.ts";
import { hashObject } from "../storage/format.ts";
import type { IndexEntry } from "../storage/index-entry.ts";
import { canonicalMode, isRegular, Mode } from "../storage/modes.ts";
import { repositoryAt, submoduleIgnoreLevel } from "./submodules.ts";
import type { Survey } from "./survey.ts";
import { trackedSetOf } from "./tracked.ts";
import { showsUntracked } from "./untracked.ts";

const ENTRIES_PER_BREATH = 256;

/** Whether a submodule has changes of its own. */
export type DirtTest = (submodule: Repository, countUntracked: boolean) => Promise<boolean>;

/** Looks at paths of the work tree without ever passing through a link. */
export class WorkTreeStats {
  private readonly directories = new Map<ByteString, boolean>([["", true]]);
  private readonly trustsModes: boolean;
  private readonly hasLinks: boolean;

  constructor(private readonly repo: Repository) {
    this.trustsModes = repo.config.flag("core.filemode") ?? true;
    this.hasLinks = repo.config.flag("core.symlinks") ?? true;
  }

  of(path: ByteString): Stats | undefined {
    if (!this.isDirectory(parentOf(path))) return undefined;
    try {
      return lstatSync(diskPath(this.repo.workTree, path), { throwIfNoEntry: false });
    } catch (error) {
      if (isMissing(error)) return undefined;
      throw error;
    }
  }

  /** The mode that git would record for a file, where the file system may not hold links or the executable bit. */
  modeOf(stats: Stats, staged: number): number {
    if (stats.isSymbolicLink()) return Mode.link;
    if (staged === Mode.link && !this.hasLinks) return Mode.link;
    if (!this.trustsModes) return isRegular(staged) ? staged : Mode.file;
    return canonicalMode(Mode.file | (stats.mode & 0o100));
  }

  private isDirectory(path: ByteString): boolean {
    let known = this.directories.get(path);
    if (known === undefined) {
      known = this.of(path)?.isDirectory() ?? false;
      this.directories.set(path, known);
    }
    return known;
  }
}

const SAME = "same";
/** A file that is gone is undefined. */
type Outcome = Version | undefined | typeof SAME;

class Comparison {
  private readonly stats: WorkTreeStats;
  private readonly trustsCtime: boolean;
  /** In a sparse checkout, git looks at a file that is present although it was left out. */
  private readonly checksSkipped: boolean;
  private readonly emptyBlob: string;

  constructor(
    private readonly survey: Survey,
    private readonly isDirty: DirtTest,
  ) {
    const { config, hash } = survey.repo;
    this.stats = new WorkTreeStats(survey.repo);
    this.trustsCtime = config.flag("core.trustctime") !== false && config.text("core.checkstat") !== "minimal";
    this.checksSkipped = !!config.flag("core.sparsecheckout") && !config.flag("sparse.expectfilesoutsideofpatterns");
    this.emptyBlob = hashObject(hash, "blob", Buffer.alloc(0));
  }

  /** A promise only when one `lstat` does not settle it. */
  compare(entry: IndexEntry): Outcome | Promise<Outcome> {
    const skipped = entry.has("skipWorktree");
    if (entry.has("assumeUnchanged") || entry.mode === Mode.tree || (skipped && !this.checksSkipped)) return SAME;
    const stats = this.stats.of(entry.path);
    if (!stats) return skipped ? SAME : undefined;
    if (stats.isDirectory()) return this.compareDirectory(entry);
    const onDisk = { mode: this.stats.modeOf(stats, entry.mode), oid: undefined };
    if (onDisk.mode !== entry.mode || entry.has("intentToAdd") || !(stats.isFile() || stats.isSymbolicLink()))
      return onDisk;
    const sizeIsRecorded = entry.size !== 0 || entry.oid === this.emptyBlob;
    if (entry.size !== 0 && entry.size !== stats.size % 2 ** 32) return onDisk;
    const isVouchedFor =
      sizeIsRecorded &&
      entry.size === stats.size % 2 ** 32 &&
      entry.isVouchedFor(stats, this.survey.repo.index.mtimeMs, this.trustsCtime);
    return isVouchedFor
      ? SAME
      : this.survey.content.hash(entry, stats).then((oid) => (oid === entry.oid ? SAME : onDisk));
  }

  private async compareDirectory(entry: IndexEntry): Promise<Outcome> {
    const { job, repo } = this.survey;
    const ignored = entry.mode === Mode.submodule ? submoduleIgnoreLevel(job, repo, entry.path) : "none";
    const nested = ignored === "all" ? undefined : repositoryAt(repo, entry.path);
    const oid = nested?.refs.head().oid;
    if (entry.mode !== Mode.submodule) return oid ? { mode: Mode.submodule, oid } : undefined;
    if (!nested) return SAME;
    const countUntracked = ignored !== "untracked" && showsUntracked(repo) !== "no";
    const hasMoved = oid !== undefined && oid !== entry.oid;
    const isChanged = hasMoved || (ignored !== "dirty" && (await this.isDirty(nested, countUntracked)));
    return isChanged ? { mode: Mode.submodule, oid: oid ?? entry.oid } : SAME;
  }
}

/** How the work tree differs from the index, in path order, leaving out conflicts and untracked files. */
export async function* unstagedChanges(survey: Survey, isDirty: DirtTest): AsyncGenerator<Change> {
  const { job, repo, scope } = survey;
  const { entries } = trackedSetOf(job, repo);
  const comparison = new Comparison(survey, isDirty);
  for (let at = 0; at < entries.length; at++) {
    const entry = entries[at] as IndexEntry;
    if (entry.stage > 0 || !isWithin(entry.path, scope)) continue;
    if (at % ENTRIES_PER_BREATH === 0) {
      await job.breathe();
      throwIfOverdue(job);
    }
    let after: Outcome = SAME;
    try {
      const outcome = comparison.compare(entry);
      after = outcome instanceof Promise ? await outcome : outcome;
    } catch (error) {
      survey.doubt(entry.path, error);
    }
    if (after === SAME) continue;
    const isNew = after !== undefined && entry.has("intentToAdd");
    yield { path: entry.path, before: isNew ? undefined : { mode: entry.mode, oid: entry.oid }, after };
  }
}
