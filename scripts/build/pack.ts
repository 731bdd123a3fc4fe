import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { gzipSync } from "fflate";

export const checkout = resolve(import.meta.dir, "../..");

/** The wasm that `--aot` makes machine code of. The executable never opens these files, but knows each module by its bytes. */
export const WASM_CODE = "assets/packed/code";

export function packagePath(path: string): string {
  return join(checkout, "node_modules", path);
}

/** Writes `assets/packed/<name>.gz`, unless it already holds these bytes. */
export function pack(name: string, bytes: Uint8Array): void {
  const target = join(checkout, "assets/packed", `${name}.gz`);
  if (holds(target, bytes)) return;
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(target, gzipSync(bytes, { level: 9, mtime: 0 }));
}

function holds(archive: string, bytes: Uint8Array): boolean {
  try {
    return existsSync(archive) && Buffer.compare(Bun.gunzipSync(readFileSync(archive)), bytes) === 0;
  } catch {
    return false; // Cut short by an interrupted build.
  }
}
