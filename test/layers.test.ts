import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";

const source = join(import.meta.dir, "../src");

/** From the bottom up. A layer may import itself and the layers before it. */
const LAYERS =
  "base workspace git files languages syntax index search symbols notes graph endpoints history semantic retrieval insight tools setup".split(
    " ",
  );
const ADAPTERS = ["cli", "mcp", "web"];

const files = [...new Bun.Glob("*/**/*.{ts,tsx}").scanSync({ cwd: source })].map((path) => ({
  path: path.replaceAll("\\", "/"),
  text: readFileSync(join(source, path), "utf8"),
}));

/** A language's `resolve` and `unused` folders hold its hooks for a higher layer. */
const HOOKS = { resolve: "graph", unused: "insight" };
const layerOf = (path) => HOOKS[/^languages\/\w+\/(\w+)\//.exec(path)?.[1]] ?? path.split("/")[0];
const rankOf = (layer) => (ADAPTERS.includes(layer) ? LAYERS.length : LAYERS.indexOf(layer));
const pathsWhere = (matches) => files.filter(matches).map(({ path }) => path);

test("every source file belongs to a layer", () => {
  expect(files.length).toBeGreaterThan(0);
  expect(pathsWhere(({ path }) => rankOf(layerOf(path)) < 0)).toEqual([]);
});

test("imports point downward, and no adapter imports another", () => {
  const upward = files.flatMap(({ path, text }) =>
    [...text.matchAll(/(?:from |import\()"(\.[^"]+)"/g)]
      .map((match) => posix.join(posix.dirname(path), match[1]))
      .filter((target) => !target.startsWith("../") && layerOf(target) !== layerOf(path))
      .filter((target) => rankOf(layerOf(target)) < 0 || rankOf(layerOf(target)) >= rankOf(layerOf(path)))
      .map((target) => `${path} -> ${target}`),
  );
  expect(upward).toEqual([]);
});

test("only the index speaks SQL, apart from the lock of the notes", () => {
  expect(pathsWhere(({ path, text }) => layerOf(path) !== "index" && text.includes('"bun:sqlite"'))).toEqual([
    "notes/file-lock.ts",
  ]);
});

test("only adapters print", () => {
  const prints = /\bconsole\.(log|info|error|warn)\(|\bprocess\.stdout\b/;
  expect(pathsWhere(({ path, text }) => !ADAPTERS.includes(layerOf(path)) && prints.test(text))).toEqual([]);
});
