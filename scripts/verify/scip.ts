// Reads the index.scip that an indexer has just written at the top of each repository, then checks that every file is
// trusted and that each definition's references lead back to it.
// Usage: bun scripts/verify/scip.ts <repository>...    Exits 1 if under 99% of files or references pass.
import { readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { modulesOf } from "../../src/graph/modules/modules.ts";
import { compilerIndexOf } from "../../src/graph/scip/compiler-index.ts";
import { decodeIndex } from "../../src/graph/scip/decode.ts";
import { openPatiently } from "./deps-workspace.ts";

const TARGET = 0.99;

for (const repository of process.argv.slice(2).map((path) => resolve(path))) {
  const { job, workspace, project } = await openPatiently(repository);
  const modules = await modulesOf(job, workspace, project);
  const compiler = await compilerIndexOf(job, workspace, modules);
  if (!compiler) throw new Error(`${repository} has no usable index.scip. ${job.partial.join(" ")}`);
  const documents = await decodeIndex(job, readFileSync(join(repository, "index.scip")));
  const paths = [...documents.keys()].filter((path) => modules.index.factsOf(path));
  const trusted = paths.filter((path) => compiler.covers(path));
  const counts = { callables: 0, known: 0, references: 0, leadBack: 0 };
  for (const path of trusted) {
    for (const { kind, line, shortName: name } of modules.index.factsOf(path)?.definitions ?? []) {
      if (kind !== "function" && kind !== "method") continue;
      const references = await compiler.referencesTo({ path, line, name });
      counts.callables++;
      if (references) counts.known++;
      for (const reference of references ?? []) {
        counts.references++;
        if (compiler.definitionsOf(reference)?.some((place) => place.path === path && place.line === line))
          counts.leadBack++;
      }
    }
  }
  console.log(
    `${basename(repository)}: ${trusted.length} of ${paths.length} files trusted; ${counts.known} of ${counts.callables} functions and methods found;`,
    `${counts.leadBack} of ${counts.references} references lead back`,
  );
  const passes = trusted.length >= paths.length * TARGET && counts.leadBack >= Math.max(1, counts.references * TARGET);
  if (!passes) process.exitCode = 1;
  await workspace.close();
}
