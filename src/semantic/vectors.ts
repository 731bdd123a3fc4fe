// Vectors in the local cache: beside the content that they were made from, and removed with it.
import type { Job } from "../base/job.ts";
import { Lru } from "../base/lru.ts";
import { Indexer } from "../index/indexer.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Vectors are compared only within one model. */
export interface Space {
  /** Whose cache holds them. A shared store keeps all projects together. */
  project: Project;
  /** Differs whenever the same content could get other vectors. */
  model: string;
  dimensions: number;
}

export interface Neighbour {
  key: string;
  /** The position of the vector among those stored under the key. */
  chunk: number;
  /** The cosine. */
  similarity: number;
}

/**
 * Where vectors live. A key is a content hash, so what is stored under it never goes out of date. A failure is a
 * `LensError` whose message is a clause.
 */
export interface VectorStore {
  /** For people. */
  readonly name: string;
  /** Those of the keys that have nothing stored, in order. */
  missing(job: Job, space: Space, keys: readonly string[]): Promise<string[]>;
  /** Stores unit vectors, which the next call sees. Storing a key again adds nothing. */
  put(job: Job, space: Space, vectors: ReadonlyMap<string, readonly Float32Array[]>): Promise<void>;
  /** The `limit` vectors nearest to a unit vector, among those under the keys, best first. */
  nearest(job: Job, space: Space, to: Float32Array, keys: readonly string[], limit: number): Promise<Neighbour[]>;
  /** Throws if its server does not answer, and changes nothing. */
  probe?(job: Job): Promise<void>;
  close?(): void;
}

/** A vector is stored as a 32-bit scale and one signed byte for each dimension. */
const SCALE_BYTES = 4;
const ENTRY_BYTES = 200;

export class LocalVectors implements VectorStore {
  readonly name = "the local cache";
  private readonly indexer: Indexer;
  private readonly held: Lru<string, Uint8Array>;

  constructor(workspace: Workspace) {
    this.indexer = workspace.use(Indexer);
    this.held = new Lru(workspace.config.limits.index_memory_bytes);
  }

  async missing(job: Job, space: Space, keys: readonly string[]): Promise<string[]> {
    const missing: string[] = [];
    for (const key of keys) {
      if (!this.read(job, space, key)) missing.push(key);
      await job.yieldIfDue();
    }
    return missing;
  }

  async put(job: Job, space: Space, vectors: ReadonlyMap<string, readonly Float32Array[]>): Promise<void> {
    const { store } = this.indexer.tableOf(job, space.project);
    for (const [key, ofKey] of vectors) {
      const packed = Bun.concatArrayBuffers(ofKey.map(quantised), Infinity, true);
      store.saveAnalysis(key, rowOf(space), packed);
      this.held.set(heldKey(space, key), packed, packed.length + ENTRY_BYTES);
    }
    store.flush();
  }

  async nearest(
    job: Job,
    space: Space,
    to: Float32Array,
    keys: readonly string[],
    limit: number,
  ): Promise<Neighbour[]> {
    let found: Neighbour[] = [];
    let floor = -Infinity;
    for (const key of keys) {
      for (const [chunk, similarity] of similarities(this.read(job, space, key), to).entries()) {
        if (similarity > floor) found.push({ key, chunk, similarity });
      }
      if (found.length > limit * 4) {
        found = bestOf(found, limit);
        floor = found.at(-1)?.similarity ?? floor;
      }
      await job.yieldIfDue();
    }
    return bestOf(found, limit);
  }

  private read(job: Job, space: Space, key: string): Uint8Array | undefined {
    const held = this.held.get(heldKey(space, key));
    if (held) return held;
    const stored = this.indexer.tableOf(job, space.project).store.analysis(key, rowOf(space));
    if (stored) this.held.set(heldKey(space, key), stored, stored.length + ENTRY_BYTES);
    return stored;
  }
}

const rowOf = ({ model, dimensions }: Space) => ({ name: `vectors ${model} ${dimensions}` });

const heldKey = ({ project, model, dimensions }: Space, key: string): string =>
  `${key} ${dimensions} ${model} ${project.path}`;

export const bestOf = (found: Neighbour[], limit: number): Neighbour[] =>
  found.sort((a, b) => b.similarity - a.similarity).slice(0, limit);

function quantised(vector: Float32Array): Uint8Array {
  const scale = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) / 127 || 1;
  const bytes = new Int8Array(SCALE_BYTES + vector.length);
  new DataView(bytes.buffer).setFloat32(0, scale, true);
  for (let at = 0; at < vector.length; at++) bytes[SCALE_BYTES + at] = Math.round((vector[at] as number) / scale);
  return new Uint8Array(bytes.buffer);
}

function similarities(packed: Uint8Array | undefined, to: Float32Array): number[] {
  if (!packed) return [];
  const bytes = new Int8Array(packed.buffer, packed.byteOffset, packed.length);
  const scales = new DataView(packed.buffer, packed.byteOffset, packed.length);
  const found: number[] = [];
  for (let start = SCALE_BYTES; start < bytes.length; start += SCALE_BYTES + to.length) {
    let sum = 0;
    for (let at = 0; at < to.length; at++) sum += (bytes[start + at] as number) * (to[at] as number);
    found.push(sum * scales.getFloat32(start - SCALE_BYTES, true));
  }
  return found;
}
