// The documents that one call ranks, checked against the disk.

import type { Job } from "../base/job.ts";
import type { FileEntry } from "../files/file-tree.ts";
import { fileAt, type ListedFileSet, pathsOf, snapshotOf } from "../files/snapshot.ts";
import { mainWorktreesFirst, WorktreeCopies } from "../git/worktree-copies.ts";
import { importerCounts } from "../graph/modules/importer-counts.ts";
import { localModules } from "../graph/modules/modules.ts";
import type { IndexView } from "../index/index-view.ts";
import { Indexer } from "../index/indexer.ts";
import { indexOf, type ProjectIndex } from "../index/project-index.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { annotationTerms } from "./annotations.ts";
import { type Document, documentsIn, documentsOfIndex } from "./documents.ts";
import type { DocumentFrequencies } from "./ranking/evidence.ts";
import type { Question } from "./ranking/question.ts";
import { byProject, type Shortlist, shortlist } from "./shortlist.ts";
import { reportSkipped } from "./skipped.ts";

export interface Corpus {
  /** In the order of projects and paths. */
  documents: Document[];
  /** Set when the documents are only a shortlist. */
  frequencies?: DocumentFrequencies;
  /** The projects that are indexed in full. */
  indexed: ReadonlyMap<Project, ProjectIndex>;
}

/** Even a busy machine parses this many files within the wait for the index. With more, the order matters. */
const SURELY_PARSED = 20;
const ALWAYS_PARSED = 5;
/** About as many files as are parsed within the wait for the index. With more, a call does not wait for them all. */
const WORTH_WAITING_FOR = 1500;
/** Resolving imports reads every file's facts, so a wider call goes without that signal. */
const MAX_PROJECTS_WITH_IMPORTS = 8;
/** Of the projects that a shortlist reaches, this many are then indexed in the background. */
const PROJECTS_BUILT_LATER = 3;

export function openCorpus(
  job: Job,
  workspace: Workspace,
  sets: readonly ListedFileSet[],
  question: Question,
): Promise<Corpus> {
  return new CorpusBuilder(job, workspace, sets, question).build();
}

class CorpusBuilder {
  private readonly indexer: Indexer;
  private readonly views = new Map<ListedFileSet, IndexView>();
  private readonly size: number;
  private listed: Shortlist | undefined;

  constructor(
    private readonly job: Job,
    private readonly workspace: Workspace,
    private readonly sets: readonly ListedFileSet[],
    private readonly question: Question,
  ) {
    this.indexer = workspace.use(Indexer);
    this.size = sets.reduce((sum, { files }) => sum + files.length, 0);
  }

  async build(): Promise<Corpus> {
    const isWide = this.size > this.job.limits.query_files;
    await (isWide ? this.viewShortlist() : this.viewAll());
    const missing = this.size - this.views.entries().reduce((sum, entry) => sum + knownIn(...entry), 0);
    if (missing > 0) this.reportUnranked(isWide, missing);
    const corpus = {
      documents: [] as Document[],
      frequencies: missing > 0 && this.listed ? { ...this.listed.frequencies, files: this.size } : undefined,
      indexed: new Map<Project, ProjectIndex>(),
    };
    for (const [set, view] of this.views) {
      const isWhole = view.isWhole && view.staleCount === 0;
      const index = isWhole ? indexOf(this.workspace, view) : undefined;
      if (index) corpus.indexed.set(set.project, index);
      const annotations = await annotationTerms(this.job, this.workspace, set.project);
      for (const document of index ? await this.documentsOfWhole(index) : documentsIn(this.job, view)) {
        if (set.files === view.snapshot.files || fileAt(set.files, document.path))
          corpus.documents.push(annotated(document, annotations.get(document.path)));
      }
      await this.job.yieldIfDue();
    }
    if (this.views.size > 1) corpus.documents = withoutWorktreeCopies(this.job, this.workspace, corpus.documents);
    reportSkipped(this.job, this.views, this.question);
    return corpus;
  }

  private async viewShortlist(): Promise<void> {
    const { job, indexer } = this;
    this.listed = await shortlist(job, this.workspace, this.sets, this.question);
    const listed = byProject(this.listed.files);
    for (const set of this.sets) {
      const paths = listed.get(set.project);
      if (paths)
        this.views.set(
          set,
          await indexer.viewOfFiles(
            job,
            set.project,
            set.files.filter(({ path }) => paths.has(path)),
          ),
        );
    }
    await this.catchUpOnShortlist(this.listed);
  }

