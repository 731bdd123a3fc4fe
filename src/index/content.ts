import { Lru } from "../base/lru.ts";
import { packJson, unpackJson } from "../base/packed-json.ts";
import { languageOf, mayHaveLanguage } from "../languages/index.ts";
import type { Definition, FileFacts, Header } from "../languages/shared/facts.ts";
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
  postings?: Uint32Array;
  facts?: FileFacts;
}

/** A packed content is three lengths, the word hashes, the postings, the summary as JSON, and the facts as deflated JSON. */
const HEADER_BYTES = 12;
const NO_WORDS = -1;
/** How many definitions stay unpacked. */
const UNPACKED_DEFINITIONS = 40_000;
const BYTES_PER_TOKEN = 4;

const unpacked = new Lru<string, FileFacts>(UNPACKED_DEFINITIONS);
const byShortName = new WeakMap<FileFacts, Map<string, Definition[]>>();
const decoder = new TextDecoder();

export function packContent({ summary, words, postings = new Uint32Array(), facts }: Parts): Uint8Array {
  const json = Buffer.from(JSON.stringify(summary));
  const numbers = new Int32Array(3 + (words?.length ?? 0));
  numbers.set([words?.length ?? NO_WORDS, json.length, postings.length]);
  numbers.set(words ?? [], 3);
  return Bun.concatArrayBuffers([numbers, postings, json, ...(facts ? [packJson(facts)] : [])], Infinity, true);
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

/** All that the index knows of one file's bytes. It stands alone: nothing that happens to the cache can change it. */
export class Content {
  readonly summary: IndexedFile;
  readonly words: Int32Array | undefined;
  readonly postings: Postings | undefined;
  /** False for the result of `withoutTerms`, whose postings are only the chunks. */
  readonly hasTerms: boolean;
  private readonly packedFacts: Uint8Array;

  constructor(
    readonly hash: string,
    readonly packed: Uint8Array,
    /** For bytes that have no summary and no terms. */
    summary?: IndexedFile,
  ) {
    const { buffer, byteOffset } = packed;
    const [wordCount = 0, summaryLength = 0, postingsLength = 0] = new Int32Array(buffer, byteOffset, 3);
    this.words = wordCount === NO_WORDS ? undefined : new Int32Array(buffer, byteOffset + HEADER_BYTES, wordCount);
    const postingsStart = HEADER_BYTES + (this.words?.byteLength ?? 0);
    const postings = new Uint32Array(buffer, byteOffset + postingsStart, postingsLength);
    this.postings = postingsLength > 0 ? new Postings(postings) : undefined;
    const summaryStart = postingsStart + postings.byteLength;
    this.hasTerms = !summary;
    this.summary = summary ?? JSON.parse(decoder.decode(packed.subarray(summaryStart, summaryStart + summaryLength)));
    this.summary.hash = hash;
    this.packedFacts = packed.subarray(summaryStart + summaryLength);
  }

  /** For a file whose text was not looked at. */
  static skipped(path: string, size: number, reason: SkipReason): Content {
    const summary = skippedSummary(path, size, reason);
    return new Content(`${reason} ${summary.language} ${size}`, packContent({ summary }));
  }

  /** A copy of a third of the size, for all but ranking. It is not for the store. */
  withoutTerms(): Content {
    const { words, postings, packedFacts } = this;
    if (!postings || !this.hasTerms) return this;
    const lengths = Int32Array.of(words?.length ?? NO_WORDS, 0, postings.chunkTable.length);
    const parts = [lengths, words ?? new Int32Array(), postings.chunkTable, packedFacts];
    return new Content(this.hash, Bun.concatArrayBuffers(parts, Infinity, true), this.summary);
  }

  get facts(): FileFacts | undefined {
    if (this.packedFacts.length === 0) return undefined;
    let facts = unpacked.get(this.hash);
    if (!facts) {
      facts = unpackJson<FileFacts>(this.packedFacts);
      const weight = facts.definitions.length + facts.imports.length + 1;
      unpacked.set(this.hash, facts, Math.min(weight, UNPACKED_DEFINITIONS / 2));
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
