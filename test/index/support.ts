import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Indexer } from "../../src/index/indexer.ts";
import { invoke } from "../../src/tools/framework/invoke.ts";
import { loadConfig } from "../../src/workspace/config.ts";
import { Workspace } from "../../src/workspace/workspace.ts";
import { scratchDir } from "../support/scratch.ts";

/** Long enough that a busy machine never cuts a test's answer short. */
export const PATIENT = { index_wait_ms: 40_000, call_ms: 45_000 };

/** Options for the executable: a cache of its own, and patience. */
export function isolated({ cache = scratchDir(), limits, ...config } = {}) {
  return { cache, env: { PROJECT_LENS_CACHE_DIR: cache }, config: { ...config, limits: { ...PATIENT, ...limits } } };
}

/** A workspace in this process. Hold it with `await using`. */
export function openWorkspace(root, { isServer, ...options } = {}) {
  const { cache, env, config } = isolated(options);
  const file = join(scratchDir({ "config.json": JSON.stringify(config) }), "config.json");
  const workspace = new Workspace(loadConfig({ roots: [root], isServer, env: { ...env, PROJECTS_MCP_CONFIG: file } }));
  return Object.assign(workspace, {
    cache,
    data: async (tool, args) => (await invoke(tool, workspace, args)).data,
    text: async (tool, args) => (await invoke(tool, workspace, args)).text(),
    project: (name) => workspace.registry.resolve(workspace.newJob(), name),
    [Symbol.asyncDispose]: () => workspace.close(),
  });
}

/** A cache with every project indexed, once the files are old enough for their stamps to be trusted. */
export async function builtCache(root, options) {
  await using workspace = openWorkspace(root, options);
  await Bun.sleep(70);
  for (const project of await workspace.registry.all(workspace.newJob())) await workspace.use(Indexer).build(project);
  return workspace.cache;
}

export function databasesIn(cache) {
  const paths = readdirSync(cache, { recursive: true }).filter((path) => path.endsWith("index.db"));
  return paths.map((path) => join(cache, path));
}

/** `find_symbol`'s rows as `project/file:line name`. */
export function places({ rows }) {
  return rows.map(([project, file, line, , , name]) => `${project}/${file}:${line} ${name}`);
}

/** Enough Python files that a lookup picks among them rather than parsing all. */
export function filler(count = 12) {
  const file = (n) => [`filler/m${n}.py`, `def filler_${n}():\n    return ${n}\n`];
  return Object.fromEntries(Array.from({ length: count }, (_, n) => file(n)));
}

export async function until(condition) {
  for (const deadline = Date.now() + 40_000; !(await condition()); await Bun.sleep(20)) {
    if (Date.now() > deadline) throw new Error(`Never true: ${condition}`);
  }
}
