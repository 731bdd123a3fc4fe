import { expect, test } from "bun:test";
import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { importerCounts } from "../../src/graph/modules/importer-counts.ts";
import { modulesOf } from "../../src/graph/modules/modules.ts";
import { Programs } from "../../src/graph/trace/resolve/program.ts";
import { candidates, mentions } from "../../src/index/candidates.ts";
import { Indexer } from "../../src/index/indexer.ts";
import { defines } from "../../src/symbols/definers.ts";
import { NameQuery } from "../../src/symbols/name-query.ts";
import { deps } from "../../src/tools/deps.ts";
import { query } from "../../src/tools/query.ts";
import { trace } from "../../src/tools/trace.ts";
import { writeProjects } from "../graph/in-process.ts";
import { connect } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { builtCache, filler, isolated, openWorkspace } from "./support.ts";

const SHOP = {
  "README.md": "# Shop\n",
  ".gitignore": "dist/\n",
  "package.json": '{"name": "shop"}',
  "tsconfig.json": "{}",
  "src/cart.ts": 'import { tax } from "./tax";\nexport function total() {\n  return tax();\n}\n',
  "src/tax.ts": "export function tax() {\n  return 1;\n}\n",
  "src/log.ts": "export function log() {}\n",
};

test.skipIf(!Bun.which("strace"))("a warm call stats each path of the workspace at most once", async () => {
  const root = makeWorkspace({ shop: SHOP, app: { "package.json": '{"dependencies": {"shop": "1"}}', ...filler() } });
  const options = isolated({ cache: await builtCache(root), changes: "poll" });
  const log = join(scratchDir(), "calls");
  const under = [Bun.which("strace"), "-f", "-e", "trace=%%stat", "-s", "999", "-o", log];
  await using server = await connect(root, { ...options, under });
  const calls = [
    ["query", { project: "shop", query: "tax" }],
    ["query", { project: "shop", query: "how is the total worked out" }],
    ["trace", { project: "shop", symbol: "tax" }],
    ["find_symbol", { scope: "all", name: "total" }],
    ["search", { scope: "all", query: "total" }],
    ["impact", { project: "shop", relative_path: "src/tax.ts" }],
    ["deps", { project: "shop", relative_path: "src/cart.ts" }],
  ];
  const repeated = [];
  for (const [tool, args] of calls) {
    for (let warming = 0; warming < 2; warming++) await server.text(tool, args);
    await Bun.sleep(200);
    const earlier = readFileSync(log, "utf8");
    await server.text(tool, args);
    // The first line is the main thread's. ripgrep, a process of its own, stats the files that it is given.
    const ofServer = new RegExp(`^${Number.parseInt(earlier, 10)} .*?"([^"]+?)/?"`, "gm");
    const paths = [...readFileSync(log, "utf8").slice(earlier.length).matchAll(ofServer)].map(([, path]) => path);
    const own = paths.filter((path) => path.startsWith(root));
    expect(own).toContain(join(root, "shop/src"));
    repeated.push(...own.filter((path, at) => own.indexOf(path) !== at).map((path) => `${tool} ${path}`));
  }
  expect(repeated).toEqual([]);
});

test("an edit keeps what it cannot have changed", async () => {
  const root = writeProjects({ shop: SHOP });
  await using workspace = openWorkspace(root);
  await Bun.sleep(70);
  const project = await workspace.project("shop");
  const derived = async () => {
    await workspace.data(trace, { project: "shop", symbol: "tax" });
    const job = workspace.newJob();
    const modules = await modulesOf(job, workspace, project);
    return [modules.resolution, await importerCounts(job, modules), await workspace.use(Programs).of(job, project)];
  };
  let before = await derived();
  const keptAfter = async (path, text) => {
    appendFileSync(join(project.path, path), text);
    const [earlier, later] = [before, await derived()];
    before = later;
    return later.map((value, at) => value === earlier[at]);
  };
  expect(await keptAfter("README.md", "Call tax.\n")).toEqual([true, true, true]);
  expect(await keptAfter("src/log.ts", "export function warn() {}\n")).toEqual([true, true, true]);
  expect(await keptAfter("src/cart.ts", "tax();\n")).toEqual([true, true, false]);
  expect(await keptAfter("src/log.ts", 'import "./cart";\n')).toEqual([true, false, true]);
});

