import { basename, join } from "node:path";
import { type ByteString, toByteString } from "../../base/byte-string.ts";
import { splitLines } from "../../base/text.ts";
import { corrupt } from "../errors.ts";
import { displayPath } from "../paths.ts";
import { ByteReader } from "./byte-reader.ts";
import type { GitFiles } from "./files.ts";
import type { HashKind } from "./format.ts";
import { inflateStream } from "./inflate.ts";
import type { ReflogEntry, RefStore, RefValue } from "./refs.ts";

const WHAT = "reftable";
const FOOTER_FIELDS_BYTES = 44;
const BLOCK_HEADER_BYTES = 4;
const MAX_KEY_BYTES = 1024;
const REF_BLOCK = 0x72;
const LOG_BLOCK = 0x67;

/** Records by key. Null is a deletion, which hides the record of an older table. */
type Records<Value> = Map<ByteString, Value | null>;

/** Checks the header against the footer, and finds the sections. */
function readFrame(bytes: Buffer): { body: Buffer; headerBytes: number; logStart: number } {
  const header = new ByteReader(bytes, WHAT);
  const version = header.text(4) === "REFT" ? header.byte() : 0;
  if (version !== 1 && version !== 2) throw corrupt(WHAT, "its version is unknown");
  const headerBytes = version === 1 ? 24 : 28;
  const footerStart = bytes.length - headerBytes - FOOTER_FIELDS_BYTES;
  if (footerStart < headerBytes) throw corrupt(WHAT, "it is cut short");
  const footer = bytes.subarray(footerStart);
  const isIntact =
    Bun.hash.crc32(footer.subarray(0, -4)) === footer.readUInt32BE(footer.length - 4) &&
    footer.subarray(0, headerBytes).equals(bytes.subarray(0, headerBytes));
  if (!isIntact) throw corrupt(WHAT, "its footer does not match");
  const logStart = Number(footer.readBigUInt64BE(headerBytes + 24)) || headerBytes;
  return { body: bytes.subarray(0, footerStart), headerBytes, logStart };
}

/** Reads the prefix-compressed records of a block, which ends in a table of restart points. */
function readBlock<Value>(
  block: Buffer,
  into: Records<Value>,
  readValue: (reader: ByteReader, type: number) => Value | null,
): void {
  const restarts = block.length < 2 ? Infinity : block.readUInt16BE(block.length - 2);
  const reader = new ByteReader(new ByteReader(block, WHAT).take(block.length - 2 - 3 * restarts), WHAT);
  for (let key = ""; !reader.done; ) {
    const shared = reader.offsetVarint();
    const lengthAndType = reader.offsetVarint();
    if (shared > Math.min(key.length, MAX_KEY_BYTES)) throw corrupt(WHAT, "a name is malformed");
    key = key.slice(0, shared) + reader.text(Math.floor(lengthAndType / 8));
    into.set(key, readValue(reader, lengthAndType % 8));
  }
}

function readRefValue(reader: ByteReader, type: number, hash: HashKind): RefValue | null {
  reader.offsetVarint(); // The update index.
  if (type === 0) return null;
  if (type === 3) return { target: reader.text(reader.offsetVarint(), "utf8") };
  if (type > 3) throw corrupt(WHAT, "a record's type is unknown");
  const oid = reader.text(hash.bytes, "hex");
  if (type === 2) reader.skip(hash.bytes); // What the tag points to.
  return { oid };
}

function readLogValue(reader: ByteReader, type: number, hash: HashKind): ReflogEntry | null {
  if (type === 0) return null;
  reader.skip(hash.bytes); // The previous value.
  const oid = reader.text(hash.bytes, "hex");
  reader.skip(reader.offsetVarint()); // Name.
  reader.skip(reader.offsetVarint()); // E-mail.
  reader.offsetVarint(); // Time.
  reader.skip(2); // Zone.
  return { oid, message: reader.text(reader.offsetVarint(), "utf8").trimEnd() };
}

