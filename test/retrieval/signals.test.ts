// Each signal alone decides a case: the expected file leads with it, and does not without it.
import { expect, test } from "bun:test";
import { answerQuery } from "../../src/retrieval/query.ts";
import { openProjects } from "../graph/in-process.ts";
import { PATIENT } from "./shop.ts";

const fn = (name, body = "pass") => `def ${name}():\n    ${body}\n\n\n`;
const FILLER = "x = one + two + three + four + five + six + seven + eight + nine + ten\n    ".repeat(3);

/** A query, the files, and any signals that would decide it too. Ties go to the first path, so the winner is the last. */
const CASES = {
  text: [
    "kiln glaze",
    { "a.py": fn("f", "kiln") + fn("g", "glaze"), "z.py": fn("f", "kiln + glaze") + fn("g") },
    ["agreement", "substance", "coverage"],
  ],
  definition: [
    "kiln glaze",
    {
      "a.py": fn("f", "kiln_glaze(kiln_glaze(kiln_glaze(kiln_glaze(kiln_glaze))))"),
      "z.py": fn("kiln_glaze", "a(b(c(d(e))))"),
    },
  ],
  file: [
    "kiln",
    { "a.py": fn("f", "kiln") + fn("g"), "z.py": fn("f", "kiln") + fn("g", `${FILLER}kiln`) },
    ["agreement", "substance"],
  ],
  agreement: ["kiln", { "a.py": fn("f", "kiln"), "z.py": fn("f", "kiln") + fn("g", "kiln") }, ["file"]],
  path: ["kiln glaze", { "a.py": fn("f", "kiln, glaze"), "kiln.py": fn("f", "kiln, glaze") }],
  tests: ["kiln glaze", { "a.py": fn("f", "kiln"), "tests/test_z.py": fn("t", "kiln"), "z.py": fn("f", "kiln") }],
  imported: ["kiln glaze", { "a.py": fn("f", "kiln"), "m.py": "import z\n", "z.py": fn("f", "kiln") }],
  substance: ["how is the kiln lit", { "a.py": fn("kiln"), "z.py": fn("kiln", FILLER) }],
  role: ["kiln glaze", { "examples/a.py": fn("f", "kiln"), "tests/b.py": fn("f", "kiln"), "z.py": fn("f", "kiln") }],
};

async function filesFor(files, query, withouts) {
  await using lens = openProjects({ app: files }, { limits: PATIENT });
  const { workspace } = lens;
  const found = [];
  for (const without of withouts) {
    const job = workspace.newJob();
    const projects = await workspace.registry.all(job);
    const request = { query, projects, mode: "ranked", limit: 8, max_tokens: 5000, without };
    found.push((await answerQuery(job, workspace, request)).snippets.map(({ passage }) => passage.path));
  }
  return found;
}

test.each(Object.keys(CASES))("%s", async (signal) => {
  const [query, files, alsoWithout = []] = CASES[signal];
  const [withIt, withoutIt] = await filesFor(files, query, [alsoWithout, [...alsoWithout, signal]]);
  const winner = Object.keys(files).at(-1);
  expect(withIt[0]).toBe(winner);
  expect(withoutIt[0]).not.toBe(winner);
});

test("variety", async () => {
  const files = { "a.py": fn("f", "kiln") + fn("g", "kiln"), "z.py": fn("f", "kiln") };
  expect(await filesFor(files, "kiln", [[], ["variety"]])).toEqual([
    ["a.py", "z.py", "a.py"],
    ["a.py", "a.py", "z.py"],
  ]);
});