const NAMES = ["alpha", "beta", "gamma"];
const name = fc.constantFrom(...NAMES);
const LINES = {
  ts: (a, b) => [`export function ${a}() {}`, `import { ${a} } from "./${b}";`, `${a}();`, `// ${a}`],
  go: (a, b) => [`func ${a}() {}`, `func use${b}() { ${a}() }`, `// ${a}`, `type ${b}T struct{}`],
  java: (a, b) => [`class ${a} {}`, `class Use${b} { ${a} x = new ${a}(); }`, `// ${a}`, `class ${b}T {}`],
};
const HEADS = { ts: "", go: "package p\n", java: "package p;\n" };
const edit = fc
  .tuple(
    name,
    fc.constantFrom(...Object.keys(LINES)),
    fc.option(fc.array(fc.tuple(name, name, fc.nat(3)), { maxLength: 4 })),
  )
  .map(([stem, kind, lines]) => ({
    path: `${stem}.${kind}`,
    text: lines && `${HEADS[kind]}${lines.map(([a, b, at]) => `${LINES[kind](a, b)[at]}\n`).join("")}`,
  }));
const rounds = fc.array(fc.array(edit, { minLength: 1, maxLength: 4 }), { minLength: 2, maxLength: 5 });

function apply(folder, edits, texts = new Map()) {
  for (const { path, text } of edits) {
    if (text === null) rmSync(join(folder, path), { force: true });
    else writeFiles(folder, { [path]: text });
    texts.set(path, text ?? "");
  }
}

test("candidates never omits a match, from memory, an inverted index or ripgrep", async () => {
  await fc.assert(
    fc.asyncProperty(rounds, async ([first, ...later]) => {
      const root = writeProjects({ app: filler() });
      const texts = new Map();
      apply(join(root, "app"), first, texts);
      const cache = await builtCache(root);
      await using inMemory = openWorkspace(root, { cache });
      await using onDisk = openWorkspace(root, { cache });
      await using unindexed = openWorkspace(root);
      await inMemory.use(Indexer).build(await inMemory.project("app"));
      for (const edits of later) {
        apply(join(root, "app"), edits, texts);
        for (const [workspace, word] of [inMemory, onDisk, unindexed].flatMap((one) => NAMES.map((n) => [one, n]))) {
          const [job, project] = [workspace.newJob(), await workspace.project("app")];
          const needs = [
            [mentions(word), new RegExp(`\\b${word}\\b`)],
            [defines(job, new NameQuery(word)), new RegExp(`(?:func|function|class) ${word}\\b`)],
          ];
          for (const [need, pattern] of needs) {
            const [{ counts }] = await candidates(job, workspace, [{ project }], need);
            expect([...texts].filter(([path, text]) => pattern.test(text) && !counts.has(path))).toEqual([]);
            expect(counts.has("filler/m1.py")).toBe(false);
          }
        }
      }
    }),
    { seed: 14, numRuns: 6 },
  );
});

test("after any edits, a server that kept its caches answers as a new one does", async () => {
  const answers = async (workspace) => {
    const all = [];
    for (const symbol of NAMES) {
      for (const kind of Object.keys(LINES))
        all.push(
          await workspace
            .text(trace, { project: "app", symbol, path: `${symbol}.${kind}`, guesses: true })
            .catch(String),
        );
      all.push(await workspace.text(query, { project: "app", query: `where is ${symbol} used` }));
    }
    for (const view of ["cycles", "orphans"]) all.push(await workspace.text(deps, { project: "app", view }));
    return all;
  };
  await fc.assert(
    fc.asyncProperty(rounds, async (all) => {
      const start = NAMES.flatMap((stem) =>
        Object.keys(LINES).map((kind) => [`${stem}.${kind}`, `${HEADS[kind]}${LINES[kind](stem, stem)[0]}\n`]),
      );
      const root = writeProjects({ app: { "go.mod": "module p\n", ...Object.fromEntries(start) } });
      await using kept = openWorkspace(root);
      await answers(kept);
      for (const edits of all) {
        apply(join(root, "app"), edits);
        await using fresh = openWorkspace(root, { cache: kept.cache });
        expect(await answers(kept)).toEqual(await answers(fresh));
      }
    }),
    { seed: 14, numRuns: 6 },
  );
});
