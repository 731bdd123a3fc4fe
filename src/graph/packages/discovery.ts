import { pathFrom } from "../../base/folders.ts";
import type { Job } from "../../base/job.ts";
import { type Snapshot, Snapshots } from "../../files/snapshot.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type ManifestFile, manifestFileAt, type Package, PackageReader } from "./package.ts";

/** How many folders down manifests are sought, beyond the members that one of them declares. */
const DEPTH_BELOW_A_MANIFEST = 2;
const DEPTH_WITHOUT_ONE = 4;

function depthNeededBy(packages: readonly Package[]): number {
  const depths = packages
    .filter(({ isAuxiliary }) => !isAuxiliary)
    .flatMap(({ folder, members = [], pluginFolders = [] }) =>
      [...members, ...pluginFolders].map((member) => pathFrom(folder, member)),
    )
    .filter((member) => !/^!|\/!|^\.\./.test(member))
    .map((member) => (member.includes("**") ? Infinity : member.split("/").length));
  const hasTop = packages.some(({ folder }) => folder === "");
  return depths.reduce((a, b) => Math.max(a, b), hasTop ? DEPTH_BELOW_A_MANIFEST : DEPTH_WITHOUT_ONE);
}

/** Finds each project's packages without walking all its folders, since every project is checked on every call. */
export class PackageFinder {
  private readonly reader = new PackageReader();
  private readonly manifests = new WeakMap<Snapshot, ManifestFile[]>();
  private readonly depths = new Map<string, number>();

  constructor(private readonly workspace: Workspace) {}

  async packagesOf(job: Job, project: Project): Promise<Package[]> {
    let depth = this.depths.get(project.path) ?? DEPTH_BELOW_A_MANIFEST;
    let packages = await this.packagesDownTo(job, project, depth);
    while (depthNeededBy(packages) !== depth && !job.overdue) {
      // Starting again from the top gives what a new process would find.
      depth = depthNeededBy(packages) > depth ? depthNeededBy(packages) : DEPTH_BELOW_A_MANIFEST;
      packages = await this.packagesDownTo(job, project, depth);
    }
    this.depths.set(project.path, depth);
    return packages;
  }

  private async packagesDownTo(job: Job, project: Project, depth: number): Promise<Package[]> {
    const snapshot = await this.workspace.use(Snapshots).of(job, project, { maxDepth: depth + 1, filesOnly: true });
    // Files that another project skips are no concern of this reply, but manifests that went unseen are.
    if (!snapshot.listing.complete) job.omitUnfinished(`${project.label}: time ran out while looking for manifests.`);
    const manifests = this.manifests.getOrInsertComputed(snapshot, ({ files }) =>
      files.flatMap(({ path }) => manifestFileAt(path) ?? []),
    );
    return this.reader.read(job, this.workspace, project, manifests);
  }
}
