import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Indexer } from "../../src/index/indexer.ts";
import { makeWorkspace } from "../support/projects.ts";
import { openWorkspace } from "./support.ts";

test("reading the old versions of an edited file does not push other files' facts out of memory", async () => {
  const version = (number) => Array.from({ length: 1500 }, (_, at) => `def f${number}_${at}(): pass\n`).join("");
  const root = makeWorkspace({ app: { "edited.py": version(0), "kept.py": "def kept(): pass\n" } });
  await using workspace = openWorkspace(root);
  const project = await workspace.project("app");
  const table = workspace.use(Indexer).tableOf(workspace.newJob(), project);
  const kept = await table.refresh("kept.py", "urgent");
  const { facts } = kept;
  let before = await table.refresh("edited.py", "urgent");
  for (let number = 1; number <= 30; number++) {
    writeFileSync(join(project.path, "edited.py"), version(number));
    const after = await table.refresh("edited.py", "urgent");
    expect(before.facts.definitions[0].name).toBe(`f${number - 1}_0`);
    before = after;
  }
  expect(kept.facts).toBe(facts);
});
