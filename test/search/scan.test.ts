import { expect, test } from "bun:test";
import { scanFiles } from "../../src/files/scan.ts";
import { openProjects } from "../graph/in-process.ts";

test("files that fill several command lines are each found once, in their own project", async () => {
  const names = (count) => Array.from({ length: count }, (_, n) => `${"é".repeat(100)}/${"x".repeat(200)}${n}.txt`);
  const paths = { a: names(3), b: names(1500), c: [], d: names(2) };
  const filled = (list) => Object.fromEntries([["skipped.md", "needle"], ...list.map((path) => [path, "needle"])]);
  await using own = openProjects(Object.fromEntries(Object.entries(paths).map(([name, list]) => [name, filled(list)])));
  const job = own.workspace.newJob();
  const found = [];
  await scanFiles(job, own.workspace, {
    sets: (await own.workspace.registry.all(job)).map((project) => ({ project })),
    filter: ({ path }) => path.endsWith(".txt"),
    patterns: ["needle"],
    ignoreCase: false,
    maxPerFile: 1,
    onFile: ({ project, path }) => found.push(`${project.name} ${path}`),
  });
  const planted = Object.entries(paths).flatMap(([name, list]) => list.map((path) => `${name} ${path}`));
  expect([found.sort(), job.partial]).toEqual([planted.sort(), []]);
});
