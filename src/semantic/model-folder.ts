// The installed model. It is kept with the user's data, not the cache, because having it changes answers.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tryStat } from "../base/files.ts";

/** Trained on code, and about 16 million parameters. */
export const DEFAULT_MODEL = "minishlab/potion-code-16M-v2";

export const MODEL_FILES = { config: "config.json", tokenizer: "tokenizer.json", tensors: "model.safetensors" };
type Layout = typeof MODEL_FILES;
const SENTENCE_TRANSFORMERS = "config_sentence_transformers.json";
/** Where a published model has those files, in the order that the model2vec package tries. */
export const LAYOUTS: Layout[] = [
  MODEL_FILES,
  { ...MODEL_FILES, config: SENTENCE_TRANSFORMERS },
  {
    config: SENTENCE_TRANSFORMERS,
    tokenizer: "0_StaticEmbedding/tokenizer.json",
    tensors: "0_StaticEmbedding/model.safetensors",
  },
];

export function layoutIn(folder: string): Layout {
  return LAYOUTS.find((layout) => Object.values(layout).every((file) => tryStat(join(folder, file)))) ?? MODEL_FILES;
}

/** Holds the name that the model was installed under. */
export const NAME_FILE = "name.txt";

export function modelFolder(dataDir: string): string {
  return join(dataDir, "model");
}

export function installedModel(dataDir: string): string | undefined {
  const file = join(modelFolder(dataDir), NAME_FILE);
  return tryStat(file)?.isFile() ? readFileSync(file, "utf8").trim() : undefined;
}
