import { counted } from "../../base/text.ts";
import type { Document } from "../documents.ts";
import { roleFactor } from "../ranking/signals.ts";
import type { Search } from "../routes/search.ts";
import type { Similar } from "./fusion.ts";
import { type Model, modelFor, spaceOf, Vectorizer } from "./vectorizer.ts";

const NEIGHBOURS = 100;

/** The chunks nearest in meaning to the query, best first. Throws a `LensError` when the model or the store fails. */
export async function similarChunks(search: Search): Promise<Similar[]> {
  const { job, workspace, question } = search;
  const { vector, ...model } = await modelFor(job, workspace, search.query);
  const vectorizer = workspace.use(Vectorizer);
  const documents = vectorizer.embeddable(job, (await search.corpus()).documents);
  await catchUp(search, model, documents);

  const found: Similar[] = [];
  for (const [project, own] of Map.groupBy(documents, (document) => document.project)) {
    const byKey = Map.groupBy(own, ({ content }) => content.hash);
    const nearest = await model.store.nearest(job, spaceOf(project, model), vector, [...byKey.keys()], NEIGHBOURS * 2);
    for (const { key, chunk: index, similarity } of nearest) {
      // Others write to a shared store, so a hit counts only if it names a chunk of a file as it is now.
      for (const document of byKey.get(key)?.filter(({ postings }) => index < postings.chunkCount) ?? []) {
        const factor = roleFactor(document.postings.isInTest(index) ? "test" : document.role, question.wants);
        if (similarity > 0 && !document.postings.isPreamble(index))
          found.push({ document, index, similarity: similarity * Math.sqrt(factor) });
      }
    }
  }
  return found.sort((a, b) => b.similarity - a.similarity).slice(0, NEIGHBOURS);
}

/** Embeds what is missing for as long as a call may wait, the likeliest files first, and leaves the rest to the background. */
async function catchUp(search: Search, model: Model, documents: readonly Document[]): Promise<void> {
  const { job, workspace } = search;
  const vectorizer = workspace.use(Vectorizer);
  const missing = new Set(await vectorizer.missing(job, model, documents));
  if (missing.size === 0) return;
  const likeliest = (await search.ranking()).chunks.map(({ document }) => document).filter((each) => missing.has(each));
  const stop = AbortSignal.timeout(Math.ceil(Math.min(job.limits.index_wait_ms, job.remainingMs)));
  const left = await vectorizer.fill(job, model, [...new Set([...likeliest, ...missing])], stop);
  if (left.length === 0) return;
  job.omit(
    `Still embedding: ${counted(left.length, "file")} ranked by words alone. Call again, or run \`project-lens model embed\`.`,
  );
  vectorizer.fillLater(model, left);
}
