import { afterAll, expect, test } from "bun:test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { connect } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";

const root = makeWorkspace({ app: { "src/a.txt": "one\n", "b.md": "one\n" }, lib: { "c.txt": "one\n" } });
const lean = await connect(root, { args: ["--lean"] });
const full = await connect(root, { config: { allow_writes: true } });
afterAll(() => Promise.all([lean.close(), full.close()]));

const toolsOf = async ({ client }) => (await client.listTools()).tools;
const namesOf = async (server) => (await toolsOf(server)).map(({ name }) => name);

test("with the instructions, the lean list is within 2,400 tokens and the full one within 4,200", async () => {
  const costOf = async (server) =>
    countTokens(JSON.stringify(await toolsOf(server))) + countTokens(server.client.getInstructions());
  expect(await costOf(lean)).toBeLessThanOrEqual(2400);
  expect(await costOf(full)).toBeLessThanOrEqual(4200);
});

test("it lists what an agent needs, advises only that, and still answers for the rest", async () => {
  const names = await namesOf(lean);
  expect(names).toContainValues(["find_project", "search", "read_file", "find_symbol", "query", "trace", "git"]);
  const unlisted = (await namesOf(full)).filter((name) => !names.includes(name));
  expect(unlisted).toContainValues(["list_groups", "refresh_registry", "status", "notes"]);
  for (const name of unlisted) expect(lean.client.getInstructions()).not.toContain(`${name}:`);
  expect((await lean.json("map_workspace")).total_projects).toBe(2);
  const preloaded = (await toolsOf(lean)).filter(({ _meta }) => _meta?.["anthropic/alwaysLoad"]);
  expect(preloaded.map(({ name }) => name)).toContain("trace");
});

test("it lists the tools that the user switched on, or narrowed the server to", async () => {
  await using writing = await connect(root, { args: ["--lean"], config: { allow_writes: true } });
  expect(await namesOf(writing)).toContainValues(["write_file", "notes", "save_note"]);
  await using narrow = await connect(root, { args: ["--lean", "--toolsets=insight"] });
  expect(await namesOf(narrow)).toContain("insight");
});

test("search takes the whole workspace unless it is narrowed, and only when lean", async () => {
  expect(await lean.text("search", { query: "one", group: "" })).toMatch(/a\.txt.*c\.txt/s);
  expect(await lean.text("search", { query: "one", project: "lib" })).not.toContain("a.txt");
  expect(await full.error("search", { query: "one" })).toContain("Exactly one of");
});

test("path and pattern stand for the parameters that a tool has", async () => {
  expect(await full.text("read_file", { project: "app", path: "b.md" })).toBe("one\n");
  const { results } = await full.json("search", { project: "app", pattern: "one", path: "src" });
  expect(results.map(({ file }) => file)).toEqual(["src/a.txt"]);
  expect((await full.json("list_files", { project: "app", pattern: "*.md" })).files).toEqual(["b.md"]);
  expect(await full.error("search", { project: "app", pattern: "a", query: "b" })).toContain("given twice");
  expect(await full.error("list_groups", { path: "src" })).toContain('Unknown parameter "path"');
});
