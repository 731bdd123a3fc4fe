import { LensError } from "../../../base/errors.ts";
import type { Job } from "../../../base/job.ts";
import { pathsOf } from "../../../files/snapshot.ts";
import { USAGE } from "../../../index/analyses.ts";
import type { Content } from "../../../index/content.ts";
import type { Change, Located } from "../../../index/project-index.ts";
import { wordHashes } from "../../../index/words.ts";
import { languageById } from "../../../languages/index.ts";
import type { Project } from "../../../workspace/project.ts";
import type { Workspace } from "../../../workspace/workspace.ts";
import { type Modules, modulesOf } from "../../modules/modules.ts";
import { Memo } from "./memo.ts";
import { SourceFile } from "./source-file.ts";

/** Few enough that a batch is analysed well within the index's wait. */
const FILES_A_BATCH = 24;
const PROGRAMS_KEPT = 4;

/** Thrown by a question that needs something not yet loaded. It is no `Error`, whose stack would cost too much. */
const NOT_LOADED = Symbol("not loaded");

/** What a program has read of one project. */
export interface Loaded {
  modules: Modules;
  files: Map<string, SourceFile | undefined>;
  words: Map<string, string[]>;
  names: Map<string, Located[]>;
}

type Open = (job: Job, project: Project) => Promise<Modules>;

/**
 * The files that questions have needed so far, and the answers found in them. Resolving is synchronous: a question that
 * needs another file is dropped, and `settle` asks it again once a batch of such files is loaded.
 */
export class Program {
  readonly memo = new Memo();
  /** Something could not be loaded, so its answers must not outlive the call. */
  private isPartial = false;
  private readonly projects = new Map<string, Loaded>();
  private readonly tables = new Map<unknown, Map<unknown, unknown>>();
  private wanted = newWants();

  constructor(private readonly open: Open) {}

  modulesOf(project: Project): Modules {
    return this.loadedOf(project).modules;
  }

  /** Those of the files that can be analysed. */
  filesAt(project: Project, paths: Iterable<string>): SourceFile[] {
    const loaded = this.loadedOf(project);
    const distinct = [...new Set(paths)];
    const missing = distinct.filter((path) => !loaded.files.has(path));
    if (missing.length === 0) return distinct.flatMap((path) => loaded.files.get(path) ?? []);
    for (const path of missing) this.wanted.files.getOrInsertComputed(loaded, () => new Set()).add(path);
    throw NOT_LOADED;
  }

  /** A superset of the code that holds a word. */
  pathsMentioning(project: Project, word: string): string[] {
    const { modules, words } = this.loadedOf(project);
    const { index } = modules;
    return words.getOrInsertComputed(word, () =>
      pathsOf(index.filesMentioning(word)).filter((path) => isCode(index.contentOf(path))),
    );
  }

  /** Answers must find definitions through this, so that `isCurrent` knows which edits bear on them. */
  definitionsNamed(project: Project, name: string): Located[] {
    const { modules, names } = this.loadedOf(project);
    return names.getOrInsertComputed(name, () => modules.index.definitionsNamed(name));
  }

  /** What `work` gives for a key, worked out once. It must not depend on itself. */
  once<Key, Result>(work: (key: Key) => Result, key: Key): Result {
    const table = this.tables.getOrInsertComputed(work, () => new Map()) as Map<Key, Result>;
    return table.getOrInsertComputed(key, work);
  }

  /** The answers for each item, in order, loading whatever they need. Out of time, it gives those that it has. */
  async settle<Item, Result>(job: Job, items: readonly Item[], ask: (item: Item) => Result[]): Promise<Result[]> {
    const answers: Result[][] = [];
    let open = [...items.keys()];
    while (open.length > 0) {
      if (job.overdue) {
        job.omitUnfinished("Time ran out before every place was resolved. Call again for the rest.");
        break;
      }
      const blocked: number[] = [];
      for (const position of open) {
        try {
          answers[position] = ask(items[position] as Item);
        } catch (signal) {
          if (signal !== NOT_LOADED) throw signal;
          blocked.push(position);
        }
        if (job.overdue) break;
        await job.yieldIfDue();
      }
      open = job.overdue ? open : blocked;
      await this.loadWanted(job);
    }
    return answers.flat();
  }

  /** `settle`, for one question that the call cannot do without. */
  async ask<Result>(job: Job, question: () => Result): Promise<Result> {
    const answers = await this.settle(job, [question], () => [{ result: question() }]);
    if (answers[0]) return answers[0].result;
    throw new LensError("Unfinished: Time ran out while the code was being analysed. Call again to go on from there.");
  }

