// Keeps the vector store filled with the chunks of the documents that may be embedded.

import { LensError, reasonOf } from "../../base/errors.ts";
import { Job } from "../../base/job.ts";
import { warn } from "../../base/log.ts";
import type { PathTest } from "../../files/path-filter.ts";
import { FORMAT } from "../../index/cache/schema.ts";
import type { Embedder } from "../../semantic/embedder.ts";
import { Embedders } from "../../semantic/embedders.ts";
import { VectorStores } from "../../semantic/vector-stores.ts";
import type { Space, VectorStore } from "../../semantic/vectors.ts";
import { structureOf } from "../../syntax/sections.ts";
import { wordsOf } from "../../syntax/terms.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Document } from "../documents.ts";
import { anyPattern, contextOf } from "../project-context.ts";
import { Texts } from "../texts.ts";

/** Files are embedded and stored together until they have this many chunks. */
const BATCH_CHUNKS = 32;
/** Long enough for the reply to go first, and for a one-shot command to exit without starting on more. */
const BACKGROUND_DELAY_MS = 100;

/** An embedder, once the length of its vectors is known, and where they are kept. */
export interface Model {
  embedder: Embedder;
  dimensions: number;
  store: VectorStore;
}

/** The configured model, which shows that it works by embedding a text. Throws a `LensError` whose message is a clause. */
export async function modelFor(
  job: Job,
  workspace: Workspace,
  text: string,
): Promise<Model & { vector: Float32Array }> {
  const embedder = await workspace.use(Embedders).current();
  const store = await workspace.use(VectorStores).current();
  const { servesModel, settings } = workspace.config;
  // A command's request ends with its process, so a command gives a loading model most of the call's time.
  const patience = servesModel || settings.limits.service_ms ? 0 : workspace.config.limits.call_ms * 0.75;
  const timeUp = AbortSignal.timeout(Math.ceil(Math.min(Math.max(job.limits.service_ms, patience), job.remainingMs)));
  const vector = await workspace.use(Embedders).embedQuery(embedder, text, AbortSignal.any([job.signal, timeUp]));
  return { embedder, dimensions: vector.length, store, vector };
}

/** Another build may cut the same content into other chunks, and may share the store. */
export function spaceOf(project: Project, { embedder, dimensions }: Model): Space {
  return { project, model: `${embedder.id}-${FORMAT}`, dimensions };
}

export class Vectorizer {
  private readonly isKeptOut: PathTest;
  private readonly ending = new AbortController();
  private backlog: { model: Model; documents: readonly Document[] } | undefined;
  private timer: Timer | undefined;

  constructor(private readonly workspace: Workspace) {
    this.isKeptOut = anyPattern(workspace.config.settings.semantic_exclude);
  }

  /** The documents that neither the user nor their project keeps out of embeddings. */
  embeddable(job: Job, documents: readonly Document[]): Document[] {
    return documents.filter(
      ({ project, path }) => contextOf(job, this.workspace, project).mayEmbed(path) && !this.isKeptOut(path),
    );
  }

  /** Those of the documents that have no vectors yet, in order. */
  async missing(job: Job, model: Model, documents: readonly Document[]): Promise<Document[]> {
    const missing = new Set<Document>();
    for (const [project, own] of Map.groupBy(documents, (document) => document.project)) {
      const byKey = new Map(own.map((document) => [document.content.hash, document]));
      for (const key of await model.store.missing(job, spaceOf(project, model), [...byKey.keys()]))
        missing.add(byKey.get(key) as Document);
    }
    return documents.filter((document) => missing.has(document));
  }

  /** Embeds documents in order until `stop`, and gives those that are left. */
  async fill(
    job: Job,
    model: Model,
    documents: readonly Document[],
    stop: AbortSignal = job.signal,
  ): Promise<Document[]> {
    let done = 0;
    while (done < documents.length && !stop.aborted) {
      const batch = batchAt(documents, done);
      try {
        await this.embed(job, model, batch, AbortSignal.any([job.signal, stop]));
      } catch (error) {
        if (!stop.aborted) throw error;
        break;
      }
      done += batch.length;
      await job.yieldIfDue();
    }
    job.throwIfCancelled();
    return documents.slice(done);
  }

  /** Has documents embedded in the background, in place of any that still wait. */
  fillLater(model: Model, documents: readonly Document[]): void {
    this.backlog = { model, documents };
    this.timer ??= setTimeout(() => this.workOffBacklog(), BACKGROUND_DELAY_MS).unref();
  }

  close(): void {
    this.ending.abort();
    clearTimeout(this.timer);
  }

  private async workOffBacklog(): Promise<void> {
    const job = new Job({ ...this.workspace.config.limits, call_ms: Infinity }, this.ending.signal);
    for (let next = this.backlog; next && !job.signal.aborted; next = this.backlog) {
      this.backlog = undefined;
      try {
        await this.fill(job, next.model, await this.missing(job, next.model, next.documents));
      } catch (error) {
        if (!job.signal.aborted) await warn(`Embedding in the background stopped: ${reasonOf(error)}.`);
      }
    }
    this.timer = undefined;
    for (const sentence of job.partial) await warn(sentence);
  }

  private async embed(job: Job, model: Model, batch: readonly Document[], signal: AbortSignal): Promise<void> {
    const files = new Texts(job, this.workspace);
    const texts = batch.map((document) => ({
      key: document.content.hash,
      chunks: chunkTexts(document, files.linesOf({ ...document, hash: document.content.hash })),
    }));
    const onRefused = (index: number, reason: string): void => {
      const owners = batch.flatMap((document, at) => texts[at]?.chunks.map(() => document) ?? []);
      job.omitFile(
        owners[index] as Document,
        `has a passage that the model refused (${reason}), which is ranked by words alone`,
      );
    };
    const vectors = await model.embedder.embed(
      texts.flatMap(({ chunks }) => chunks),
      signal,
      { kind: "document", dimensions: model.dimensions, onRefused },
    );
    if (vectors.some(({ length }) => length !== model.dimensions))
      throw new LensError(`${model.embedder.name} gave vectors of different lengths`);
    const byKey = new Map(
      texts.flatMap(({ key, chunks }) => (chunks.length > 0 ? [[key, vectors.splice(0, chunks.length)] as const] : [])),
    );
    await model.store.put(job, spaceOf((batch[0] as Document).project, model), byKey);
  }
}

/** The next few documents of one project. */
function batchAt(documents: readonly Document[], start: number): Document[] {
  let [end, chunks] = [start, 0];
  for (; chunks < BATCH_CHUNKS && documents[end]?.project === documents[start]?.project; end++) {
    chunks += (documents[end] as Document).postings.chunkCount;
  }
  return documents.slice(start, end);
}

/** Each chunk under its name in plain words. The path is left out, because vectors are shared by content. */
function chunkTexts({ path, content, postings }: Document, lines: readonly string[] | undefined): string[] {
  if (!lines) return [];
  const definitions = structureOf(path, lines, content.facts);
  return Array.from({ length: postings.chunkCount }, (_, index) => {
    const { start, end, owner } = postings.chunk(index);
    const name = wordsOf(definitions[owner]?.name ?? "").join(" ");
    return [name, ...lines.slice(start - 1, end).map((line) => line.trim())].filter(Boolean).join("\n");
  });
}
