import { afterAll, expect, test } from "bun:test";
import { existsSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { call, lens } from "../support/lens.ts";
import { TOKENS } from "../support/projects.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { serve } from "./launch.ts";
import { makeShop } from "./shop.ts";

const root = makeShop();
const config = { allow_writes: true, exclude: ["shop/cart/docs/**"], limits: { request_bytes: 2000 } };
const server = await serve(root, { config });
afterAll(server.stop);

const json = async (tool, args) => (await server.post(tool, args)).json();
const failure = async (response) => [response.status, (await response.json()).error];

test("a tool answers with the data that `call` prints", async () => {
  const args = { query: "levy", scope: "all" };
  expect(await json("search", args)).toEqual(call(root, "search", args));
  expect(await json("read_file", { project: "ledger", relative_path: "go.mod" })).toBe("module example.com/ledger\n");
  expect(await json("list_groups", "")).toEqual({ groups: ["shop", "tools"] });
});

test("bad requests get a status and a sentence", async () => {
  expect(await failure(await server.post("read_file", { project: "cart" }))).toEqual([
    400,
    expect.stringContaining('"relative_path" is required'),
  ]);
  expect(await failure(await server.post("search", "{"))).toEqual([400, expect.stringContaining("not valid JSON")]);
  expect((await server.post("search", { query: "x".repeat(2000) })).status).toBe(413);
  expect((await server.post("constructor")).status).toBe(404);
  expect((await fetch(`${server.origin}/package.json`)).status).toBe(404);
  const headers = { authorization: `Bearer ${server.token}` };
  expect((await fetch(`${server.origin}/api/explorer/reindex`, { headers })).status).toBe(405);
});

test("the API needs the token, this machine's name and its own origin", async () => {
  expect(server.address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[0-9a-f]{48}$/);
  expect((await fetch(`${server.origin}/api/list_groups`, { method: "POST" })).status).toBe(401);
  expect((await server.post("list_groups", {}, { authorization: "Bearer wrong" })).status).toBe(401);
  expect((await server.post("list_groups", {}, { host: "rebound.example" })).status).toBe(403);
  expect((await server.post("list_groups", {}, { origin: "https://other.example" })).status).toBe(403);
  expect((await fetch(server.origin, { headers: { host: "rebound.example" } })).status).toBe(403);
});

test("every reply has a strict policy and no CORS header", async () => {
  const preflight = { method: "OPTIONS", headers: { origin: "https://other.example" } };
  const replies = [fetch(server.origin), server.post("list_groups"), fetch(`${server.origin}/api/search`, preflight)];
  for (const { headers } of await Promise.all(replies)) {
    expect([...headers.keys()].filter((name) => name.startsWith("access-control"))).toEqual([]);
    const policy = headers.get("content-security-policy");
    expect(policy).toStartWith("default-src 'none';");
    expect(new Set(policy.split("; ").flatMap((rule) => rule.split(" ").slice(1)))).toEqual(
      new Set(["'none'", "'self'"]),
    );
  }
  expect(await (await fetch(server.origin)).text()).not.toContain(server.token);
});

test("the tools that write into repositories are not offered, even with writes on", async () => {
  expect((await server.post("write_file", { project: "cart", relative_path: "x", content: "x" })).status).toBe(404);
  expect((await server.post("scaffold_project", { group: "shop", name: "x" })).status).toBe(404);
  expect([existsSync(join(root, "shop/cart/x")), existsSync(join(root, "shop/x"))]).toEqual([false, false]);
});

test("the explorer's own routes go through the gate", async () => {
  const cart = writeFiles(join(root, "shop/cart"), { "leak.txt": `key ${TOKENS.aws}\n` });
  symlinkSync(join(root, "shop/tax/index.ts"), join(cart, "outside.ts"));
  const read = (relative_path) => json("explorer/file", { project: "cart", relative_path });
  expect((await read("leak.txt")).text).toBe("key [REDACTED]\n");
  expect((await read(".env")).error).toContain("Refusing to read a secret-pattern file");
  expect((await read(".git/config")).error).toContain("Refusing");
  expect((await read("../tax/index.ts")).error).toContain("escapes the project root");
  expect((await read("outside.ts")).error).toContain("(symlink)");
  expect((await read("docs/guide.md")).error).toContain("excluded");
  const listed = (await json("list_files", { project: "cart" })).files;
  for (const weigh of [false, true]) {
    expect((await json("explorer/tree", { project: "cart", weigh })).files.map(([path]) => path)).toEqual(listed);
  }
});

test("a file of more lines than a browser can lay out is cut, and says so", async () => {
  writeFiles(join(root, "tools/ledger"), { "long.txt": "\n".repeat(500_001), "full.txt": "\n".repeat(500_000) });
  const read = (relative_path) => json("explorer/file", { project: "ledger", relative_path });
  const long = await read("long.txt");
  expect([long.text.length, long.partial]).toEqual([500_000, [expect.stringContaining("first 500000 lines")]]);
  expect((await read("full.txt")).partial).toBeUndefined();
});

test("the token is kept, privately, in the data directory; a signal stops the server cleanly", async () => {
  const data = join(scratchDir(), "data");
  const first = await serve(root, { env: { PROJECT_LENS_DATA_DIR: data } });
  expect(await first.stop()).toBe(0);
  expect(readFileSync(join(data, "explorer-token"), "utf8").trim()).toBe(first.token);
  expect(statSync(join(data, "explorer-token")).mode & 0o077).toBe(0);
  expect(first.token).not.toBe(server.token);
});

test.each([
  [["--port", new URL(server.origin).port], {}, "is already in use; choose another with --port"],
  [["--port", "http"], {}, "Invalid --port"],
  [["--port", "0"], { LENS_CORTEX_URL: "localhost:8080" }, "LENS_CORTEX_URL must be"],
  [["--port", "0"], { LENS_CORTEX_URL: "http://localhost;script-src" }, "LENS_CORTEX_URL must be"],
])("start-up fails clearly (%#)", (args, env, message) => {
  const { code, stdout, stderr } = lens(["serve", root, ...args], { env });
  expect([code, stdout, stderr]).toEqual([2, "", expect.stringContaining(message)]);
});
