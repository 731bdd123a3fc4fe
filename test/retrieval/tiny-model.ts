import { scratchDir } from "../support/scratch.ts";

/** The words of a line mean the same, and nothing like those of another. */
const MEANINGS = ["tax levy duty", "receipt invoice", "retry attempt persevere", "nginx gunicorn"].map((line) =>
  line.split(" "),
);

/** What the tiny model makes of a text, before scaling. */
export const meaningOf = (text) =>
  MEANINGS.map((words) => (text.toLowerCase().match(/[a-z]+/g) ?? []).filter((word) => words.includes(word)).length);

/** The files of a Model2Vec model that knows only those words. */
export function tinyModelFiles() {
  const tokens = ["[UNK]", ...MEANINGS.flat()];
  const data = Buffer.from(Float16Array.from(tokens.flatMap(meaningOf)).buffer);
  const embeddings = { dtype: "F16", shape: [tokens.length, MEANINGS.length], data_offsets: [0, data.length] };
  const header = Buffer.from(JSON.stringify({ embeddings }));
  const tokenizer = {
    added_tokens: [],
    normalizer: { type: "BertNormalizer", lowercase: true },
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: null,
    decoder: null,
    model: {
      type: "WordPiece",
      unk_token: "[UNK]",
      continuing_subword_prefix: "##",
      vocab: Object.fromEntries(tokens.map((token, id) => [token, id])),
    },
  };
  return {
    "config.json": '{"normalize":true}',
    "tokenizer.json": JSON.stringify(tokenizer),
    "model.safetensors": Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer), header, data]),
  };
}

export const tinyModel = (changes) => scratchDir({ ...tinyModelFiles(), ...changes });
