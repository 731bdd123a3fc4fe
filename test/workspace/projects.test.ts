import { afterAll, describe, expect, test } from "bun:test";
import { mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { commitAll, git, makeRepo } from "../support/git.ts";
import { call, connect, ERAS } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";

const root = makeWorkspace(
  {
    "shop/api/cart": {
      "src/a.ts": "",
      "docs/a.md": "",
      ".github/ci.yml": "",
      ".gitignore": "dist/",
      "dist/a.js": "",
      "package.json": "{}",
    },
    "shop/api/tax": { "go.mod": "module example.com/levies\n" },
    "shop/web": {},
    "shopping/web": {},
    "Billing/Invoices": {
      "package.json": '{"name":"@acme/ledger","description":"The billing API"}',
      "tsconfig.json": "{}",
      Dockerfile: "",
      "docker-compose.yml": "",
      "README.md": Array.from({ length: 12 }, (_, line) => `line ${line + 1}\r\n`).join(""),
    },
    my_tool: {},
    ".hidden/repo": {},
    "node_modules/repo": {},
  },
  { "legacy/.svn/": "", "legacy/pom.xml": "", "empty/": "" },
);
symlinkSync(join(root, "shop"), join(root, "linked"));
git(join(root, "shop/api/tax"), ["remote", "add", "origin", "https://ada:hunter2@example.com/acme/vat-engine.git"]);
writeFiles(root, { "shop/web/draft.txt": "" });

describe.each(ERAS)("with a %s client", async (era) => {
  const server = await connect(root, { era, config: { aliases: { pay: join(root, "Billing/Invoices"), away: "/" } } });
  afterAll(server.close);
  const found = async (query) => (await server.json("find_project", { query })).matches.map(({ name }) => name);
  const pathOf = async (name) => (await server.json("project_info", { name })).absolute_path;

  test("map_workspace has three depths", async () => {
    const map = {
      "(root)": ["legacy", "my_tool"],
      Billing: ["Invoices"],
      shop: ["web"],
      "shop/api": ["cart", "tax"],
      shopping: ["web"],
    };
    expect(await server.text("map_workspace")).toBe(
      JSON.stringify({ roots: [root], total_groups: 4, total_projects: 7, map }),
    );
    expect((await server.json("map_workspace", { max_depth: 1 })).map["shop/api"]).toBe(2);
    expect((await server.json("map_workspace", { max_depth: 3 })).map["shop/api"]).toEqual({
      cart: ["docs", "src"],
      tax: [],
    });
  });

  test("list_groups has the direct parents", async () => {
    expect(await server.json("list_groups")).toEqual({ groups: ["Billing", "shop", "shop/api", "shopping"] });
  });

  test("list_projects sorts by key in any case, and orders its columns itself", async () => {
    const all = await server.json("list_projects");
    expect(all.fields).toEqual(["name", "group", "absolute_path"]);
    expect(all.rows.map(([name]) => name)).toEqual(["Invoices", "legacy", "my_tool", "cart", "tax", "web", "web"]);
    expect(
      await server.json("list_projects", { group: "SHOP", include: ["remote", "stack", "is_clean", "branch"] }),
    ).toEqual({
      fields: ["name", "group", "vcs_type", "branch", "is_clean", "stack", "remote"],
      rows: [
        ["cart", "shop/api", "git", "main", true, ["Node.js"], null],
        ["tax", "shop/api", "git", "main", true, ["Go"], "https://example.com/acme/vat-engine.git"],
        ["web", "shop", "git", "main", false, [], null],
      ],
    });
    expect((await server.json("list_projects", { include: [] })).fields).toEqual(["name", "group"]);
    expect((await server.json("list_projects", { group: "(root)", include: "branch" })).rows).toEqual([
      ["legacy", "(root)", "svn", null],
      ["my_tool", "(root)", "git", "main"],
    ]);
  });

  test("a group is taken by whole segments", async () => {
    expect(await server.error("list_projects", { group: "sho" })).toContain('Unknown group: "sho"');
    expect((await server.json("list_projects", { group: "shop/api/" })).rows).toHaveLength(2);
  });

  test("find_project goes from names to keys, remotes, manifests and typos", async () => {
    expect(await server.text("find_project", { query: "My-Tool" })).toBe(
      JSON.stringify({
        query: "My-Tool",
        matches: [{ name: "my_tool", group: "(root)", absolute_path: join(root, "my_tool") }],
      }),
    );
    expect(await found("ca")).toEqual(["cart"]);
    expect((await found("t")).slice(0, 3)).toEqual(["tax", "my_tool", "cart"]);
    expect(await found("shop api")).toEqual(["cart", "tax"]);
    for (const query of ["vat-engine", "levies"]) expect(await found(query)).toEqual(["tax"]);
    for (const query of ["billing api", "ledger", "invioces", "pay"]) expect(await found(query)).toEqual(["Invoices"]);
    for (const query of ["zzzzzz", "-"]) expect(await found(query)).toEqual([]);
  });

  test("project_info describes a project", async () => {
    expect(await server.text("project_info", { name: "invoices" })).toBe(
      JSON.stringify({
        name: "Invoices",
        group: "Billing",
        absolute_path: join(root, "Billing/Invoices"),
        vcs: { type: "git", remote: null, branch: "main", is_clean: true },
        detected_stack: ["Docker", "Node.js", "TypeScript"],
        key_files: ["Dockerfile", "docker-compose.yml", "package.json", "tsconfig.json"],
        readme_snippet: Array.from({ length: 10 }, (_, line) => `line ${line + 1}`).join("\n"),
      }),
    );
    expect(await server.json("project_info", { name: "legacy" })).toMatchObject({
      vcs: { type: "svn", remote: null, branch: null, is_clean: null },
      detected_stack: ["Java"],
      readme_snippet: null,
    });
  });

  test("a project resolves by key, name, alias or a path inside it", async () => {
    for (const name of ["Billing/Invoices", "billing/INVOICES", "PAY", join(root, "Billing/Invoices/not/yet.ts")]) {
      expect(await pathOf(name)).toBe(join(root, "Billing/Invoices"));
    }
    expect(await pathOf(join(root, "linked/web"))).toBe(join(root, "shop/web"));
  });

  test("a name that is ambiguous or unknown says what to use", async () => {
    const error = (name) => server.error("project_info", { name });
    expect(await error("web")).toContain("is ambiguous; use one of: shop/web, shopping/web");
    expect(await error("carts")).toMatch(/Project not found.*Closest matches: shop\/api\/cart/);
    expect(await error("zzzzzz")).toMatch(/Project not found.*Try find_project first/);
    for (const name of ["/etc", "~/.ssh", "away", "..", join(root, ".hidden/repo"), `${root}/shop/web-old`]) {
      expect(await error(name)).toContain("Project not found");
    }
  });

  test("a reply names a project by the shortest text that resolves", async () => {
    expect((await server.json("list_files", { project: "shop/api/tax" })).project).toBe("tax");
    expect((await server.json("list_files", { project: "SHOP/web" })).project).toBe("shop/web");
  });

  test("refresh_registry counts", async () => {
    const reply = await server.json("refresh_registry");
    expect(reply).toEqual({ scanned_roots: 1, groups: 4, projects: 7, duration_ms: Math.round(reply.duration_ms) });
  });
});

const keysOf = async (server) => (await server.json("list_projects")).rows.map(([name, group]) => `${group}/${name}`);

test("the first call after a clone, a move or a removal is right", async () => {
  const root = makeWorkspace({ a: {} }, { "deep/empty/": "" });
  await Bun.sleep(60);
  await using server = await connect(root);
  expect(await keysOf(server)).toEqual(["(root)/a"]);
  makeRepo(join(root, "deep/empty/b"));
  expect(await keysOf(server)).toEqual(["(root)/a", "deep/empty/b"]);
  renameSync(join(root, "deep/empty"), join(root, "deep/full"));
  rmSync(join(root, "a/.git"), { recursive: true });
  expect(await keysOf(server)).toEqual(["deep/full/b"]);
});

test("clones under a root that is a repository are projects, and no part of it", async () => {
  const root = makeRepo(scratchDir(), { ".gitignore": "ignored/", "top.txt": "" });
  for (const key of ["ignored", "seen", "seen/inner"]) makeRepo(join(root, key), { "x.txt": "" });
  await using server = await connect(root);
  expect((await keysOf(server)).sort()).toEqual(["(root)/ignored", "(root)/seen", `(root)/${basename(root)}`]);
  expect(await server.json("list_files", { project: root })).toEqual({
    project: basename(root),
    count: 1,
    truncated: false,
    files: ["top.txt"],
  });
  expect(await server.json("list_files", { project: "seen" })).toMatchObject({
    files: ["x.txt"],
    partial: [expect.stringContaining("nested")],
  });
  await using nested = await connect(root, { config: { nested: true } });
  expect(await keysOf(nested)).toContain("seen/inner");
});

test("a submodule is searched with its parent, under its own ignore rules", () => {
  const root = makeWorkspace({ app: { ".gitignore": "*.c" } });
  git(join(root, "app"), ["submodule", "--quiet", "add", makeRepo(scratchDir(), { ".gitignore": "*.o" }), "lib"]);
  writeFiles(root, { "app/lib/x.c": "", "app/lib/x.o": "" });
  expect(call(root, "list_files", { project: "app" }).files).toEqual(["lib/x.c"]);
  expect(call(root, "list_files", { project: "app" }, { config: { nested: true } }).files).toEqual([]);
});

test("a path in a linked worktree means that worktree, even under a dot-directory", async () => {
  const root = makeWorkspace({ app: { "a.txt": "main" } });
  const worktree = join(root, "app/.claude/worktrees/fix");
  git(join(root, "app"), ["worktree", "add", "--quiet", "-b", "fix", worktree]);
  writeFiles(worktree, { "a.txt": "fixed" });
  commitAll(worktree);
  await using server = await connect(root);
  expect((await server.json("project_info", { name: join(worktree, "a.txt") })).vcs).toMatchObject({
    branch: "fix",
    is_clean: true,
  });
  const { results } = await server.json("search", { query: "fixed", project: worktree });
  expect(await server.text("read_file", { project: results[0].project, relative_path: "a.txt" })).toBe("fixed");
  expect((await server.json("search", { query: "fixed", project: "app", hidden: true })).results).toEqual([]);
});

test("where roots give one key, both stay, prefixed by their root's name", async () => {
  const base = scratchDir();
  const roots = ["work", "home/code", "usb/code"].map((name) => join(base, name));
  for (const root of roots) makeRepo(join(root, "g/app"));
  await using server = await connect([...roots, base]);
  expect(await server.error("project_info", { name: "app" })).toEndWith("home/code/g/app, usb/code/g/app, work/g/app");
  expect((await server.json("project_info", { name: "work/g/app" })).absolute_path).toBe(join(base, "work/g/app"));
  expect(Object.keys((await server.json("map_workspace", { max_depth: 3 })).map.g)).toHaveLength(3);
});

test("exclude removes projects, files and folders from every tool", async () => {
  const files = { "keep.txt": "needle", "gen/a.txt": "needle", "a.snap": "needle", "go.mod": "" };
  const root = makeWorkspace({ "old/app": files, "(x)": files, app: files });
  symlinkSync("gen/a.txt", join(root, "app/link.txt"));
  await using server = await connect(root, {
    config: { exclude: ["old/**", "(x)", "**/gen/", "**/*.snap", "app/go.mod"] },
  });
  expect(await keysOf(server)).toEqual(["(root)/app"]);
  expect((await server.json("list_files", { project: "app" })).files).toEqual(["keep.txt"]);
  expect((await server.json("search", { query: "needle", scope: "all", glob: "*" })).files_matched).toBe(1);
  expect((await server.json("project_info", { name: "app" })).key_files).toEqual([]);
  expect(await server.error("project_info", { name: join(root, "old/app") })).toContain("Project not found");
  for (const relative_path of ["gen/a.txt", "a.snap", "link.txt"]) {
    expect(await server.error("read_file", { project: "app", relative_path })).toContain("excluded");
  }
});

test("a root with no repository is one project, unless its repositories are merely excluded", () => {
  const plain = scratchDir({ "a.txt": "" });
  expect(call(plain, "list_projects", { include: ["branch"] }).rows).toEqual([[basename(plain), "(root)", null, null]]);
  expect(call(makeWorkspace({ old: {} }), "list_projects", {}, { config: { exclude: ["old"] } }).rows).toEqual([]);
});

test("one corrupt repository does not fail a sweep", () => {
  const root = makeWorkspace({ bad: { a: "" }, good: {} }, { "hollow/.git/": "" });
  writeFiles(root, { "bad/.git/index": "DIRC junk" });
  const { rows, partial } = call(root, "list_projects", { include: ["is_clean"] });
  expect(rows.map((row) => row[3])).toEqual([null, true, null]);
  expect(partial.map((sentence) => sentence.split(":")[0])).toEqual(["bad", "hollow"]);
  expect(call(root, "list_files", { project: "bad" }).files).toEqual(["a"]);
});

test("ahead_behind and last_commit", () => {
  const root = scratchDir();
  const upstream = makeRepo(scratchDir());
  git(root, ["clone", "--quiet", upstream, "app"]);
  commitAll(join(root, "app"), "Local work");
  const [[, , aheadBehind, [sha, date, subject]]] = call(root, "list_projects", {
    include: ["last_commit", "ahead_behind"],
  }).rows;
  expect([aheadBehind, subject]).toEqual([[1, 0], "Local work"]);
  expect(git(join(root, "app"), ["rev-parse", "HEAD"])).toStartWith(sha);
  expect(Date.parse(date) / 1000).toBe(Number(git(join(root, "app"), ["log", "-1", "--format=%at"])));
});

test("a long listing is cut at a whole item, and another process serves its cursor", () => {
  const root = scratchDir();
  for (let index = 0; index < 40; index++)
    mkdirSync(join(root, `group-${index}/project-${index}/.svn`), { recursive: true });
  const options = { config: { limits: { listing_tokens: 100 } } };
  const itemsOf = {
    list_projects: (page) => page.rows,
    list_groups: (page) => page.groups,
    map_workspace: (page) => Object.entries(page.map),
  };
  for (const [tool, items] of Object.entries(itemsOf)) {
    const pages = [call(root, tool, tool === "list_projects" ? { include: [] } : {}, options)];
    expect(pages[0]).toMatchObject({ truncated: true, total: 40 });
    const args = tool === "list_projects" ? { include: [] } : {};
    while (pages.at(-1).next_cursor)
      pages.push(call(root, tool, { ...args, cursor: pages.at(-1).next_cursor }, options));
    expect(pages.flatMap(items)).toEqual(items(call(root, tool, args)));
    expect(() => call(root, tool, { ...args, cursor: `1${pages[0].next_cursor}` }, options)).toThrow("cursor");
  }
});

test("a scan that runs out of time says so", () => {
  const root = scratchDir();
  for (let index = 0; index < 3000; index++) mkdirSync(join(root, `p${index}/.svn`), { recursive: true });
  const reply = call(root, "refresh_registry", {}, { config: { limits: { call_ms: 1 } } });
  expect(reply.projects).toBeLessThan(3000);
  expect(reply.partial).toEqual([expect.stringContaining("Still looking for projects")]);
});
