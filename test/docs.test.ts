import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { generatedPages } from "../scripts/docs/pages.ts";

const checkout = join(import.meta.dir, "..");

test.each(Object.entries(await generatedPages()))("docs/%s is what scripts/docs/generate.ts writes", (name, text) => {
  expect(readFileSync(join(checkout, "docs", name), "utf8")).toBe(text);
});

test("every relative link in the docs leads to a file", () => {
  const pages = ["*.md", "docs/*.md"].flatMap((pattern) => [...new Bun.Glob(pattern).scanSync({ cwd: checkout })]);
  const links = pages.flatMap((page) =>
    [...readFileSync(join(checkout, page), "utf8").matchAll(/\]\(([\w./-]+)[#)]/g)].map(([, link]) =>
      join(dirname(page), link),
    ),
  );
  expect(links.length).toBeGreaterThan(0);
  expect(links.filter((link) => !existsSync(join(checkout, link)))).toEqual([]);
});
