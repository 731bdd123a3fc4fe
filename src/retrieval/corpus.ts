// The documents that one call ranks, checked against the disk.
import type { Job } from "../base/job.ts";
import type { Entry } from "../files/file-tree.ts";
import { importerCounts } from "../graph/modules/importer-counts.ts";
import { confinedTo } from "../graph/modules/modules.ts";
import { Indexer } from "../index/indexer.ts";
import { indexOf, type ProjectIndex } from "../index/project-index.ts";
import type { Survey } from "../index/survey.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { annotationTerms } from "./annotations.ts";
import { type Document, documentsIn, documentsOf } from "./documents.ts";
import type { DocumentFrequencies } from "./ranking/evidence.ts";
import type { Question } from "./ranking/question.ts";
import type { Part } from "./scope.ts";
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
  parts: readonly Part[],
  question: Question,
): Promise<Corpus> {
  return new CorpusBuilder(job, workspace, parts, question).build();
}

const memo = { plain: new WeakMap<ProjectIndex, Document[]>(), withImports: new WeakMap<ProjectIndex, Document[]>() };

class CorpusBuilder {
  private readonly indexer: Indexer;
  private readonly surveys = new Map<Part, Survey>();
  private readonly size: number;
  private listed: Shortlist | undefined;

  constructor(
    private readonly job: Job,
    private readonly workspace: Workspace,
    private readonly parts: readonly Part[],
    private readonly question: Question,
  ) {
    this.indexer = workspace.use(Indexer);
    this.size = parts.reduce((sum, { paths }) => sum + paths.size, 0);
  }

  async build(): Promise<Corpus> {
    const isWide = this.size > this.job.limits.query_files;
    await (isWide ? this.surveyShortlist() : this.surveyAll());
    const missing = this.size - this.surveys.entries().reduce((sum, entry) => sum + knownIn(...entry), 0);
    if (missing > 0) this.reportUnranked(isWide, missing);
    const corpus = {
      documents: [] as Document[],
      frequencies: missing > 0 && this.listed ? { ...this.listed.frequencies, files: this.size } : undefined,
      indexed: new Map<Project, ProjectIndex>(),
    };
    for (const [part, survey] of this.surveys) {
      const isWhole = survey.paths.length >= part.listing.files.length && survey.staleCount === 0;
      const index = isWhole ? indexOf(this.workspace, survey) : undefined;
      if (index) corpus.indexed.set(part.project, index);
      const annotations = await annotationTerms(this.job, this.workspace, part.project);
      for (const document of index ? await this.documentsOfWhole(index) : documentsIn(survey)) {
        if (part.paths.has(document.path)) corpus.documents.push(annotated(document, annotations.get(document.path)));
      }
      await this.job.yieldIfDue();
    }
    reportSkipped(this.job, this.surveys, this.question);
    return corpus;
  }

  private async surveyShortlist(): Promise<void> {
    const { job, indexer } = this;
    const invertedIndexes = await indexer.invertedIndexes.of(job, this.parts);
    this.listed = await shortlist(job, this.workspace, this.parts, this.question, invertedIndexes);
    const listed = byProject(this.listed.files);
    for (const part of this.parts) {
      const paths = listed.get(part.project);
      if (paths) this.surveys.set(part, await indexer.surveyOf(job, part.project, [...paths].sort()));
    }
    await this.catchUpOnShortlist(this.listed);
  }

  private async surveyAll(): Promise<void> {
    const { job, indexer, parts } = this;
    const isAffordable = parts.reduce((sum, { listing }) => sum + listing.files.length, 0) <= job.limits.query_files;
    const wholes = isAffordable ? await indexer.surveyAll(job, parts) : [];
    for (const [index, part] of parts.entries())
      this.surveys.set(part, wholes[index] ?? (await indexer.surveyOf(job, part.project, [...part.paths])));
    const stale = [...this.surveys].map(([part, survey]) => ({ ...part, files: staleIn(part, survey) }));
    const staleCount = stale.reduce((sum, { files }) => sum + files.length, 0);
    if (staleCount > SURELY_PARSED) {
      // Whoever asks again and again for a full ranking is waiting for the background work.
      if (parts.length === 1) this.workspace.callPriority.waive(job);
      this.listed = await shortlist(job, this.workspace, stale, this.question);
      await this.catchUpOnShortlist(this.listed);
    }
    if (staleCount > WORTH_WAITING_FOR) return;
    for (const [part, survey] of this.surveys) await this.catchUp(survey, part.paths);
    // Files outside the scope count too, as importers.
    for (const survey of this.surveys.values()) if (survey.staleCount <= WORTH_WAITING_FOR) await this.catchUp(survey);
  }

  private async catchUpOnShortlist({ files }: Shortlist): Promise<void> {
    const surveyOf = new Map(this.surveys.values().map((survey) => [survey.project, survey]));
    // These are waited for however slow the machine is, since an answer from no files is none.
    for (const [project, only] of byProject(files.slice(0, ALWAYS_PARSED)))
      await surveyOf.get(project)?.catchUp(this.job, { priority: "urgent", waitMs: this.job.remainingMs / 2, only });
    // The best files of all projects go before the lesser ones of any.
    for (const round of [files.slice(0, SURELY_PARSED), files.slice(SURELY_PARSED)]) {
      const work = [...byProject(round)].map(([project, only]) => ({ survey: surveyOf.get(project) as Survey, only }));
      if (this.indexer.remainingWaitMs(this.job) > 0) await this.indexer.catchUpAll(this.job, work);
    }
  }

  private async catchUp(survey: Survey, only?: ReadonlySet<string>): Promise<void> {
    if (this.indexer.remainingWaitMs(this.job) > 0) await this.indexer.catchUp(this.job, survey, only);
  }

  private reportUnranked(isWide: boolean, missing: number): void {
    const { job, indexer, listed, parts, size } = this;
    if (isWide) {
      job.omit(
        `${size} files are too many to rank them all, so only a shortlist was ranked. Name a project, a group or a path_prefix for a full ranking.`,
      );
    } else {
      const how = listed ? "ripgrep shortlisted the likeliest to go first" : "the rest were not ranked";
      job.omit(`Still indexing, ${size - missing} of ${size} files so far; ${how}. Call again for a full ranking.`);
    }
    const projects =
      listed && parts.length > 1
        ? [...byProject(listed.files).keys()].slice(0, PROJECTS_BUILT_LATER)
        : parts.map(({ project }) => project);
    for (const project of projects) if (!indexer.invertedIndexes.isCurrent(job, project)) indexer.buildLater(project);
  }

  private async documentsOfWhole(index: ProjectIndex): Promise<Document[]> {
    const { job, workspace } = this;
    const withImports = this.parts.length <= MAX_PROJECTS_WITH_IMPORTS;
    const known = withImports ? memo.withImports : memo.plain;
    if (!known.has(index)) {
      const importers = withImports
        ? await importerCounts(confinedTo(job, workspace, index), workspace, index.project)
        : undefined;
      known.set(index, documentsOf(index.project, index.contents, importers));
    }
    return known.get(index) as Document[];
  }
}

function annotated(document: Document, noteTerms: ReadonlySet<number> | undefined): Document {
  return noteTerms ? { ...document, noteTerms } : document;
}

function staleIn({ files }: Part, survey: Survey): Entry[] {
  return survey.staleCount === 0 ? [] : files.filter(({ path }) => survey.isStale(path));
}

function knownIn(part: Part, survey: Survey): number {
  return Math.min(part.paths.size, survey.paths.length) - staleIn(part, survey).length;
}
