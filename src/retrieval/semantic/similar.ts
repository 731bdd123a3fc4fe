import { counted } from "../../base/text.ts";
import type { Document } from "../documents.ts";
import { roleFactor } from "../ranking/signals.ts";
import type { Search } from "../routes/search.ts";
import { Embedders } from "./embedders.ts";
import type { Similar } from "./fusion.ts";
import { type Model, spaceOf, Vectorizer } from "./vectorizer.ts";

const NEIGHBOURS = 100;
/** A server may first have to load its model. */
const QUERY_MS = 8000;

/** The chunks nearest in meaning to the query, best first. Throws a `LensError` when the model fails. */
export async function similarChunks(search: Search): Promise<Similar[]> {
  const { job, workspace, parts, question } = search;
  const embedder = await workspace.use(Embedders).current();
  const timeUp = AbortSignal.timeout(Math.ceil(Math.min(QUERY_MS, job.remainingMs)));
  const [vector] = (await embedder.embed([search.query], AbortSignal.any([job.signal, timeUp]))) as [Float32Array];
  const model = { embedder, dimensions: vector.length };
  const vectorizer = workspace.use(Vectorizer);
  const documents = vectorizer.embeddable(parts, (await search.corpus()).documents);
  await catchUp(search, model, documents);

  const found: Similar[] = [];
  for (const [project, own] of Map.groupBy(documents, (document) => document.project)) {
    const byKey = Map.groupBy(own, ({ content }) => content.hash);
    const nearest = await vectorizer.store.nearest(
      job,
      spaceOf(project, model),
      vector,
      [...byKey.keys()],
      NEIGHBOURS * 2,
    );
    for (const { key, chunk: index, similarity } of nearest) {
      for (const document of byKey.get(key) ?? []) {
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
