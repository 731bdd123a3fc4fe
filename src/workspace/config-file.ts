import * as z from "zod";
import { isMissing, LensError, reasonOf } from "../base/errors.ts";
import { readRegularFile } from "../base/files.ts";
import { parseJsonc } from "../base/jsonc.ts";
import { DEFAULT_LIMITS, LIMITS } from "../base/limits.ts";
import { didYouMean } from "../base/similarity.ts";
import { decodeText, quoted } from "../base/text.ts";

export const TOOLSETS = ["workspace", "code", "git", "notes", "insight"] as const;
export type Toolset = (typeof TOOLSETS)[number];

const PROVIDERS = ["static", "ollama", "openai", "none"];
const BACKENDS = ["local", "milvus"];

const text = z.string().min(1);
const list = z.array(text);

const embeddings = z.object({ provider: text.optional(), url: text.optional(), model: text.optional() });
const vectorStore = z.object({ backend: text, address: text.optional() });

const userConfig = z.object({
  roots: list.default([]),
  exclude: list.default([]),
  allow_writes: z.boolean().default(false),
  allow_notes: z.boolean().default(false),
  package_sources: z.boolean().default(false),
  changes: z.enum(["auto", "poll"]).default("auto"),
  nested: z.boolean().default(false),
  deny: list.default([]),
  reveal: list.default([]),
  aliases: z.record(text, text).default({}),
  languages: z.record(text, text).default({}),
  toolsets: z.array(z.enum(TOOLSETS)).default([...TOOLSETS]),
  limits: z.record(z.string(), z.int().positive()).default({}),
  embeddings: embeddings.optional(),
  semantic_exclude: list.default([]),
  vector_store: vectorStore.optional(),
  access: z.enum(["all", "aliases", "select"]).default("all"),
  linters: z.record(text, z.union([list.min(1), text.transform((line) => line.trim().split(/\s+/))])).default({}),
});

export type UserConfig = z.output<typeof userConfig>;

/** The user's config; all defaults when the file is absent. */
export function readUserConfig(path: string, warnings: string[]): UserConfig {
  const json = readJson(path) as Record<string, object | undefined>;
  const config = validate(userConfig, json, path);
  const warnOfUnknown = (given: object | undefined, known: string[], prefix: string): void => {
    for (const key of Object.keys(given ?? {}).filter((key) => !known.includes(key) && key !== "$schema")) {
      warnings.push(`Unknown key ${quoted(prefix + key)} in ${path} is ignored.${didYouMean(key, known)}`);
    }
  };
  warnOfUnknown(json, Object.keys(userConfig.shape), "");
  warnOfUnknown(config.limits, Object.keys(LIMITS), "limits.");
  warnOfUnknown(json.embeddings, Object.keys(embeddings.shape), "embeddings.");
  warnOfUnknown(json.vector_store, Object.keys(vectorStore.shape), "vector_store.");
  // Only semantic search needs these, so a wrong one does not stop the rest.
  const warnOfChoice = (key: string, given: string | undefined, choices: string[]): void => {
    if (given === undefined || choices.includes(given)) return;
    warnings.push(
      `"${key}" in ${path} is ${quoted(given)}, so semantic search is unavailable; use one of: ${choices.join(", ")}.`,
    );
  };
  warnOfChoice("embeddings.provider", config.embeddings?.provider, PROVIDERS);
  warnOfChoice("vector_store.backend", config.vector_store?.backend, BACKENDS);
  return config;
}

/** A root's own file can only narrow access, so `exclude` is all that is taken from it. */
export function readRootExcludes(path: string): string[] {
  return validate(userConfig.pick({ exclude: true }), readJson(path), path).exclude;
}

function readJson(path: string): unknown {
  let source: string;
  try {
    source = decodeText(readRegularFile(path, DEFAULT_LIMITS.metadata_bytes, { followLink: true }));
  } catch (error) {
    if (isMissing(error)) return {};
    throw new LensError(`The config file ${path} is not readable (${reasonOf(error)}); fix or remove it.`);
  }
  try {
    const json = parseJsonc(source);
    return json === undefined ? {} : json;
  } catch (error) {
    throw new LensError(`Cannot use the config file ${path}: ${reasonOf(error)}; fix or remove it.`);
  }
}

function validate<Schema extends z.ZodType>(schema: Schema, json: unknown, path: string): z.output<Schema> {
  const result = schema.safeParse(json);
  if (result.success) return result.data;
  const problems = result.error.issues.map((issue) => `${issue.path.join(".") || "the top level"}: ${issue.message}`);
  throw new LensError(`The config file ${path} is invalid (${problems.join("; ")}).`);
}
