// Reads the few fields of scip.proto that are needed, a document at a time, and skips the rest undecoded.
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import type { Job } from "../../base/job.ts";

const INDEX = { documents: 2 };
const DOCUMENT = { relativePath: 1, occurrences: 2, positionEncoding: 6 };
const OCCURRENCE = { range: 1, symbol: 2, symbolRoles: 3, singleLineRange: 8, multiLineRange: 9 };
const ROLE = { definition: 0x1, forwardDefinition: 0x40 };
const POSITION_ENCODINGS = [undefined, "utf8", "utf16", "utf32"] as const;

/** One for each symbol of an index, so that symbols are compared by identity. */
export interface ScipSymbol {
  occurrences: Occurrence[];
}

/** A name on one line. */
export interface Occurrence {
  document: Document;
  symbol: ScipSymbol;
  /** 1-based. */
  line: number;
  start: number;
  end: number;
  role: "definition" | "use";
}

export interface Document {
  path: string;
  /** What `start` and `end` count. Older indexers do not say. */
  encoding: (typeof POSITION_ENCODINGS)[number];
  occurrences: Occurrence[];
}

/** Calls `read` with each field's number. It returns false, having read nothing, to skip the field. */
function eachField(
  bytes: Uint8Array,
  read: (field: number, reader: BinaryReader, wireType: WireType) => unknown,
): void {
  const reader = new BinaryReader(bytes);
  while (reader.pos < reader.len) {
    const [field, wireType] = reader.tag();
    if (read(field, reader, wireType) === false) reader.skip(wireType, field);
  }
}

function packedIntegers(bytes: Uint8Array): number[] {
  const reader = new BinaryReader(bytes);
  const values: number[] = [];
  while (reader.pos < reader.len) values.push(reader.int32());
  return values;
}

/** A typed range holds the same numbers as a plain one, as fields 1 to 3 or 4; a zero is left out. */
function typedRange(bytes: Uint8Array, length: number): number[] {
  const values = new Array<number>(length).fill(0);
  eachField(bytes, (field, reader) => field <= length && values.splice(field - 1, 1, reader.int32()));
  return values;
}

function readOccurrence(bytes: Uint8Array): { range: number[]; name: string; roles: number } {
  const plain: number[] = [];
  let typed: number[] | undefined;
  let [name, roles] = ["", 0];
  eachField(bytes, (field, reader, wireType) => {
    if (field === OCCURRENCE.range)
      plain.push(...(wireType === WireType.Varint ? [reader.int32()] : packedIntegers(reader.bytes()).slice(0, 5)));
    else if (field === OCCURRENCE.symbol) name = reader.string();
    else if (field === OCCURRENCE.symbolRoles) roles = reader.int32();
    else if (field === OCCURRENCE.singleLineRange) typed = typedRange(reader.bytes(), 3);
    else if (field === OCCURRENCE.multiLineRange) typed = typedRange(reader.bytes(), 4);
    else return false;
    return true;
  });
  return { range: typed ?? plain, name, roles };
}

function readDocument(bytes: Uint8Array, globals: Map<string, ScipSymbol>): Document {
  const document: Document = { path: "", encoding: undefined, occurrences: [] };
  const locals = new Map<string, ScipSymbol>();
  const add = ({ range, name, roles }: ReturnType<typeof readOccurrence>): void => {
    const [line = 0, start = 0] = range;
    const end = range.at(-1) ?? 0;
    const isOnOneLine = range.length === 3 || (range.length === 4 && range[2] === line);
    if (name === "" || !isOnOneLine || end <= start) return;
    const symbol = (name.startsWith("local ") ? locals : globals).getOrInsertComputed(name, () => ({
      occurrences: [],
    }));
    const role = roles & (ROLE.definition | ROLE.forwardDefinition) ? "definition" : "use";
    const occurrence: Occurrence = { document, symbol, line: line + 1, start, end, role };
    document.occurrences.push(occurrence);
    symbol.occurrences.push(occurrence);
  };
  eachField(bytes, (field, reader) => {
    if (field === DOCUMENT.relativePath) document.path = reader.string().replaceAll("\\", "/");
    else if (field === DOCUMENT.occurrences) add(readOccurrence(reader.bytes()));
    else if (field === DOCUMENT.positionEncoding) document.encoding = POSITION_ENCODINGS[reader.int32()];
    else return false;
    return true;
  });
  return document;
}

/** The documents of an index, by path. Throws when the bytes are not a whole index. */
export async function decodeIndex(job: Job, bytes: Uint8Array): Promise<Map<string, Document>> {
  const encoded: Uint8Array[] = [];
  eachField(bytes, (field, reader) => field === INDEX.documents && encoded.push(reader.bytes()));
  const globals = new Map<string, ScipSymbol>();
  const documents = new Map<string, Document>();
  for (const message of encoded) {
    const document = readDocument(message, globals);
    // A file that is built for several targets comes once for each.
    documents.getOrInsert(document.path, document);
    await job.yieldIfDue();
  }
  return documents;
}
