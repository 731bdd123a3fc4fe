import { expect, test } from "bun:test";
import { once } from "node:events";
import { connect } from "node:net";
import { hangingRipgrep, untilDead } from "../support/hanging-rg.ts";
import { startHttp } from "../support/http.ts";
import { ERAS, lens } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";

const root = makeWorkspace({
  app: Object.fromEntries(Array.from({ length: 501 }, (_, n) => [`f${n}`, "private words"])),
});
const TOKEN = { PROJECT_LENS_HTTP_TOKEN: "s3cret-token" };
const SEARCH = {
  jsonrpc: "2.0",
  id: 1,
  method: "tools/call",
  params: { name: "search", arguments: { query: "x", scope: "all" } },
};

const post = (url, { headers, body = { jsonrpc: "2.0", id: 1, method: "ping" }, signal } = {}) =>
  fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", Accept: "application/json, text/event-stream", ...headers },
    body: typeof body === "string" ? body : JSON.stringify(body),
    signal,
  });

test.each(ERAS)("a %s client's cursor from one instance works on another", async (era) => {
  await using first = await startHttp([root]);
  await using second = await startHttp([root]);
  expect(first.url.hostname).toBe("127.0.0.1");
  await using one = await first.connect(era);
  await using other = await second.connect(era);
  const { next_cursor } = await one.json("list_files", { project: "app" });
  expect((await other.json("list_files", { project: "app", cursor: next_cursor })).files).toEqual(["f99"]);
});

test("beyond loopback it will not start without a token", () => {
  for (const flag of ["--host=0.0.0.0", "--allow-host=lens.example.com"]) {
    expect(lens(["mcp", root, "--http", flag])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("PROJECT_LENS_HTTP_TOKEN"),
    });
  }
  expect(lens(["mcp", root, "--port=1"]).stderr).toContain("goes with --http");
  expect(lens(["mcp", root, "--http", "--port=99999"]).stderr).toContain("Invalid --port");
});

test("it checks the token, Host, Origin and size, but answers a health probe", async () => {
  const options = { env: TOKEN, config: { limits: { request_bytes: 1000 } } };
  await using server = await startHttp(
    [root, "--allow-host=Lens.example.com", "--allow-origin=https://app.example.com/"],
    options,
  );
  const status = async (headers, body) =>
    (await post(server.url, { headers: { Authorization: "Bearer s3cret-token", ...headers }, body })).status;
  expect(await status({})).toBe(200);
  for (const Authorization of ["", "Bearer wrong", "s3cret-token"]) expect(await status({ Authorization })).toBe(401);
  for (const headers of [{ Host: "evil.example" }, { Origin: "https://evil.example" }, { Origin: "null" }])
    expect(await status(headers)).toBe(403);
  expect(await status({ Host: "lens.example.com:443", Origin: "https://app.example.com" })).toBe(200);
  expect([await status({}, " ".repeat(1001)), await status({}, "{")]).toEqual([413, 400]);
  expect(await (await fetch(new URL("/health", server.url))).json()).toEqual({ status: "ok" });
  expect(lens(["mcp", root, "--http", `--port=${server.url.port}`]).stderr).toContain("already in use");
});

test("past the limit on calls comes a quick refusal, and a dropped request stops its work", async () => {
  const rg = hangingRipgrep();
  await using server = await startHttp([root], { ...rg, config: { limits: { concurrent_calls: 1 } } });
  await using client = await server.connect();
  const drop = new AbortController();
  const pending = post(server.url, { body: SEARCH, signal: drop.signal }).then((reply) => reply.text());
  const pid = await rg.started();
  expect(await client.error("list_groups")).toContain("busy");
  drop.abort();
  await expect(pending).rejects.toThrow();
  await untilDead(pid);
}, 15_000);

test("told to stop, it finishes the call under way and exits 0", async () => {
  const rg = hangingRipgrep();
  await using server = await startHttp([root], { ...rg, config: { limits: { call_ms: 1000 } } });
  const pending = post(server.url, { body: SEARCH }).then((reply) => reply.text());
  await rg.started();
  expect(await server.stop()).toBe(0);
  expect(await pending).toContain("Time ran out");
});

test("--audit logs each call as a JSON line, without content", async () => {
  await using server = await startHttp([root, "--audit"]);
  await using client = await server.connect();
  await client.text("search", { query: "private", project: "app" });
  await client.error("read_file", { project: "app", relative_path: ".env" });
  await client.error("read_file", { project: "app", relative_path: 404 });
  await server.stop();
  const log = await server.child.stderr.text();
  expect(
    log
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { tool: "search", project: "app", ok: true },
    { tool: "read_file", relative_path: ".env", ok: false },
    { tool: "read_file", relative_path: "404" },
  ]);
  expect(log).not.toContain("private");
});

test("a caller that accepts any type is answered", async () => {
  await using server = await startHttp([root]);
  expect((await post(server.url, { headers: { Accept: "*/*" } })).status).toBe(200);
  expect((await post(server.url, { headers: { Accept: "text/html" } })).status).toBe(406);
});

test("null is taken for no arguments, as on stdio", async () => {
  await using server = await startHttp([root]);
  const body = { ...SEARCH, params: { name: "list_projects", arguments: null } };
  expect(await (await post(server.url, { body })).text()).toContain("absolute_path");
});

test("a body that never ends is refused, and gives up its place", async () => {
  await using server = await startHttp([root], { config: { limits: { concurrent_calls: 1, request_ms: 500 } } });
  const stalled = connect(Number(server.url.port), server.url.hostname);
  stalled.write("POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n{");
  expect(String(await once(stalled, "data"))).toStartWith("HTTP/1.1 408");
  expect((await post(server.url)).status).toBe(200);
  stalled.destroy();
});

test.each(ERAS)("a %s client's call that outlasts shutdown_ms is cancelled, and still audited", async (era) => {
  const rg = hangingRipgrep();
  await using server = await startHttp([root, "--audit"], { ...rg, config: { limits: { shutdown_ms: 500 } } });
  await using client = await server.connect(era);
  client.text("search", SEARCH.params.arguments).catch(() => {});
  const pid = await rg.started();
  expect(await server.stop()).toBe(0);
  await untilDead(pid);
  expect(JSON.parse(await server.child.stderr.text())).toMatchObject({ tool: "search", ok: false });
});