  /** Says what its answers may lack. Calls that run at once share a program, and with it what one failed to load. */
  reportGaps(job: Job): void {
    for (const { modules } of this.projects.values()) modules.around.tsconfigs.reportProblems(job);
    if (this.isPartial && !job.hasDone(this, "load"))
      job.omitUnfinished("Some files were not analysed. Call again to see which.");
  }

  /** Takes in the edits since it was last used. False if one bears on an answer that it holds. */
  async isCurrent(job: Job, workspace: Workspace): Promise<boolean> {
    if (this.isPartial) return false;
    const others = this.projects.size > 1 ? await workspace.registry.all(job) : [];
    const listed = new Set(others.map(({ path }) => path));
    for (const [position, loaded] of [...this.projects.values()].entries()) {
      // The first is the one that the call named, which may be a worktree that is not listed.
      if (position > 0 && !listed.has(loaded.modules.project.path)) return false;
      const modules = await this.open(job, loaded.modules.project);
      if (modules.resolution !== loaded.modules.resolution) return false;
      const changes = modules.index.changesSince(loaded.modules.index);
      if (changes.some((change) => bearsOn(loaded, change))) return false;
      loaded.modules = modules;
      for (const name of changes.flatMap(namesIn))
        if (loaded.names.has(name)) loaded.names.set(name, modules.index.definitionsNamed(name));
    }
    return true;
  }

  private loadedOf(project: Project): Loaded {
    const loaded = this.projects.get(project.path);
    if (loaded) return loaded;
    this.wanted.projects.set(project.path, project);
    throw NOT_LOADED;
  }

  private async loadWanted(job: Job): Promise<void> {
    const { projects, files } = this.wanted;
    this.wanted = newWants();
    for (const [path, project] of projects) {
      const modules = await this.open(job, project);
      this.projects.getOrInsert(path, { modules, files: new Map(), words: new Map(), names: new Map() });
    }
    for (const [loaded, wanted] of files) {
      const paths = [...wanted];
      while (paths.length > 0 && !job.overdue) {
        await this.loadFiles(job, loaded, paths.splice(0, FILES_A_BATCH));
        await job.yieldIfDue();
      }
    }
  }

  private async loadFiles(job: Job, loaded: Loaded, paths: string[]): Promise<void> {
    const { index } = loaded.modules;
    const usages = await index.analyse(
      job,
      USAGE,
      paths.filter((path) => !index.fileAt(path)?.skipped),
    );
    for (const path of paths) {
      const usage = usages.get(path);
      // A later call may have brought a newer index meanwhile.
      if (loaded.modules.index.fileAt(path)?.hash !== index.fileAt(path)?.hash) this.isPartial = true;
      if (!usage && index.fileAt(path) && !index.fileAt(path)?.skipped)
        this.isPartial = job.once(this, "load", () => true);
      loaded.files.getOrInsertComputed(path, () => usage && new SourceFile(this, loaded, path, usage));
    }
  }
}

function newWants(): { projects: Map<string, Project>; files: Map<Loaded, Set<string>> } {
  return { projects: new Map(), files: new Map() };
}

function isCode(content: Content | undefined): boolean {
  const language = languageById(content?.summary.language);
  return language !== undefined && !language.isProse;
}

function namesIn({ before, after }: Change): string[] {
  return `${before?.summary.names ?? ""}${after?.summary.names ?? ""}`.split("\n");
}

function bearsOn({ files, words, names }: Loaded, change: Change): boolean {
  const { path, before, after } = change;
  const shapeOf = (content: Content | undefined, name: string): unknown =>
    content?.definitionsNamed(name).map((definition) => ({ ...definition, line: 0, start: 0, end: 0, parent: 0 }));
  return (
    files.has(path) ||
    (isCode(after) && words.keys().some((word) => after?.mayMention(wordHashes(word)))) ||
    namesIn(change).some((name) => names.has(name) && !Bun.deepEquals(shapeOf(before, name), shapeOf(after, name)))
  );
}

/** The programs of the projects that were traced last, until the process has been idle for a while. */
export class Programs {
  private readonly kept = new Map<string, Program>();
  private release: Timer | undefined;

  constructor(protected readonly workspace: Workspace) {}

  protected readonly open: Open = (job, project) => modulesOf(job, this.workspace, project);

  async of(job: Job, project: Project): Promise<Program> {
    const known = this.kept.get(project.path);
    const program = known && (await known.isCurrent(job, this.workspace)) ? known : new Program(this.open);
    await program.ask(job, () => program.modulesOf(project));
    this.kept.delete(project.path);
    this.kept.set(project.path, program);
    for (const path of [...this.kept.keys()].slice(0, -PROGRAMS_KEPT)) this.kept.delete(path);
    clearTimeout(this.release);
    this.release = setTimeout(() => this.kept.clear(), job.limits.idle_ms).unref();
    return program;
  }

  close(): void {
    clearTimeout(this.release);
  }
}
