import { afterAll, expect, test } from "bun:test";
import { checkBearerToken, checkHost, checkOrigin, listen, readBody } from "../../src/base/http-guards.ts";

const server = listen(0, async (request) => {
  try {
    checkHost(request);
    checkOrigin(request);
    checkBearerToken(request, "s3cret");
    return new Response(await readBody(request, 10));
  } catch ({ message, status, headers }) {
    return new Response(message, { status, headers });
  }
});
afterAll(() => server.stop(true));

const post = (headers, body = "") =>
  fetch(server.url, {
    method: "POST",
    body,
    keepalive: false,
    headers: { authorization: "Bearer s3cret", ...headers },
  });

test.each([
  [{}, 200],
  [{ host: "LOCALHOST:8000" }, 200],
  [{ host: "[::1]" }, 200],
  [{ host: "rebound.example" }, 403],
  [{ host: "localhost.rebound.example" }, 403],
  [{ host: "127.0.0.1.rebound.example:80" }, 403],
  [{ origin: server.url.origin }, 200],
  [{ origin: "http://127.0.0.1:1" }, 403],
  [{ origin: "https://other.example" }, 403],
  [{ origin: "null" }, 403],
  [{ authorization: "bearer s3cret" }, 200],
  [{ authorization: "Bearer s3cre" }, 401],
  [{ authorization: "Bearer " }, 401],
  [{ authorization: "s3cret" }, 401],
])("headers %j give %d", async (headers, status) => {
  expect((await post(headers)).status).toBe(status);
});

test("a body is bounded whether or not it declares its length", async () => {
  const inChunks = (...chunks) => ReadableStream.from(chunks.map((chunk) => Buffer.from(chunk)));
  expect(await (await post({}, "é2345678!")).text()).toBe("é2345678!");
  expect((await post({}, "é23456789!")).status).toBe(413);
  expect(await (await post({}, inChunks("12345", "67890"))).text()).toBe("1234567890");
  expect((await post({}, inChunks("123456", "789012"))).status).toBe(413);
});

test("a busy port is named, with the way out", () => {
  expect(() => listen(server.port, () => {})).toThrow(`Port ${server.port} is already in use`);
});

test("an address that this machine lacks is named, not the port", () => {
  expect(() => listen(0, () => {}, "203.0.113.9")).toThrow('"203.0.113.9" is not an address of this machine');
});
