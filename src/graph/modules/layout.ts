import { Derived } from "../../base/derived.ts";
import { foldersUpFrom } from "../../base/folders.ts";
import type { Job } from "../../base/job.ts";
import { fileNameOf, folderOf } from "../../base/paths.ts";
import { pathsOf, type Snapshot, snapshotOf } from "../../files/snapshot.ts";
import type { Ecosystem } from "../../workspace/manifest-formats/manifest.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type ManifestFile, manifestFileAt, type Package, PackageReader } from "../packages/package.ts";

export interface ModuleFile {
  project: Project;
  path: string;
}

/** A project's visible files and its packages. */
export class Layout {
  private readonly files: Map<string, ModuleFile>;
  private readonly packagesByFolder: Map<string, Package[]>;
  private byFolder?: Map<string, string[]>;
  private byName?: Map<string, string[]>;

  constructor(
    readonly project: Project,
    readonly paths: readonly string[],
    readonly packages: readonly Package[],
  ) {
    this.files = new Map(paths.map((path) => [path, { project, path }]));
    this.packagesByFolder = Map.groupBy(packages, ({ folder }) => folder);
  }

  has(path: string): boolean {
    return this.files.has(path);
  }

  /** The first of these paths at which there is a file. */
  first(paths: readonly string[]): string | undefined {
    return paths.find((path) => this.files.has(path));
  }

  /** The files directly in a folder. */
  filesIn(folder: string): readonly string[] {
    this.byFolder ??= Map.groupBy(this.paths, folderOf);
    return this.byFolder.get(folder) ?? [];
  }

  /** The files whose paths end in these whole segments. */
  endingIn(tail: string): string[] {
    this.byName ??= Map.groupBy(this.paths, fileNameOf);
    return this.byName.get(fileNameOf(tail))?.filter((path) => `/${path}`.endsWith(`/${tail}`)) ?? [];
  }

  packagesIn(ecosystem: Ecosystem): Package[] {
    return this.packages.filter((found) => found.ecosystem === ecosystem);
  }

  /** The packages in and above a folder, nearest first. */
  packagesAround(folder: string, ecosystem: Ecosystem): Package[] {
    return foldersUpFrom(folder)
      .flatMap((above) => this.packagesByFolder.get(above) ?? [])
      .filter((found) => found.ecosystem === ecosystem);
  }

  /** One path, several or none, as a resolver returns them. A file is the same object every time. */
  located(paths: string | readonly string[] | undefined): ModuleFile[] {
    return [paths ?? []].flat().flatMap((path) => this.files.get(path) ?? []);
  }
}

interface Paths {
  paths: string[];
  manifests: ManifestFile[];
}

export class Layouts {
  private readonly reader = new PackageReader();
  private readonly paths = new WeakMap<Snapshot, Paths>();
  private readonly layouts = new Derived<Layout>();

  constructor(private readonly workspace: Workspace) {}

  /** The same object until a file comes or goes, or a manifest changes. */
  of(job: Job, project: Project): Promise<Layout> {
    return job.once(this, project.path, async () => {
      const snapshot = await snapshotOf(job, this.workspace, project);
      const { paths, manifests } = this.paths.getOrInsertComputed(snapshot, ({ files }) => ({
        paths: pathsOf(files),
        manifests: files.flatMap(({ path }) => manifestFileAt(path) ?? []),
      }));
      const packages = this.reader.read(job, this.workspace, project, manifests);
      return this.layouts.get(project.path, [paths, packages], () => new Layout(project, paths, packages));
    });
  }
}
