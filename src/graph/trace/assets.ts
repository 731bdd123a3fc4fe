// Unity's prefabs, scenes and other assets as steps of a trace. An asset is a symbol of its own, named as its file is.

import { stemOf } from "../../base/folders.ts";
import type { Job } from "../../base/job.ts";
import { fileNameOf, isInside } from "../../base/paths.ts";
import type { ProjectIndex } from "../../index/project-index.ts";
import type { Definition } from "../../languages/shared/facts.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { modulesOf } from "../modules/modules.ts";
import { traceAssets } from "../unity/trace-assets.ts";
import type { Link, Target, Tracing } from "./link.ts";
import type { TargetRequest } from "./targets.ts";

const ASSET_FILE = /\.(?:prefab|unity|asset|asmdef|asmref|mat|controller|anim|cs)$/;

function wholeFile(path: string): Definition {
  const name = fileNameOf(path);
  return {
    name,
    shortName: name,
    kind: "module",
    line: 1,
    start: 1,
    end: 1,
    signature: name,
    parent: -1,
    exported: true,
  };
}

export function isAsset({ path, definitions: [first] }: Target): boolean {
  return first.kind === "module" && first.name === fileNameOf(path);
}

/** The assets that a request names by path, by file name, or within one project by that name without its extension. */
export async function findAssets(
  job: Job,
  workspace: Workspace,
  { symbol, project, path }: TargetRequest,
): Promise<Target[]> {
  const projects = project ? [project] : ASSET_FILE.test(symbol) ? await workspace.registry.all(job) : [];
  const targets: Target[] = [];
  for (const home of projects.filter((found) => found === project || workspace.gate.find(found, "Assets"))) {
    const { layout } = await modulesOf(job, workspace, home);
    const isNamed = (file: string): boolean => `/${file}`.endsWith(`/${symbol}`) || stemOf(file) === symbol;
    for (const file of layout.paths) {
      if (!layout.has(`${file}.meta`) || !isNamed(file) || (path !== undefined && !isInside(path, file))) continue;
      targets.push({ project: home, path: file, definitions: [wholeFile(file)] });
    }
  }
  return targets;
}

/** A script stands for the class that has its file's name. */
function definitionOf(index: ProjectIndex, path: string): Definition {
  const definitions = path.endsWith(".cs") ? index.factsOf(path)?.definitions : undefined;
  return definitions?.find(({ name }) => name === stemOf(path)) ?? wholeFile(path);
}

export async function assetLinks(
  { job, workspace }: Tracing,
  target: Target,
  direction: "callers" | "callees",
): Promise<Link[]> {
  const { project, path } = target;
  const definition = isAsset(target) ? undefined : target.definitions[0];
  if (definition && (direction === "callees" || !path.endsWith(".cs"))) return [];
  const rows = await traceAssets(job, workspace, { project, path, definition, direction });
  const { index } = await modulesOf(job, workspace, project);
  return rows.map(({ text, ...row }): Link => {
    const reached = direction === "callers" ? row.path : row.target;
    const holder = definitionOf(index, reached);
    const line = direction === "callers" ? row.line : holder.line;
    return { project, path: reached, line, confidence: "exact", shown: { definition: holder, text } };
  });
}
