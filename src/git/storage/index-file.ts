import { join } from "node:path";
import type { ByteString } from "../../base/byte-string.ts";
import { LensError } from "../../base/errors.ts";
import { joinRelative } from "../../base/paths.ts";
import { quoted } from "../../base/text.ts";
import { corrupt } from "../errors.ts";
import { byPath, isSafePath, MAX_PATH_BYTES } from "../paths.ts";
import { ByteReader } from "./byte-reader.ts";
import type { GitFiles } from "./files.ts";
import type { HashKind, Oid } from "./format.ts";
import { FIELD, FLAG, IndexEntry } from "./index-entry.ts";
import { Mode } from "./modes.ts";

const WHAT = "index";
/** Parsed entries, and the sets and listings that status keeps beside them, against the file's size. */
const MEMORY_EXPANSION = 5;

export interface Index {
  /** Sorted by path, then stage. */
  entries: IndexEntry[];
  /** The tree that a directory's entries would make, where git has kept it. The top is "". */
  trees: Map<ByteString, Oid>;
  mtimeMs: number;
  /** Of the file's bytes. Its own checksum will not do, since that may be all zeros. */
  digest: string;
}

const NO_INDEX: Index = { entries: [], trees: new Map(), mtimeMs: 0, digest: "" };

function readEntries(reader: ByteReader, hash: HashKind): IndexEntry[] {
  const version = reader.text(4) === "DIRC" ? reader.uint(4) : 0;
  if (version < 2 || version > 4) throw corrupt(WHAT, "its signature or version is unknown");
  const entries: IndexEntry[] = [];
  let path = "";
  for (let left = reader.uint(4); left > 0; left--) {
    const start = reader.skip(FIELD.oid + hash.bytes);
    let flags = reader.uint(2);
    if (flags & FLAG.extended) flags |= reader.uint(2) << 16;
    if (version === 4) {
      const kept = path.length - reader.offsetVarint();
      if (kept < 0 || kept > MAX_PATH_BYTES) throw corrupt(WHAT, "a path is malformed");
      path = path.slice(0, kept) + reader.textUntil(0);
    } else {
      path = reader.textUntil(0);
      reader.skip((start - reader.at) & 7);
    }
    entries.push(new IndexEntry(path, flags, reader.bytes, start, hash.bytes));
  }
  return entries;
}

function readCachedTrees(reader: ByteReader, hash: HashKind): Map<ByteString, Oid> {
  const trees = new Map<ByteString, Oid>();
  const open: { path: ByteString; children: number }[] = [];
  while (!reader.done) {
    while (open.at(-1)?.children === 0) open.pop();
    const parent = open.at(-1);
    if (parent) parent.children--;
    const path = joinRelative(parent?.path ?? "", reader.textUntil(0));
    if (path.length > MAX_PATH_BYTES) throw corrupt(WHAT, "a path is malformed");
    const isValid = Number(reader.textUntil(0x20)) >= 0;
    open.push({ path, children: Number(reader.textUntil(0x0a)) });
    if (isValid) trees.set(path, reader.text(hash.bytes, "hex"));
  }
  return trees;
}

/** The set bits of an EWAH bitmap, each of which must be below `limit`. */
function readBitmap(reader: ByteReader, limit: number): number[] {
  reader.skip(4);
  const words = new ByteReader(reader.take(reader.uint(4) * 8), WHAT);
  reader.skip(4);
  const bits: number[] = [];
  const set = (bit: number): void => {
    if (bit >= limit) throw corrupt(WHAT, "it names an entry that its shared index lacks");
    bits.push(bit);
  };
  for (let next = 0; !words.done; ) {
    // A marker word: 31 bits count the literal words that follow, 32 the repeated words, and 1 is the repeated bit.
    const [high, low] = [words.uint(4), words.uint(4)];
    const runEnd = next + ((high & 1) * 2 ** 31 + (low >>> 1)) * 64;
    for (; low & 1 && next < runEnd; next++) set(next);
    next = runEnd;
    for (let literals = high >>> 1; literals > 0; literals--, next += 64) {
      const halves = [words.uint(4), words.uint(4)];
      for (let bit = 0; bit < 64; bit++) if (((halves[bit < 32 ? 1 : 0] ?? 0) >>> (bit % 32)) & 1) set(next + bit);
    }
  }
  return bits;
}

function byPathAndStage(a: IndexEntry, b: IndexEntry): number {
  return byPath(a, b) || a.stage - b.stage;
}