  private async viewAll(): Promise<void> {
    const { job, indexer, sets } = this;
    const projects = sets.map(({ project }) => project);
    const snapshots = await Promise.all(projects.map((project) => snapshotOf(job, this.workspace, project)));
    // The index of a whole project has no dot-files.
    const isAffordable =
      !sets.some(({ hidden }) => hidden) &&
      snapshots.reduce((sum, { files }) => sum + files.length, 0) <= job.limits.query_files;
    const wholes = isAffordable ? await indexer.viewsOf(job, projects) : [];
    for (const [index, set] of sets.entries())
      this.views.set(set, wholes[index] ?? (await indexer.viewOfFiles(job, set.project, set.files)));
    const stale = [...this.views].map(([set, view]) => ({ ...set, files: staleIn(set, view) }));
    const staleCount = stale.reduce((sum, { files }) => sum + files.length, 0);
    if (staleCount > SURELY_PARSED) {
      // Whoever asks again and again for a full ranking is waiting for the background work.
      if (sets.length === 1) this.workspace.callPriority.waive(job);
      this.listed = await shortlist(job, this.workspace, stale, this.question);
      await this.catchUpOnShortlist(this.listed);
    }
    if (staleCount > WORTH_WAITING_FOR) return;
    for (const [set, view] of this.views) await this.catchUp(view, new Set(pathsOf(staleIn(set, view))));
    // Files outside the scope count too, as importers.
    for (const view of this.views.values()) if (view.staleCount <= WORTH_WAITING_FOR) await this.catchUp(view);
  }

  private async catchUpOnShortlist({ files }: Shortlist): Promise<void> {
    const viewOf = new Map(this.views.values().map((view) => [view.project, view]));
    // These are waited for however slow the machine is, since an answer from no files is none.
    for (const [project, only] of byProject(files.slice(0, ALWAYS_PARSED)))
      await viewOf.get(project)?.catchUp(this.job, { priority: "urgent", waitMs: this.job.remainingMs / 2, only });
    // The best files of all projects go before the lesser ones of any.
    for (const round of [files.slice(0, SURELY_PARSED), files.slice(SURELY_PARSED)]) {
      const work = [...byProject(round)].map(([project, only]) => ({ view: viewOf.get(project) as IndexView, only }));
      if (this.indexer.remainingWaitMs(this.job) > 0) await this.indexer.catchUp(this.job, work);
    }
  }

  private async catchUp(view: IndexView, only?: ReadonlySet<string>): Promise<void> {
    if (this.indexer.remainingWaitMs(this.job) > 0) await this.indexer.catchUp(this.job, [{ view, only }]);
  }

  private reportUnranked(isWide: boolean, missing: number): void {
    const { job, indexer, listed, sets, size } = this;
    if (isWide) {
      job.omit(
        `${size} files are too many to rank them all, so only a shortlist was ranked. Name a project, a group or a path_prefix for a full ranking.`,
      );
    } else {
      const how = listed ? "ripgrep shortlisted the likeliest to go first" : "the rest were not ranked";
      job.omitUnfinished(
        `Still indexing, ${size - missing} of ${size} files so far; ${how}. Call again for a full ranking.`,
      );
    }
    const projects =
      listed && sets.length > 1
        ? [...byProject(listed.files).keys()].slice(0, PROJECTS_BUILT_LATER)
        : sets.map(({ project }) => project);
    for (const project of projects) if (!indexer.invertedIndexes.isCurrent(job, project)) indexer.buildLater(project);
  }

  private async documentsOfWhole(index: ProjectIndex): Promise<readonly Document[]> {
    const { job, workspace } = this;
    const withImports = this.sets.length <= MAX_PROJECTS_WITH_IMPORTS;
    const importers = withImports ? await importerCounts(job, await localModules(job, workspace, index)) : undefined;
    return documentsOfIndex(job, index, importers);
  }
}

function withoutWorktreeCopies(job: Job, workspace: Workspace, documents: Document[]): Document[] {
  const copies = new WorktreeCopies(job, workspace);
  const byProject = Map.groupBy(documents, ({ project }) => project);
  const kept = mainWorktreesFirst(job, [...byProject.keys()]).flatMap(
    (project) => byProject.get(project)?.filter((document) => !copies.isCopy(document, document.content.hash)) ?? [],
  );
  copies.report();
  return kept;
}

function annotated(document: Document, noteTerms: ReadonlySet<number> | undefined): Document {
  return noteTerms ? { ...document, noteTerms } : document;
}

function staleIn({ files }: ListedFileSet, view: IndexView): FileEntry[] {
  return view.staleCount === 0 ? [] : files.filter(({ path }) => view.isStale(path));
}

function knownIn(set: ListedFileSet, view: IndexView): number {
  return Math.min(set.files.length, view.files.length) - staleIn(set, view).length;
}
