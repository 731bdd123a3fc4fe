import { describe, expect, test } from "bun:test";
import { cpSync, mkdirSync, readdirSync, renameSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { git, makeRepo } from "../support/git.ts";
import { TOKENS } from "../support/projects.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { namesOf, notesIn } from "./support.ts";

function withNote() {
  const notes = notesIn();
  const at = (path) => join(notes.root, path);
  git(at("app"), ["remote", "add", "origin", "https://example.com/app.git"]);
  notes.save({ name: "Kept", content: "x" });
  return { ...notes, at, namesAt: (project) => namesOf(notes.read({ project })) };
}

describe("whose notes they are", () => {
  test("worktrees share them, and namesakes and clones do not", () => {
    const { at, namesAt, read } = withNote();
    git(at("app"), ["worktree", "add", "--quiet", at("wt")]);
    makeRepo(at("other/app"), { b: "b" });
    cpSync(at("app"), at("copy"), { recursive: true });
    expect(["wt", "other/app", "copy"].map(namesAt)).toEqual([["Kept"], [], []]);
    expect(read({ project: null }).total).toBe(1);
  });

  test("they outlive the cache and follow a move, whichever branch is out", () => {
    const { at, run, namesAt } = withNote();
    git(at("app"), ["checkout", "--quiet", "--orphan", "pages"]);
    mkdirSync(at("new"));
    renameSync(at("app"), at("new/moved"));
    expect(run([], { env: { PROJECT_LENS_CACHE_DIR: scratchDir() } }).stdout).toStartWith("moved\tmemory\tKept");
    cpSync(at("new/moved"), at("later"), { recursive: true });
    expect(["moved", "later"].map(namesAt)).toEqual([["Kept"], []]);
  });

  test("when two repositories match, neither adopts them until relink", () => {
    const { at, run, read, namesAt } = withNote();
    cpSync(at("app"), at("one"), { recursive: true });
    renameSync(at("app"), at("two"));
    expect(read({ project: "one" })).toMatchObject({ rows: [], partial: [expect.stringContaining("notes relink")] });
    expect(run(["relink", "-p", "two"]).code).toBe(0);
    expect(["one", "two"].map(namesAt)).toEqual([[], ["Kept"]]);
  });

  test("a fork does not adopt them, and relink merges them with its own", () => {
    const { at, run, save, read, namesAt, data } = withNote();
    save({ kind: "handoff", name: "h", content: "old" });
    renameSync(at("app"), at("fork"));
    git(at("fork"), ["remote", "set-url", "origin", "https://example.com/fork.git"]);
    save({ project: "fork", kind: "handoff", name: "h", content: "new" });
    expect(namesAt("fork")).toEqual(["h"]);
    expect(run(["relink", at("nope"), "-p", "fork"]).stderr).toContain(`without a repository: ${at("app")}`);
    expect(run(["relink", at("app"), "-p", "fork"]).stdout).toContain("handoff\th\tskipped");
    expect([namesAt("fork"), read({ project: "fork", name: "h" }).content]).toEqual([["Kept", "h"], "new"]);
    expect(readdirSync(data, { recursive: true }).filter((path) => /merged.*h\.md$/.test(path))).toHaveLength(1);
  });

  test("a folder that was renamed by hand, or by half a move, is found again", () => {
    const { file, namesAt } = withNote();
    renameSync(file(), join(file(), "../renamed"));
    expect(namesAt("app")).toEqual(["Kept"]);
  });

  test("another repository at the same path is told whose they were", () => {
    const { at, read } = withNote();
    rmSync(at("app"), { recursive: true });
    makeRepo(at("app"), { other: "1" });
    expect(read({}).partial).toEqual([expect.stringContaining("another history")]);
  });
});

describe("export and import", () => {
  test("carry every note, unmasked, and a second import adds nothing", () => {
    const [from, to] = [notesIn(), notesIn()];
    from.save({ name: "Build", content: `## inner\n${TOKENS.github}` });
    from.save({ kind: "annotation", name: "src/a.py", content: "A.", keywords: ["k"] });
    from.save({ kind: "handoff", name: "h", content: "# Title\n\nBody\n" });
    const exported = from.run(["export", "-p", "app"]).stdout;
    const file = join(scratchDir({ "notes.json": exported }), "notes.json");
    expect(to.run(["import", file, "-p", "app"]).stdout.match(/added/g)).toHaveLength(3);
    expect(to.run(["import", from.file(), "-p", "app"]).stdout.match(/already there/g)).toHaveLength(3);
    expect(to.run(["export", "-p", "app"]).stdout).toBe(exported);
    expect(exported).toContain(TOKENS.github);
  });

  test("takes what other tools keep", () => {
    const entry = { summary: "S", keywords: ["x"], annotated_mtime: 1767225600.25 };
    const { root, run, read } = notesIn({
      app: {
        "a.py": "",
        "b.py": "",
        ".ai/memory.md":
          "# Memory\r\n## Build\r\nmake\r\n## Style\r\nTabs.\r\n### Update (Build)\r\nnow ninja\r\n### Update (New (x))\r\nfresh\r\n",
        ".ai/annotations.json": JSON.stringify({ version: 1, files: { "a.py": entry, "b.py": entry, "../c": entry } }),
      },
    });
    utimesSync(join(root, "app/a.py"), entry.annotated_mtime, entry.annotated_mtime);
    const HOME = scratchDir({
      ".agents/handoff/app-1/.project-path": `${join(root, "app")}\n`,
      ".agents/handoff/app-1/wip.md": "---\ntitle: 'It''s done'\ndate: 2026-01-05T10:00:00+02:00\n---\n\nBody\n",
      ".agents/handoff/app-2/.project-path": "/elsewhere/app",
      ".agents/handoff/app-2/foreign.md": "x",
    });
    expect(run(["import", "-p", "app"], { env: { HOME } }).stdout).toContain("../c\tskipped");
    expect(read({ kind: "memory", view: "full" }).content).toBe(
      "## Build\n\nmake\n\nnow ninja\n\n## Style\n\nTabs.\n\n## New (x)\n\nfresh\n",
    );
    expect(namesOf(read({ view: "stale" }))).toEqual(["b.py"]);
    expect(read({ kind: "handoff" }).rows).toEqual([
      ["app", "handoff", "wip", "2026-01-05T08:00:00.000Z", "It's done"],
    ]);
  });

  test("a note that cannot be kept as it is gets skipped, and spoils no other", () => {
    const { run, save, read } = notesIn();
    save({ name: "Kept", content: "x" });
    save({ kind: "annotation", name: "src/a.py", content: "A.", keywords: ["one"] });
    const notes = [
      { kind: "memory", name: "Nul", text: "a\0b" },
      { kind: "memory", name: "Empty", text: " " },
      { kind: "annotation", name: "src/a.py", text: "A.", keywords: ["two"] },
    ];
    const file = join(scratchDir({ "notes.json": JSON.stringify({ format: 1, notes }) }), "notes.json");
    expect(run(["import", file, "-p", "app"]).stdout.match(/\tskipped: /g)).toHaveLength(3);
    expect(namesOf(read({}))).toEqual(["Kept", "src/a.py"]);
  });

  test("a malformed file imports nothing", () => {
    const { root, run, read } = notesIn();
    writeFiles(root, { "app/.ai/memory.md": "## A\na\n", "app/.ai/annotations.json": '{"files":{"a":3}}' });
    expect(run(["import", "-p", "app"])).toMatchObject({ code: 2, stderr: expect.stringContaining("files.a") });
    expect(read({}).rows).toEqual([]);
  });
});
