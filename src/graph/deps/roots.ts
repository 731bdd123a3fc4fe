// The files that nothing imports: those where a program or library starts, and those that nothing uses.

import { pathFrom } from "../../base/folders.ts";
import { fileNameOf } from "../../base/paths.ts";
import { LINKS } from "../../index/analyses.ts";
import { packageEntry, sourceBehind, targetsIn } from "../../languages/javascript/resolve/npm-entries.ts";
import { rulesOf } from "../../languages/shared/resolve/all.ts";
import { roleOf } from "../../syntax/file-role.ts";
import type { Project } from "../../workspace/project.ts";
import type { FileGraph } from "../files/file-graph.ts";
import type { ModuleFile } from "../modules/layout.ts";
import type { Modules } from "../modules/modules.ts";
import type { Package } from "../packages/package.ts";
import { isFrameworkHook } from "./hooks.ts";
import type { DependencyRow } from "./row.ts";

export const ENTRY_NAME =
  /(?:^|\/)(?:index|main|__main__|app|application|server|cli|program|manage|[aw]sgi|worker)\.\w+$/i;
/** Frameworks load these by where they are. */
export const LOADED_BY_PLACE =
  /(?:^|\/)(?:pages|routes|migrations?|migrate|plugin)\/|(?:^|\/)app\/(?:.*\/)?(?:page|layout|route)\.\w+$/;
const SCRIPT_FOLDER = /(?:^|\/)(?:scripts|bin)\/[^/]+\.(?:[cm]?[jt]s|py|rb|php|lua)$/;
/** These are compiled, loaded or run without any import naming them. */
const IMPLICIT_KIND = /\.(?:d\.[cm]?ts|c|cc|cpp|cxx|tf|tfvars|a?xaml|razor|cshtml|html|ipynb|pyi|exs|(?:ba|z)?sh)$/;
const IMPLICIT_NAME =
  /^(?:[^.]+|__init__\.py|doc\.go|(?:package|module)-info\.java|(?:AssemblyInfo|GlobalUsings)\.cs|Package\.swift|build\.zig)$/;

const isImplicit = (path: string): boolean => IMPLICIT_KIND.test(path) || IMPLICIT_NAME.test(fileNameOf(path));

const isIndexed = ({ index }: Modules, path: string): boolean =>
  index.fileAt(path) !== undefined && !index.fileAt(path)?.skipped;

/** The files that a manifest offers to importers or runs. */
export function declaredBy(modules: Modules, found: Package): (string | undefined)[] {
  const { layout, around } = modules;
  const { folder, file, ecosystem, name = "", mains = [], programs = [], exports, sourceRoots = [] } = found;
  if (ecosystem === "npm") {
    const config = around.tsconfigs.governing(folder);
    const targets = [...programs, ...targetsIn(exports)].filter((target) => !target.includes("*"));
    const main = packageEntry(layout, found, ".", config);
    return [main, ...targets.map((target) => sourceBehind(layout, folder, target, config))];
  }
  if (ecosystem === "pypi") {
    const importer = pathFrom(folder, "setup.py");
    const own = [...programs, name.toLowerCase().replaceAll("-", "_")].flatMap((module) =>
      modules.resolve(importer, module),
    );
    return own.filter(({ project }) => project === layout.project).map(({ path }) => path);
  }
  const gemFiles =
    ecosystem === "gem" && file.endsWith(".gemspec") ? sourceRoots.map((root) => `${root.folder}/${name}.rb`) : [];
  return [...mains, ...programs, ...gemFiles].map((path) => pathFrom(folder, path));
}

