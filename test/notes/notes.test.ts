import { describe, expect, test } from "bun:test";
import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect, ERAS, lens } from "../support/lens.ts";
import { TOKENS } from "../support/projects.ts";
import { writeFiles } from "../support/scratch.ts";
import { namesOf, notesIn } from "./support.ts";

describe("memory", () => {
  test("appends into the named section, and skips what it already holds", () => {
    const { save, read, file } = notesIn();
    save({ name: "Build", content: "- note 10" });
    save({ name: "Style", content: "Tabs." });
    expect(save({ name: "## build", content: "- note 1" })).toEqual({ saved: true });
    expect(save({ name: "BUILD", content: "-  note 1 \r\n" })).toEqual({ saved: false });
    expect(readFileSync(file("memory.md"), "utf8")).toBe("## Build\n\n- note 10\n- note 1\n\n## Style\n\nTabs.\n");
    expect(read({ name: "build" })).toEqual({ content: "- note 10\n- note 1" });
    expect(read({})).toMatchObject({ fields: ["project", "kind", "name", "updated", "summary"], total: 2 });
    expect(statSync(file("memory.md")).mode & 0o077).toBe(0);
  });

  test("every state can be listed, read and restored, after a deletion or an edit by hand too", () => {
    const { save, read, file } = notesIn();
    const text = (version) => read({ name: "Plan", version }).content;
    save({ name: "Plan", content: "één" });
    save({ name: "Plan", content: "二" });
    writeFileSync(file("memory.md"), "## Plan\nby hand\n");
    save({ name: "Plan", content: "last", mode: "replace" });
    save({ name: "Plan", mode: "delete" });
    expect(read({}).rows).toEqual([]);
    expect(read({ view: "versions" }).rows.map((row) => row.slice(4))).toEqual([
      ["last", 4],
      ["by hand", 3],
      ["+ 二", 2],
      ["één", 1],
    ]);
    expect([text(1), text(2)]).toEqual(["één", "één\n\n二"]);
    save({ name: "plan", mode: "restore" });
    expect(text()).toBe("last");
    save({ name: "Plan", mode: "restore", version: 1 });
    expect(text()).toBe("één");
    expect(() => save({ name: "Plan", mode: "restore", version: 9 })).toThrow("no version 9");
  });

  test("a query gives the best blocks of every kind, in one project or all", () => {
    const { save, read } = notesIn({ app: { "a.py": "x = 1\n" }, web: { "b.js": "" } });
    save({ name: "Ops", content: "Logs go to stdout.\n\nWe rotate signing keys in March.\n\n用户登录需要验证码。" });
    save({ kind: "annotation", name: "a.py", content: "Holds one.", keywords: ["signingKey"] });
    save({ project: "web", kind: "handoff", name: "wip", content: "The keys of the map are sorted." });
    const found = (args) => read(args).rows.map(([project, kind, , , block]) => `${project} ${kind} ${block}`);
    expect(found({ query: "how is the signing key rotated", project: null })).toEqual([
      "app memory We rotate signing keys in March.",
      "app annotation Holds one.",
      "web handoff The keys of the map are sorted.",
    ]);
    expect(found({ query: "登录" })).toEqual(["app memory 用户登录需要验证码。"]);
    expect(found({ query: "sorted" })).toEqual([]);
  });

  test("a long note comes in pages that join to its text", () => {
    const { save, read, run } = notesIn(undefined, { config: { limits: { note_tokens: 450 } } });
    const content = Array.from({ length: 120 }, (_, line) => `line ${line}`).join("\n");
    save({ name: "Long", content });
    const first = read({ name: "Long" });
    const second = read({ name: "Long", cursor: first.next_cursor });
    expect([first.truncated, first.content + second.content]).toEqual([true, content]);
    expect(run(["app", "Long"]).stdout).toBe(`${content}\n`);
    expect(run(["app", "--kind", "memory", "--view", "full"]).stdout).toBe(`## Long\n\n${content}\n`);
  });

  test.each(ERAS)("is an MCP resource in %s", async (era) => {
    const { save, serve } = notesIn({ "a/app": {}, "b/app": {} });
    save({ project: "a/app", name: "Build", content: `make ${TOKENS.github}` });
    await using server = await serve({ era });
    const { resources } = await server.client.listResources();
    expect(resources.map(({ uri }) => uri)).toEqual(["project-lens://memory/a%2Fapp"]);
    const { contents } = await server.client.readResource({ uri: resources[0].uri });
    expect(contents[0].text).toBe("## Build\n\nmake [REDACTED]\n");
    await expect(server.client.readResource({ uri: "project-lens://memory/nope" })).rejects.toThrow("not found");
  });
});

