import type { Job } from "../base/job.ts";
import type { FileEntry } from "../files/file-tree.ts";
import type { Snapshot } from "../files/snapshot.ts";
import type { Definition, FileFacts } from "../languages/shared/facts.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Analyser, type AnalyserOptions } from "./analyser.ts";
import type { Analysis } from "./analyses.ts";
import type { Content, IndexedFile } from "./content.ts";
import type { FileTable } from "./file-table.ts";
import type { IndexView } from "./index-view.ts";
import { isWorthRewriting } from "./inverted/inverted-index.ts";
import { NameTable } from "./name-table.ts";
import { wordHashes } from "./words.ts";

export interface Located {
  path: string;
  definition: Definition;
}

/** A file that came, went, or has other content. */
export interface Change {
  path: string;
  before: Content | undefined;
  after: Content | undefined;
}

/** A name table serves later indexes too, which look at the few files that changed since it was made. */
interface Names {
  table: NameTable;
  madeFrom: ProjectIndex;
}

const isSame = (a: Content | undefined, b: Content | undefined): boolean =>
  a === b || (a?.hash === b?.hash && a?.summary.skipped === b?.summary.skipped);

/** One consistent state of a project's visible files. It never changes, so it can key a `WeakMap`. */
export class ProjectIndex {
  readonly project: Project;
  readonly snapshot: Snapshot;
  /** Shared by the project's successive indexes while they are in memory. A `WeakMap` on it outlasts edits. */
  readonly owner: FileTable;
  /** False when some files are not indexed yet, and so are missing from it. */
  readonly complete: boolean;
  private readonly contents: readonly (Content | undefined)[];
  private readonly changes = new WeakMap<ProjectIndex, Change[]>();
  private names: Names | undefined;
  private changedSinceNames: number[] | undefined;
  private withGaps: FileEntry[] | undefined;

  constructor(
    private readonly workspace: Workspace,
    view: IndexView,
    previous?: ProjectIndex,
  ) {
    this.project = view.project;
    this.snapshot = view.snapshot;
    this.owner = view.table;
    this.complete = view.isWhole && view.staleCount === 0;
    this.contents = view.staleCount === 0 ? view.contents : [...view.contents];
    this.names = previous?.names;
  }

  contentOf(path: string): Content | undefined {
    return this.contents[this.snapshot.positionOf(path) ?? -1];
  }

  /** A file that is `skipped` has no facts. */
  fileAt(path: string): IndexedFile | undefined {
    return this.contentOf(path)?.summary;
  }

  /** In a very large project the same facts may come back as other objects: compare definitions by path and line. */
  factsOf(path: string): FileFacts | undefined {
    return this.contentOf(path)?.facts;
  }

  /** In code-point order. */
  *entries(): Generator<[path: string, content: Content]> {
    for (const [position, { path }] of this.snapshot.files.entries()) {
      const content = this.contents[position];
      if (content) yield [path, content];
    }
  }

  filesWhere(test: (content: Content, path: string) => unknown): FileEntry[] {
    return this.snapshot.files.filter(({ path }, position) => {
      const content = this.contents[position];
      return content && test(content, path);
    });
  }

  /** The code that was skipped or only partly parsed. */
  get filesWithGaps(): readonly FileEntry[] {
    this.withGaps ??= this.filesWhere(
      ({ summary: { skipped, hasErrors, language } }) =>
        (skipped || hasErrors) && language !== "text" && language !== "binary",
    );
    return this.withGaps;
  }

  /** A superset of the files that hold this whole identifier. Skipped text files are among them. */
  filesMentioning(identifier: string): FileEntry[] {
    const hashes = wordHashes(identifier);
    return this.filesWhere((content) => content.mayMention(hashes));
  }

  filesDefining(shortName: string): FileEntry[] {
    const { files } = this.snapshot;
    const { table, madeFrom } = this.currentNames();
    const earlier = table
      .positionsOf(shortName)
      .flatMap((position) => this.snapshot.positionOf((madeFrom.snapshot.files[position] as FileEntry).path) ?? []);
    const changed = this.changedSinceNames?.filter((position) => this.contents[position]?.defines(shortName)) ?? [];
    return [...new Set([...earlier, ...changed])].sort((a, b) => a - b).map((position) => files[position] as FileEntry);
  }

  definitionsNamed(shortName: string): Located[] {
    return this.filesDefining(shortName).flatMap(
      ({ path }) =>
        this.contentOf(path)
          ?.definitionsNamed(shortName)
          .map((definition) => ({ path, definition })) ?? [],
    );
  }

  /** Several caches ask this after each edit. */
  changesSince(older: ProjectIndex): readonly Change[] {
    return older.contents === this.contents ? [] : this.changes.getOrInsertComputed(older, () => this.compare(older));
  }

  private compare(older: ProjectIndex): Change[] {
    const changes: Change[] = [];
    const { contents, snapshot } = this;
    const isSameList = older.snapshot === snapshot;
    const earlier = isSameList ? older.contents : snapshot.files.map(({ path }) => older.contentOf(path));
    for (let position = 0; position < contents.length; position++) {
      const before = earlier[position];
      const after = contents[position];
      if (before !== after && !isSame(before, after))
        changes.push({ path: (snapshot.files[position] as FileEntry).path, before, after });
    }
    for (const [path, before] of isSameList ? [] : older.entries())
      if (snapshot.positionOf(path) === undefined) changes.push({ path, before, after: undefined });
    return changes;
  }

  /** An analysis of each of these files. Those that are missing from the map are reported to the job. */
  analyse<Result, Stored>(
    job: Job,
    analysis: Analysis<Result, Stored>,
    paths: Iterable<string>,
    options?: AnalyserOptions,
  ): Promise<Map<string, Result>> {
    const { project } = this;
    const files = [...new Set(paths)].flatMap((path) => {
      const file = this.fileAt(path);
      if (file?.skipped && file.language !== "text" && file.language !== "binary")
        job.omitFile({ project, path }, `was skipped (${file.skipped})`);
      return file && !file.skipped ? [{ path, hash: file.hash }] : [];
    });
    return this.workspace.use(Analyser).run(job, project, analysis, files, options);
  }

  /** Whether a later view found just what this holds. */
  agreesWith({ project, snapshot, contents, isWhole, staleCount }: IndexView): boolean {
    return (
      project.label === this.project.label &&
      snapshot === this.snapshot &&
      (isWhole && staleCount === 0) === this.complete &&
      (contents === this.contents || contents.every((content, position) => isSame(content, this.contents[position])))
    );
  }

  private currentNames(): Names {
    if (this.names && !this.changedSinceNames) {
      const changes = this.changesSince(this.names.madeFrom);
      if (isWorthRewriting(changes.length - 1, this.contents.length)) this.names = undefined;
      else this.changedSinceNames = changes.flatMap(({ path }) => this.snapshot.positionOf(path) ?? []);
    }
    this.names ??= { table: new NameTable(this.contents), madeFrom: this };
    this.changedSinceNames ??= [];
    return this.names;
  }
}

/** Lives as long as the file table does, and so within the same memory budget. */
const latestIndex = new WeakMap<FileTable, ProjectIndex>();

/** The index that a view of a whole project gives: the same object for as long as no file changes. */
export function indexOf(workspace: Workspace, view: IndexView): ProjectIndex {
  const latest = latestIndex.get(view.table);
  if (latest?.agreesWith(view)) return latest;
  const index = new ProjectIndex(workspace, view, latest);
  latestIndex.set(view.table, index);
  return index;
}
