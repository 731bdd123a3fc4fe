import { expect, test } from "bun:test";
import { join } from "node:path";
import { LIMITS } from "../../src/base/limits.ts";
import { call } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";

const LONG_LINE = `${"a ".repeat(200)}needle${" b".repeat(200)}`;
const root = makeWorkspace({ app: { "long.txt": LONG_LINE, "a.py": "# TODO one\n# TODO two\ndef run(): pass\n" } });
const limited = (limits, tool, args) => call(root, tool, { project: "app", ...args }, { config: { limits } });

test("line_chars is where search cuts a line", () => {
  const shown = (limits) => limited(limits, "search", { query: "needle" }).results[0].lines[0][1];
  expect(shown({})).toHaveLength(300);
  expect(shown({ line_chars: 24 })).toBe("… a a a needle b b b b …");
  expect(shown({ line_chars: 1000 })).toBe(LONG_LINE);
});

test.each([
  [{ pattern_chars: 5 }, "search", { query: "needle" }, "over 5 characters"],
  [{ query_chars: 5 }, "query", { query: "needle" }, "over 5 characters"],
  [{ query_chars: 5 }, "brief", { task: "needle" }, "over 5 characters"],
  [{ diff_files: 1 }, "git", { action: "show" }, "Over 1 files differ"],
])("past %j, %s refuses", (limits, tool, args, fragment) => {
  expect(() => limited(limits, tool, args)).toThrow(fragment);
});

test.each([
  [{ todo_lines: 1 }, "insight", { topic: "todos" }, "Only 1 tagged"],
  [{ activity_commits: 1 }, "insight", { topic: "activity" }, "newest 1 commits"],
  [{ mention_lines: 1 }, "query", { query: "TODO", mode: "exact" }, "Over 1 lines"],
])("past %j, %s says what it left out", (limits, tool, args, fragment) => {
  expect(limited(limits, tool, args).partial.join()).toContain(fragment);
});

test("pattern_chars does not bound the patterns that other tools build", () => {
  const paths = Array.from({ length: 200 }, (_, n) => `some_package_name/module_with_a_long_name_${n}.py`);
  const orphaned = makeWorkspace({ app: Object.fromEntries(paths.map((path) => [path, "x = 1\n"])) });
  const config = { limits: { index_wait_ms: 15_000 } };
  expect(call(orphaned, "deps", { project: "app", view: "orphans" }, { config }).total).toBe(200);
});

test("a time too long for a timer or a date is as good as no limit", () => {
  const times = Object.keys(LIMITS).filter((name) => name.endsWith("_ms"));
  const limits = Object.fromEntries(times.map((name) => [name, Number.MAX_SAFE_INTEGER]));
  expect(limited(limits, "search", { query: "needle" }).hits_returned).toBe(1);
  expect(limited(limits, "find_symbol", { name: "run" }).rows).toHaveLength(1);
  const config = { limits, access: "select", aliases: { app: join(root, "app") } };
  expect(call(root, "access", { action: "select", project: "app" }, { config }).rows[0][1]).toBe(true);
});
