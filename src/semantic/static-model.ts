// A Model2Vec model: a text's vector is the weighted mean of one stored vector for each of its tokens.
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { LensError, reasonOf } from "../base/errors.ts";
import { readRegularFile } from "../base/files.ts";
import { type Embedder, toUnitLength } from "./embedder.ts";
import { layoutIn } from "./model-folder.ts";
import { openTensors, type Tensor } from "./safetensors.ts";

const MAX_FILE_BYTES = 2 ** 30;
const DEFAULT_MAX_TOKENS = 512;
const MAX_REMEMBERED_WORDS = 100_000;
/** BERT's tokenizer cuts at these, so what lies between them can be tokenized once and remembered. */
const BERT_PIECE = /\[[A-Z]+\]|[^ \t\r\n!-/:-@[-`{-~]+|[!-/:-@[-`{-~]/g;

interface TokenizerFile {
  pre_tokenizer?: { type?: string } | null;
  added_tokens?: { content: string }[];
  model: { unk_token?: string | null; unk_id?: number | null };
}

export class StaticModel implements Embedder {
  readonly id: string;
  readonly dimensions: number;
  private readonly vectors: ArrayLike<number>;
  private readonly weights: ArrayLike<number> | undefined;
  /** From a token to its row, in a model whose tokens share vectors. */
  private readonly mapping: ArrayLike<number> | undefined;
  private readonly tokens: Tokens;

  /** Throws a `LensError` if the folder holds no such model. */
  static load(folder: string, name: string): StaticModel {
    const read = (file: string): Buffer => {
      try {
        return readRegularFile(join(folder, file), MAX_FILE_BYTES, { followLink: true });
      } catch (error) {
        throw new Error(`${file}: ${reasonOf(error)}`);
      }
    };
    try {
      const { tensors, tokenizer, config } = layoutIn(folder);
      return new StaticModel(name, read(tensors), read(tokenizer), read(config));
    } catch (error) {
      throw new LensError(`${name} cannot be loaded as a Model2Vec model (${reasonOf(error)})`);
    }
  }

  private constructor(
    readonly name: string,
    tensorFile: Buffer,
    tokenizerFile: Buffer,
    configFile: Buffer,
  ) {
    const tensor = openTensors(tensorFile);
    const { shape, values }: Partial<Tensor> = tensor("embeddings") ?? tensor("embedding.weight") ?? {};
    const [rows, dimensions] = shape ?? [];
    if (!values || !rows || !dimensions) throw new Error("it has no table of static embeddings");
    const { max_length = DEFAULT_MAX_TOKENS } = JSON.parse(configFile.toString());
    this.id = [tensorFile, tokenizerFile, configFile].map((file) => Bun.hash(file).toString(36)).join("-");
    this.dimensions = dimensions;
    this.vectors = values;
    this.weights = tensor("weights")?.values;
    this.mapping = tensor("mapping")?.values;
    this.tokens = new Tokens(JSON.parse(tokenizerFile.toString()), max_length ?? Infinity);
    if (this.tokens.count !== (this.mapping?.length ?? rows))
      throw new Error("its tokens and vectors differ in number");
  }

  async embed(texts: readonly string[]): Promise<Float32Array[]> {
    return texts.map((text) => this.vectorOf(text));
  }

  private vectorOf(text: string): Float32Array {
    const { vectors, dimensions } = this;
    const counts = new Map<number, number>();
    for (const token of this.tokens.of(text)) counts.set(token, (counts.get(token) ?? 0) + 1);
    const sum = new Float32Array(dimensions);
    for (const [token, count] of counts) {
      const weight = count * (this.weights?.[token] ?? 1);
      const row = (this.mapping?.[token] ?? token) * dimensions;
      for (let at = 0; at < dimensions; at++) sum[at] = (sum[at] as number) + weight * (vectors[row + at] as number);
    }
    return toUnitLength(sum);
  }
}

/** A text's tokens as the model2vec package takes them: cut to a length, with no special or unknown ones. */
class Tokens {
  readonly count: number;
  private readonly tokenizer: Tokenizer;
  private readonly unknown: number | undefined;
  private readonly maxCharacters: number;
  private readonly remembered: Map<string, number[]> | undefined;

  constructor(
    file: TokenizerFile,
    private readonly maxTokens: number,
  ) {
    this.tokenizer = new Tokenizer(file, {});
    const lengths = Int32Array.from(this.tokenizer.get_vocab(true).keys(), (token) => token.length).sort();
    this.count = lengths.length;
    this.maxCharacters = maxTokens * (lengths[lengths.length >> 1] ?? 1);
    this.unknown = file.model.unk_id ?? this.tokenizer.token_to_id(file.model.unk_token ?? "");
    const addsNoPhrases = (file.added_tokens ?? []).every(({ content }) => content.match(BERT_PIECE)?.[0] === content);
    if (file.pre_tokenizer?.type === "BertPreTokenizer" && addsNoPhrases) this.remembered = new Map();
  }

  of(text: string): number[] {
    const { remembered } = this;
    const start = text.slice(0, this.maxCharacters);
    if (remembered && remembered.size > MAX_REMEMBERED_WORDS) remembered.clear();
    const tokens: number[] = [];
    for (const piece of remembered ? (start.match(BERT_PIECE) ?? []) : [start]) {
      for (const token of remembered?.getOrInsertComputed(piece, this.encode) ?? this.encode(piece)) tokens.push(token);
      if (tokens.length >= this.maxTokens) break;
    }
    return tokens.slice(0, this.maxTokens).filter((token) => token !== this.unknown);
  }

  private readonly encode = (text: string): number[] => this.tokenizer.encode(text, { add_special_tokens: false }).ids;
}
