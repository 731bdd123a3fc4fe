// The call's own clock is set by hand, so nothing here depends on the machine's speed.
import { expect, test } from "bun:test";
import { Job } from "../../src/base/job.ts";
import { DEFAULT_LIMITS } from "../../src/base/limits.ts";
import { findSymbol } from "../../src/tools/find-symbol.ts";
import { listProjects } from "../../src/tools/list-projects.ts";
import { query } from "../../src/tools/query.ts";
import { makeWorkspace } from "../support/projects.ts";
import { filler, openWorkspace, PATIENT } from "./support.ts";

/** Once the projects are found, every call begins with this share of its time gone. */
async function lateWorkspace(root, share) {
  const workspace = openWorkspace(root);
  await workspace.registry.all(workspace.newJob());
  const newJob = workspace.newJob.bind(workspace);
  workspace.newJob = () => Object.assign(newJob(), { started: performance.now() - PATIENT.call_ms * share });
  return workspace;
}

const pages = { "tax.md": "# Levies\n\nThe sales tax is added last.\n" };

test("work stops early enough for the reply to be in time", () => {
  const job = Object.assign(new Job(), { started: performance.now() - DEFAULT_LIMITS.call_ms * 0.95 });
  expect(job.overdue).toBe(true);
});

test("a query that is slow to list its projects answers from those it has, and counts the rest", async () => {
  await using workspace = await lateWorkspace(makeWorkspace({ a: pages, b: pages, c: pages }), 0.55);
  const { rows, partial } = await workspace.data(query, { query: "how is sales tax added" });
  expect(rows.map(([project]) => project)).toEqual(["a"]);
  expect(partial).toEqual([expect.stringContaining("2 more projects could be listed")]);
});

test("a slow sweep ends its page and leaves no row unknown", async () => {
  await using workspace = await lateWorkspace(makeWorkspace({ a: pages, b: pages }), 0.55);
  const first = await workspace.data(listProjects, { include: ["stack"] });
  const second = await workspace.data(listProjects, { include: ["stack"], cursor: first.next_cursor });
  expect([first, second].map(({ rows }) => rows.map(([name]) => name))).toEqual([["a"], ["b"]]);
});

test("a lookup that is out of time says so once, and lists no more projects", async () => {
  const folders = Object.fromEntries(Object.entries(filler(80)).map(([path, text], n) => [`d${n}/${path}`, text]));
  await using workspace = await lateWorkspace(makeWorkspace({ a: folders, b: folders }), 1);
  const { partial } = await workspace.data(findSymbol, { name: "absent_name" });
  expect(partial.filter((note) => !note.includes("looking for projects"))).toEqual([
    expect.stringContaining("before every file was searched"),
  ]);
});
