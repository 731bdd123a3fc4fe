import { NotFoundError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { fileNameOf, isInside } from "../../base/paths.ts";
import { compareCodePoints, counted, quoted } from "../../base/text.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { ModuleFile } from "../modules/layout.ts";
import { type Modules, modulesOf } from "../modules/modules.ts";
import { projectGraph } from "../packages/project-graph.ts";
import { UnityAssets } from "../unity/assets.ts";
import { type Given, type ImportGraph, importGraphOf } from "./import-graph.ts";
import type { FileLink } from "./link.ts";

export type Direction = "imports" | "importers" | "both";

/** A file that a walk reached, and the link that first led to it. */
export interface Step {
  file: ModuleFile;
  depth: number;
  link: FileLink;
}

export interface Walk {
  direction: Direction;
  depth: number;
  follows?(link: FileLink): boolean;
  /** False for a link whose file is listed but not walked on from. */
  passesOn?(link: FileLink): boolean;
  /** Ends the walk at the depth where it holds for a file. */
  until?(file: ModuleFile): boolean;
}

export function compareFiles(a: ModuleFile, b: ModuleFile): number {
  return compareCodePoints(a.project.label, b.project.label) || compareCodePoints(a.path, b.path);
}

const weakness = ({ kind }: FileLink): number => Number(kind === "package" || kind === "submodule");

/** One call's view of the links between files, across every project. A file is the same object throughout. */
export class FileGraph {
  private readonly graphs = new Map<Modules, ImportGraph>();

  constructor(
    readonly job: Job,
    readonly workspace: Workspace,
  ) {}

  modulesOf(project: Project): Promise<Modules> {
    return modulesOf(this.job, this.workspace, project);
  }

  async importsOf(project: Project): Promise<ImportGraph> {
    const modules = await this.modulesOf(project);
    return this.graphs.getOrInsertComputed(modules, importGraphOf);
  }

  private async assetsOf(project: Project): Promise<UnityAssets> {
    return new UnityAssets(this.job, this.workspace, (await this.modulesOf(project)).layout);
  }

  /** The file at a caller's path, or the files below it. */
  async filesAt(project: Project, given: string): Promise<ModuleFile[]> {
    const { relative } = this.workspace.gate.admit(project, given);
    const { layout } = await this.modulesOf(project);
    const files = layout.located(layout.paths.filter((path) => isInside(relative, path)));
    if (files.length > 0 || relative === "") return files;
    const namesakes = layout.endingIn(fileNameOf(relative)).slice(0, 3);
    const advice = namesakes.length > 0 ? `Did you mean ${namesakes.join(" or ")}?` : "list_files shows what is.";
    throw new NotFoundError(
      `File not found: ${quoted(given)} is not among the visible files of ${project.label}. ${advice}`,
    );
  }

  async linksFrom(files: readonly ModuleFile[], given?: Given): Promise<FileLink[]> {
    const links: (readonly FileLink[])[] = [];
    for (const [project, own] of Map.groupBy(files, (file) => file.project)) {
      const graph = await this.importsOf(project);
      await graph.read(this.job, own);
      for (const file of own) {
        links.push(graph.linksFrom(file, given));
        await this.job.yieldIfDue();
      }
      links.push(await (await this.assetsOf(project)).linksFrom(own));
    }
    return links.flat();
  }

  /** From the files' own projects, and from those that require them. */
  async linksTo(files: readonly ModuleFile[], given?: Given): Promise<FileLink[]> {
    const links: (readonly FileLink[])[] = [];
    for (const [project, own] of Map.groupBy(files, (file) => file.project)) {
      const dependents = (await projectGraph(this.job, this.workspace, project)).dependentsOf(project);
      for (const importer of [project, ...dependents])
        links.push(await (await this.importsOf(importer)).linksTo(this.job, own, given));
      links.push(await (await this.assetsOf(project)).linksTo(own));
    }
    return links.flat();
  }

  /** Breadth first, so each file is reached once, by a shortest way. */
  async walk(
    starts: readonly ModuleFile[],
    { direction, depth: maxDepth, follows, passesOn, until }: Walk,
  ): Promise<Step[]> {
    const reached = new Map<ModuleFile, Step | undefined>(starts.map((file) => [file, undefined]));
    const given: Given = new Set();
    let frontier = starts;
    for (let depth = 1; depth <= maxDepth && frontier.length > 0 && !(until && frontier.some(until)); depth++) {
      if (depth > 1 && this.job.overdue) {
        this.job.omitUnfinished(`Time ran out at depth ${depth - 1}. Call again to go further.`);
        break;
      }
      const forward = direction === "importers" ? [] : await this.linksFrom(frontier, given);
      const backward = direction === "imports" ? [] : await this.linksTo(frontier, given);
      const steps = [
        ...forward.map((link) => ({ file: link.to, depth, link })),
        ...backward.map((link) => ({ file: link.from, depth, link })),
      ];
      const fresh = steps
        .filter(({ file, link }) => !reached.has(file) && (follows?.(link) ?? true))
        .sort((a, b) => compareFiles(a.file, b.file) || weakness(a.link) - weakness(b.link));
      const taken = fresh.filter((step) => reached.getOrInsert(step.file, step) === step);
      frontier = taken.filter(({ link }) => passesOn?.(link) ?? true).map(({ file }) => file);
    }
    return [...reached.values()].filter((step) => step !== undefined);
  }

  /** Says what the projects that were read may hide: a broken config, or source that is not indexed. */
  reportGaps(): void {
    for (const modules of this.graphs.keys()) {
      modules.around.tsconfigs.reportProblems(this.job);
      const { index } = modules;
      const skipped = index.filesWithGaps.filter(
        ({ path }) => index.fileAt(path)?.skipped && modules.understands(path),
      );
      const path = skipped[0]?.path ?? "";
      const file = index.fileAt(path);
      if (!file) continue;
      this.job.omit(
        `${modules.project.label}: the imports of ${counted(skipped.length, "unindexed file")} are unknown, such as ${path} (${file.skipped}).`,
      );
    }
  }
}
