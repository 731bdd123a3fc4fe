// Checks embeddings against the real things, on the chunks of a checkout.
//
//   bun scripts/verify/embeddings.ts <checkout> --model <folder> --python <a python that has model2vec>
//   bun scripts/verify/embeddings.ts <checkout> --provider ollama|openai --url <address> --model <name>
//
// The first compares our static vectors with those of the model2vec package. The second runs the endpoint client.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { isBinary } from "../../src/base/text.ts";
import { Endpoint, type Protocol } from "../../src/semantic/endpoint.ts";
import { StaticModel } from "../../src/semantic/static-model.ts";
import { output } from "../bench/harness.ts";
import { check } from "./retrieval/check.ts";

const LEAST_COSINE = 0.999;
const SAMPLE_LINES = [1, 5, 40, 400];
const ODD_TEXTS = [
  "",
  "  \n",
  "Größe naïve café",
  "사용자 인증 토큰",
  "用户登录 🙂 ok",
  "[CLS] a [UNK] b",
  "x".repeat(300),
  "a\u00a0b\fc",
];
const REFERENCE = `
import json, sys
from model2vec import StaticModel
json.dump(StaticModel.from_pretrained(sys.argv[1]).encode(json.load(sys.stdin)).astype(float).tolist(), sys.stdout)`;

const text = { type: "string" } as const;
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { model: text, python: text, provider: text, url: text },
});
const [checkout] = positionals;
if (!checkout || !flags.model || !(flags.python || flags.url))
  throw new Error("See the top of this file for its usage.");

function samplesOf(checkout: string): string[] {
  return output(["git", "grep", "-Il", ""], { cwd: checkout })
    .trim()
    .split("\n")
    .flatMap((path, index) => {
      const bytes = readFileSync(join(checkout, path));
      const length = SAMPLE_LINES[index % SAMPLE_LINES.length] as number;
      return isBinary(bytes)
        ? []
        : [
            bytes
              .toString()
              .split("\n")
              .slice(10, 10 + length)
              .join("\n"),
          ];
    });
}

function cosine(a: ArrayLike<number>, b: ArrayLike<number>): number {
  const dot = (x: ArrayLike<number>, y: ArrayLike<number>): number =>
    Array.from(x).reduce((sum, value, at) => sum + value * (y[at] as number), 0);
  return dot(a, a) === 0 && dot(b, b) === 0 ? 1 : dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0;
}

async function compareWithPython(python: string, folder: string, texts: string[]): Promise<void> {
  const reference = Bun.spawnSync([python, "-c", REFERENCE, folder], {
    stdin: Buffer.from(JSON.stringify(texts)),
    stderr: "inherit",
  });
  const theirs: number[][] = JSON.parse(reference.stdout.toString());
  const ours = await StaticModel.load(folder, folder).embed(texts);
  const cosines = ours.map((vector, at) => cosine(vector, theirs[at] as number[]));
  for (const [at, value] of cosines.entries())
    if (value < LEAST_COSINE) console.log(value, JSON.stringify(texts[at]?.slice(0, 80)));
  check(
    `the least cosine over ${texts.length} texts is ${Math.min(...cosines).toFixed(6)}`,
    Math.min(...cosines) > LEAST_COSINE,
  );
}

async function tryEndpoint(endpoint: Endpoint, texts: string[]): Promise<void> {
  const { signal } = new AbortController();
  const vectors = await endpoint.embed(texts, signal);
  check(
    `${endpoint.name} gave ${vectors.length} vectors of ${vectors[0]?.length} dimensions`,
    vectors.length === texts.length,
  );
  const [alone] = await endpoint.embed(texts.slice(-1), signal);
  check(
    "a text gets the same vector alone as last of a batch",
    cosine(alone as Float32Array, vectors.at(-1) as Float32Array) > 0.99,
  );
  const [asked, near, far] = (await endpoint.embed(
    ["sign in", "check the user's password", "resize an image"],
    signal,
  )) as Float32Array[];
  check("a related text is nearer than an unrelated one", cosine(asked, near) > cosine(asked, far));
}

const samples = samplesOf(checkout);
if (flags.python) await compareWithPython(flags.python, flags.model, [...samples, ...ODD_TEXTS]);
else {
  const endpoint = new Endpoint((flags.provider ?? "openai") as Protocol, flags.url as string, flags.model);
  await tryEndpoint(endpoint, [...samples.filter((sample) => sample.trim()).slice(0, 40), "the last text"]);
}