describe("annotations", () => {
  const files = {
    "core.py": "def a(): pass\ndef b(): pass\n",
    "app.py": "import core\n",
    "cli.py": "import core\ndef main(): pass\n",
    "tests/test_core.py": "import core\n",
    ".env": "A=1\n",
  };

  test("go stale by content and not by time, and the important files without one are listed", () => {
    const { root, save, read } = notesIn({ app: files });
    expect(namesOf(read({ view: "missing" }))).toEqual(["core.py", "cli.py", "app.py"]);
    for (const name of ["./core.py", "cli.py", "app.py"]) save({ kind: "annotation", name, content: "Old." });
    utimesSync(join(root, "app/app.py"), 1, 1);
    writeFiles(root, { "app/core.py": "def a(): pass\ndef c(): pass\n" });
    rmSync(join(root, "app/cli.py"));
    expect(read({ view: "stale" }).rows.map((row) => [row[2], row[4]])).toEqual([
      ["cli.py", "deleted: Old."],
      ["core.py", "changed: Old."],
    ]);
    expect(read({ name: "core.py" }).partial[0]).toContain("out of date");
    save({ kind: "annotation", name: "core.py", content: "New.", keywords: "a, b" });
    save({ kind: "annotation", name: "cli.py", mode: "delete" });
    expect(read({ name: "core.py" })).toMatchObject({ content: "New.", keywords: ["a", "b"] });
    expect([read({ view: "stale" }).rows, read({ view: "missing" }).rows]).toEqual([[], []]);
  });

  test("show in outline and rank in query", async () => {
    const { root, serve } = notesIn({ app: files });
    await using server = await serve();
    const on = (tool, args) => server.text(tool, { project: "app", ...args });
    await on("save_note", { kind: "annotation", name: "core.py", content: "Rounds levies.", keywords: ["vat"] });
    expect(await on("outline", { relative_path: "core.py" })).toStartWith("note: Rounds levies. [vat]\n");
    expect(await on("outline", { relative_path: "cli.py" })).not.toContain("note");
    expect(await on("query", { query: "where is vat handled" })).toContain("core.py");
    writeFiles(root, { "app/core.py": "def a(): pass\n" });
    expect(await on("outline", {})).toMatch(/core\.py .*\n {2}note \(stale\): Rounds levies\./);
  });

  test("pass the gate, when saved and when shown", () => {
    const { save, run } = notesIn({ app: files });
    const annotate = (name) => () => save({ kind: "annotation", name, content: "x" });
    expect(annotate(".env")).toThrow("secret-pattern");
    expect(annotate("../x")).toThrow("escapes the project root");
    expect(annotate("nope.py")).toThrow("File not found");
    expect(annotate("tests")).toThrow("it is a directory");
    annotate("core.py")();
    expect(run([]).stdout).toContain("core.py");
    for (const args of [[], ["--view", "versions"]])
      expect(run(args, { config: { deny: ["core.py"] } }).stdout).toBe("");
  });
});

