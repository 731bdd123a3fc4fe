// Embeddings from a server that the user's own config names: Ollama, or one with OpenAI's interface.
import * as z from "zod";
import { LensError, reasonOf } from "../base/errors.ts";
import { clip, sliceWhole } from "../base/text.ts";
import { type Embedder, toUnitLength } from "./embedder.ts";

const vector = z.array(z.number()).min(1);

const PROTOCOLS = {
  ollama: {
    pathOf: (base: string): string => `${base.replace(/\/api(?:\/embed(?:dings)?)?$/, "")}/api/embed`,
    reply: z.object({ embeddings: z.array(vector) }).transform(({ embeddings }) => embeddings),
  },
  openai: {
    pathOf: (base: string): string => `${base.replace(/\/embeddings$/, "") || "/v1"}/embeddings`,
    reply: z
      .object({ data: z.array(z.object({ embedding: vector, index: z.int().default(0) })) })
      .transform(({ data }) => data.sort((a, b) => a.index - b.index).map(({ embedding }) => embedding)),
  },
};

export type Protocol = keyof typeof PROTOCOLS;

/** Few enough that a query does not wait long behind a batch from the background. */
const BATCH_TEXTS = 16;
const REQUEST_MS = 60_000;
/** Servers refuse a text that is longer than their model takes, in no agreed way. It is sent again at each of these lengths. */
const LENGTHS = [2000, 1000, 400];
const MAY_BE_TOO_LONG = new Set([400, 413, 422, 500]);

export class Endpoint implements Embedder {
  readonly id: string;
  readonly name: string;
  private readonly url: URL;

  constructor(
    private readonly protocol: Protocol,
    base: string,
    private readonly model: string,
    private readonly key?: string,
  ) {
    const url = URL.parse(base);
    if (!url || !/^https?:$/.test(url.protocol))
      throw new LensError('"embeddings.url" in the config is no http or https address');
    url.pathname = PROTOCOLS[protocol].pathOf(url.pathname.replace(/\/+$/, ""));
    this.url = url;
    this.name = `${model} at ${url.origin}`;
    this.id = Bun.hash(`${url.origin}${url.pathname} ${model}`).toString(36);
  }

  async embed(texts: readonly string[], signal: AbortSignal): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    for (let start = 0; start < texts.length; start += BATCH_TEXTS) {
      try {
        vectors.push(...(await this.embedBatch(texts.slice(start, start + BATCH_TEXTS), signal)));
      } catch (error) {
        const isLate = signal.aborted || (error as Error).name === "TimeoutError";
        throw new LensError(`${this.name} failed (${isLate ? "no answer in time" : reasonOf(error)})`);
      }
    }
    return vectors;
  }

  private async embedBatch(texts: readonly string[], signal: AbortSignal, attempt = 0): Promise<Float32Array[]> {
    const response = await fetch(this.url, {
      method: "POST",
      headers: { "content-type": "application/json", ...(this.key && { authorization: `Bearer ${this.key}` }) },
      body: JSON.stringify({
        model: this.model,
        input: texts.map((text) => sliceWhole(text, 0, LENGTHS[attempt] as number)),
      }),
      // Code goes to the address in the config, and nowhere that the server points to.
      redirect: "error",
      signal: AbortSignal.any([signal, AbortSignal.timeout(REQUEST_MS)]),
    });
    const body = await response.text();
    if (!response.ok) {
      const canShorten =
        MAY_BE_TOO_LONG.has(response.status) &&
        texts.some(({ length }) => length > (LENGTHS.at(-1) as number)) &&
        attempt + 1 < LENGTHS.length;
      if (canShorten) return this.embedBatch(texts, signal, attempt + 1);
      const shown = this.key ? body.replaceAll(this.key, "[REDACTED]") : body;
      throw new Error(`status ${response.status}: ${clip(shown.replace(/\s+/g, " ").trim(), 120)}`);
    }
    const { data } = PROTOCOLS[this.protocol].reply.safeParse(jsonIn(body));
    if (data?.length !== texts.length) throw new Error("its reply does not hold one vector for each text");
    return data.map((values) => toUnitLength(Float32Array.from(values)));
  }
}

function jsonIn(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    throw new Error("its reply is not JSON");
  }
}
