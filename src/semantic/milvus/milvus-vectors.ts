// Vectors in a Milvus server that a team shares: one collection for each model, whatever the project. It is sent content
// hashes and vectors, and no path or text.
import type { Job } from "../../base/job.ts";
import type { Config } from "../../workspace/config.ts";
import { bestOf, type Neighbour, type Space, type VectorStore } from "../vectors.ts";
import { MilvusClient } from "./client.ts";

const PREFIX = "project_lens";
/** Well within the 16,384 results and the 4 MB message that a server may be limited to. */
const KEYS_PER_REQUEST = 4000;
const FLOATS_PER_REQUEST = 500_000;

export class MilvusVectors implements VectorStore {
  readonly name: string;
  private readonly client: MilvusClient;
  private readonly prepared = new Set<string>();

  constructor(address: string, { milvusToken, limits }: Pick<Config, "milvusToken" | "limits">) {
    this.client = new MilvusClient(address, milvusToken, limits.idle_ms);
    this.name = this.client.name;
  }

  missing(job: Job, space: Space, keys: readonly string[]): Promise<string[]> {
    return this.within(job, space, async (collection) => {
      const stored = new Set<string>();
      for (const batch of batchesOf(keys, KEYS_PER_REQUEST)) {
        const firsts = batch.map((key) => idOf(key, 0));
        for (const id of await this.client.stored(job, collection, firsts)) stored.add(id);
      }
      return keys.filter((key) => !stored.has(idOf(key, 0)));
    });
  }

  put(job: Job, space: Space, vectors: ReadonlyMap<string, readonly Float32Array[]>): Promise<void> {
    // A key's first row goes last, so that it is there only when all the others are.
    const rows = [...vectors].flatMap(([key, ofKey]) =>
      ofKey.map((vector, chunk) => ({ id: idOf(key, chunk), key, vector })).reverse(),
    );
    return this.within(job, space, async (collection) => {
      for (const batch of batchesOf(rows, Math.ceil(FLOATS_PER_REQUEST / space.dimensions)))
        await this.client.upsert(job, collection, batch);
    });
  }

  nearest(job: Job, space: Space, to: Float32Array, keys: readonly string[], limit: number): Promise<Neighbour[]> {
    return this.within(job, space, async (collection) => {
      const found = new Map<string, Neighbour>();
      for (const batch of batchesOf(keys, KEYS_PER_REQUEST)) {
        for (const { id, score } of await this.client.search(job, collection, { to, keys: batch, limit })) {
          const [, key, chunk] = /^(.+):(\d+)$/.exec(id) ?? [];
          if (key) found.set(id, { key, chunk: Number(chunk), similarity: score });
        }
      }
      return bestOf([...found.values()], limit);
    });
  }

  async probe(job: Job): Promise<void> {
    await this.client.has(job, PREFIX);
  }

  close(): void {
    this.client.close();
  }

  private async within<Result>(job: Job, space: Space, work: (collection: string) => Promise<Result>): Promise<Result> {
    const collection = `${PREFIX}_${Bun.hash(space.model).toString(36)}_${space.dimensions}`;
    try {
      if (!this.prepared.has(collection)) await this.client.prepare(job, collection, space.dimensions);
      this.prepared.add(collection);
      return await work(collection);
    } catch (error) {
      // The collection may have been dropped, or the server restarted without it loaded.
      this.prepared.delete(collection);
      throw error;
    }
  }
}

const idOf = (key: string, chunk: number): string => `${key}:${chunk}`;

function* batchesOf<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
