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
import type { Patterns } from "./name-patterns.ts";

/** This many stale files are parsed outright; among more, ripgrep picks those that matter. */
const FEW_FILES = 8;

/** A file with no extension may be a script. */
function mayDefineSymbols(path: string): boolean {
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
      if (projects.length > 1 && !indexer.isLoaded(project)) continue;
      const survey = await indexer.survey(job, project);
      if (survey.staleCount <= FEW_FILES) await indexer.catchUp(job, survey);
      this.surveyed.set(project, survey);
    }
  }

  /** Has ripgrep search the files that are not indexed, and parses those that match. */
  async addMatching(patterns: () => Patterns): Promise<void> {
    const { job, indexer } = this;
    this.unparsed.clear();
    for (const [project, paths] of await this.search(patterns)) {
      let survey = this.surveyed.get(project);
      if (!survey) {
        survey = await indexer.surveyOf(job, project, [...paths.union(new Set(this.sampled.get(project)?.paths))]);
        this.sampled.set(project, survey);
      }
      // Each project gets a moment for its edits, which among hundreds would add up to minutes.
      if (indexer.remainingWaitMs(job) > 0 || this.projects.length === 1) await indexer.catchUp(job, survey, paths);
      const left = survey.stalePaths.filter((path) => paths.has(path)).length;
      if (left > 0) this.unparsed.set(project, left);
    }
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
      job.omit(`Still indexing: ${files} in ${where} may define it too. Call again for the rest.`);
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

  /** By project, with source files first, since time may run out before the last is parsed. */
  private async search(patterns: () => Patterns): Promise<Map<Project, Set<string>>> {
    const stale = new Map([...this.surveyed].map(([project, survey]) => [project, new Set(survey.stalePaths)]));
    const areas = this.projects.filter((project) => stale.get(project)?.size !== 0).map((project) => ({ project }));
    if (areas.length === 0) return new Map();
    if (this.projects.length === 1) this.indexer.pool.warmUp();
    const found = new Map<Project, string[]>(areas.map(({ project }) => [project, []]));
    const isStale = (project: Project, path: string): boolean => stale.get(project)?.has(path) ?? true;
    await scanFiles(this.job, this.workspace, {
      ...patterns(),
      areas,
      filter: (path) => mayDefineSymbols(path) && areas.some(({ project }) => isStale(project, path)),
      maxPerFile: 1,
      onFile: ({ project, path }) => isStale(project, path) && found.get(project)?.push(path),
    });
    const sourceFirst = (paths: string[]): Set<string> =>
      new Set([...paths.filter((path) => roleOf(path) === "source"), ...paths]);
    return new Map([...found].flatMap(([project, paths]) => (paths.length ? [[project, sourceFirst(paths)]] : [])));
  }
}
