// test/fixtures/scip/index.scip is the output of `scip-typescript index` in that folder.
import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import * as fc from "fast-check";
import { Job } from "../../src/base/job.ts";
import { compilerIndexOf } from "../../src/graph/scip/compiler-index.ts";
import { decodeIndex } from "../../src/graph/scip/decode.ts";
import { writeFiles } from "../support/scratch.ts";
import { openProjects } from "./in-process.ts";

const folder = join(import.meta.dir, "../fixtures/scip");
const { "index.scip": realIndex, ...sources } = Object.fromEntries(
  readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]),
);

const CACHE_GET = { path: "stores.ts", line: 2, name: "get" };
const getAt = (line) => ({ path: "use.ts", line, name: "get" });
const shown = (places) => places?.map(({ path, line, name }) => `${path}:${line} ${name}`).sort();

/** The sources, then the index, then any later edits. */
async function indexed({ files = sources, index = realIndex, edits = {}, config } = {}) {
  await using lens = openProjects({ shop: files }, config);
  writeFiles(join(lens.root, "shop"), { "index.scip": index });
  await Bun.sleep(15);
  writeFiles(join(lens.root, "shop"), edits);
  const job = lens.workspace.newJob();
  return { job, compiler: await compilerIndexOf(job, lens.workspace, await lens.modules("shop")) };
}

test("names are bound as the compiler bound them", async () => {
  const { compiler, job } = await indexed();
  expect(shown(await compiler.referencesTo(CACHE_GET))).toEqual(["direct.ts:3 get", "use.ts:6 get"]);
  expect(shown(await compiler.referencesTo({ path: "stores.ts", line: 13, name: "open" }))).toContain(
    "use.ts:7 connect",
  );
  expect([6, 7, 8, 9].map((line) => shown(compiler.definitionsOf(getAt(line))))).toEqual([
    ["stores.ts:2 get"],
    ["stores.ts:8 get"],
    [],
    undefined,
  ]);
  expect(job.partial).toEqual([]);
});

test("a file that changed later is left to the resolver, and the reply says so", async () => {
  const { compiler, job } = await indexed({ edits: { "use.ts": `${sources["use.ts"]}// more\n` } });
  expect(shown(await compiler.referencesTo(CACHE_GET))).toEqual(["direct.ts:3 get"]);
  expect(compiler.definitionsOf(getAt(6))).toBeUndefined();
  expect(job.partial).toEqual([expect.stringContaining("changed after it was written")]);
});

test("nothing is claimed about a definition whose file changed", async () => {
  const { compiler } = await indexed({ edits: { "stores.ts": `${sources["stores.ts"]}\n` } });
  expect([await compiler.referencesTo(CACHE_GET), compiler.definitionsOf(getAt(6))]).toEqual([undefined, undefined]);
});

test("an edit to a barrel uncovers the files that import through it", async () => {
  const { compiler } = await indexed({ edits: { "index.ts": 'export * from "./other";\n' } });
  expect([compiler.covers("use.ts"), compiler.covers("direct.ts")]).toEqual([false, true]);
});

test("a newer index of other text is not trusted", async () => {
  const { compiler } = await indexed({ files: { ...sources, "use.ts": `// moved down\n${sources["use.ts"]}` } });
  expect([compiler.covers("use.ts"), compiler.covers("direct.ts")]).toEqual([false, true]);
});

test("files that the gate hides stay hidden", async () => {
  const { compiler } = await indexed({ config: { deny: ["direct.ts"] } });
  expect(shown(await compiler.referencesTo(CACHE_GET))).toEqual(["use.ts:6 get"]);
});

test.each([
  ["cut short", realIndex.subarray(0, realIndex.length - 40)],
  ["empty", ""],
  ["text", "version https://git-lfs.github.com/spec/v1\n"],
])("an index that is %s is reported and not used", async (_, index) => {
  const { compiler, job } = await indexed({ index });
  expect(compiler).toBeUndefined();
  expect(job.partial).toEqual([expect.stringContaining("index.scip could not be read")]);
});

test("typed ranges and UTF-8 offsets and spaces beside an operator, as newer indexers write them", async () => {
  const writer = new BinaryWriter();
  const open = (field) => writer.tag(field, WireType.LengthDelimited).fork();
  open(2).tag(1, WireType.LengthDelimited).string("a.go").tag(6, WireType.Varint).int32(1);
  for (const [line, start, roles] of [
    [1, 5, 1],
    [2, 15, 0],
    [2, 14, 0],
  ]) {
    open(2).tag(2, WireType.LengthDelimited).string("go . . . f().").tag(3, WireType.Varint).int32(roles);
    open(8)
      .tag(1, WireType.Varint)
      .int32(line)
      .tag(2, WireType.Varint)
      .int32(start)
      .tag(3, WireType.Varint)
      .int32(start + 1);
    writer.join().join();
  }
  const files = { "a.go": 'package a\nfunc f() string { return "" }\nvar s = "é" + f()\n' };
  const { compiler } = await indexed({ files, index: writer.join().finish() });
  expect(shown(await compiler.referencesTo({ path: "a.go", line: 2, name: "f" }))).toEqual(["a.go:3 f"]);
});

test("damaged bytes end in documents or in an error", async () => {
  const damage = fc.array(fc.tuple(fc.nat(realIndex.length - 1), fc.nat(255)), { minLength: 1, maxLength: 8 });
  const property = fc.asyncProperty(damage, async (changes) => {
    const bytes = Uint8Array.from(realIndex);
    for (const [offset, value] of changes) bytes[offset] = value;
    const outcome = await decodeIndex(new Job(), bytes).catch((error) => error);
    return outcome instanceof Map || outcome instanceof Error;
  });
  await fc.assert(property, { seed: 3, numRuns: 200 });
});
