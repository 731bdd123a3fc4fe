// The format of gitformat-commit-graph(5): commits' parents, trees and dates, and filters of the paths that they changed.
// The graph only makes walks faster, so one that is damaged or of an unknown kind is ignored, as git ignores it.
import { join } from "node:path";
import { type ByteString, isAscii } from "../../base/byte-string.ts";
import { LensError } from "../../base/errors.ts";
import { pathAndAncestors } from "../../base/paths.ts";
import { splitLines } from "../../base/text.ts";
import { corrupt } from "../errors.ts";
import type { Commit } from "../history/commit.ts";
import { ByteReader } from "./byte-reader.ts";
import type { GitFiles } from "./files.ts";
import { type HashKind, isOid, type Oid } from "./format.ts";

const WHAT = "commit-graph";
const HASH_VERSIONS = { sha1: 1, sha256: 2 };
const FANOUT_BYTES = 256 * 4;
/** After a commit's tree come two parents, and its generation and date. */
const BYTES_AFTER_TREE = 16;
const NO_PARENT = 0x70000000;
/** On a second parent, it makes the rest an index into the extra edges; on an extra edge, it marks the last. */
const EDGE_FLAG = 0x80000000;
const FILTER_HEADER_BYTES = 12;
/** The format's page drops the last digit of the second seed. These are the ones that git writes with. */
const FILTER_SEEDS = [0x293ae76f, 0x7e646e2c];
const MAX_FILTER_HASHES = 64;

/** One file of a graph. Positions in it count from its own first commit. */
class Layer {
  readonly count: number;
  readonly checksum: string;
  /** The checksums of the layers below it, joined. */
  readonly bases: string;
  private readonly chunks = new Map<string, Buffer>();
  private readonly fanout: Buffer;
  private readonly names: Buffer;
  readonly commits: Buffer;
  readonly edges: Buffer | undefined;
  private readonly filters: { ends: Buffer; data: Buffer; version: number; hashes: number } | undefined;

  constructor(
    bytes: Buffer,
    private readonly hash: HashKind,
  ) {
    const body = bytes.subarray(0, Math.max(0, bytes.length - hash.bytes));
    this.checksum = bytes.toString("hex", body.length);
    if (Bun.CryptoHasher.hash(hash.name, body, "hex") !== this.checksum) throw corrupt(WHAT, "its checksum is wrong");
    this.readChunks(body);
    this.fanout = this.chunk("OIDF", FANOUT_BYTES);
    this.count = this.fanout.readUInt32BE(FANOUT_BYTES - 4);
    this.names = this.chunk("OIDL", this.count * hash.bytes);
    this.commits = this.chunk("CDAT", this.count * (hash.bytes + BYTES_AFTER_TREE));
    this.edges = this.chunks.get("EDGE");
    this.bases = this.chunks.get("BASE")?.toString("hex") ?? "";
    const [ends, data] = [this.chunks.get("BIDX"), this.chunks.get("BDAT")];
    if (ends?.length !== this.count * 4 || !data || data.length < FILTER_HEADER_BYTES) return;
    const [version, hashes] = [data.readUInt32BE(0), data.readUInt32BE(4)];
    if ((version === 1 || version === 2) && hashes <= MAX_FILTER_HASHES)
      this.filters = { ends, data: data.subarray(FILTER_HEADER_BYTES), version, hashes };
  }

  private readChunks(body: Buffer): void {
    const reader = new ByteReader(body, WHAT);
    if (reader.text(4) !== "CGPH" || reader.byte() !== 1 || reader.byte() !== HASH_VERSIONS[this.hash.name])
      throw corrupt(WHAT, "its version is unknown");
    const chunkCount = reader.byte();
    reader.skip(1);
    const table = Array.from({ length: chunkCount + 1 }, () => ({
      id: reader.text(4),
      start: reader.uint(4) * 2 ** 32 + reader.uint(4),
    }));
    for (const [nth, { id, start }] of table.slice(0, -1).entries())
      this.chunks.set(id, body.subarray(start, table[nth + 1]?.start));
  }

  private chunk(id: string, length: number): Buffer {
    const chunk = this.chunks.get(id);
    if (chunk?.length !== length) throw corrupt(WHAT, "a chunk is missing or has the wrong size");
    return chunk;
  }

  nameAt(position: number): Oid {
    return this.names.toString("hex", position * this.hash.bytes, (position + 1) * this.hash.bytes);
  }

  positionOf(oid: Oid): number | undefined {
    const leading = Number.parseInt(oid.slice(0, 8), 16);
    const firstByte = leading >>> 24;
    const end = Math.min(this.count, this.fanout.readUInt32BE(firstByte * 4));
    let low = firstByte === 0 ? 0 : this.fanout.readUInt32BE(firstByte * 4 - 4);
    for (let high = end; low < high; ) {
      const middle = (low + high) >>> 1;
      if (this.names.readUInt32BE(middle * this.hash.bytes) < leading) low = middle + 1;
      else high = middle;
    }
    for (; low < end && this.names.readUInt32BE(low * this.hash.bytes) === leading; low++) {
      if (this.nameAt(low) === oid) return low;
    }
    return undefined;
  }

