import { readFileSync } from "node:fs";

/** The bytes of a gzipped file that the build embedded. */
export function unpackAsset(path: string): Uint8Array<ArrayBuffer> {
  return Bun.gunzipSync(readFileSync(path));
}

/** Starts `src/<name>.worker.ts`; the build makes every such file an entry point. */
export function startWorker(name: string): Worker {
  const compiled = import.meta.url.includes("$bunfs") || import.meta.url.includes("~BUN");
  return new Worker(compiled ? `./${name}.worker.ts` : new URL(`../${name}.worker.ts`, import.meta.url).href);
}