function parseRefRecords(bytes: Buffer, hash: HashKind): Records<RefValue> {
  const { body, headerBytes } = readFrame(bytes);
  const records: Records<RefValue> = new Map();
  const reader = new ByteReader(body, WHAT, headerBytes);
  // The first block's length counts the file's header too.
  for (let start = 0; body[reader.at] === REF_BLOCK; start = reader.at) {
    reader.skip(1);
    const block = reader.take(start + reader.uint(3) - reader.at);
    readBlock(block, records, (values, type) => readRefValue(values, type, hash));
    while (body[reader.at] === 0) reader.skip(1);
  }
  if (!reader.done && !"iog".includes(reader.text(1))) throw corrupt(WHAT, "a block's type is unknown");
  return records;
}

/** A log record's key is the ref's name, a NUL and a number that sorts the newest first. */
function parseLogRecords(bytes: Buffer, hash: HashKind, maxBytes: number): Records<ReflogEntry> {
  const { body, headerBytes, logStart } = readFrame(bytes);
  const records: Records<ReflogEntry> = new Map();
  const reader = new ByteReader(body, WHAT, logStart);
  for (let inflated = 0; body[reader.at] === LOG_BLOCK; ) {
    const uncompressed = BLOCK_HEADER_BYTES + (reader.at === headerBytes ? headerBytes : 0);
    reader.skip(1);
    const size = reader.uint(3) - uncompressed;
    inflated += size;
    if (inflated > maxBytes) throw corrupt(WHAT, `its log inflates past ${maxBytes} bytes`);
    const { content, consumed } = inflateStream(body.subarray(reader.at), size, WHAT);
    reader.skip(consumed);
    readBlock(content, records, (values, type) => readLogValue(values, type, hash));
  }
  return records;
}

/** Refs as a stack of reftables. */
export class Reftable implements RefStore {
  private refTables: Records<RefValue>[] | undefined;

  constructor(
    private readonly files: GitFiles,
    private readonly directory: string,
    private readonly hash: HashKind,
    private readonly maxBytes: number,
  ) {}

  read(name: string): RefValue | undefined {
    const key = toByteString(name);
    return (
      this.refs()
        .findLast((table) => table.has(key))
        ?.get(key) ?? undefined
    );
  }

  list(prefix: string): Map<string, RefValue> {
    return new Map(liveRecords(this.refs(), prefix).map(([key, value]) => [displayPath(key), value]));
  }

  reflog(name: string): ReflogEntry[] {
    const tables = this.loadStack("reftable logs", (bytes) => parseLogRecords(bytes, this.hash, this.maxBytes));
    return liveRecords(tables, `${name}\0`)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([, entry]) => entry)
      .filter(({ oid }) => /[^0]/.test(oid));
  }

  private refs(): Records<RefValue>[] {
    this.refTables ??= this.loadStack("reftable refs", (bytes) => parseRefRecords(bytes, this.hash));
    return this.refTables;
  }

  /** The tables, oldest first. Git may merge them while they are read, so a missing one earns another try. */
  private loadStack<Table>(kind: string, parse: (bytes: Buffer) => Table): Table[] {
    const format = { name: `${kind} ${this.hash.name}`, maxBytes: this.maxBytes, parse };
    for (let tries = 0; tries < 3; tries++) {
      const names = splitLines(this.files.text(join(this.directory, "reftable", "tables.list"), this.maxBytes) ?? "");
      const tables = names.map((name) => this.files.load(join(this.directory, "reftable", basename(name)), format));
      if (tables.every((table) => table !== undefined)) return tables;
    }
    throw corrupt(WHAT, "a listed table is missing");
  }
}

function liveRecords<Value>(tables: Records<Value>[], prefix: string): [ByteString, Value][] {
  const wanted = toByteString(prefix);
  const merged = new Map(tables.flatMap((table) => [...table].filter(([key]) => key.startsWith(wanted))));
  return [...merged].filter((record): record is [ByteString, Value] => record[1] !== null);
}
