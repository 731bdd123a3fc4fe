import { isInside } from "../../base/paths.ts";
import { throwIfOverdue } from "../errors.ts";
import type { Change, Version } from "../history/tree.ts";
import type { Repository } from "../repository.ts";
import { hashObject } from "../storage/format.ts";
import type { IndexEntry } from "../storage/index-entry.ts";
import { Mode } from "../storage/modes.ts";
import type { StatusContext } from "./status-context.ts";
import { repositoryAt, submoduleIgnoreLevel } from "./submodules.ts";
import { trackedSetOf } from "./tracked.ts";
import { showsUntracked } from "./untracked.ts";

/** Entries go in pairs of blocks: while this thread looks at the files of one, others look at those of the next. */
const BLOCK = 96;

/** Whether a submodule has changes of its own. */
export type DirtTest = (submodule: Repository, countUntracked: boolean) => Promise<boolean>;

const SAME = "same";
/** A file that is gone is undefined. */
type Outcome = Version | undefined | typeof SAME;

class Comparison {
  private readonly trustsCtime: boolean;
  /** In a sparse checkout, git looks at a file that is present although it was left out. */
  private readonly checksSkipped: boolean;
  private readonly emptyBlob: string;

  constructor(
    private readonly context: StatusContext,
    private readonly isDirty: DirtTest,
  ) {
    const { config, hash } = context.repo;
    this.trustsCtime = config.flag("core.trustctime") !== false && config.text("core.checkstat") !== "minimal";
    this.checksSkipped = !!config.flag("core.sparsecheckout") && !config.flag("sparse.expectfilesoutsideofpatterns");
    this.emptyBlob = hashObject(hash, "blob", Buffer.alloc(0));
  }

  looksAt(entry: IndexEntry): boolean {
    const isSkipped = entry.has("skipWorktree") && !this.checksSkipped;
    return !(entry.has("assumeUnchanged") || entry.mode === Mode.tree || isSkipped);
  }

  /** A promise only when one `lstat` does not settle it. */
  compare(entry: IndexEntry): Outcome | Promise<Outcome> {
    if (!this.looksAt(entry)) return SAME;
    const stats = this.context.stats.of(entry.path);
    if (!stats) return entry.has("skipWorktree") ? SAME : undefined;
    if (stats.isDirectory()) return this.compareDirectory(entry);
    const onDisk = { mode: this.context.stats.modeOf(stats, entry.mode), oid: undefined, onDisk: true };
    if (onDisk.mode !== entry.mode || entry.has("intentToAdd") || !(stats.isFile() || stats.isSymbolicLink()))
      return onDisk;
    const hasSameSize = entry.size === stats.size % 2 ** 32;
    if (!hasSameSize && entry.size !== 0) return onDisk;
    // Git records a size of zero to say that the file must be read.
    const isSizeProof = hasSameSize && (entry.size !== 0 || entry.oid === this.emptyBlob);
    if (isSizeProof && entry.isVouchedFor(stats, this.context.repo.index.mtimeMs, this.trustsCtime)) return SAME;
    return this.context.content.hash(entry, stats).then((oid) => (oid === entry.oid ? SAME : onDisk));
  }

  private async compareDirectory(entry: IndexEntry): Promise<Outcome> {
    const { job, repo } = this.context;
    const ignored = entry.mode === Mode.submodule ? submoduleIgnoreLevel(job, repo, entry.path) : "none";
    const nested = ignored === "all" ? undefined : repositoryAt(repo, entry.path);
    const oid = nested?.refs.head().oid;
    if (entry.mode !== Mode.submodule) return oid ? { mode: Mode.submodule, oid } : undefined;
    if (!nested) return SAME;
    const countUntracked = ignored !== "untracked" && showsUntracked(repo) !== "no";
    if (oid !== undefined && oid !== entry.oid) return { mode: Mode.submodule, oid };
    const isDirty = ignored !== "dirty" && (await this.isDirty(nested, countUntracked));
    return isDirty ? { mode: Mode.submodule, oid: entry.oid, isDirty } : SAME;
  }
}

/** How the work tree differs from the index, in path order, leaving out conflicts and untracked files. */
export async function* unstagedChanges(context: StatusContext, isDirty: DirtTest): AsyncGenerator<Change> {
  const { job, repo, scope } = context;
  const { entries } = trackedSetOf(job, repo);
  const comparison = new Comparison(context, isDirty);
  const wanted = entries.filter(({ stage, path }) => stage === 0 && isInside(scope, path));
  let fetching: Promise<void> | undefined;
  for (let at = 0; at < wanted.length; at++) {
    const entry = wanted[at] as IndexEntry;
    if (at % (2 * BLOCK) === 0) {
      await job.yieldIfDue();
      throwIfOverdue(job);
      const next = wanted.slice(at + BLOCK, at + 2 * BLOCK).filter((later) => comparison.looksAt(later));
      fetching = context.stats.fetch(next.map(({ path }) => path));
    } else if (at % BLOCK === 0) await fetching;
    let after: Outcome = SAME;
    try {
      const outcome = comparison.compare(entry);
      after = outcome instanceof Promise ? await outcome : outcome;
    } catch (error) {
      context.doubt(entry.path, error);
    }
    if (after === SAME) continue;
    const isNew = after !== undefined && entry.has("intentToAdd");
    yield { path: entry.path, before: isNew ? undefined : { mode: entry.mode, oid: entry.oid }, after };
  }
}
