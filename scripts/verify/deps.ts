// Compares the imports that we resolve inside a repository with those of tsc, go list and Python.
// Usage: bun scripts/verify/deps.ts [--list] <repository>...    Exits 1 if we find under 99% of an oracle's edges.
import { basename, resolve } from "node:path";
import { parseArgs } from "node:util";
import { FileGraph } from "../../src/graph/files/file-graph.ts";
import { ORACLES } from "./deps-oracles.ts";
import { openPatiently } from "./deps-workspace.ts";

const TARGET_RECALL = 0.99;
const MIN_FILES = 20;

const { values, positionals } = parseArgs({ options: { list: { type: "boolean" } }, allowPositionals: true });

function withoutLoops(edges: string[]): Set<string> {
  return new Set(edges.filter((edge) => new Set(edge.split(" -> ")).size === 2));
}

console.log("repository\toracle\tits edges\twe miss\twe add");
for (const repository of positionals.map((path) => resolve(path))) {
  const { job, workspace, project } = await openPatiently(repository);
  const graph = new FileGraph(job, workspace);
  const { layout, index } = await graph.modulesOf(project);
  for (const { name, files, edges, unit = (path: string) => path } of ORACLES) {
    const paths = layout.paths.filter((path) => files.test(path) && index.factsOf(path));
    if (paths.length < MIN_FILES) continue;
    const truth = edges(repository, paths);
    const links = await graph.linksFrom(layout.located(truth.read));
    const imports = links.filter(
      ({ kind, to }) => kind !== "sibling" && (files.test(to.path) || to.path.endsWith(".json")),
    );
    const ours = withoutLoops(imports.map(({ from, to }) => `${unit(from.path)} -> ${unit(to.path)}`));
    const theirs = withoutLoops(truth.edges);
    const [missed, added] = [theirs.difference(ours), ours.difference(theirs)];
    console.log([basename(repository), name, theirs.size, missed.size, added.size].join("\t"));
    if (values.list)
      for (const [label, set] of Object.entries({ missed, added }))
        for (const edge of set) console.log(`  ${label} ${edge}`);
    if (missed.size > theirs.size * (1 - TARGET_RECALL)) process.exitCode = 1;
  }
  await workspace.close();
}