test("handoffs are never overwritten by create, and are listed newest first", () => {
  const { save, read } = notesIn();
  const handoff = (name, content, mode) => save({ kind: "handoff", name, content, mode });
  handoff("z-old", "# Refunds: part 1\n\nDone.\n", "create");
  handoff("a-new", "No heading.", "create");
  expect(() => handoff("Z-OLD", "other", "create")).toThrow("already exists");
  expect(read({}).rows.map((row) => [row[2], row[4]])).toEqual([
    ["a-new", "a-new"],
    ["z-old", "Refunds: part 1"],
  ]);
  handoff("z-old", "More.");
  expect(namesOf(read({}))).toEqual(["z-old", "a-new"]);
  expect(read({ name: "z-old.md" }).content).toBe("# Refunds: part 1\n\nDone.\n\nMore.");
  handoff("z-old", "---\nx: 1\n---\nAnew.\n", "replace");
  expect(read({ name: "z-old" })).toMatchObject({ content: "---\nx: 1\n---\nAnew.\n", title: "Refunds: part 1" });
});

test("bad input gets a clear error and changes nothing", async () => {
  const { serve, data } = notesIn();
  await using server = await serve();
  const refusals = [
    [{ name: "../x" }, "Invalid name"],
    [{ name: "a\nb" }, "Invalid name"],
    [{ kind: "handoff", name: "../x" }, "Invalid name"],
    [{ name: "a # #" }, 'would be read as "a"'],
    [{ kind: "handoff", name: "a.md.md" }, 'would be read as "a"'],
    [{ kind: "handoff", name: "a/b" }, "Invalid name"],
    [{ kind: "handoff", name: "NUL" }, "Invalid name"],
    [{ kind: "handoff", name: "é".repeat(200) }, "Invalid name"],
    [{ content: "x".repeat(300_000) }, "too large"],
    [{ content: " \n" }, '"content" is required'],
    [{ content: "a\0b" }, "NUL"],
    [{ keywords: ["a"] }, "keywords"],
    [{ mode: "delete" }, "whole note"],
    [{ mode: "delete", content: null }, "not found"],
  ];
  for (const [args, message] of refusals) {
    expect(
      await server.error("save_note", { project: "app", kind: "memory", name: "A", content: "x", ...args }),
    ).toContain(message);
  }
  expect(await server.error("notes", { project: "app", kind: "handoff", name: "../x" })).toContain("Invalid name");
  expect(await server.error("notes", { project: "app", kind: "handoff", name: "x.md" })).toContain("not found");
  expect(readdirSync(join(data, "notes"))).toEqual(["lock"]);
});

test("a masked secret is not saved over the real one", () => {
  const { save, read } = notesIn();
  save({ name: "CI", content: `token ${TOKENS.github}` });
  const { content } = read({ name: "CI" });
  expect(() => save({ name: "CI", content: `${content}!`, mode: "replace" })).toThrow("would be lost");
});

test("a token in a title is masked before the title is cut short", () => {
  const { save, read } = notesIn();
  save({ kind: "handoff", name: "h", content: `# ${"x ".repeat(50)}${TOKENS.github}` });
  expect(read({}).rows[0][4]).toEndWith("x [REDACTED]");
});

test("save_note needs the opt-in, and the command line does not", async () => {
  const { root, data } = notesIn();
  const env = { PROJECT_LENS_DATA_DIR: data };
  await using server = await connect(root, { env });
  expect(await server.error("save_note", {})).toContain("allow_notes");
  const notes = (args, stdin) => lens(["notes", ...args], { env, cwd: join(root, "app/src"), stdin });
  expect(notes([]).code).toBe(1);
  expect(notes(["save", "memory", "Build", "make"]).code).toBe(0);
  expect(notes(["save", "app", "memory", "Build"], "- from stdin\n").code).toBe(0);
  expect(notes([".", "Build"]).stdout).toBe("make\n\n- from stdin\n");
  expect(notes(["export", "--mode", "delete"]).stderr).toContain('does not go with "notes export"');
  expect(await server.text("notes", {})).toMatch(/^# app memory\nBuild \(\d{4}-\d\d-\d\d\): make - from stdin$/);
});
