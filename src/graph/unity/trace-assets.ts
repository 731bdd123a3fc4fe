import { stemOf } from "../../base/folders.ts";
import type { Job } from "../../base/job.ts";
import { clip, counted } from "../../base/text.ts";
import type { Definition } from "../../languages/shared/facts.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { Layouts } from "../modules/layout.ts";
import { type AssetLink, UnityAssets } from "./assets.ts";

export interface AssetRequest {
  project: Project;
  /** A script, prefab, scene or any other asset. */
  path: string;
  /** In a script: the class that it is named after, or a method of it. Left out, the file itself is meant. */
  definition?: Pick<Definition, "name" | "shortName">;
  direction: "callers" | "callees";
}

/** One row for each pair of assets. `path` and `line` are where the reference is written. */
export interface AssetRow {
  path: string;
  line: number;
  /** The asset that is referred to. */
  target: string;
  /** As in `2 references, lines 14, 90: m_Script: {…}`. */
  text: string;
}

const MAX_LINES_SHOWN = 8;
const MAX_TEXT_LENGTH = 100;

function rowOf({ from, to, line, references }: AssetLink): AssetRow {
  const lines = [...new Set(references.map((reference) => reference.line))];
  const shown = lines.slice(0, MAX_LINES_SHOWN).join(", ") + (lines.length > MAX_LINES_SHOWN ? ", …" : "");
  const first = clip(references[0]?.text.trim() ?? "", MAX_TEXT_LENGTH);
  const text = `${counted(references.length, "reference")}, ${lines.length === 1 ? "line" : "lines"} ${shown}: ${first}`;
  return { path: from.path, line, target: to.path, text };
}

/** The Unity assets that refer to a file, or that it refers to. Outside a Unity project it is empty. */
export async function traceAssets(job: Job, workspace: Workspace, request: AssetRequest): Promise<AssetRow[]> {
  const { project, path, definition, direction } = request;
  if (!/\.(?:asmdef|asmref|asset)$/.test(path) && !workspace.gate.holdsFile(project, `${path}.meta`)) return [];
  const layout = await workspace.use(Layouts).of(job, project);
  const assets = new UnityAssets(job, workspace, layout);
  const [file] = layout.located(path);
  if (!file) return [];
  if (direction === "callees") return (await assets.linksFrom([file])).map(rowOf);
  // A script's GUID stands for the class that has its file's name.
  const className = stemOf(path);
  if (!definition || definition.name === className) return (await assets.linksTo([file])).map(rowOf);
  if (definition.name !== `${className}.${definition.shortName}`) return [];
  return (await assets.eventsCalling(file, className, definition.shortName)).map(rowOf);
}