  mayHaveChanged(position: number, key: PathKey): boolean {
    const { filters } = this;
    // Version 1 hashed other bytes as signed or unsigned, depending on the machine that wrote it.
    if (!filters || (filters.version === 1 && !key.isAscii)) return true;
    const start = position === 0 ? 0 : filters.ends.readUInt32BE(position * 4 - 4);
    const end = filters.ends.readUInt32BE(position * 4);
    if (end <= start || end > filters.data.length) return true;
    for (const [first, step] of key.hashes) {
      for (let nth = 0; nth < filters.hashes; nth++) {
        const bit = ((first + Math.imul(nth, step)) >>> 0) % ((end - start) * 8);
        if (((filters.data[start + (bit >>> 3)] as number) & (1 << (bit & 7))) === 0) return false;
      }
    }
    return true;
  }
}

/** A path as the changed-path filters know it. They hold the folders above a changed file too. */
export class PathKey {
  readonly isAscii: boolean;
  readonly hashes: [first: number, step: number][];

  constructor(path: ByteString) {
    this.isAscii = isAscii(path);
    this.hashes = pathAndAncestors(path)
      .reverse()
      .map(
        (each) =>
          FILTER_SEEDS.map((seed) => Bun.hash.murmur32v3(Buffer.from(each, "latin1"), seed)) as [number, number],
      );
  }
}

export class CommitGraph {
  /** Lowest first. A position in the graph counts through them all. */
  private readonly layers: { layer: Layer; start: number }[] = [];

  constructor(
    layers: Layer[],
    private readonly hash: HashKind,
  ) {
    let start = 0;
    for (const layer of layers) {
      this.layers.push({ layer, start });
      start += layer.count;
    }
  }

  /** Undefined for a commit that was made after the graph was written. */
  commit(oid: Oid): Commit | undefined {
    const position = this.positionOf(oid);
    if (position === undefined) return undefined;
    const { layer, start } = this.layerAt(position);
    const { commits, edges } = layer;
    const at = (position - start) * (this.hash.bytes + BYTES_AFTER_TREE) + this.hash.bytes;
    const [first, second] = [commits.readUInt32BE(at), commits.readUInt32BE(at + 4)];
    const parents = first === NO_PARENT ? [] : [this.nameAt(first)];
    if (second >= EDGE_FLAG) {
      const reader = new ByteReader(edges ?? Buffer.alloc(0), WHAT, (second - EDGE_FLAG) * 4);
      for (let edge = 0; edge < EDGE_FLAG; ) {
        edge = reader.uint(4);
        parents.push(this.nameAt(edge % EDGE_FLAG));
      }
    } else if (second !== NO_PARENT) parents.push(this.nameAt(second));
    const time = (commits.readUInt32BE(at + 8) & 3) * 2 ** 32 + commits.readUInt32BE(at + 12);
    return { oid, tree: commits.toString("hex", at - this.hash.bytes, at), parents, time, graphPosition: position };
  }

  /** False when the commit certainly has the path as its first parent had it. */
  mayHaveChanged(commit: Commit, key: PathKey): boolean {
    const position = commit.graphPosition ?? this.positionOf(commit.oid);
    if (position === undefined) return true;
    const { layer, start } = this.layerAt(position);
    return layer.mayHaveChanged(position - start, key);
  }

  private positionOf(oid: Oid): number | undefined {
    for (const { layer, start } of this.layers) {
      const position = layer.positionOf(oid);
      if (position !== undefined) return start + position;
    }
    return undefined;
  }

  private nameAt(position: number): Oid {
    const { layer, start } = this.layerAt(position);
    return layer.nameAt(position - start);
  }

  private layerAt(position: number): { layer: Layer; start: number } {
    for (const placed of this.layers) if (position < placed.start + placed.layer.count) return placed;
    throw corrupt(WHAT, "a parent is out of range");
  }
}

function ignoringDamage<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof LensError) return undefined;
    throw error;
  }
}

/** The graph of the first object directory that has one: a single file, or as much of a chain as is sound. */
export function readCommitGraph(
  files: GitFiles,
  directories: readonly string[],
  hash: HashKind,
  maxBytes: number,
): CommitGraph | undefined {
  const parse = (bytes: Buffer): Layer | undefined => ignoringDamage(() => new Layer(bytes, hash));
  const layerAt = (path: string): Layer | undefined =>
    ignoringDamage(() => files.load(path, { name: `${WHAT} ${hash.name}`, maxBytes, expansion: 1, parse }));
  const chainIn = (directory: string): Layer[] => {
    const chain = ignoringDamage(() => files.text(join(directory, "info/commit-graphs/commit-graph-chain"), maxBytes));
    const layers: Layer[] = [];
    for (const name of splitLines(chain ?? "")) {
      // A fork's lower layers may be those of the repository that it borrows from.
      const layer = (isOid(name, hash) ? directories : [])
        .map((holder) => layerAt(join(holder, `info/commit-graphs/graph-${name}.graph`)))
        .find((found) => found?.checksum === name);
      if (layer?.bases !== layers.map(({ checksum }) => checksum).join("")) break;
      layers.push(layer);
    }
    return layers;
  };
  for (const directory of directories) {
    const single = layerAt(join(directory, "info/commit-graph"));
    const layers = single?.bases === "" ? [single] : chainIn(directory);
    if (layers.length > 0) return new CommitGraph(layers, hash);
  }
  return undefined;
}
