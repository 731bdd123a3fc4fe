// Checks that a lookup with no index cannot miss a definition: every one that the parser finds must be in a file that
// the text rules pick. Usage: bun scripts/verify/cold-lookup.ts <folder of checkouts>...
import { readRegularFile } from "../../src/base/files.ts";
import { decodeText } from "../../src/base/text.ts";
import { Indexer } from "../../src/index/indexer.ts";
import { couldDefine } from "../../src/symbols/mentions.ts";
import { NameQuery } from "../../src/symbols/name-query.ts";
import { loadConfig } from "../../src/workspace/config.ts";
import { Workspace } from "../../src/workspace/workspace.ts";

const workspace = new Workspace(loadConfig({ roots: process.argv.slice(2), fallBackOnCwd: true }));
const missed = { code: 0, excused: 0 };
let checked = 0;
for (const project of await workspace.registry.all(workspace.newJob())) {
  const { view } = await workspace.use(Indexer).build(project);
  view.forEach((path, { facts, summary }) => {
    if (!facts?.definitions.length) return;
    const text = decodeText(readRegularFile(`${project.path}/${path}`, summary.size));
    for (const shortName of new Set(facts.definitions.map(({ shortName }) => shortName))) {
      checked++;
      if (couldDefine(path, text, new NameQuery(shortName))) continue;
      // Recovering from an error, the parser can take anything for a name; a heading can have markup inside a word.
      const isExcused = facts.hasErrors || facts.language === "markdown";
      missed[isExcused ? "excused" : "code"]++;
      console.log(`${project.label}/${path}: ${shortName}${isExcused ? " (excused)" : ""}`);
    }
  });
}
await workspace.close();
console.log(
  `Of ${checked} names, missed: ${missed.code} in code that parses, ${missed.excused} in headings and partly parsed files`,
);
process.exit(missed.code > 0 || checked === 0 ? 1 : 0);
