import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** Holds everything that a test run creates; `preload.ts` removes it. */
export const scratchRoot = realpathSync(mkdtempSync(join(tmpdir(), "lens-test-")));

/** A new directory holding `files`. */
export function scratchDir(files = {}) {
  return writeFiles(mkdtempSync(join(scratchRoot, "t")), files);
}

/** Writes `{path: content}` below `dir`. A path that ends in `/` is an empty directory. */
export function writeFiles(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    const target = join(dir, path);
    mkdirSync(path.endsWith("/") ? target : dirname(target), { recursive: true });
    if (!path.endsWith("/")) writeFileSync(target, content);
  }
  return dir;
}
