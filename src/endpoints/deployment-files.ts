// What one project's compose files and manifests run and set, and the services that the project has code for.

import { LensError } from "../base/errors.ts";
import { stemOf } from "../base/folders.ts";
import type { Job } from "../base/job.ts";
import { counted } from "../base/text.ts";
import { SKETCH } from "../index/analyses.ts";
import type { ProjectIndex } from "../index/project-index.ts";
import { wordHashes } from "../index/words.ts";
import { isCodeFile, roleOf } from "../syntax/file-role.ts";
import type { Call, Sketch } from "../syntax/sketch/form.ts";
import { settingsOf } from "../syntax/sketch/settings.ts";
import { LOCK_FILE } from "../workspace/build-files.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { serviceNamer } from "./services.ts";

export type Variable = [name: string, value: string];

export interface Workload {
  names: string[];
  variables: Variable[];
}

export interface Service {
  index: ProjectIndex;
  name: string;
  paths: string[];
}

export interface DeploymentFiles {
  index: ProjectIndex;
  services: Service[];
  workloads: Workload[];
  /** Those of ConfigMaps and YAML anchors, which any workload may take in. */
  common: Variable[];
  /** A config server keeps each service's settings in a file of that service's name. */
  configs: { name: string; entries: Variable[] }[];
}

const DEPLOYMENT_PATH = /compose|k8s|kube|deploy|manifest/i;
const SIGNS = ["image", "build", "environment", "containers", "ConfigMap", "spring", "server"].map(wordHashes);

const textsIn = ({ args }: Call): string[] => args.map(({ value }) => String(value));
const variablesOf = (calls: Call[]): Variable[] => calls.map((call) => textsIn(call) as Variable);

function servicesOf(index: ProjectIndex): Service[] {
  const paths = index.snapshot.files.map(({ path }) => path);
  const byName = Map.groupBy(paths, serviceNamer(index));
  return [...byName]
    .filter(([, own]) => own.some((path) => isCodeFile(path) && roleOf(path) === "source"))
    .map(([name, own]) => ({ index, name, paths: own }));
}

/** The index passes over generated files, but rendered manifests are often all that a deployment has. */
function unindexedSketch(job: Job, workspace: Workspace, index: ProjectIndex, path: string): Sketch | undefined {
  const { project } = index;
  const skipped = index.fileAt(path)?.skipped;
  if (skipped !== "generated") {
    if (skipped && DEPLOYMENT_PATH.test(path)) job.omitFile({ project, path }, `was skipped (${skipped})`);
    return undefined;
  }
  try {
    return settingsOf(path, workspace.gate.readText(project, path, job.limits.metadata_bytes));
  } catch (error) {
    if (!(error instanceof LensError)) throw error;
    job.omitFile({ project, path }, "is too large or could not be read");
    return undefined;
  }
}

async function read(job: Job, workspace: Workspace, index: ProjectIndex): Promise<DeploymentFiles> {
  const paths = index.snapshot.files
    .map(({ path }) => path)
    .filter(
      (path) =>
        /\.(?:ya?ml|properties)$/.test(path) && !LOCK_FILE.test(path) && !/^(?:vendored|test)$/.test(roleOf(path)),
    )
    .filter((path) => SIGNS.some((word) => index.contentOf(path)?.mayMention(word)));
  const most = job.limits.deployment_files;
  if (paths.length > most)
    job.omit(
      `${index.project.label}: ${counted(paths.length - most, "deployment file")} went unmatched to services, past deployment_files.`,
    );
  const files: DeploymentFiles = { index, services: servicesOf(index), workloads: [], common: [], configs: [] };
  const kept = paths.slice(0, most);
  const sketches = await index.analyse(job, SKETCH, kept);
  for (const path of kept) {
    const { calls = [], bindings = [] } = sketches.get(path) ?? unindexedSketch(job, workspace, index, path) ?? {};
    const workloads = calls.filter(({ name }) => name === "workload");
    const set = Map.groupBy(
      calls.filter(({ name }) => name === "setenv"),
      ({ line }) => workloads.find(({ start, end }) => start <= line && line <= end),
    );
    for (const call of workloads)
      files.workloads.push({ names: textsIn(call), variables: variablesOf(set.get(call) ?? []) });
    files.common = files.common.concat(variablesOf(set.get(undefined) ?? []));
    if (bindings.some(({ name }) => /^(?:spring|server)\./.test(name)))
      files.configs.push({ name: stemOf(path), entries: bindings.map(({ name, value }) => [name, String(value)]) });
    await job.yieldIfDue();
  }
  return files;
}

const known = new WeakMap<ProjectIndex, DeploymentFiles>();

export async function deploymentFilesOf(job: Job, workspace: Workspace, index: ProjectIndex): Promise<DeploymentFiles> {
  const omitted = job.partial.length;
  const files = known.get(index) ?? (await read(job, workspace, index));
  if (!job.isUnfinished && job.partial.length === omitted) known.set(index, files);
  return files;
}
