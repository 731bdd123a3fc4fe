// Completes a manifest with what it takes from others: variables, catalogs, defaults and overrides.
import { posix, resolve } from "node:path";
import { foldersUpFrom, nearestTo } from "../../base/folders.ts";
import { FOLDER_NAME_VARIABLE } from "../../workspace/manifest-formats/jvm.ts";
import { overrideFor, type Requirement } from "../../workspace/manifest-formats/manifest.ts";
import type { Package } from "./package.ts";

const MAX_VARIABLE_NESTING = 4;
const MAX_EXPANDED_LENGTH = 500;

export const absoluteFolder = ({ project, folder }: Package, path = ""): string => resolve(project.path, folder, path);

/** The manifests of one project. */
export function completeAll(written: readonly Package[]): Package[] {
  const byFolder = Map.groupBy(written, ({ ecosystem, folder }) => `${ecosystem} ${folder}`);
  const plugins = new Map(written.map((found) => [found.pluginId, found]));
  const poms = new Poms(written);
  return written.map((own) => {
    if (own.parent || own.boms?.length) return poms.complete(own);
    const applied = new Set([own]);
    for (const { plugins: ids = [] } of applied) for (const id of ids) applied.add(plugins.get(id) ?? own);
    const around = foldersUpFrom(own.folder).flatMap((above) => byFolder.get(`${own.ecosystem} ${above}`) ?? []);
    return completed(own, [...applied, ...around]);
  });
}

/** The packages of all projects, where a POM's parent or BOM may be in another. */
export function completeAcrossProjects(packages: readonly Package[]): Package[] {
  const poms = new Poms(packages.map((found) => found.written ?? found));
  return packages.map((found) => (found.written ? poms.complete(found.written) : found));
}

const isPom = ({ boms }: Package): boolean => boms !== undefined;

/** A POM inherits from its parent, wherever that is, and not from the folders above it. */
class Poms {
  private readonly byName: Map<string | undefined, Package[]>;
  private readonly managed = new Map<Package, Map<string, Requirement>>();

  constructor(written: readonly Package[]) {
    this.byName = Map.groupBy(written.filter(isPom), ({ name }) => name);
  }

  complete(own: Package): Package {
    const lineage = this.lineageOf(own);
    // What a parent in the same project requires is already that project's.
    const inherited = lineage
      .filter(({ project }) => project !== own.project)
      .flatMap(({ requires, parent, boms }) =>
        requires.filter(({ name }) => name !== parent?.name && !boms?.includes(name)),
      )
      .filter(({ name }) => !own.requires.some((required) => required.name === name));
    const whole = { ...own, requires: [...own.requires, ...inherited], catalog: this.managedBy(own) };
    return { ...completed(whole, [whole, ...lineage.slice(1)]), written: own };
  }

  private named(from: Package, name: string, folder?: string): Package | undefined {
    const namesakes = this.byName.get(name) ?? [];
    const own = namesakes.filter(({ project }) => project === from.project);
    const pointedAt = namesakes.find((other) => folder && absoluteFolder(other) === absoluteFolder(from, folder));
    return (
      pointedAt ?? nearestTo(absoluteFolder(from), own.length > 0 ? own : namesakes, (pom) => absoluteFolder(pom))[0]
    );
  }

  private lineageOf(own: Package): Package[] {
    const lineage = new Set([own]);
    for (const pom of lineage) lineage.add((pom.parent && this.named(pom, pom.parent.name, pom.parent.folder)) ?? own);
    return [...lineage];
  }

  /** The nearest declaration wins, and then the first BOM. A BOM's variables are its own. */
  private managedBy(own: Package): Map<string, Requirement> {
    const known = this.managed.get(own);
    if (known) return known;
    const managed = new Map<string, Requirement>();
    this.managed.set(own, managed);
    const lineage = this.lineageOf(own);
    const expand = expanderFor(own, lineage);
    const boms = lineage.flatMap((pom) => pom.boms?.flatMap((name) => this.named(pom, expand(name)) ?? []) ?? []);
    for (const catalog of [...lineage.map(({ catalog }) => catalog), ...boms.map((bom) => this.managedBy(bom))]) {
      for (const entry of catalog?.values() ?? [])
        managed.getOrInsert(expand(entry.name), { ...entry, name: expand(entry.name), version: expand(entry.version) });
    }
    return managed;
  }
}

function expanderFor(own: Package, sources: readonly Package[]): (text: string) => string {
  const variable = (name: string): string | undefined => {
    const isFolderName = name === FOLDER_NAME_VARIABLE;
    const definer = sources.find(
      (outer) => outer.variables?.has(name) && (!isFolderName || outer.folder === own.folder),
    );
    return definer?.variables?.get(name) ?? (isFolderName ? posix.basename(own.folder) || own.project.name : undefined);
  };
  return (text) => {
    let expanded = text;
    for (let round = 0; round < MAX_VARIABLE_NESTING && expanded.length < MAX_EXPANDED_LENGTH; round++) {
      expanded = expanded.replace(/\$\{([\w.-]+)\}/g, (whole, name) => variable(name) ?? whole);
    }
    return expanded;
  };
}

/** The `go.work` or Cargo workspace whose overrides apply. */
function workspaceOf(own: Package, sources: readonly Package[]): Package | undefined {
  if (own.ecosystem !== "go") return sources.find(({ defaults }) => defaults) ?? own;
  const work = sources.find(({ overrides }) => overrides);
  return work?.members?.some((member) => absoluteFolder(work, member) === absoluteFolder(own)) ? work : undefined;
}

/** `sources` starts with the manifest itself, and goes on in order of precedence. */
function completed(own: Package, sources: readonly Package[]): Package {
  const expand = expanderFor(own, sources);
  const workspace = workspaceOf(own, sources);
  const unbundled = (written: Requirement): Requirement[] => {
    const keys = sources.map(({ bundles }) => bundles?.get(written.catalogKey ?? "")).find(Boolean);
    return keys?.map((catalogKey) => ({ ...written, catalogKey })) ?? [written];
  };
  const fromCatalog = (written: Requirement): Requirement => {
    const key = expand(written.catalogKey ?? "");
    const holder = sources.find(({ catalog }) => catalog?.has(key));
    const { name, version, path, ...rest } = holder?.catalog?.get(key) ?? written;
    return {
      ...rest,
      name: expand(name),
      version: expand(version),
      kind: own.isAuxiliary ? "dev" : written.kind,
      path: path && absoluteFolder(holder ?? own, expand(path)),
    };
  };
  const overridden = (required: Requirement): Requirement => {
    // Go's replacements go by the name that is imported, and a workspace's beat a module's. Cargo patches no path.
    const isGo = own.ecosystem === "go";
    const name = (isGo && required.alias) || required.name;
    const by = (isGo || !required.path) && overrideFor({ ...required, name }, workspace?.overrides ?? [])?.by;
    return by ? { ...required, ...by, path: by.path && absoluteFolder(workspace as Package, by.path) } : required;
  };
  return {
    ...own,
    name: own.name && expand(own.name),
    version: own.version && expand(own.version),
    ...Object.fromEntries(own.inherits?.map((field) => [field, workspace?.defaults?.[field]]) ?? []),
    requires: own.requires.flatMap(unbundled).map(fromCatalog).map(overridden),
    workspaceFolders:
      own.ecosystem === "go" && own.name
        ? workspace?.members?.map((member) => absoluteFolder(workspace, member))
        : undefined,
  };
}
