// Which of a project's installed packages its own manifests ask for.
import type { Job } from "../../base/job.ts";
import type { Installed } from "../../workspace/installed/folder.ts";
import { foldPackageName, installedIn, projectOf } from "../../workspace/installed/installed.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { PackageFinder } from "./discovery.ts";

export interface InstalledPackage {
  project: Project;
  installed: Installed;
  /** The manifest that requires it; undefined for one that only came with another. */
  requiredBy: string | undefined;
}

/** Those that are required come first. A later version of a name has it in its address. */
export async function installedPackagesOf(job: Job, workspace: Workspace, host: Project): Promise<InstalledPackage[]> {
  const all = installedIn(job, workspace.config, host);
  if (all.length === 0) return [];
  const required = new Map<string, string>();
  for (const { requires, ecosystem, file } of await workspace.use(PackageFinder).packagesOf(job, host)) {
    for (const { name, alias } of requires.filter(({ kind }) => kind !== "indirect"))
      for (const known of [name, alias ?? name]) required.getOrInsert(`${ecosystem} ${foldPackageName(known)}`, file);
  }
  const found = [...Map.groupBy(all, ({ name }) => name)].flatMap(([name, copies]) => {
    const versions = copies.length > 1 ? [...Map.groupBy(copies, ({ version }) => version()).values()] : [copies];
    return versions.flatMap(([installed], at) => {
      const address = at > 0 ? `${name}@${installed?.version()}` : name;
      const project = installed && projectOf(workspace.config, host, installed, address);
      const requiredBy = required.get(`${installed?.ecosystem} ${foldPackageName(name)}`);
      // A workspace's own packages are linked into node_modules, and are no dependencies.
      const isOwn =
        project?.path.startsWith(host.path) &&
        project.path !== installed?.path &&
        !project.path.includes("node_modules");
      return project && !isOwn ? [{ project, installed, requiredBy }] : [];
    });
  });
  return found.sort((a, b) => Number(!a.requiredBy) - Number(!b.requiredBy));
}

/** The required ones; or all, when no manifest says which those are. */
export function directOnes(packages: InstalledPackage[]): InstalledPackage[] {
  const direct = packages.filter(({ requiredBy }) => requiredBy);
  return direct.length > 0 ? direct : packages;
}
