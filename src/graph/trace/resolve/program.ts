import { LensError } from "../../../base/errors.ts";
import type { Job } from "../../../base/job.ts";
import { USAGE } from "../../../index/analyses.ts";
import type { Usage } from "../../../languages/shared/usage-form.ts";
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

/**
 * The files that questions have needed so far, and the answers found in them. Resolving is synchronous: a question that
 * needs another file is dropped, and `settle` asks it again once a batch of such files is loaded.
 */
export class Program {
  readonly memo = new Memo();
  /** Something could not be loaded, so its answers must not outlive the call. */
  private isPartial = false;
  /** The calls that tried to load such a thing, and so were told of it. */
  private readonly told = new WeakSet<Job>();
  private readonly projects = new Map<string, Modules>();
  private readonly files = new Map<Modules, Map<string, SourceFile | undefined>>();
  private readonly mentioning = new Map<Modules, Map<string, string[]>>();
  private readonly tables = new Map<unknown, Map<unknown, unknown>>();
  private wanted = newWants();

  constructor(private readonly workspace: Workspace) {}

  modulesOf(project: Project): Modules {
    const modules = this.projects.get(project.path);
    if (modules) return modules;
    this.wanted.projects.set(project.path, project);
    throw NOT_LOADED;
  }

  /** Those of the files that can be analysed. */
  filesAt(project: Project, paths: Iterable<string>): SourceFile[] {
    const modules = this.modulesOf(project);
    const loaded = this.files.getOrInsertComputed(modules, () => new Map());
    const distinct = [...new Set(paths)];
    const missing = distinct.filter((path) => !loaded.has(path));
    if (missing.length === 0) return distinct.flatMap((path) => loaded.get(path) ?? []);
    for (const path of missing) this.wanted.files.getOrInsertComputed(modules, () => new Set()).add(path);
    throw NOT_LOADED;
  }

  pathsMentioning(project: Project, word: string): string[] {
    const modules = this.modulesOf(project);
    const paths = this.mentioning.get(modules)?.get(word);
    if (paths) return paths;
    this.wanted.words.getOrInsertComputed(modules, () => new Set()).add(word);
    throw NOT_LOADED;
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
    for (const { around } of this.projects.values()) around.tsconfigs.reportProblems(job);
    if (this.isPartial && !this.told.has(job))
      job.omitUnfinished("Some files were not analysed. Call again to see which.");
  }

  /** Whether nothing that it has read has changed on disk. */
  async isCurrent(job: Job): Promise<boolean> {
    if (this.isPartial) return false;
    const others = this.projects.size > 1 ? await this.workspace.registry.all(job) : [];
    const listed = new Set(others.map(({ path }) => path));
    for (const [position, modules] of [...this.projects.values()].entries()) {
      // The first is the one that the call named, which may be a worktree that is not listed.
      if (position > 0 && !listed.has(modules.project.path)) return false;
      if ((await modulesOf(job, this.workspace, modules.project)) !== modules) return false;
    }
    return true;
  }

  private async loadWanted(job: Job): Promise<void> {
    const { projects, files, words } = this.wanted;
    this.wanted = newWants();
    for (const [path, project] of projects) {
      this.projects.getOrInsert(path, await modulesOf(job, this.workspace, project));
    }
    for (const [modules, wanted] of words) {
      const known = this.mentioning.getOrInsertComputed(modules, () => new Map());
      for (const word of wanted) known.set(word, await modules.index.filesMentioning(job, word));
    }
    for (const [modules, wanted] of files) {
      const paths = [...wanted];
      while (paths.length > 0 && !job.overdue) {
        await this.loadFiles(job, modules, paths.splice(0, FILES_A_BATCH));
        await job.yieldIfDue();
      }
    }
  }

  private async loadFiles(job: Job, modules: Modules, paths: string[]): Promise<void> {
    const usages = await modules.index.analyse<Usage>(job, USAGE, paths);
    const loaded = this.files.get(modules) as Map<string, SourceFile | undefined>;
    for (const path of paths) {
      const usage = usages.get(path);
      if (!usage && modules.index.files.has(path)) {
        this.isPartial = true;
        this.told.add(job);
      }
      loaded.getOrInsertComputed(path, () => usage && new SourceFile(this, modules, path, usage));
    }
  }
}

function newWants(): {
  projects: Map<string, Project>;
  files: Map<Modules, Set<string>>;
  words: Map<Modules, Set<string>>;
} {
  return { projects: new Map(), files: new Map(), words: new Map() };
}

/** The programs of the projects that were traced last, until the process has been idle for a while. */
export class Programs {
  private readonly kept = new Map<string, Program>();
  private release: Timer | undefined;

  constructor(private readonly workspace: Workspace) {}

  async of(job: Job, project: Project): Promise<Program> {
    const known = this.kept.get(project.path);
    const program = (await known?.isCurrent(job)) && known ? known : new Program(this.workspace);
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
