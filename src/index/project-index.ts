import type { Job } from "../base/job.ts";
import type { Definition, FileFacts } from "../languages/shared/facts.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Analyser } from "./analyser.ts";
import type { Analysis } from "./analyses.ts";
import type { Content, Summary } from "./content.ts";
import type { FileTable } from "./file-table.ts";
import { Indexer } from "./indexer.ts";
import type { Survey } from "./survey.ts";
import { wordHashes } from "./words.ts";

export interface IndexedFile extends Summary {
  hash: string;
}

export interface Located {
  path: string;
  definition: Definition;
}

/** One consistent state of a project's files. It never changes, so it can key a `WeakMap`. */
export class ProjectIndex {
  readonly project: Project;
  /** False when some files are not indexed yet, and so are missing from `files`. */
  readonly complete: boolean;
  /** Every visible file, in code-point order. One that is `skipped` has no facts. */
  readonly files: ReadonlyMap<string, IndexedFile>;
  readonly contents: ReadonlyMap<string, Content>;
  private readonly named = new Map<string, Located[]>();

  constructor(
    private readonly workspace: Workspace,
    survey: Survey,
  ) {
    const [files, contents] = [new Map<string, IndexedFile>(), new Map<string, Content>()];
    survey.forEach((path, content) => {
      files.set(path, { hash: content.hash, ...content.summary });
      contents.set(path, content);
    });
    this.project = survey.project;
    this.complete = isComplete(survey);
    this.files = files;
    this.contents = contents;
  }

  /** In a very large project the same facts may come back as other objects: compare definitions by path and line. */
  factsOf(path: string): FileFacts | undefined {
    return this.contents.get(path)?.facts;
  }

  definitionsNamed(shortName: string): Located[] {
    return this.named.getOrInsertComputed(shortName, () => {
      const found: Located[] = [];
      for (const [path, content] of this.contents) {
        for (const definition of content.definitionsNamed(shortName)) found.push({ path, definition });
      }
      return found;
    });
  }

  /** A superset of the files that hold this whole identifier. Skipped text files are among them. */
  async filesMentioning(job: Job, identifier: string): Promise<string[]> {
    await job.yieldIfDue();
    const hashes = wordHashes(identifier);
    const paths: string[] = [];
    for (const [path, content] of this.contents) if (content.mayMention(hashes)) paths.push(path);
    return paths;
  }

  /** An analysis of each of these files. Those that are missing from the map are reported to the job. */
  analyse<Result>(job: Job, analysis: Analysis<Result>, paths: Iterable<string>): Promise<Map<string, Result>> {
    const files = [...new Set(paths)].flatMap((path) => {
      const file = this.files.get(path);
      if (file?.skipped && file.language !== "text" && file.language !== "binary") {
        job.omit(`${this.project.label}: ${path} was skipped (${file.skipped}).`);
      }
      return file && !file.skipped ? [{ path, hash: file.hash }] : [];
    });
    return this.workspace.use(Analyser).run(job, this.project, analysis, files);
  }

  /** Whether a later survey found just what this holds. */
  agreesWith(survey: Survey): boolean {
    const isSame = (content: Content, known: Content | undefined): boolean =>
      content === known || (content.hash === known?.hash && content.summary.skipped === known.summary.skipped);
    let matching = 0;
    survey.forEach((path, content) => {
      matching += isSame(content, this.contents.get(path)) ? 1 : Number.NaN;
    });
    const sameProject = survey.project.label === this.project.label;
    return matching === this.contents.size && sameProject && isComplete(survey) === this.complete;
  }
}

function isComplete(survey: Survey): boolean {
  return survey.listing.complete && survey.staleCount === 0;
}

/** Lives as long as the file table does, and so within the same memory budget. */
const latestIndex = new WeakMap<FileTable, ProjectIndex>();

/** Checks a project against the disk and indexes what changed. What does not finish in time goes on in the background. */
export async function openIndex(job: Job, workspace: Workspace, project: Project): Promise<ProjectIndex> {
  return indexOf(workspace, await workspace.use(Indexer).update(job, project));
}

/** The index that a survey of a whole project gives: the same object for as long as no file changes. */
export function indexOf(workspace: Workspace, survey: Survey): ProjectIndex {
  const latest = latestIndex.get(survey.table);
  if (latest?.agreesWith(survey)) return latest;
  const index = new ProjectIndex(workspace, survey);
  latestIndex.set(survey.table, index);
  return index;
}
