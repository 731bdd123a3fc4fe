import { Lru } from "../base/lru.ts";
import { packJson, unpackJson } from "../base/packed-json.ts";
import { languageOf, mayHaveLanguage } from "../languages/index.ts";
import type { Definition, FileFacts, Header, Import } from "../languages/shared/facts.ts";
import { Postings } from "./postings.ts";
import { hasWord } from "./words.ts";

export type SkipReason =
  | "binary"
  | "saved with CR line ends"
  | "generated"
  | "minified"
  | "data"
  | "terminal output"
  | "too large"
  | "too slow"
  | "parser failed"
  | "unreadable";

/** What is known of a file without unpacking its facts. */
export interface Summary {
  /** A language's id; `text` for any other text, and `binary`. */
  language: string;
  size: number;
  /** An estimate of what reading all of it costs. */
  tokens: number;
  /** Why it has no facts. */
  skipped?: SkipReason;
  /** For `too slow`: the time it was given. With more, it is tried again. */
  allowedMs?: number;
  /** A generator wrote it. It has facts, but no postings, and so is kept out of `query`. */
  isGenerated?: boolean;
  /** Part of it did not parse. */
  hasErrors: boolean;
  definitionCount: number;
  /** The short names that it defines, each between two line feeds. */
  names: string;
  header?: Header;
}

export interface IndexedFile extends Summary {
  hash: string;
}

export interface Parts {
  summary: Summary;
  /** Absent when the text was not read. */
  words?: Int32Array;
  /** The `chunkTable` of its postings. Their terms are twice the size of all the rest, and are stored apart. */
  chunks?: Uint32Array;
  facts?: FileFacts;
}

/**
 * A packed content is four lengths, the word hashes, the chunks, the summary and the imports as JSON, and the other facts as
 * deflated JSON. A graph reads every file's imports, and few files' definitions.
 */
const LENGTHS = 4;
const HEADER_BYTES = LENGTHS * Int32Array.BYTES_PER_ELEMENT;
const NO_WORDS = -1;
/** How many definitions stay unpacked. */
const UNPACKED_DEFINITIONS = 40_000;
/** The same for replaced versions, which graphs still read after an edit. Among the others, they would fill the cache. */
const REPLACED_DEFINITIONS = 2_000;
const BYTES_PER_TOKEN = 4;

const unpacked = new Lru<string, FileFacts>(UNPACKED_DEFINITIONS);
const unpackedReplaced = new Lru<string, FileFacts>(REPLACED_DEFINITIONS);
const byShortName = new WeakMap<FileFacts, Map<string, Definition[]>>();
const decoder = new TextDecoder();

export function packContent({ summary, words, chunks = new Uint32Array(), facts }: Parts): Uint8Array {
  const json = Buffer.from(JSON.stringify(summary));
  const imports = Buffer.from(JSON.stringify(facts?.imports ?? []));
  const numbers = new Int32Array(LENGTHS + (words?.length ?? 0));
  numbers.set([words?.length ?? NO_WORDS, json.length, chunks.length, imports.length]);
  numbers.set(words ?? [], LENGTHS);
  const rest = facts ? [packJson({ ...facts, imports: [] })] : [];
  return Bun.concatArrayBuffers([numbers, chunks, json, imports, ...rest], Infinity, true);
}

/** The summary of a file that has no facts. */
export function skippedSummary(path: string, size: number, skipped: SkipReason): Summary {
  const isText = skipped !== "binary";
  return {
    language: isText ? (languageOf(path)?.id ?? "text") : "binary",
    size,
    tokens: isText ? Math.ceil(size / BYTES_PER_TOKEN) : 0,
    skipped,
    hasErrors: false,
    definitionCount: 0,
    names: "",
  };
}

/** Names a file's bytes, along with all else that its facts depend on: its language, and its extension or name. */
export function contentHash(path: string, bytes: Uint8Array): string {
  const language = languageOf(path);
  const kind = `${language?.id}${(language?.isNamedByFile || (!language && mayHaveLanguage(path)) ? /[^/]*$/ : /\.[^./]*$/).exec(path)?.[0]}\0`;
  return new Bun.CryptoHasher("sha256").update(kind).update(bytes).digest("base64url").slice(0, 22);
}

/** What the index knows of one file's bytes, but for its terms. It stands alone: nothing that happens to the cache can change it. */
export class Content {
  readonly summary: IndexedFile;
  readonly words: Int32Array | undefined;
  /** Whether its file has since changed or gone. */
  isReplaced = false;
  private readonly chunksLength: number;
  private readonly importsStart: number;
  private readonly factsStart: number;

  constructor(
    readonly hash: string,
    readonly packed: Uint8Array,
  ) {
    const { buffer, byteOffset } = packed;
    const [wordCount = 0, summaryLength = 0, chunksLength = 0, importsLength = 0] = new Int32Array(
      buffer,
      byteOffset,
      LENGTHS,
    );
    this.words = wordCount === NO_WORDS ? undefined : new Int32Array(buffer, byteOffset + HEADER_BYTES, wordCount);
    const summaryStart = HEADER_BYTES + (this.words?.byteLength ?? 0) + chunksLength * Uint32Array.BYTES_PER_ELEMENT;
    this.chunksLength = chunksLength;
    this.summary = JSON.parse(decoder.decode(packed.subarray(summaryStart, summaryStart + summaryLength)));
    this.summary.hash = hash;
    this.importsStart = summaryStart + summaryLength;
    this.factsStart = this.importsStart + importsLength;
  }

  /** For a file whose text was not looked at. */
  static skipped(path: string, size: number, reason: SkipReason): Content {
    const summary = skippedSummary(path, size, reason);
    return new Content(`${reason} ${summary.language} ${size}`, packContent({ summary }));
  }

  /** Its postings without their terms; `FileTable.postingsOf` has those. */
  get chunks(): Postings | undefined {
    const { packed, words, chunksLength } = this;
    const start = packed.byteOffset + HEADER_BYTES + (words?.byteLength ?? 0);
    return chunksLength > 0 ? new Postings(new Uint32Array(packed.buffer, start, chunksLength)) : undefined;
  }

  get imports(): Import[] {
    return JSON.parse(decoder.decode(this.packed.subarray(this.importsStart, this.factsStart)));
  }

  get facts(): FileFacts | undefined {
    if (this.factsStart === this.packed.length) return undefined;
    const cache = this.isReplaced ? unpackedReplaced : unpacked;
    let facts = cache.get(this.hash);
    if (!facts) {
      facts = { ...unpackJson<FileFacts>(this.packed.subarray(this.factsStart)), imports: this.imports };
      const weight = facts.definitions.length + facts.imports.length + 1;
      cache.set(this.hash, facts, Math.min(weight, cache.capacity / 2));
    }
    return facts;
  }

  /** Frees its unpacked facts, as when the file has changed. */
  release(): void {
    unpacked.delete(this.hash);
  }

  definitionsNamed(shortName: string): readonly Definition[] {
    const facts = unpacked.get(this.hash) ?? (this.defines(shortName) ? this.facts : undefined);
    const group = (): Map<string, Definition[]> => Map.groupBy(facts?.definitions ?? [], (found) => found.shortName);
    return (facts && byShortName.getOrInsertComputed(facts, group).get(shortName)) ?? [];
  }

  defines(shortName: string): boolean {
    return this.summary.names.includes(`\n${shortName}\n`);
  }

  /** False only if the text surely lacks one of these `wordHashes`. */
  mayMention(hashes: Int32Array): boolean {
    const { words } = this;
    return words ? hashes.every((hash) => hasWord(words, hash)) : this.summary.skipped !== "binary";
  }
}
