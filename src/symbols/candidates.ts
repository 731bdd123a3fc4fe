import type { Job } from "../base/job.ts";
import { counted } from "../base/text.ts";
import type { Entry } from "../files/file-tree.ts";
import { listFiles } from "../files/listing.ts";
import { type ScanArea, scanFiles } from "../files/scan.ts";
import { sourceFirst } from "../index/importance.ts";
import { Indexer } from "../index/indexer.ts";
import type { InvertedIndex } from "../index/inverted/inverted-index.ts";
import type { Survey } from "../index/survey.ts";
import { languageOf } from "../languages/index.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { fileCouldDefine } from "./mentions.ts";
import { exactPatterns, type Patterns, similarPatterns } from "./name-patterns.ts";
import type { NameQuery } from "./name-query.ts";

/** This many stale files are parsed outright; among more, only those that could matter. */
const FEW_FILES = 8;
/** Reading this many files takes less time than unpacking and starting ripgrep. */
const READ_DIRECTLY = 1500;
/** The inverted index of several thousand files, whose index is not loaded for the sake of one name. */
const LARGE_INVERTED_INDEX_BYTES = 8 * 1024 * 1024;
/** Even a call that is out of time gets this share of `call_ms` to look at the files that it has found. */
const GRACE_SHARE = 1 / 80;
/** What is loaded from more projects than this would only push the indexes that are in use out of memory. */
const PROJECTS_KEPT = 32;

type PathsByProject = Map<Project, string[]>;
type Visit = (survey: Survey) => Promise<void>;

/** A file with no extension may be a script. */
function mayHaveSymbols(path: string): boolean {
  return languageOf(path) !== undefined || !/\.[^/]*$/.test(path);
}

/**
 * The files of some projects that could define a name: all whose index is in memory, those that an inverted index points
 * at, and those of the rest that mention it.
 */
