import { expect, test } from "bun:test";
import { chmodSync, existsSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hangingRipgrep, untilDead } from "../support/hanging-rg.ts";
import { connect, lens } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir } from "../support/scratch.ts";

const root = makeWorkspace({ app: { "a.txt": "needle\n" } });
const HIT = `${root}/app/a.txt:1:needle\n`;
const search = (env) => lens(["search", "needle", "--root", root], { env });
const sidecarIn = (cache) => join(cache, "bin", readdirSync(join(cache, "bin"))[0]);

test("the sidecar is unpacked once, privately, and replaced when tampered with", () => {
  const cache = join(scratchDir(), "cache");
  expect(search({ PROJECT_LENS_CACHE_DIR: cache })).toEqual({ code: 0, stdout: HIT, stderr: "" });
  const { ino, size } = statSync(sidecarIn(cache));
  expect([cache, sidecarIn(cache)].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o700]);
  search({ PROJECT_LENS_CACHE_DIR: cache });
  expect(statSync(sidecarIn(cache)).ino).toBe(ino);

  writeFileSync(sidecarIn(cache), `#!/bin/sh\n: > ${cache}/ran\n`);
  expect(search({ PROJECT_LENS_CACHE_DIR: cache }).stdout).toBe(HIT);
  expect([existsSync(join(cache, "ran")), statSync(sidecarIn(cache)).size]).toEqual([false, size]);
});

test("the embedded engine takes over when the sidecar cannot run or cannot be unpacked", () => {
  const cache = scratchDir();
  search({ PROJECT_LENS_CACHE_DIR: cache });
  chmodSync(sidecarIn(cache), 0o600);
  for (const env of [
    { PROJECT_LENS_CACHE_DIR: cache },
    { PROJECT_LENS_CACHE_DIR: join(root, "app/a.txt/cache") },
    { PROJECT_LENS_RG: "/no/rg" },
  ]) {
    expect(search(env)).toEqual({ code: 0, stdout: HIT, stderr: expect.stringContaining("embedded engine") });
  }
});

test("deleting the cache under a running server changes nothing", async () => {
  const cache = scratchDir();
  await using server = await connect(root, { env: { PROJECT_LENS_CACHE_DIR: cache } });
  const before = await server.text("search", { query: "needle", scope: "all" });
  rmSync(cache, { recursive: true });
  expect(await server.text("search", { query: "needle", scope: "all" })).toBe(before);
});

test("cancelling a search stops its rg, and a slow search blocks no other call", async () => {
  const rg = hangingRipgrep();
  await using server = await connect(root, rg);
  const cancel = new AbortController();
  const pending = server.client.callTool({ name: "search", arguments: { query: "x", scope: "all" } }, undefined, {
    signal: cancel.signal,
  });
  const pid = await rg.started();
  expect(await server.json("list_groups")).toEqual({ groups: [] });
  cancel.abort();
  await expect(pending).rejects.toThrow();
  await untilDead(pid);
}, 15_000);

test("a server that is told to stop takes its rg with it", async () => {
  const rg = hangingRipgrep();
  await using server = await connect(root, rg);
  const pending = server.text("search", { query: "x", scope: "all" }).catch(() => "closed");
  const pid = await rg.started();
  process.kill(server.pid, "SIGTERM");
  await untilDead(pid);
  expect(await pending).toBe("closed");
}, 15_000);

test("an rg that dies while it searches decoded text is reported", () => {
  const cache = scratchDir();
  search({ PROJECT_LENS_CACHE_DIR: cache });
  const rg = join(cache, "rg");
  const script = `#!/bin/sh\nfor last; do :; done\n[ "$last" = - ] && kill -9 $$\nexec ${sidecarIn(cache)} "$@"\n`;
  writeFileSync(rg, script, { mode: 0o700 });
  const marked = makeWorkspace({ app: { "a.txt": "\ufeffneedle\n" } });
  const { stderr } = lens(["search", "needle", "--root", marked], { env: { PROJECT_LENS_RG: rg } });
  expect(stderr).toContain("up to 1 file went unsearched");
});

test("a search that outlasts its time says so", async () => {
  await using server = await connect(root, { ...hangingRipgrep(), config: { limits: { call_ms: 300 } } });
  expect((await server.json("search", { query: "x", scope: "all" })).partial).toEqual([
    expect.stringContaining("Time ran out"),
  ]);
});
