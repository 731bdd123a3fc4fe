/** Turns texts into vectors. A failure is a `LensError` whose message is a clause: "the model … is missing". */
export interface Embedder {
  /** Differs whenever the same text could get another vector. */
  readonly id: string;
  /** For people. */
  readonly name: string;
  /** One unit vector for each text, or a vector of zeros for a text that means nothing to the model. */
  embed(texts: readonly string[], signal: AbortSignal, purpose: Purpose): Promise<Float32Array[]>;
}

/** Some models embed a question and a passage differently. A passage that a service refuses gets a vector of zeros. */
export type Purpose =
  { kind: "query" } | { kind: "document"; dimensions: number; onRefused(index: number, reason: string): void };

export function toUnitLength(vector: Float32Array): Float32Array {
  const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0));
  return length > 0 ? vector.map((value) => value / length) : vector;
}
