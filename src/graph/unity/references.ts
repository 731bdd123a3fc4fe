import { LensError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { tableAt, textOf } from "../../workspace/manifest-formats/manifest.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** The kinds of file in which Unity writes GUIDs as text. */
export const REFERRING_FILE =
  /\.(?:unity|prefab|asset|mat|controller|overrideController|anim|playable|signal|mask|preset|spriteatlas(?:v2)?|physics?Material(?:2D)?|mixer|lighting|shader(?:sub)?graph|vfx|uxml|uss|tss|guiskin|fontsettings|terrainlayer|flare|brush|scenetemplate|asmdef|asmref|meta)$/i;

export const ANY_GUID = "[0-9a-f]{32}";
const GUID_TOKEN = new RegExp(`(?<![0-9a-f])${ANY_GUID}(?![0-9a-f])`, "g");
const OWN_GUID = new RegExp(`^guid: ["']?(${ANY_GUID})`, "m");

/** One mention of another asset. Its `key` is a GUID, or the name of an assembly. */
export interface Reference {
  key: string;
  line: number;
  text: string;
}

const WHOLE_GUID = new RegExp(`^${ANY_GUID}$`);

export const isGuid = (key: string): boolean => WHOLE_GUID.test(key);

export const isAssembly = (path: string): boolean => /\.asm(?:def|ref)$/.test(path);

export function guidIn(meta: string): string | undefined {
  return OWN_GUID.exec(meta)?.[1];
}

export function assemblyNameIn(asmdef: string): string | undefined {
  return textOf(tableAt(Bun.JSONC.parse(asmdef)).name);
}

/** An asset's text; empty, and reported, when it is binary or too large. */
export function assetText(job: Job, workspace: Workspace, project: Project, path: string): string {
  try {
    return workspace.gate.readText(project, path);
  } catch (error) {
    if (!(error instanceof LensError)) throw error;
    job.omit(`${project.label}: ${error.message}`);
    return "";
  }
}

/** The assembly names in `"references": [...]` and `"reference": ...`, with their offsets. */
function assemblyNames(text: string): { key: string; index: number }[] {
  const field = /"references?"\s*:\s*(\[[^\]]*\]|"[^"]*")/d.exec(text);
  const start = field?.indices?.[1]?.[0] ?? 0;
  return [...(field?.[1] ?? "").matchAll(/"([^"]+)"/g)]
    .map(({ 1: key = "", index }) => ({ key, index: start + index }))
    .filter(({ key }) => !key.startsWith("GUID:"));
}

/** In order of their lines. A `.meta` file's own GUID is no reference. */
export function referencesIn(path: string, text: string): Reference[] {
  const own = path.endsWith(".meta") ? guidIn(text) : undefined;
  const guids = [...text.matchAll(GUID_TOKEN)].map(({ 0: key, index }) => ({ key, index }));
  const found = [...guids.filter(({ key }) => key !== own), ...(isAssembly(path) ? assemblyNames(text) : [])];
  let [line, lineStart, lineEnd] = [0, 0, -1];
  return found
    .sort((a, b) => a.index - b.index)
    .map(({ key, index }) => {
      while (lineEnd < index) {
        [line, lineStart] = [line + 1, lineEnd + 1];
        const newline = text.indexOf("\n", lineStart);
        lineEnd = newline < 0 ? text.length : newline;
      }
      return { key, line, text: text.slice(lineStart, lineEnd) };
    });
}

/**
 * The calls that UnityEvents in an asset make to a method of the script with this GUID. A call's target is a component
 * of the same asset, whose script is known; or it lies in a prefab, and then only the class's name is given.
 */
export function eventCallsIn(text: string, script: { guid: string; className: string }, method: string): Reference[] {
  const lines = text.split("\n");
  const scriptOf = new Map<string, string>();
  const calls: { line: number; target: string; className?: string }[] = [];
  let [component, target] = ["", ""];
  let className: string | undefined;
  for (const [index, line] of lines.entries()) {
    const [, key, value = ""] =
      /^(--- !u!\d+ &|\s*(?:- )?m_(?:Script|Target|TargetAssemblyTypeName|MethodName): )(.*)/.exec(line) ?? [];
    if (!key) continue;
    if (key.startsWith("---")) component = value.split(" ")[0] ?? "";
    else if (key.includes("m_Script")) scriptOf.set(component, value.match(GUID_TOKEN)?.[0] ?? "");
    else if (key.includes("m_Target:"))
      [target, className] = [/^\{fileID: (-?\d+)\}/.exec(value)?.[1] ?? "", undefined];
    else if (key.includes("TypeName")) className = /\b(\w+)(?:[,`]|$)/.exec(value)?.[1];
    else if (value === method || value === `set_${method}`) calls.push({ line: index + 1, target, className });
  }
  return calls
    .filter((call) => scriptOf.get(call.target) === script.guid || call.className === script.className)
    .map(({ line }) => ({ key: script.guid, line, text: lines[line - 1] ?? "" }));
}
