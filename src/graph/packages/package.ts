import { Derived } from "../../base/derived.ts";
import { pathFrom } from "../../base/folders.ts";
import type { Job } from "../../base/job.ts";
import { fileNameOf, folderOf } from "../../base/paths.ts";
import { ParsedFiles } from "../../files/parsed-files.ts";
import { roleOf } from "../../syntax/file-role.ts";
import { type ManifestFormat, manifestFormatOf } from "../../workspace/manifest-formats/index.ts";
import type { Ecosystem, Manifest } from "../../workspace/manifest-formats/manifest.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { completeAll } from "./inheritance.ts";

/** Where a manifest is, and what that says about it. */
export interface ManifestFile {
  file: string;
  /** The folder it speaks for. */
  folder: string;
  format: ManifestFormat;
  /** It belongs to tests, examples or docs: it publishes nothing, and all it requires is for development. */
  isAuxiliary: boolean;
}

/** A manifest, completed with what it inherits. The `path` of each requirement is absolute. */
export interface Package extends Manifest, Omit<ManifestFile, "format"> {
  project: Project;
  ecosystem: Ecosystem;
  /** The manifest before it was completed, if it inherits from one that may be in another project. */
  written?: Package;
  /** Go: the folders of the modules that it shares a `go.work` with, absolute. */
  workspaceFolders?: string[];
}

/** Undefined for any other file, and for the manifests of vendored code. */
export function manifestFileAt(file: string): ManifestFile | undefined {
  const format = manifestFormatOf(file);
  if (!format) return undefined;
  const folder = file.replace(format.file, "");
  // A package of its own may well be called `tokio-test`; the folder `tests` is not one.
  const role = roleOf(pathFrom(/[-_]/.test(fileNameOf(folder)) ? folderOf(folder) : folder, "file"));
  return role === "vendored" ? undefined : { file, folder, format, isAuxiliary: role !== "source" };
}

/** The form in which a registry compares names. */
export function packageKey(ecosystem: Ecosystem, name: string): string {
  const folded = ecosystem === "pypi" || ecosystem === "cargo" ? name.replace(/[-_.]+/g, "-") : name;
  return `${ecosystem} ${ecosystem === "go" || ecosystem === "maven" ? folded : folded.toLowerCase()}`;
}

/** Reads manifests into packages. The same array is returned for as long as none of them changed. */
export class PackageReader {
  private readonly packages = new Derived<Package[]>();

  read(job: Job, workspace: Workspace, project: Project, files: readonly ManifestFile[]): Package[] {
    const parsedFiles = workspace.use(ParsedFiles);
    const parsed = files.map(({ file, format, isAuxiliary }) => {
      const result = parsedFiles.read(project, file, format.parse, job.disk);
      if (result.problem && !isAuxiliary) {
        job.omit(`${project.label}: ${file} could not be parsed, so its dependencies are unknown (${result.problem}).`);
      }
      return result;
    });
    return this.packages.get(project.path, [project.label, ...parsed], () => {
      const written = files.flatMap(({ format, ...place }, index) => {
        const manifest = parsed[index]?.value;
        return manifest ? [{ ...manifest, ...place, project, ecosystem: format.ecosystem }] : [];
      });
      return completeAll(written);
    });
  }
}
