import { Job } from "../../base/job.ts";
import { Indexer } from "../../index/indexer.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { documentsIn } from "../documents.ts";
import { partsOf } from "../scope.ts";
import { Embedders } from "./embedders.ts";
import { type Model, Vectorizer } from "./vectorizer.ts";

/** The chosen embedder, once it has shown that it works. */
export async function provenModel(job: Job, workspace: Workspace): Promise<Model> {
  const embedder = await workspace.use(Embedders).current();
  const [vector] = await embedder.embed(["test"], job.signal);
  return { embedder, dimensions: (vector as Float32Array).length };
}

/** Indexes and embeds all of a project, however long it takes. */
export async function embedProject(
  workspace: Workspace,
  model: Model,
  project: Project,
): Promise<{ files: number; embedded: number; notes: string[] }> {
  const job = new Job({ ...workspace.config.limits, call_ms: Infinity });
  const vectorizer = workspace.use(Vectorizer);
  const { survey } = await workspace.use(Indexer).build(project);
  const parts = await partsOf(job, workspace, [project], {});
  const documents = vectorizer.embeddable(
    parts,
    documentsIn(survey).filter(({ path }) => parts[0]?.paths.has(path)),
  );
  const missing = await vectorizer.missing(job, model, documents);
  await vectorizer.fill(job, model, missing);
  return { files: documents.length, embedded: missing.length, notes: job.partial };
}