/** Why each of these files is known to be a start, most certain first. */
async function knownEntries(graph: FileGraph, modules: Modules, files: ModuleFile[]): Promise<Map<ModuleFile, string>> {
  const { layout, index } = modules;
  const reasons = new Map<ModuleFile, string>();
  for (const found of layout.packages.filter(({ isAuxiliary }) => !isAuxiliary)) {
    const paths = declaredBy(modules, found).filter((path) => path !== undefined);
    const sources = paths.filter((path) => modules.understands(path) && roleOf(path) === "source");
    for (const file of layout.located(sources)) reasons.getOrInsert(file, `declared in ${found.file}`);
  }
  const indexed = files.map(({ path }) => path).filter((path) => isIndexed(modules, path));
  const analysed = await index.analyse(graph.job, LINKS, indexed);
  for (const file of files) {
    await graph.job.yieldIfDue();
    const main = index
      .factsOf(file.path)
      ?.definitions.find(
        ({ shortName, kind }) => /^[mM]ain$/.test(shortName) && (kind === "function" || kind === "method"),
      );
    const { runsNoMain, startsAt } = rulesOf(index.fileAt(file.path)?.language);
    const reason = startsAt?.(layout, file.path);
    if (analysed.get(file.path)?.isScript) reasons.getOrInsert(file, "runs as a script");
    else if (main && !runsNoMain) reasons.getOrInsert(file, `line ${main.line} defines ${main.shortName}`);
    else if (reason) reasons.getOrInsert(file, reason);
  }
  return reasons;
}

/** Sorts a project's source files into entry points, orphans and the rest. Tests, examples and configs are neither. */
export async function rootsOf(
  graph: FileGraph,
  project: Project,
): Promise<Record<"entry_points" | "orphans", DependencyRow[]>> {
  const modules = await graph.modulesOf(project);
  const { layout, index } = modules;
  const files = layout.located(layout.paths.filter((path) => modules.understands(path) && roleOf(path) === "source"));
  const entries = await knownEntries(graph, modules, files);
  const entryRows = (): DependencyRow[] => [...entries].map(([file, via]) => ({ file, depth: 0, via }));
  const incoming = await graph.linksTo(files);
  const imported = new Set(incoming.map(({ to }) => to));
  const importedBySource = new Set(incoming.filter(({ from }) => roleOf(from.path) === "source").map(({ to }) => to));
  const importing = new Set((await graph.linksFrom(files)).map(({ from }) => from));
  // With some imports unread, a file that is used would pass for one that is not.
  if (graph.job.overdue) {
    graph.job.omitUnfinished(
      `${project.label}: time ran out, so no file is listed for having no importer. Call again to go on.`,
    );
    return { entry_points: entryRows(), orphans: [] };
  }
  const candidates = files.filter(
    (file) => isIndexed(modules, file.path) && !entries.has(file) && !isImplicit(file.path),
  );
  for (const file of candidates.filter((file) => !importedBySource.has(file))) {
    if (ENTRY_NAME.test(file.path)) entries.set(file, "named like one, and no source file imports it");
    else if (LOADED_BY_PLACE.test(file.path)) entries.set(file, "placed where a framework loads it");
    else if (index.factsOf(file.path)?.definitions.some(isFrameworkHook))
      entries.set(file, "holds what a framework finds by annotation or name");
    else if (SCRIPT_FOLDER.test(file.path) && !imported.has(file)) entries.set(file, "placed among scripts");
  }
  const unimported = candidates.filter((file) => !imported.has(file));
  // Loose scripts start at the files that use others. A compiled package with no `main` is a library, and has no start.
  const isLoose = layout.packages.every(({ name, ecosystem }) => !name || ecosystem === "npm" || ecosystem === "pypi");
  if (entries.size === 0 && isLoose) {
    for (const file of unimported) if (importing.has(file)) entries.set(file, "imports others, and nothing imports it");
  }
  const orphanRow = (file: ModuleFile): DependencyRow => {
    const offersNames = index.factsOf(file.path)?.definitions.some(({ exported }) => exported);
    const reach = importing.has(file) ? "nothing imports it" : "no links either way";
    return { file, depth: 0, via: offersNames ? `${reach}; it has public names` : reach };
  };
  return {
    entry_points: entryRows(),
    orphans: unimported.filter((file) => !entries.has(file)).map(orphanRow),
  };
}
