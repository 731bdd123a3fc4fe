import type { Job } from "../../base/job.ts";
import { counted } from "../../base/text.ts";
import { listFiles } from "../../search/file-set.ts";
import { scanFiles } from "../../search/scan.ts";
import { roleOf } from "../../syntax/file-role.ts";
import { languageOf } from "../../syntax/languages/index.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { Indexer } from "../indexer.ts";
import type { Survey } from "../survey.ts";
import { fileCouldDefine } from "./mentions.ts";
import { exactPatterns, type Patterns, similarPatterns } from "./name-patterns.ts";
import type { NameQuery } from "./name-query.ts";

/** This many stale files are parsed outright; among more, only those that could matter. */
const FEW_FILES = 8;
/** Reading this many files takes less time than unpacking and starting ripgrep. */
const READ_DIRECTLY = 1500;

/** A file with no extension may be a script. */
function mayHaveSymbols(path: string): boolean {
  return languageOf(path) !== undefined || !/\.[^/]*$/.test(path);
}

/** The files of some projects that could define a name: all that are indexed, and those of the rest that mention it. */
export class Candidates {
  /** Projects whose every file was checked against the index. */
  private readonly surveyed = new Map<Project, Survey>();
  /** Projects of which only the files that ripgrep found were looked at. */
  private readonly sampled = new Map<Project, Survey>();
  /** Files that ripgrep found, and that there was no time to parse. */
  private readonly unparsed = new Map<Project, number>();
  private readonly indexer: Indexer;

  constructor(
    private readonly job: Job,
    private readonly workspace: Workspace,
    private readonly projects: readonly Project[],
  ) {
    this.indexer = workspace.use(Indexer);
  }

  get surveys(): Survey[] {
    return [...this.surveyed.values(), ...this.sampled.values()];
  }

  /** Loading an index costs more than searching its project once, so a wide call uses only those that are in memory. */
  async checkIndexes(): Promise<void> {
    const { job, indexer, projects } = this;
    for (const project of projects) {
      if (projects.length === 1 || indexer.isLoaded(project))
        this.surveyed.set(project, await indexer.survey(job, project));
    }
    const nearlyCurrent = this.surveys.filter(({ staleCount }) => staleCount <= FEW_FILES);
    await indexer.catchUpAll(
      job,
      nearlyCurrent.map((survey) => ({ survey })),
    );
  }

  /** Parses those of the files that are not indexed which could define exactly this name. */
  async addExact(query: NameQuery): Promise<void> {
    const [only] = this.projects.length === 1 ? this.surveyed.values() : [];
    if (only) this.indexer.warmUpFor(only.stalePaths);
    const mentioning =
      only && only.staleCount <= READ_DIRECTLY
        ? new Map([[only.project, only.stalePaths.filter(mayHaveSymbols)]])
        : await this.search(() => exactPatterns(query));
    const declaring = new Map<Project, string[]>();
    for (const [project, paths] of mentioning) {
      for (const path of paths) {
        if (fileCouldDefine(this.job, project, path, query)) declaring.getOrInsert(project, []).push(path);
        await this.job.breathe();
      }
    }
    await this.parse(declaring);
  }

  /** Parses those of the files that are not indexed which hold anything like this name. */
  async addSimilar(query: NameQuery): Promise<void> {
    await this.parse(await this.search(() => similarPatterns(query)));
  }

  get isComplete(): boolean {
    return this.unparsed.size === 0;
  }

  /** Says what was not parsed, and has these projects, and any that is unfinished, indexed in the background. */
  finish(worthIndexing: Iterable<Project>): void {
    const { job, indexer, unparsed } = this;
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
      if (this.surveyed.get(project)?.staleCount !== 0) indexer.buildLater(project);
    }
  }

  /** How many files were hidden for their secret names. */
  async countSecrets(): Promise<number> {
    const { job, workspace } = this;
    let secrets = 0;
    for (const project of this.projects) {
      secrets += (this.surveyed.get(project)?.listing ?? (await listFiles(job, workspace, project))).secrets;
    }
    return secrets;
  }

  /** Has ripgrep search the files that are not indexed. */
  private async search(patterns: () => Patterns): Promise<Map<Project, string[]>> {
    const stale = new Map([...this.surveyed].map(([project, survey]) => [project, new Set(survey.stalePaths)]));
    const isStale = (project: Project, path: string): boolean => stale.get(project)?.has(path) ?? true;
    const areas = this.projects.filter((project) => stale.get(project)?.size !== 0).map((project) => ({ project }));
    const found = new Map<Project, string[]>();
    if (areas.length === 0) return found;
    await scanFiles(this.job, this.workspace, {
      ...patterns(),
      areas,
      filter: (path, project) => isStale(project, path) && mayHaveSymbols(path),
      maxPerFile: 1,
      onFile: ({ project, path }) => found.getOrInsert(project, []).push(path),
    });
    return found;
  }

  private async parse(files: Map<Project, string[]>): Promise<void> {
    const { job, indexer } = this;
    const work: { survey: Survey; only: Set<string> }[] = [];
    for (const [project, paths] of files) {
      // Source first, since time may run out before the last is parsed.
      const only = new Set([...paths.filter((path) => roleOf(path) === "source"), ...paths]);
      let survey = this.surveyed.get(project);
      if (!survey) {
        survey = await indexer.surveyOf(job, project, [...only.union(new Set(this.sampled.get(project)?.paths))]);
        this.sampled.set(project, survey);
      }
      work.push({ survey, only });
    }
    await indexer.catchUpAll(job, work);
    this.unparsed.clear();
    for (const { survey, only } of work) {
      const left = survey.stalePaths.filter((path) => only.has(path)).length;
      if (left > 0) this.unparsed.set(survey.project, left);
    }
  }
}
