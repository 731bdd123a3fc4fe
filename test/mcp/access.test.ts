import { expect, test } from "bun:test";
import { linkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { git, makeRepo } from "../support/git.ts";
import { startHttp } from "../support/http.ts";
import { connect, ERAS, lens } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir, scratchRoot } from "../support/scratch.ts";

const root = makeWorkspace(
  { "shop/cart": { "a.txt": "needle" }, "shop/private": { "b.txt": "needle private" } },
  { "hollow/.git/": "" },
);
const elsewhere = makeRepo(scratchDir(), { "c.txt": "needle" });
symlinkSync("a.txt", join(root, "shop/cart/soft.txt"));
linkSync(join(root, "shop/private/b.txt"), join(root, "shop/cart/hard.txt"));
git(join(root, "shop/cart"), ["remote", "add", "origin", "/srv/git/cart.git"]);
const aliases = { store: join(root, "shop/cart"), docs: elsewhere, hollow: join(root, "hollow") };
const READ = { project: "store", relative_path: "a.txt" };

test("aliases mode shows only the aliases, and never an absolute path", async () => {
  await using server = await connect(root, { config: { access: "aliases", aliases, allow_writes: true } });
  expect(await server.json("map_workspace")).toMatchObject({
    roots: [],
    map: { "(root)": ["docs", "hollow", "store"] },
  });
  const replies = [
    await server.text("list_projects"),
    await server.text("list_projects", { include: ["remote", "is_clean"] }),
    await server.text("find_project", { query: "store" }),
    await server.text("project_info", { name: "STORE" }),
    await server.text("search", { query: "needle", scope: "all" }),
    await server.error("project_info", { name: "privat" }),
  ];
  for (const leak of [scratchRoot, "/srv", "private", "cart"]) expect(replies.join()).not.toContain(leak);
  for (const name of ["private", "cart", "shop/cart", aliases.store])
    expect(await server.error("project_info", { name })).toContain("Project not found");
  expect(await server.error("scaffold_project", { group: "(root)", name: "x" })).toContain("not found");
});

test("aliases mode refuses symlinks and hard links, and needs no roots but does need aliases", async () => {
  await using server = await connect([], { config: { access: "aliases", aliases } });
  expect(await server.text("read_file", READ)).toBe("needle");
  expect(await server.error("read_file", { ...READ, relative_path: "soft.txt" })).toContain("symlink");
  expect(await server.error("read_file", { ...READ, relative_path: "hard.txt" })).toContain("hard link");
  expect(await server.json("list_files", { project: "store" })).toMatchObject({
    files: ["a.txt"],
    partial: [expect.stringContaining("hard-linked")],
  });
  expect(lens(["mcp", root], { config: { access: "aliases" } }).stderr).toContain("invalid");
});

test.each(ERAS)("select mode on stdio lasts for a %s client's connection", async (era) => {
  const options = { era, config: { access: "select", aliases } };
  await using server = await connect([], options);
  const searched = async () =>
    (await server.json("search", { query: "needle", scope: "all" })).results.map(({ project }) => project);
  expect(await server.error("read_file", READ)).toContain("not selected");
  expect([await searched(), (await server.json("list_projects")).rows.length]).toEqual([[], 3]);
  expect(await server.json("access", { action: "select", project: "Store" })).toEqual({
    total: 3,
    truncated: false,
    fields: ["project", "selected", "expires"],
    rows: [
      ["docs", false, null],
      ["hollow", false, null],
      ["store", true, expect.any(String)],
    ],
  });
  expect(await searched()).toEqual(["store"]);
  await using stranger = await connect([], options);
  expect(await stranger.error("read_file", READ)).toContain("not selected");
  await server.json("access", { action: "select", project: "docs" });
  await server.json("access", { action: "release", project: "store" });
  expect(await searched()).toEqual(["docs"]);
  await server.json("access", { action: "reset" });
  expect(await searched()).toEqual([]);
  expect(await server.error("access", { action: "select" })).toContain('"project" is required');
});

test("a selection expires", async () => {
  await using server = await connect([], { config: { access: "select", aliases, limits: { selection_ms: 1 } } });
  await server.json("access", { action: "select", project: "store" });
  await Bun.sleep(5);
  expect(await server.error("read_file", READ)).toContain("expired");
});

test.each([
  ["token", { PROJECT_LENS_HTTP_TOKEN: "shared" }],
  ["data directory", { PROJECT_LENS_DATA_DIR: scratchDir() }],
])("over HTTP a grant works on every instance that shares the %s, and no other", async (_shared, env) => {
  const config = { access: "select", aliases };
  await using first = await startHttp([], { config, env });
  await using second = await startHttp([], { config, env });
  await using foreign = await startHttp([], { config });
  const [one, other, stranger] = [await first.connect(), await second.connect("2026-07-28"), await foreign.connect()];
  expect((await one.client.listTools()).tools.every(({ inputSchema }) => inputSchema.properties.grant)).toBe(true);
  const { grant } = await one.json("access", { action: "select", project: "store" });
  expect(await other.text("read_file", { ...READ, grant })).toBe("needle");
  expect(await one.error("read_file", READ)).toContain("not selected");
  expect(await other.error("list_files", { project: "docs", grant })).toContain("not selected");
  const forged = `${Buffer.from('[["docs",9e15]]').toString("hex")}.${grant.split(".")[1]}`;
  expect(await other.error("list_files", { project: "docs", grant: forged })).toContain("grant is not valid");
  expect(await stranger.error("read_file", { ...READ, grant })).toContain("grant is not valid");
  await Promise.all([one, other, stranger].map(({ close }) => close()));
});

test("a person at the shell need not select", () => {
  expect(lens(["read", "store", "a.txt"], { config: { access: "select", aliases } }).stdout).toBe("needle");
});
