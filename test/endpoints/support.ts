import { endpoints } from "../../src/tools/endpoints.ts";
import { invoke } from "../../src/tools/framework/invoke.ts";
import { openProjects } from "../graph/in-process.ts";

/** Projects whose files are written as `=== path` and their text. */
export function openSystem(projects, limits) {
  const filesOf = (sketch) =>
    Object.fromEntries(
      [...sketch.matchAll(/^=== (.+)\n([\s\S]*?)(?=^=== |$(?![\s\S]))/gm)].map(([, path, text]) => [path, text]),
    );
  const lens = openProjects(
    Object.fromEntries(Object.entries(projects).map(([name, sketch]) => [name, filesOf(sketch)])),
    { limits: { index_wait_ms: 20_000, parse_ms: 20_000, ...limits } },
  );
  const run = async (tool, args) => (await invoke(tool, lens.workspace, args)).data;
  return { ...lens, run, endpoints: (args = {}) => run(endpoints, { limit: 500, ...args }) };
}

/** The sorted names of one side's HTTP rows in a single project. */
export async function namesIn(role, sketch) {
  await using system = openSystem({ app: sketch });
  return (await system.endpoints({ kind: "http", role })).rows.map(([, name]) => name).sort();
}
