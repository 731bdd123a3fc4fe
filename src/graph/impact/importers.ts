import { counted } from "../../base/text.ts";
import type { Project } from "../../workspace/project.ts";
import type { FileGraph, Step } from "../files/file-graph.ts";
import { importGraphOf } from "../files/import-graph.ts";
import { describeLink, type FileLink } from "../files/link.ts";
import { Layout } from "../modules/layout.ts";
import { projectGraph } from "../packages/project-graph.ts";
import type { ImpactRow } from "./affected.ts";
import type { Change } from "./change.ts";

/** Importing a package to use its other files is no dependence on this one. */
const follows = ({ kind }: FileLink): boolean => kind !== "package";
/** A Rust module that only declares another passes nothing of it on to its own users. */
const passesOn = ({ kind }: FileLink): boolean => kind !== "submodule";

function rowOf({ file, depth, link }: Step, remark = ""): ImpactRow {
  return { project: file.project, file: file.path, reason: "importer", depth, evidence: describeLink(link) + remark };
}

/** The imports that would lead to these paths if the files were still there. */
async function linksToGone(graph: FileGraph, project: Project, gone: string[]): Promise<FileLink[]> {
  if (gone.length === 0) return [];
  const { job, workspace } = graph;
  const { layout } = await graph.modulesOf(project);
  const restored = new Layout(layout.project, [...layout.paths, ...gone], layout.packages);
  const links: FileLink[] = [];
  for (const importer of [project, ...(await projectGraph(job, workspace, project)).dependentsOf(project)]) {
    const modules = await graph.modulesOf(importer);
    const imports = importGraphOf(modules.imagining(restored));
    for (const link of await imports.linksTo(job, restored.located(gone))) {
      const [from] = modules.layout.located(link.from.path);
      // An import that still leads somewhere, as to the rest of a package, is not broken.
      const isMet =
        from && (await graph.linksFrom([from])).some(({ line, kind }) => line === link.line && kind !== "package");
      if (from && !isMet) links.push({ ...link, from });
    }
  }
  return links;
}

/** The files that import changed or deleted files, to `depth`. */
export async function importersOf(
  graph: FileGraph,
  project: Project,
  changes: Change[],
  depth: number,
): Promise<ImpactRow[]> {
  const { layout } = await graph.modulesOf(project);
  const pathsWith = (reach: Change["importers"]): string[] =>
    changes.filter(({ importers }) => importers === reach).map(({ path }) => path);
  const walk = (paths: string[], steps: number): Promise<Step[]> =>
    graph.walk(layout.located(paths), { direction: "importers", depth: steps, follows, passesOn });

  const broken = await linksToGone(
    graph,
    project,
    pathsWith("all").filter((path) => !layout.has(path)),
  );
  const beyondBroken = await graph.walk(
    broken.map(({ from }) => from),
    { direction: "importers", depth: depth - 1, follows, passesOn },
  );
  const { within = [], further = [] } = Object.groupBy(await walk(pathsWith("all"), depth + 1), (step) =>
    step.depth > depth ? "further" : "within",
  );
  if (further.length > 0)
    graph.job.omit(`At least ${counted(further.length, "more file")} beyond depth ${depth}; raise depth.`);
  return [
    ...broken.map((link) => rowOf({ file: link.from, depth: 1, link }, ", which is gone")),
    ...beyondBroken.map((step) => rowOf({ ...step, depth: step.depth + 1 })),
    ...[...within, ...(await walk(pathsWith("direct"), 1))].map((step) => rowOf(step)),
  ];
}
