import { describe, expect, test } from "bun:test";
import { chmodSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { RG } from "../../scripts/bench/harness.ts";
import { NativeEngine } from "../../src/files/ripgrep/native.ts";
import { WasmEngine } from "../../src/files/ripgrep/wasm.ts";
import { call, connect, lens } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";

const make = () =>
  makeWorkspace({ open: { "a.txt": "word\n", "gen/b.txt": "word\n" }, private: { "c.txt": "word\n" } });
const filesIn = ({ results }) => results.map(({ file }) => file);
const EVERYWHERE = { query: "word", scope: "all" };

describe("exclude", () => {
  test("takes absolute paths, ~, links and file URLs, and still takes a leading slash for the root", () => {
    const root = make();
    const HOME = scratchDir();
    symlinkSync(root, join(HOME, "code"));
    const found = (...exclude) => {
      const PROJECTS_MCP_CONFIG = join(scratchDir({ "c.json": JSON.stringify({ exclude }) }), "c.json");
      return filesIn(call(root, "search", EVERYWHERE, { env: { HOME, PROJECTS_MCP_CONFIG } }));
    };
    for (const pattern of [join(root, "private"), "~/code/private/", `file://${root}/private`, "/private"])
      expect([pattern, found(pattern)]).toEqual([pattern, ["a.txt", "gen/b.txt"]]);
    expect(found("~/code/**/gen")).toEqual(["a.txt", "c.txt"]);
    expect(found("~/code")).toEqual([]);
  });

  test("doctor names a pattern that matches nothing", () => {
    const { stdout } = lens(["doctor", "--json", "--root", make()], { config: { exclude: ["**/gen", "gen"] } });
    const finding = JSON.parse(stdout).checks.find(({ check }) => check === "exclude");
    expect(finding).toMatchObject({ state: "warn", detail: 'these match nothing: "gen"' });
  });

  test("an edit to the root's own file reaches a running server, and a broken one shows nothing", async () => {
    const root = make();
    await using server = await connect(root);
    const found = async () => filesIn(await server.json("search", EVERYWHERE));
    expect(await found()).toHaveLength(3);
    writeFiles(root, { ".project-lens.json": '{"exclude":["private","open/gen"]}' });
    expect(await found()).toEqual(["a.txt"]);
    expect(await server.error("read_file", { project: "open", relative_path: "gen/b.txt" })).toContain("excluded");
    writeFiles(root, { ".project-lens.json": "{" });
    expect(await server.error("search", EVERYWHERE)).toContain(".project-lens.json");
    rmSync(join(root, ".project-lens.json"));
    expect(await found()).toHaveLength(3);
  });
});

test("the login files and histories of a home folder are secret, and their plain namesakes are not", () => {
  const secret = [
    ".docker/config.json",
    ".kube/config",
    ".zsh_history",
    ".python_history",
    "prod.env",
    ".config/gh/hosts.yml",
    ".ssh/work",
    ".m2/settings.xml",
  ];
  const plain = [".ssh/config", ".ssh/work.pub", "app/config.json", "history.md", "src/env.ts"];
  const home = scratchDir(Object.fromEntries([...secret, ...plain].map((file) => [file, "word\n"])));
  expect(filesIn(call(home, "search", { ...EVERYWHERE, hidden: true }))).toEqual(plain);
});

test("a name is found however its accents are composed", () => {
  const root = makeWorkspace({ app: { ["café/é.txt".normalize("NFD")]: "word\n" } });
  expect(lens(["read", "app", "café/é.txt".normalize("NFC"), "--root", root]).stdout).toBe("word\n");
  expect(
    call(root, "search", { query: "word", project: "app", path_prefix: "café".normalize("NFC") }).hits_returned,
  ).toBe(1);
});

test("a file with CR line ends is named as such", async () => {
  await using server = await connect(makeWorkspace({ app: { "old.py": "import os\rdef a():\r    pass\r" } }));
  for (const [name, args] of [
    ["outline", { project: "app", relative_path: "old.py" }],
    ["find_symbol", { name: "a" }],
  ]) {
    const { content } = await server.client.callTool({ name, arguments: args });
    expect(content[0].text).toContain("CR line ends");
  }
});

test("folders that come and go during calls fail none of them", async () => {
  const root = makeWorkspace({ app: { "a.py": "def word(): pass\n" } });
  await using server = await connect(root);
  let round = 0;
  const churn = setInterval(() => {
    const folder = join(root, round % 4 < 2 ? "app/tmp" : "other");
    if (round++ % 2) return rmSync(folder, { recursive: true, force: true });
    mkdirSync(join(folder, "deep/.git"), { recursive: true });
    for (let n = 0; n < 20; n++) writeFileSync(join(folder, `deep/f${n}.py`), "word()\n");
  }, 1);
  const failures = [];
  for (let n = 0; n < 25; n++) {
    for (const [name, args] of [
      ["search", EVERYWHERE],
      ["list_projects", { include: ["is_clean"] }],
      ["trace", { symbol: "word" }],
      ["git", { project: "app", action: "status" }],
      ["query", { query: "word" }],
    ]) {
      const { content, isError } = await server.client.callTool({ name, arguments: args });
      if (isError) failures.push(`${name}: ${content[0].text}`);
    }
  }
  clearInterval(churn);
  expect(failures).toEqual([]);
});

describe("ripgrep", () => {
  const run = async (args, input) => {
    const engine = new NativeEngine(RG, new WasmEngine(1000));
    let printed = "";
    const onOutput = (chunk) => {
      printed += chunk;
    };
    const { exitCode } = await engine.run({ args, input, signal: new AbortController().signal, onOutput });
    engine.close();
    return [exitCode, printed.split("\n").length - 1];
  };

  test("takes more paths, and a longer pattern, than a command line holds", async () => {
    const path = join(
      scratchDir({ [`${"d".repeat(200)}/${"f".repeat(200)}`]: "word\n" }),
      "d".repeat(200),
      "f".repeat(200),
    );
    expect(await run(["--count", "--regexp=word"], Array(20_000).fill(path))).toEqual([0, 20_000]);
    expect(await run(["--count", `--regexp=(?x)${" ".repeat(140_000)}word`], [path])).toEqual([0, 1]);
  });

  test("version 13's message for an unreadable file is understood", () => {
    const root = make();
    const script = `#!/bin/sh\n${RG} "$@"\ncase "$*" in *a.txt*) echo "${root}/open/gen/b.txt: Permission denied (os error 13)" >&2; exit 2;; esac\n`;
    const PROJECT_LENS_RG = join(scratchDir({ rg: script }), "rg");
    chmodSync(PROJECT_LENS_RG, 0o755);
    expect(call(root, "search", EVERYWHERE, { env: { PROJECT_LENS_RG } }).partial.join()).toContain(
      "gen/b.txt could not be read",
    );
  });
});