/** A split index holds only what differs from a shared one: deletions, then replacements, then additions. */
function mergeShared(own: IndexEntry[], shared: IndexEntry[], bitmaps: ByteReader): IndexEntry[] {
  const deleted = new Set(bitmaps.done ? [] : readBitmap(bitmaps, shared.length));
  const replaced = bitmaps.done ? [] : readBitmap(bitmaps, shared.length);
  const replacements = new Map(replaced.map((position, rank) => [position, own[rank]]));
  const kept = shared
    .map((entry, position) => replacements.get(position)?.withPath(entry.path) ?? entry)
    .filter((_, position) => !deleted.has(position));
  const merged = [...kept, ...own.slice(replaced.length)].sort(byPathAndStage);
  return merged.filter(
    (entry, at) => at + 1 === merged.length || byPathAndStage(entry, merged[at + 1] as IndexEntry) !== 0,
  );
}

function parseFile(bytes: Buffer, hash: HashKind): { entries: IndexEntry[]; extensions: Map<string, ByteReader> } {
  const body = new ByteReader(bytes, WHAT).take(bytes.length - hash.bytes);
  const checksum = bytes.subarray(body.length);
  // With index.skipHash, git writes zeros.
  if (checksum.some((byte) => byte !== 0) && !Bun.CryptoHasher.hash(hash.name, body).equals(checksum)) {
    throw corrupt(WHAT, "its checksum does not match");
  }
  const reader = new ByteReader(body, WHAT);
  const entries = readEntries(reader, hash);
  const extensions = new Map<string, ByteReader>();
  while (!reader.done) {
    const name = reader.text(4);
    if (!/^([A-Z]|link|sdir)/.test(name)) {
      throw new LensError(
        `Git's index needs the extension ${quoted(name)}, which is not supported; use git itself here.`,
      );
    }
    extensions.set(name, new ByteReader(reader.take(reader.uint(4)), WHAT));
  }
  return { entries, extensions };
}

function checkEntries(entries: IndexEntry[]): void {
  let previous: IndexEntry | undefined;
  for (const entry of entries) {
    const isDirectory = entry.mode === Mode.tree;
    if (isDirectory !== entry.path.endsWith("/") || !isSafePath(isDirectory ? entry.path.slice(0, -1) : entry.path)) {
      throw corrupt(WHAT, "a path leaves the work tree");
    }
    if (previous && byPathAndStage(previous, entry) >= 0) throw corrupt(WHAT, "it is out of order");
    previous = entry;
  }
}

/** Parses an index of version 2, 3 or 4. `readShared` gives the bytes of the shared index that a split one names. */
function parseIndex(bytes: Buffer, hash: HashKind, readShared: (oid: Oid) => Buffer): Omit<Index, "mtimeMs"> {
  const { entries: own, extensions } = parseFile(bytes, hash);
  const [link, trees] = [extensions.get("link"), extensions.get("TREE")];
  const sharedOid = link?.text(hash.bytes, "hex") ?? "";
  const entries =
    link && /[^0]/.test(sharedOid) ? mergeShared(own, parseFile(readShared(sharedOid), hash).entries, link) : own;
  checkEntries(entries);
  return { entries, trees: trees ? readCachedTrees(trees, hash) : new Map(), digest: Bun.hash(bytes).toString(36) };
}

/** The same object for as long as the file is unchanged. */
export function readIndex(files: GitFiles, gitDir: string, hash: HashKind, maxBytes: number): Index {
  const readShared = (oid: Oid): Buffer => {
    const format = { name: "bytes", maxBytes, expansion: MEMORY_EXPANSION, parse: (bytes: Buffer) => bytes };
    const bytes = files.load(join(gitDir, `sharedindex.${oid}`), format);
    if (!bytes) throw corrupt(WHAT, "its shared index is missing");
    return bytes;
  };
  const index = files.load<Index>(join(gitDir, "index"), {
    name: `index ${hash.name}`,
    maxBytes,
    expansion: MEMORY_EXPANSION,
    parse: (bytes, { mtimeMs }) => ({ ...parseIndex(bytes, hash, readShared), mtimeMs }),
  });
  return index ?? NO_INDEX;
}

/** The position of the first entry whose path does not sort before `path`. */
export function seek(entries: readonly IndexEntry[], path: ByteString): number {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((entries[middle] as IndexEntry).path < path) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The entry at `path`; in a conflict, the one of the lowest stage. */
export function findEntry(entries: readonly IndexEntry[], path: ByteString): IndexEntry | undefined {
  const entry = entries[seek(entries, path)];
  return entry?.path === path ? entry : undefined;
}
