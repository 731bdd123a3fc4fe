import { afterAll, expect, test } from "bun:test";
import { appendFileSync, cpSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hashExtractors } from "../../src/index/cache/source-hash.ts";

const checkout = join(import.meta.dir, "../..");
const copy = mkdtempSync(join(tmpdir(), "source-hash-"));
for (const path of ["src", "package.json"]) cpSync(join(checkout, path), join(copy, path), { recursive: true });
symlinkSync(join(checkout, "assets"), join(copy, "assets"), "junction");
afterAll(() => rmSync(copy, { recursive: true }));

test("the hash does not depend on where the checkout is", () => {
  expect(hashExtractors(copy)).toBe(hashExtractors());
});

test.each([
  ["languages/go/definitions.scm", true],
  ["languages/go/usage.ts", true],
  ["syntax/chunks.ts", true],
  ["base/text.ts", true],
  ["tools/outline.ts", false],
])("an edit to %s changes the hash: %p", (path, changes) => {
  const before = hashExtractors(copy);
  appendFileSync(join(copy, "src", path), "\n");
  expect(hashExtractors(copy) !== before).toBe(changes);
});
