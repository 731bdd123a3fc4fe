import { describe, expect, test } from "bun:test";
import { connect } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir } from "../support/scratch.ts";
import { endpoint, runIn, serve, withConfig } from "./services.ts";
import { routeOf } from "./shop.ts";
import { tinyModelFiles } from "./tiny-model.ts";

const LONG = `def long():\n${"    step = 'a receipt of many words'\n".repeat(25)}    return 'the very end'\n`;
const root = makeWorkspace({
  shop: {
    ...Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`m${n}.py`, `def f${n}():\n    return "tax ${n}"\n`])),
    "odd.py": "def odd():\n    return 'poison'\n",
    "long.py": LONG,
  },
});
const status = (status, headers) => new Response("no", { status, headers });
const served = (service, { model = "m", limits, env } = {}) =>
  withConfig({ embeddings: { provider: "ollama", url: service.url, model }, limits }, env);

async function ask(options) {
  await using server = await connect(root, options);
  return await server.text("query", { query: "duty owed", project: "shop" });
}

describe("an embedding service", () => {
  test("on loopback is never reached through a proxy", async () => {
    using service = endpoint();
    using proxy = endpoint();
    expect(routeOf(await ask(served(service, { env: { HTTP_PROXY: proxy.url, http_proxy: proxy.url } })))).toBe(
      "semantic",
    );
    expect(proxy.texts).toEqual([]);
  });

  test.each([429, 500, 503])("that answers %d twice gets the whole text again", async (code) => {
    using service = endpoint();
    let left = 2;
    service.fault = (input) => input.join().includes("receipt") && left-- > 0 && status(code, { "retry-after": "0" });
    expect(routeOf(await ask(served(service)))).toBe("semantic");
    expect(service.texts.join()).toContain("the very end");
  });

  test("that takes ten texts gets smaller batches, and a text that it refuses is skipped and named", async () => {
    using service = endpoint();
    service.fault = (input) => (input.length > 10 || input.join().includes("poison")) && status(400);
    const text = await ask(served(service));
    expect([routeOf(text), service.texts.filter((sent) => sent.includes("tax ")).length]).toEqual(["semantic", 20]);
    expect(text).toMatch(/odd\.py has a passage that the model refused/);
  });

  test("is not hung up on while it loads its model", async () => {
    const loaded = Promise.withResolvers();
    let first;
    await using slow = serve(async (request) => {
      first ??= request.signal;
      await loaded.promise;
      return Response.json({ embeddings: [[1]] });
    });
    await using server = await connect(root, served({ url: slow.url.origin }, { limits: { service_ms: 100 } }));
    expect(await server.text("query", { query: "duty owed", project: "shop" })).toContain("no answer in time");
    await Bun.sleep(100);
    expect(first.aborted).toBe(false);
    loaded.resolve();
  });

  test("with nomic-embed-text gets that model's prefixes", async () => {
    using service = endpoint();
    await ask(served(service, { model: "nomic-embed-text:latest" }));
    expect(service.texts[0]).toBe("search_query: duty owed");
    expect(service.texts.slice(1).filter((text) => !text.startsWith("search_document: "))).toEqual([]);
  });
});

test("model install sends HF_TOKEN, and takes the sentence-transformers layout", async () => {
  const { "config.json": config, ...rest } = tinyModelFiles();
  const files = {
    "config_sentence_transformers.json": config,
    ...Object.fromEntries(Object.entries(rest).map(([name, bytes]) => [`0_StaticEmbedding/${name}`, bytes])),
  };
  await using hub = serve(({ url, headers }) => {
    const file = files[url.split("/resolve/main/")[1]];
    return headers.get("authorization") !== "Bearer hf_x" ? status(401) : file ? new Response(file) : status(404);
  });
  const install = (source, env) =>
    runIn(root, ["model", "install", source], {
      env: { PROJECT_LENS_DATA_DIR: scratchDir(), HF_ENDPOINT: hub.url.origin, ...env },
    });
  expect((await install("acme/tiny")).stderr).toContain("HF_TOKEN");
  expect((await install("acme/tiny", { HF_TOKEN: "hf_x" })).stdout).toContain("4 dimensions");
  expect((await install(scratchDir(files))).stdout).toContain("4 dimensions");
});

test.each([403, 429, 503])("update names a %d, and does not say that there is no release", async (code) => {
  await using releases = serve(() => status(code));
  const { stderr } = await runIn(root, ["update", "--check"], {
    env: { PROJECT_LENS_RELEASE_URL: releases.url.origin },
  });
  expect(stderr).toContain(`answered ${code}`);
});
