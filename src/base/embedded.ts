import { readFileSync } from "node:fs";

/** The bytes of a gzipped file that the build embedded. */
export function unpackAsset(path: string): Uint8Array<ArrayBuffer> {
  return Bun.gunzipSync(readFileSync(path));
}

/** Starts `src/<name>.worker.ts`; the build makes every such file an entry point. */
export function startWorker(name: string, options?: Bun.WorkerOptions): Worker {
  const file = `${name}.worker.ts`;
  return new Worker(Bun.isStandaloneExecutable ? `./${file}` : new URL(`../${file}`, import.meta.url).href, options);
}
