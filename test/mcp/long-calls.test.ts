import { expect, test } from "bun:test";
import { startHttp } from "../support/http.ts";
import { connect, ERAS, lens } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";

const root = makeWorkspace({ app: { "a.txt": "one\n" } });
const SLOW_QUERY = { name: "query", arguments: { query: "one thing" } };

/** An embedding service that never answers makes a query as long as `service_ms`. */
function hangingService(service_ms) {
  const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Promise(() => {}) });
  const config = { embeddings: { url: server.url.origin, model: "m" }, limits: { service_ms } };
  return { config, [Symbol.dispose]: () => void server.stop(true) };
}

test("a batch on stdio gets one reply that holds each answer", () => {
  const request = (id, method, params) => ({ jsonrpc: "2.0", id, method, params });
  const lines = [
    request(0, "initialize", {
      protocolVersion: "2025-03-26",
      capabilities: {},
      clientInfo: { name: "t", version: "0" },
    }),
    [{ jsonrpc: "2.0", method: "notifications/initialized" }],
    [request(1, "ping"), request(2, "tools/call", { name: "list_groups" }), 7],
  ];
  const { stdout } = lens(["mcp", root], { stdin: lines.map((line) => `${JSON.stringify(line)}\n`).join("") });
  const batches = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter(Array.isArray);
  expect(batches.map((batch) => batch.map(({ id, error }) => `${id} ${error?.code ?? "ok"}`).sort())).toEqual([
    ["1 ok", "2 ok", "null -32600"],
  ]);
});

test.each(ERAS)("%s: an unknown tool is -32602, and a long call sends progress", async (era) => {
  using service = hangingService(1500);
  await using server = await connect(root, { era, config: service.config });
  const error = await server.client.callTool({ name: "serch" }).catch((error) => error);
  expect([error.code, error.message]).toEqual([-32602, expect.stringContaining('"search"')]);
  const steps = [];
  const options = { onprogress: ({ progress }) => steps.push(progress) };
  await (era === "2025"
    ? server.client.callTool(SLOW_QUERY, undefined, options)
    : server.client.callTool(SLOW_QUERY, options));
  expect(steps[0]).toBe(1);
});

test("over HTTP, a cancellation stops that client's call and not another's with the same id", async () => {
  using service = hangingService(4000);
  await using http = await startHttp([root, "--audit"], { config: service.config });
  const [first, second] = [await http.connect(), await http.connect()];
  const stop = new AbortController();
  const cancelled = first.client.callTool(SLOW_QUERY, undefined, { signal: stop.signal }).catch(() => "cancelled");
  const other = second.text(SLOW_QUERY.name, SLOW_QUERY.arguments);
  await Bun.sleep(700);
  stop.abort();
  expect([await cancelled, await other]).toEqual(["cancelled", expect.stringContaining("a.txt")]);
  await http.stop();
  const audited = (await http.child.stderr.text()).match(/^\{.*/gm).map((line) => JSON.parse(line).ok);
  expect(audited).toEqual([false, true]);
});
