// Embeddings from a server that the user's own config names: Ollama, or one with OpenAI's interface.

import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { LensError, reasonOf } from "../base/errors.ts";
import { request } from "../base/network.ts";
import { clip, sliceWhole } from "../base/text.ts";
import { type Embedder, type Purpose, toUnitLength } from "./embedder.ts";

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
/** Long enough for a server to load its model. */
const REQUEST_MS = 300_000;
/** Servers refuse a text that is longer than their model takes, in no agreed way. It is sent again at each of these lengths. */
const LENGTHS = [2000, 1000, 400];
/** Statuses that may be about the texts. */
const REFUSALS = new Set([400, 413, 422, 500]);
/** Statuses that pass, and the waits between tries when the server names none. */
const PASSING = new Set([408, 429, 502, 503, 504]);
const WAITS_MS = [250, 500, 1000, 2000];
const LONGEST_WAIT_MS = 60_000;

const RETRIEVAL_PROMPT = "Represent this sentence for searching relevant passages: ";
/** What each family's model card says to put before a query and a document. */
const PREFIXES: [model: RegExp, query: string, document: string][] = [
  [/nomic-embed-text/i, "search_query: ", "search_document: "],
  [/embeddinggemma/i, "task: search result | query: ", "title: none | text: "],
  [/\be5-(small|base|large)(?!.*instruct)/i, "query: ", "passage: "],
  [/arctic-embed(2|.*-v2)/i, "query: ", ""],
  [/arctic-embed|mxbai-embed-large|bge-(small|base|large)(?!-zh)/i, RETRIEVAL_PROMPT, ""],
];

class Refusal extends Error {
  constructor(
    readonly status: number,
    body: string,
  ) {
    super(`status ${status}: ${clip(body.replace(/\s+/g, " ").trim(), 120)}`);
  }
}

export class Endpoint implements Embedder {
  readonly id: string;
  readonly name: string;
  private readonly url: URL;
  private readonly prefixes: Record<Purpose["kind"], string>;
  /** Shrinks to what the service has been seen to take. */
  private batchTexts = BATCH_TEXTS;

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
    const [, query = "", document = ""] = PREFIXES.find(([family]) => family.test(model)) ?? [];
    this.prefixes = { query, document };
    this.id = Bun.hash(`${url.origin}${url.pathname} ${model}${document}`).toString(36);
  }

  async embed(texts: readonly string[], signal: AbortSignal, purpose: Purpose): Promise<Float32Array[]> {
    const inputs = texts.map((text) => sliceWhole(this.prefixes[purpose.kind] + text, 0, LENGTHS[0] as number));
    const vectors: Float32Array[] = [];
    try {
      while (vectors.length < inputs.length) {
        const batch = inputs.slice(vectors.length, vectors.length + this.batchTexts);
        for (const result of await this.embedBatch(batch, signal)) {
          if (result instanceof Float32Array) vectors.push(result);
          else if (purpose.kind === "query") throw result;
          else purpose.onRefused(vectors.push(new Float32Array(purpose.dimensions)) - 1, result.message);
        }
      }
    } catch (error) {
      const isLate = signal.aborted || (error as Error).name === "TimeoutError";
      throw new LensError(`${this.name} failed (${isLate ? "no answer in time" : reasonOf(error)})`);
    }
    return vectors;
  }

  /** A refused batch is halved until the text at fault is alone, or the halves are taken. */
  private async embedBatch(texts: readonly string[], signal: AbortSignal): Promise<(Float32Array | Refusal)[]> {
    const whole = await this.offer(texts, signal);
    if (!(whole instanceof Refusal)) return whole;
    if (texts.length === 1) return [await this.embedShortened(texts[0] as string, whole, signal)];
    const half = Math.ceil(texts.length / 2);
    // Harmless texts show whether it was their number.
    if (
      (await this.offer(
        texts.map(() => "test"),
        signal,
      )) instanceof Refusal
    )
      this.batchTexts = Math.min(this.batchTexts, half);
    return [
      ...(await this.embedBatch(texts.slice(0, half), signal)),
      ...(await this.embedBatch(texts.slice(half), signal)),
    ];
  }

  private async embedShortened(text: string, refusal: Refusal, signal: AbortSignal): Promise<Float32Array | Refusal> {
    for (const length of LENGTHS.filter((length) => length < text.length)) {
      const shorter = await this.offer([sliceWhole(text, 0, length)], signal);
      if (!(shorter instanceof Refusal)) return shorter[0] as Float32Array;
    }
    return refusal;
  }

  /**
   * Gives a refusal only if it is about these texts. A 500 may as well be a passing fault, so they are sent again once the
   * service has answered a harmless text.
   */
  private async offer(texts: readonly string[], signal: AbortSignal): Promise<Float32Array[] | Refusal> {
    for (let tries = 0; ; tries++) {
      try {
        return await this.post(texts, signal, PASSING);
      } catch (error) {
        if (!(error instanceof Refusal && REFUSALS.has(error.status))) throw error;
        await this.post(["test"], signal, new Set([...PASSING, 500]));
        if (error.status !== 500 || tries === 2) return error;
      }
    }
  }

  private async post(input: readonly string[], signal: AbortSignal, retried: Set<number>): Promise<Float32Array[]> {
    for (let tries = 0; ; tries++) {
      const response = await request(this.url, {
        method: "POST",
        headers: { "content-type": "application/json", ...(this.key && { authorization: `Bearer ${this.key}` }) },
        body: JSON.stringify({ model: this.model, input }),
        // Code goes to the address in the config, and nowhere that the server points to.
        redirect: "error",
        signal: AbortSignal.any([signal, AbortSignal.timeout(REQUEST_MS)]),
      });
      const body = await response.text();
      if (response.ok) return this.vectorsIn(body, input.length);
      const usualWait = WAITS_MS[tries];
      if (!retried.has(response.status) || usualWait === undefined)
        throw new Refusal(response.status, this.key ? body.replaceAll(this.key, "[REDACTED]") : body);
      await sleep(Math.min(waitAskedBy(response) || usualWait, LONGEST_WAIT_MS), undefined, { signal });
    }
  }

  private vectorsIn(body: string, count: number): Float32Array[] {
    const { data } = PROTOCOLS[this.protocol].reply.safeParse(jsonIn(body));
    if (data?.length !== count) throw new Error("its reply does not hold one vector for each text");
    return data.map((values) => toUnitLength(Float32Array.from(values)));
  }
}

/** `Retry-After` is seconds or a date. Without it, this is NaN. */
function waitAskedBy({ headers }: Response): number {
  const asked = headers.get("retry-after") ?? "";
  return /^[\d.]+$/.test(asked) ? Number(asked) * 1000 : Math.max(0, Date.parse(asked) - Date.now());
}

function jsonIn(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    throw new Error("its reply is not JSON");
  }
}
