import type { Job } from "../base/job.ts";
import { counted } from "../base/text.ts";
import type { FileEntry } from "../files/file-tree.ts";
import { candidates, filesAt, type Need } from "../index/candidates.ts";
import { sourceFirst } from "../index/importance.ts";
import type { IndexView } from "../index/index-view.ts";
import { Indexer } from "../index/indexer.ts";
import { keyOf } from "../index/inverted/segment.ts";
import type { ProjectIndex } from "../index/project-index.ts";
import { wordHashes } from "../index/words.ts";
import { mayHaveLanguage } from "../languages/index.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { fileCouldDefine } from "./mentions.ts";
import { exactPatterns, similarPatterns } from "./name-patterns.ts";
import type { NameQuery } from "./name-query.ts";

/** This many stale files are parsed outright; among more, only those that could matter. */
const FEW_FILES = 8;
/** The inverted index of several thousand files, whose index is not loaded for the sake of one name. */
const LARGE_INVERTED_INDEX_BYTES = 8 * 1024 * 1024;
/** Even a call that is out of time gets this share of `call_ms` to look at the files that it has found. */
const GRACE_SHARE = 1 / 80;
/** What is loaded from more projects than this would only push the indexes that are in use out of memory. */
const PROJECTS_KEPT = 32;

/** A file with no extension may be a script. */
function mayHaveSymbols(file: FileEntry): boolean {
  file.parsable ??= mayHaveLanguage(file.path);
  return file.parsable;
}

/** A file that was skipped or partly parsed may hide the name, which the reply has to say. */
function gapsMentioning(index: ProjectIndex, { surestWord }: NameQuery): FileEntry[] {
  const hashes = wordHashes(surestWord);
  return index.filesWithGaps.filter(({ path }) => index.contentOf(path)?.mayMention(hashes));
}

export function defines(job: Job, query: NameQuery): Need {
  const names = query.exactNames;
  return {
    inMemory: (index) => [...names.flatMap((name) => index.filesDefining(name)), ...gapsMentioning(index, query)],
    onDisk: (index) => index.find(job, () => names.map(keyOf)),
    search: () => ({ ...exactPatterns(query), maxPerFile: 1 }),
    filter: mayHaveSymbols,
    confirm: (project, path) => fileCouldDefine(job, project, path, query),
  };
}

export function definesSimilar(job: Job, query: NameQuery): Need {
  return {
    inMemory: (index) => [
      ...index.filesWhere(({ summary }) => query.similarAmong(summary.names).length > 0),
      ...gapsMentioning(index, query),
    ],
    onDisk: (index) => index.find(job, (segment) => query.similarAmong(segment.names()).map(keyOf)),
    doubtsPartlyParsed: true,
    search: () => ({ ...similarPatterns(query), maxPerFile: 1 }),
    filter: mayHaveSymbols,
  };
}

/** Parses and visits the files of some projects that could define a name. */
export class Definers {
  private views: IndexView[] = [];
  private readonly picked = new Map<Project, string[]>();
  /** How many picked files there was no time to parse. */
  private readonly unparsed = new Map<Project, number>();
  /** How many projects with picked files there was no time to look at. */
  private unread = 0;
  private readonly indexer: Indexer;

  constructor(
    private readonly job: Job,
    private readonly workspace: Workspace,
    private readonly projects: readonly Project[],
  ) {
    this.indexer = workspace.use(Indexer);
  }

  /** Loading an index costs more than searching its project once, so a wide call uses only those that are in memory. */
  async checkIndexes(): Promise<void> {
    const { job, indexer, projects } = this;
    const isWorthLoading = (project: Project): boolean =>
      indexer.isInMemory(project) ||
      (projects.length === 1 && indexer.invertedIndexes.bytesOf(job, project) < LARGE_INVERTED_INDEX_BYTES);
    this.views = await indexer.viewsOf(job, projects.filter(isWorthLoading));
    await indexer.catchUp(
      job,
      this.views.filter(({ staleCount }) => staleCount <= FEW_FILES).map((view) => ({ view })),
    );
    if (projects.length === 1) indexer.warmUpFor(this.views[0]?.staleFiles ?? []);
  }

  /** Visits the files that earlier needs picked and, if there was time for all of those, the candidates for this one. */
  async visit(need: Need, visit: (view: IndexView) => Promise<void>): Promise<void> {
    const { job, workspace, indexer, picked } = this;
    const isBehind = this.unparsed.size > 0 || this.unread > 0;
    const sets = isBehind ? [] : this.projects.map((project) => ({ project }));
    for (const { project, counts } of await candidates(job, workspace, sets, need))
      if (counts.size > 0) picked.set(project, [...(picked.get(project) ?? []), ...counts.keys()]);

    const behind: IndexView[] = [];
    const deadline = performance.now() + Math.max(job.remainingMs, job.limits.call_ms * GRACE_SHARE);
    this.unread = picked.size;
    for (const [project, paths] of picked) {
      if (performance.now() > deadline) break;
      this.unread--;
      // Source first, since time may run out before the last is parsed.
      const view = await indexer.viewOfFiles(job, project, await filesAt(job, workspace, project, sourceFirst(paths)));
      if (view.staleCount > 0) behind.push(view);
      else {
        await visit(view);
        // A common name may be defined in more projects than fit in memory.
        if (picked.size > PROJECTS_KEPT && !indexer.isInMemory(project)) indexer.release(view);
      }
    }
    await indexer.catchUp(
      job,
      behind.map((view) => ({ view })),
    );
    this.unparsed.clear();
    for (const view of behind) {
      if (view.staleCount > 0) this.unparsed.set(view.project, view.staleCount);
      await visit(view);
    }
  }

  /** Says what was not parsed, and has these projects, and any that is unfinished, indexed in the background. */
  finish(worthIndexing: Iterable<Project>): void {
    const { job, indexer, unparsed } = this;
    if (this.unread > 0) {
      const rest = counted(this.unread, "more project");
      job.omitUnfinished(`Time ran out before ${rest} that may define it could be read; name a project or a group.`);
    }
    const [first] = unparsed.keys();
    if (first) {
      const files = counted(
        unparsed.values().reduce((sum, count) => sum + count),
        "file",
      );
      const where = unparsed.size === 1 ? first.label : counted(unparsed.size, "project");
      job.omitUnfinished(
        `Still indexing: ${files} in ${where} may define it too. Call again, or run "project-lens index".`,
      );
    }
    for (const project of [...worthIndexing, ...unparsed.keys()]) {
      const view = this.views.find((found) => found.project === project);
      const isCurrent = view?.staleCount === 0 || indexer.invertedIndexes.isCurrent(job, project);
      if (!isCurrent || unparsed.has(project)) indexer.buildLater(project);
    }
  }
}
