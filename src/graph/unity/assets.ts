// Nothing is cached: ripgrep finds the few files that hold a GUID, and only those are read.

import { nearestTo } from "../../base/folders.ts";
import type { Job } from "../../base/job.ts";
import { folderOf } from "../../base/paths.ts";
import { ParsedFiles } from "../../files/parsed-files.ts";
import { scanFiles } from "../../files/scan.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { FileLink } from "../files/link.ts";
import type { Layout, ModuleFile } from "../modules/layout.ts";
import {
  ANY_GUID,
  assemblyNameIn,
  assetText,
  eventCallsIn,
  guidIn,
  isAssembly,
  isGuid,
  REFERRING_FILE,
  type Reference,
  referencesIn,
} from "./references.ts";

/** All that one file says of another. */
export interface AssetLink extends FileLink {
  references: Reference[];
}

/** Past this many, matching any GUID is quicker than matching each. */
const MAX_PATTERNS = 300;
const SETTINGS = "ProjectSettings/EditorSettings.asset";

const writesText = (settings: string): boolean => !/^\s*m_SerializationMode: [01]\b/m.test(settings);

/** The links between the assets of one project, through the GUIDs in their `.meta` files. */
export class UnityAssets {
  constructor(
    private readonly job: Job,
    private readonly workspace: Workspace,
    private readonly layout: Layout,
  ) {}

  async linksTo(files: readonly ModuleFile[]): Promise<AssetLink[]> {
    const owners = await this.byKey(files);
    if (owners.size === 0) return [];
    this.reportBinaryAssets();
    const guids = [...owners.keys()].filter(isGuid);
    const byName = files.some(({ path }) => isAssembly(path)) ? this.layout.paths.filter(isAssembly) : [];
    const holders = await this.filesHolding(guids, (path) => REFERRING_FILE.test(path));
    const links: AssetLink[][] = [];
    for (const from of this.layout.located([...new Set([...holders, ...byName])].sort())) {
      links.push(linksOf(from, referencesIn(from.path, this.textOf(from)), owners));
      await this.job.yieldIfDue();
    }
    return links.flat();
  }

  async linksFrom(files: readonly ModuleFile[]): Promise<AssetLink[]> {
    const assets = files.filter(({ path }) => REFERRING_FILE.test(path) && this.isInUnityProject(path));
    if (assets.length === 0) return [];
    const references = new Map<ModuleFile, Reference[]>();
    for (const file of assets) {
      references.set(file, referencesIn(file.path, this.textOf(file)));
      await this.job.yieldIfDue();
    }
    const keys = new Set([...references.values()].flat().map(({ key }) => key));
    const guids = [...keys].filter(isGuid);
    const metas = await this.filesHolding(guids, (path) => path.endsWith(".meta"));
    const assemblies = guids.length < keys.size ? this.layout.paths.filter(isAssembly) : [];
    const candidates = new Set([...metas.map((meta) => meta.replace(/\.meta$/, "")), ...assemblies]);
    const owners = await this.byKey(this.layout.located([...candidates]));
    return [...references].flatMap(([from, found]) => linksOf(from, found, owners));
  }

  /** The assets whose UnityEvents call a method of a script. */
  async eventsCalling(script: ModuleFile, className: string, method: string): Promise<AssetLink[]> {
    const owners = await this.byKey([script]);
    const [guid] = owners.keys();
    if (guid === undefined || !/^\w+$/.test(method)) return [];
    const holders = await this.filesHolding([`m_MethodName: (set_)?${method}$`], (path) => REFERRING_FILE.test(path));
    const links: AssetLink[][] = [];
    for (const from of this.layout.located(holders.sort())) {
      links.push(linksOf(from, eventCallsIn(this.textOf(from), { guid, className }, method), owners));
      await this.job.yieldIfDue();
    }
    return links.flat();
  }

  private isInUnityProject(path: string): boolean {
    return this.layout.has(`${path}.meta`) || /\.meta$|(?:^|\/)ProjectSettings\//.test(path);
  }

  /** Files by each key that others may refer to them by. */
  private async byKey(files: readonly ModuleFile[]): Promise<Map<string, ModuleFile[]>> {
    const parsed = this.workspace.use(ParsedFiles);
    const owners = new Map<string, ModuleFile[]>();
    for (const file of files) {
      const { project, path } = file;
      const guid = this.layout.has(`${path}.meta`) ? parsed.read(project, `${path}.meta`, guidIn) : {};
      const name = path.endsWith(".asmdef") ? parsed.read(project, path, assemblyNameIn) : {};
      for (const { value, problem } of [guid, name]) {
        if (value) owners.getOrInsert(value, []).push(file);
        if (problem) this.job.omit(`${project.label}: references to ${path} may be missing (${problem}).`);
      }
      await this.job.yieldIfDue();
    }
    return owners;
  }

  private async filesHolding(patterns: string[], filter: (path: string) => boolean): Promise<string[]> {
    const paths: string[] = [];
    if (patterns.length === 0) return paths;
    await scanFiles(this.job, this.workspace, {
      sets: [{ project: this.layout.project }],
      filter: ({ path }) => filter(path),
      patterns: patterns.length > MAX_PATTERNS ? [ANY_GUID] : patterns,
      ignoreCase: false,
      maxPerFile: 1,
      onFile: ({ path }) => paths.push(path),
    });
    return paths;
  }

  private textOf({ project, path }: ModuleFile): string {
    return assetText(this.job, this.workspace, project, path);
  }

  private reportBinaryAssets(): void {
    const { project } = this.layout;
    const parsed = this.workspace.use(ParsedFiles);
    if (this.layout.endingIn(SETTINGS).every((path) => parsed.read(project, path, writesText).value)) return;
    this.job.omit(`${project.label}: binary assets are not read; set Unity's Asset Serialization to Force Text.`);
  }
}

function linksOf(from: ModuleFile, references: Reference[], owners: Map<string, ModuleFile[]>): AssetLink[] {
  const links = new Map<ModuleFile, AssetLink>();
  for (const reference of references) {
    // A repository may hold several copies of one Unity project, GUIDs and all.
    const inReach = owners.get(reference.key)?.filter(({ path }) => !areInTwoProjects(from.path, path)) ?? [];
    for (const to of nearestTo(from.path, inReach, ({ path }) => folderOf(path))) {
      if (to === from) continue;
      links
        .getOrInsert(to, { from, to, kind: "asset", line: reference.line, references: [] })
        .references.push(reference);
    }
  }
  return [...links.values()];
}

/** A package may be shared, but one Unity project never sees the assets of another. */
function areInTwoProjects(from: string, to: string): boolean {
  const [own, other] = [from, to].map((path) => /^(.*?)(?<![^/])(?:Assets|ProjectSettings)\//.exec(path)?.[1]);
  const isPackaged = /(?:^|\/)Packages\/|\bcom\.\w+\./.test(other ?? "");
  return own !== undefined && other !== undefined && own !== other && !isPackaged;
}