export class Candidates {
  /** Projects whose every file was checked against the index. */
  private readonly surveyed = new Map<Project, Survey>();
  private invertedIndexes = new Map<Project, InvertedIndex>();
  /** The files that an inverted index or ripgrep found. */
  private picked: PathsByProject = new Map();
  /** Files that ripgrep found, and that there was no time to parse. */
  private readonly unparsed = new Map<Project, number>();
  /** How many projects with such files there was no time to look at. */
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
    const isWorthSurveying = (project: Project): boolean =>
      indexer.isInMemory(project) ||
      (projects.length === 1 && indexer.invertedIndexes.bytesOf(job, project) < LARGE_INVERTED_INDEX_BYTES);
    const wanted = projects.filter(isWorthSurveying).map((project) => ({ project }));
    for (const survey of await indexer.surveyAll(job, wanted)) this.surveyed.set(survey.project, survey);
    const others = projects.filter((project) => !this.surveyed.has(project)).map((project) => ({ project }));
    this.invertedIndexes = await indexer.invertedIndexes.of(job, others);
    const nearlyCurrent = [...this.surveyed.values()].filter(({ staleCount }) => staleCount <= FEW_FILES);
    await indexer.catchUpAll(
      job,
      nearlyCurrent.map((survey) => ({ survey })),
    );
  }

  /** Visits the files that could define exactly this name, parsing those that are not indexed. */
  async visitExact(query: NameQuery, visit: Visit): Promise<void> {
    const [only] = this.projects.length === 1 ? this.surveyed.values() : [];
    if (only) this.indexer.warmUpFor(only.stalePaths);
    this.picked = await this.lookUp(query.exactNames);
    const mentioning =
      only && only.staleCount <= READ_DIRECTLY
        ? new Map([[only.project, only.stalePaths.filter(mayHaveSymbols)]])
        : await this.search(
            () => exactPatterns(query),
            ({ unknown }) => unknown,
          );
    for (const [project, paths] of mentioning) {
      for (const path of paths) {
        if (fileCouldDefine(this.job, project, path, query)) this.picked.getOrInsert(project, []).push(path);
        await this.job.yieldIfDue();
      }
    }
    await this.visitParsed(visit);
  }

  /** Visits those again and, if there was time for them all, the files that hold anything like this name. */
  async visitSimilar(query: NameQuery, visit: Visit): Promise<void> {
    if (this.unparsed.size === 0 && this.unread === 0) {
      const defining = await this.lookUp((names) => query.similarAmong(names));
      // A file that is partly parsed may hide the name, which the reply has to say.
      const doubted = ({ unknown, partlyParsed }: InvertedIndex): Entry[] => [...unknown, ...partlyParsed];
      for (const [project, paths] of [...defining, ...(await this.search(() => similarPatterns(query), doubted))])
        this.picked.set(project, [...(this.picked.get(project) ?? []), ...paths]);
    }
    await this.visitParsed(visit);
  }

  /** Says what was not parsed, and has these projects, and any that is unfinished, indexed in the background. */
  finish(worthIndexing: Iterable<Project>): void {
    const { job, indexer, unparsed } = this;
    if (this.unread > 0) {
      const rest = counted(this.unread, "more project");
      job.omit(`Time ran out before ${rest} that may define it could be read; name a project or a group.`);
    }
    const [first] = unparsed.keys();
    if (first) {
      const files = counted(
        unparsed.values().reduce((sum, count) => sum + count),
        "file",
      );
      const where = unparsed.size === 1 ? first.label : counted(unparsed.size, "project");
      job.omit(`Still indexing: ${files} in ${where} may define it too. Call again, or run "project-lens index".`);
    }
    for (const project of [...worthIndexing, ...unparsed.keys()]) {
      const isCurrent = this.surveyed.get(project)?.staleCount === 0 || indexer.invertedIndexes.isCurrent(job, project);
      if (!isCurrent || unparsed.has(project)) indexer.buildLater(project);
    }
  }

  /** How many files were hidden for their secret names. */
  async countSecrets(): Promise<number> {
    const { job, workspace } = this;
    let secrets = 0;
    for (const project of this.projects) {
      const checked = this.surveyed.get(project) ?? this.invertedIndexes.get(project);
      if (!checked && job.overdue) continue;
      secrets += (checked?.listing ?? (await listFiles(job, workspace, project))).secrets;
    }
    return secrets;
  }

  /** Asks each inverted index. One that cannot answer, or not in time, is dropped, which leaves its project to ripgrep. */
  private async lookUp(names: Parameters<InvertedIndex["filesDefining"]>[0]): Promise<PathsByProject> {
    const found: PathsByProject = new Map();
    for (const [project, invertedIndex] of this.invertedIndexes) {
      const paths = this.job.overdue ? undefined : await invertedIndex.filesDefining(names);
      if (!paths) this.invertedIndexes.delete(project);
      else if (paths.length > 0) found.set(project, paths);
    }
    return found;
  }

  /** Has ripgrep search the files that are not indexed, and those that an inverted index leaves in doubt. */
  private async search(
    patterns: () => Patterns,
    doubted: (invertedIndex: InvertedIndex) => Entry[],
  ): Promise<PathsByProject> {
    const isWanted = (file: Entry, project: Project): boolean => {
      file.parsable ??= mayHaveSymbols(file.path);
      return file.parsable && (this.surveyed.get(project)?.isStale(file.path) ?? true);
    };
    const areas = this.projects.flatMap((project): ScanArea[] => {
      const invertedIndex = this.invertedIndexes.get(project);
      const files = invertedIndex && doubted(invertedIndex);
      return this.surveyed.get(project)?.staleCount === 0 || files?.length === 0 ? [] : [{ project, files }];
    });
    const found: PathsByProject = new Map();
    if (areas.length === 0) return found;
    await scanFiles(this.job, this.workspace, {
      ...patterns(),
      areas,
      filter: isWanted,
      maxPerFile: 1,
      onFile: ({ project, path }) => found.getOrInsert(project, []).push(path),
    });
    return found;
  }

  /** A survey of some files is let go once it is visited: a common name may be defined in more than fit in memory. */
  private async visitParsed(visit: Visit): Promise<void> {
    const { job, indexer, picked, surveyed } = this;
    const work: { survey: Survey; only: Set<string> }[] = [];
    const deadline = performance.now() + Math.max(job.remainingMs, job.limits.call_ms * GRACE_SHARE);
    this.unread = picked.size;
    for (const [project, paths] of picked) {
      if (performance.now() > deadline) break;
      this.unread--;
      // Source first, since time may run out before the last is parsed.
      const only = sourceFirst(paths);
      const survey = surveyed.get(project) ?? (await indexer.surveyOf(job, project, [...only]));
      if (survey.staleCount > 0) work.push({ survey, only });
      else if (!surveyed.has(project)) {
        await visit(survey);
        if (picked.size > PROJECTS_KEPT) indexer.release(survey);
      }
    }
    await indexer.catchUpAll(job, work);
    this.unparsed.clear();
    for (const { survey, only } of work) {
      const left = survey.stalePaths.filter((path) => only.has(path)).length;
      if (left > 0) this.unparsed.set(survey.project, left);
    }
    for (const survey of new Set([...surveyed.values(), ...work.map(({ survey }) => survey)])) await visit(survey);
  }
}
