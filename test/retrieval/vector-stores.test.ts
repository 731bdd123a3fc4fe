// One suite for every store. `scripts/verify/milvus.ts` starts a real Milvus and names it in LENS_TEST_MILVUS.
import { afterAll, describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { createServer } from "node:http2";
import { join } from "node:path";
import { toUnitLength } from "../../src/semantic/embedder.ts";
import { framed } from "../../src/semantic/milvus/grpc.ts";
import { encode } from "../../src/semantic/milvus/protobuf.ts";
import { VectorStores } from "../../src/semantic/vector-stores.ts";
import { openProjects } from "../graph/in-process.ts";
import { connect } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { headingsOf, PATIENT, routeOf, SHOP } from "./shop.ts";
import { tinyModel } from "./tiny-model.ts";

const address = process.env.LENS_TEST_MILVUS;
const STORES = [{ backend: "local" }, ...(address ? [{ backend: "milvus", address }] : [])];
const limits = { ...PATIENT, service_ms: 50_000 };
const embeddings = { model: tinyModel() };
const ask = (server, query) => server.text("query", { query, project: "shop" });
const unit = (...values) => toUnitLength(Float32Array.from(values));

describe.each(STORES)("the $backend store", (vector_store) => {
  const { workspace, ...lens } = openProjects({ app: {} }, { vector_store, limits });
  afterAll(() => lens[Symbol.asyncDispose]());

  /** The store's methods, in a space of their own. */
  async function open(model = crypto.randomUUID()) {
    const store = await workspace.use(VectorStores).current();
    const [project] = await workspace.registry.all(workspace.newJob());
    const args = () => [workspace.newJob(), { project, model, dimensions: 3 }];
    return {
      missing: (keys) => store.missing(...args(), keys),
      put: (vectors) => store.put(...args(), new Map(Object.entries(vectors))),
      nearest: async (...query) =>
        (await store.nearest(...args(), ...query)).map((hit) => `${hit.key} ${hit.chunk} ${hit.similarity.toFixed(1)}`),
    };
  }

  test("sees at once what was put, and only for the same model", async () => {
    const [store, other] = [await open(), await open()];
    expect(await store.missing(["a", "b-_"])).toEqual(["a", "b-_"]);
    expect(await store.nearest(unit(1, 0, 0), ["a"], 5)).toEqual([]);
    await store.put({ "b-_": [unit(1, 0, 0)] });
    expect(await store.missing(["c", "b-_", "a"])).toEqual(["c", "a"]);
    expect(await other.missing(["b-_"])).toEqual(["b-_"]);
  });

  test("gives the nearest among the keys, best first, and each once", async () => {
    const store = await open();
    const vectors = { a: [unit(0, 1, 1), unit(3, 4, 0)], b: [unit(4, 3, 0), unit(-1, 0, 0)], c: [unit(1, 0, 0)] };
    await store.put(vectors);
    await store.put(vectors);
    expect(await store.nearest(unit(1, 0, 0), ["a", "b", "none"], 2)).toEqual(["b 0 0.8", "a 1 0.6"]);
    expect(await store.nearest(unit(1, 0, 0), ["b", "c"], 9)).toEqual(["c 0 1.0", "b 0 0.8", "b 1 -1.0"]);
  });

  test("takes nothing, a vector of zeros, and thousands of keys", async () => {
    const store = await open();
    await store.put({});
    expect([await store.missing([]), await store.nearest(unit(1, 0, 0), [], 5)]).toEqual([[], []]);
    const keys = Array.from({ length: 4500 }, (_, n) => `k${n}`);
    const many = Object.fromEntries(keys.map((key, n) => [key, [unit(0, Math.cos(n), Math.sin(n))]]));
    await store.put({ ...many, k1: [unit(0, 0, 0)], k7: [unit(3, 4, 0)], k4400: [unit(1, 0, 0)] });
    expect(await store.missing([...keys, "more"])).toEqual(["more"]);
    expect(await store.nearest(unit(1, 0, 0), keys, 2)).toEqual(["k4400 0 1.0", "k7 0 0.6"]);
  });

  test("serves queries from the files as they are now", async () => {
    const root = makeWorkspace({ shop: SHOP });
    await using server = await connect(root, { config: { embeddings, vector_store, limits } });
    expect(await ask(server, "the invoice")).toStartWith("shop/mailer.py:1-3 send_receipt");
    writeFiles(join(root, "shop"), { "shop/mailer.py": `def first(): pass\n\n${SHOP["shop/mailer.py"]}` });
    expect(await ask(server, "the invoice")).toStartWith("shop/mailer.py:3-5 send_receipt");
    rmSync(join(root, "shop/shop/mailer.py"));
    const text = await ask(server, "the invoice");
    expect([routeOf(text), text]).toEqual(["semantic", expect.not.stringContaining("shop/mailer.py")]);
  });
});

describe("when Milvus fails", () => {
  const root = makeWorkspace({ shop: SHOP });
  const start = (address, more) =>
    connect(root, {
      config: { embeddings, vector_store: { backend: "milvus", address }, limits: { ...limits, ...more } },
      env: { PROJECT_LENS_MILVUS_TOKEN: "ada:sesame", PROJECT_LENS_CACHE_DIR: scratchDir() },
    });

  async function expectRanked(server, reason) {
    const text = await ask(server, "sales tax");
    expect([routeOf(text), headingsOf(text)[0]]).toEqual(["ranked", "shop/tax.py levy_for"]);
    expect(text).toContain("Semantic search is unavailable");
    expect(text).toContain(reason);
  }

  /** A gRPC server on loopback that answers every call with `answer`. */
  async function grpcServer() {
    const sessions = new Set();
    const server = createServer().on("session", (session) => sessions.add(session.on("error", () => {})));
    await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
    const fake = {
      address: `127.0.0.1:${server.address().port}`,
      answer() {},
      [Symbol.dispose]() {
        if (server.listening) server.close();
        for (const session of sessions) session.destroy();
      },
    };
    server.on("stream", (stream, headers) => fake.answer(stream.on("error", () => {}).resume(), headers));
    return fake;
  }

  const reply = (message) => (stream) => {
    stream.respond({ "content-type": "application/grpc", "grpc-status": "0" });
    stream.end(framed(encode(message)));
  };

  test("ranked search answers, and says why", async () => {
    using milvus = await grpcServer();
    await using server = await start(milvus.address);
    milvus.answer = (stream, { authorization }) =>
      stream.respond({ "grpc-status": "16", "grpc-message": `refused%20${atob(authorization)}` }, { endStream: true });
    await expectRanked(server, `Milvus at http://${milvus.address} failed (refused [REDACTED])`);
    milvus.answer = reply({ 1: { 2: "quota exceeded", 3: 9 } });
    await expectRanked(server, "quota exceeded");
    milvus.answer = (stream) => stream.session.destroy();
    await expectRanked(server, "failed");
    milvus[Symbol.dispose]();
    await expectRanked(server, "ECONNREFUSED");
  });

  test("a server that never answers is given up on", async () => {
    using milvus = await grpcServer();
    await using server = await start(milvus.address, { service_ms: 100 });
    await expectRanked(server, "no answer in time");
  });

  test("an address that is missing or malformed is named", async () => {
    for (const address of [undefined, "not an address"]) {
      await using server = await start(address);
      await expectRanked(server, '"vector_store.address"');
    }
  });
});
