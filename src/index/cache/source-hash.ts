import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** The code that decides what the cache holds. package.json has the versions of the product and of its packages. */
const ROOTS = [
  "src/index/parsing/parse.worker.ts",
  "src/index/inverted/segment.ts",
  "src/index/grams/gram-file.ts",
  "src/index/grams/stored-listing.ts",
  "src/index/cache/schema.ts",
  "package.json",
];

/** A hash of the roots and of every file that they import, directly or not, queries and grammars included. */
export function hashExtractors(checkout: string = join(import.meta.dir, "../../..")): number {
  const transpiler = new Bun.Transpiler({ loader: "ts" });
  const files = new Set(ROOTS.map((root) => join(checkout, root)));
  let hash = 0;
  for (const file of files) {
    const bytes = readFileSync(file);
    hash = Bun.hash.crc32(bytes, hash);
    for (const { path } of file.endsWith(".ts") ? transpiler.scanImports(bytes) : []) {
      if (path.startsWith(".")) files.add(join(dirname(file), path));
    }
  }
  return hash;
}
