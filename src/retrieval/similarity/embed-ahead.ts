import { Job } from "../../base/job.ts";
import { Indexer } from "../../index/indexer.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { documentsIn } from "../documents.ts";
import { fileSetsOf, isInScope } from "../scope.ts";
import { type Model, modelFor, Vectorizer } from "./vectorizer.ts";

/** A person who runs a command can wait for a server that has to load its model. */
const PATIENT_MS = 60_000;

function patientJob({ config: { limits } }: Workspace): Job {
  return new Job({ ...limits, call_ms: Infinity, service_ms: Math.max(limits.service_ms, PATIENT_MS) });
}

/** The configured model, once it and its store have shown that they work. */
export async function provenModel(workspace: Workspace): Promise<Model> {
  const job = patientJob(workspace);
  const model = await modelFor(job, workspace, "test");
  await model.store.probe?.(job);
  return model;
}

export function describeModel({ embedder, dimensions, store }: Model): string {
  return `${embedder.name}, ${dimensions} dimensions, kept in ${store.name}`;
}

/** Indexes and embeds all of a project, however long it takes. */
export async function embedProject(
  workspace: Workspace,
  model: Model,
  project: Project,
): Promise<{ files: number; embedded: number; notes: string[] }> {
  const job = patientJob(workspace);
  const vectorizer = workspace.use(Vectorizer);
  const { view } = await workspace.use(Indexer).build(project);
  const sets = await fileSetsOf(job, workspace, [project], {});
  const documents = vectorizer.embeddable(
    job,
    documentsIn(job, view).filter(({ path }) => isInScope(sets, project, path)),
  );
  const missing = await vectorizer.missing(job, model, documents);
  await vectorizer.fill(job, model, missing);
  return { files: documents.length, embedded: missing.length, notes: job.partial };
}
