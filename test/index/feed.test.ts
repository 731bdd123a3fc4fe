import { describe, expect, test } from "bun:test";
import { appendFileSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { watchesOf } from "../../scripts/bench/harness.ts";
import { makeRepo } from "../support/git.ts";
import { call, connect } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { filler, isolated, until } from "./support.ts";

const FILES = {
  ".gitignore": "out/\n",
  "a/one.py": "def one(): pass\n",
  "a/b/two.py": "def two(): pass\n",
  ...filler(120),
};
const git = (cwd, ...args) => Bun.spawnSync(["git", ...args], { cwd }).stdout.toString();
const filesWith = async (server, query) =>
  (await server.json("search", { query, scope: "all", limit: 500 })).results.map(
    ({ project, file }) => `${project}/${file}`,
  );
const sourcesOf = async (server) => (await server.text("status", {})).match(/\b(inotify|poll)$/gm);

describe.skipIf(process.platform !== "linux")("the change feed", () => {
  test.each([
    ["inotify", {}],
    ["poll", { changes: "poll" }],
    ["poll", { limits: { watches: 6 } }],
  ])("%s with %j: after any burst of changes, answers are git's", async (source, config) => {
    const root = makeWorkspace({ "team/app": FILES });
    const app = join(root, "team/app");
    await using server = await connect(root, isolated(config));
    const folder = fc.constantFrom("a", "a/b", "c", "c/d", "out").map((path) => join(app, path));
    const file = fc.tuple(folder, fc.constantFrom("x.py", "y.py")).map((parts) => join(...parts));
    let serial = 0;
    const write = (path) => writeFiles("/", { [path]: `def marked_${serial++}(): pass\n` });
    const replace = (path) => {
      renameSync(path, join(scratchDir(), "old"));
      write(join(path, "x.py"));
    };
    const swapGroup = () => {
      const aside = join(scratchDir(), "team");
      renameSync(join(root, "team"), aside);
      Bun.spawnSync(["cp", "-r", aside, join(root, "team")]);
    };
    const step = fc.oneof(
      fc.tuple(fc.constant(write), file),
      fc.tuple(
        fc.constant((path) => writeFileSync(path, "# nothing here\n")),
        file,
      ),
      fc.tuple(fc.constant(renameSync), folder, folder),
      fc.tuple(fc.constant(replace), folder),
      fc.tuple(
        fc.constant((path) => rmSync(path, { recursive: true })),
        fc.oneof(file, folder),
      ),
      fc.tuple(
        fc.constant((rule) => writeFileSync(join(app, ".gitignore"), rule)),
        fc.constantFrom("", "c/\n", "y.py\n"),
      ),
      fc.tuple(
        fc.constant((rule) => writeFileSync(join(app, ".git/info/exclude"), rule)),
        fc.constantFrom("", "x.py\n"),
      ),
      fc.constant([
        () => git(app, "add", "-A") + git(app, "-c", "user.name=A", "-c", "user.email=a@b.c", "commit", "-m", "x"),
      ]),
      fc.constant([swapGroup]),
    );
    const property = fc.asyncProperty(fc.array(step, { maxLength: 4 }), fc.boolean(), async (steps, settles) => {
      for (const [act, ...args] of steps) await Promise.try(act, ...args).catch(() => {});
      if (settles) await Bun.sleep(60);
      const expected = git(app, "grep", "-l", "marked_") + git(app, "grep", "-l", "--untracked", "marked_");
      const files = [...new Set(expected.match(/.+/g))].sort();
      expect(await filesWith(server, "marked_")).toEqual(files.map((path) => `app/${path}`));
      const { rows } = await server.json("list_projects", { include: ["is_clean"] });
      expect(rows[0].at(-1)).toBe(git(app, "--no-optional-locks", "status", "--porcelain") === "");
      for (const path of files.slice(0, 1))
        expect(
          await server.text("find_symbol", { name: /marked_\d+/.exec(readFileSync(join(app, path), "utf8"))[0] }),
        ).toContain(path);
    });
    await fc.assert(property, { seed: 17, numRuns: 60, endOnFailure: true });
    expect(await sourcesOf(server)).toEqual([source]);
  });

  test("nothing is lost when the queue overflows", async () => {
    const root = makeWorkspace({ app: FILES });
    await using server = await connect(root, isolated());
    await Bun.sleep(70);
    await server.text("find_symbol", { name: "one", project: "app" });
    const queue = Number(readFileSync("/proc/sys/fs/inotify/max_queued_events", "utf8"));
    for (let n = 0; n < Math.min(queue, 100_000); n++) appendFileSync(join(root, `app/filler/m${n % 2}.py`), "\n");
    writeFiles(root, { "app/a/b/two.py": "def after_the_flood(): pass\n" });
    makeRepo(join(root, "late"), { "c.py": "after_the_flood()\n" });
    expect(await filesWith(server, "after_the_flood")).toEqual(["app/a/b/two.py", "late/c.py"]);
    expect(await server.text("find_symbol", { name: "after_the_flood" })).toContain("two.py");
  });

  test("a write through another link is seen at once, or by the sweep if the link is new", async () => {
    const [root, outside] = [makeWorkspace({ app: FILES }), scratchDir()];
    linkSync(join(root, "app/a/one.py"), join(outside, "early"));
    await Bun.sleep(70);
    await using server = await connect(root, isolated({ limits: { sweep_ms: 100 } }));
    const isClean = async () => (await server.json("list_projects", { include: ["is_clean"] })).rows[0].at(-1);
    const defines = async (name) =>
      (await server.text("find_symbol", { name, project: "app" })).includes(`def ${name}`);
    expect([await isClean(), await defines("one")]).toEqual([true, true]);
    writeFileSync(join(outside, "early"), "def early(): pass\n");
    expect([await isClean(), await defines("early")]).toEqual([false, true]);
    linkSync(join(root, "app/a/b/two.py"), join(outside, "late"));
    writeFileSync(join(outside, "late"), "def late(): pass\n");
    await until(() => defines("late"));
  });

  test("a change to the user's global excludes is seen", async () => {
    const root = makeWorkspace({ app: FILES });
    writeFiles(root, { "app/new.log": "needle\n" });
    const [options, HOME] = [isolated(), scratchDir()];
    await using server = await connect(root, { env: { ...options.env, HOME } });
    expect(await filesWith(server, "needle")).toEqual(["app/new.log"]);
    writeFiles(HOME, { ".config/git/ignore": "*.log\n" });
    expect(await filesWith(server, "needle")).toEqual([]);
  });

  test("only projects in use are watched, and not for ever", async () => {
    const root = makeWorkspace({ app: FILES, other: {} });
    for (let n = 0; n < 200; n++) mkdirSync(join(root, `other/d${n}`));
    await using server = await connect(root, isolated({ limits: { sweep_ms: 50, watch_idle_ms: 1500 } }));
    await server.text("search", { query: "one", project: "app" });
    expect(watchesOf(server.pid)).toBeWithin(4, 100);
    await until(() => watchesOf(server.pid) === 0);
    writeFiles(root, { "app/a/one.py": "needle\n" });
    expect(await filesWith(server, "needle")).toEqual(["app/a/one.py"]);
    expect(call(root, "status", { project: "app" }).sections[2].rows[0].at(-1)).toBe("poll");
  });
});
