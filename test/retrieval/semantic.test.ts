import { describe, expect, test } from "bun:test";
import { basename } from "node:path";
import { connect } from "../support/lens.ts";
import { makeWorkspace, TOKENS } from "../support/projects.ts";
import { scratchDir } from "../support/scratch.ts";
import { endpoint, runIn, serve, withConfig } from "./services.ts";
import { headingsOf, routeOf, SHOP } from "./shop.ts";
import { tinyModel, tinyModelFiles } from "./tiny-model.ts";

const root = makeWorkspace({
  shop: SHOP,
  guarded: {
    ".project-context/config.yml": "sources:\n  semanticExclude: [customers]\nembeddings: {provider: none}\n",
    "customers/list.py": "def kept_by_project(): return 'tax'\n",
    "hr/pay.py": "def kept_by_user(): return 'tax'\n",
    "open.py": `def sent():\n    return "tax", "${TOKENS.github}"\n`,
    "credentials.py": "def kept_by_gate(): return 'tax'\n",
  },
});
const ask = (server, query, args) => server.text("query", { query, project: "shop", ...args });
const run = (args, options) => runIn(root, args, options);

describe("a static model", () => {
  test("is installed from a folder, finds what shares no word with the query, and is removed", async () => {
    const options = withConfig({}, { PROJECT_LENS_DATA_DIR: scratchDir() });
    await using server = await connect(root, options);
    expect(await ask(server, "import duty", { mode: "semantic" })).toContain("no model is installed");
    expect(headingsOf(await ask(server, "duty owed"))).toEqual([]);

    const folder = tinyModel();
    expect((await run(["model", "install", folder], options)).stdout).toContain(`${basename(folder)}, 4 dimensions`);
    const text = await ask(server, "duty owed");
    expect([routeOf(text), headingsOf(text)[0]]).toEqual(["semantic", "shop/tax.py levy_for"]);
    expect(routeOf(await ask(server, "sales tax", { mode: "ranked" }))).toBe("ranked");
    expect(await server.text("brief", { task: "persevere", project: "shop" })).toContain("shop/backoff.py");

    await run(["model", "remove"], options);
    expect(routeOf(await ask(server, "sales tax"))).toBe("ranked");
  });

  test("adds what the words miss, and does not displace what they find", async () => {
    const root = makeWorkspace({
      shop: {
        "a.py": "def f(): return levy\n",
        "b.py": "def g(): return owed\n",
        "c.py": "def h(): return late, tax, retry, receipt\n",
      },
    });
    await using server = await connect(root, withConfig({ embeddings: { model: tinyModel() } }));
    expect(headingsOf(await ask(server, "late tax"))).toEqual(["c.py h", "a.py f"]);
    expect(headingsOf(await ask(server, "duty still owed"))).toEqual(["b.py g", "a.py f", "c.py h"]);
    expect(headingsOf(await ask(server, "duty owed", { mode: "ranked" }))).toEqual(["b.py g"]);
  });

  test("is fetched from a hub, and a bad one never replaces it", async () => {
    const files = tinyModelFiles();
    using hub = serve(({ url }) => {
      const file = files[new URL(url).pathname.replace("/acme/tiny/resolve/main/", "")];
      return new Response(file, { status: file ? 200 : 404 });
    });
    const options = withConfig({}, { PROJECT_LENS_DATA_DIR: scratchDir(), HF_ENDPOINT: hub.url.origin });
    expect((await run(["model", "install", "acme/tiny"], options)).code).toBe(0);
    const cutShort = tinyModel({ "model.safetensors": files["model.safetensors"].subarray(0, -2) });
    for (const [source, reason] of [
      ["acme/other", "404"],
      [cutShort, "cut short"],
      ["../x y", "neither a folder"],
    ]) {
      const { code, stderr } = await run(["model", "install", source], options);
      expect([code, stderr]).toEqual([2, expect.stringContaining(reason)]);
    }
    expect(JSON.parse((await run(["model", "--json"], options)).stdout).model).toBe("acme/tiny");
  });

  test("embeds ahead, and only once", async () => {
    const options = withConfig({ embeddings: { model: tinyModel() } });
    const embed = async () => JSON.parse((await run(["model", "embed", "-p", "shop", "--json"], options)).stdout);
    expect([await embed(), await embed()]).toEqual([
      { files: 8, embedded: 8 },
      { files: 8, embedded: 0 },
    ]);
  });
});

describe("an endpoint", () => {
  test.each([
    ["ollama", "/api/embed"],
    ["openai", "/v1/embeddings"],
  ])("%s is sent each chunk once, with the key", async (provider, path) => {
    using remote = endpoint();
    const config = { embeddings: { provider, url: remote.url, model: "m" } };
    await using server = await connect(root, withConfig(config, { PROJECT_LENS_EMBEDDINGS_KEY: "k" }));
    expect(headingsOf(await ask(server, "duty owed"))[0]).toBe("shop/tax.py levy_for");
    expect([[...remote.paths], [...remote.keys]]).toEqual([[path], ["Bearer k"]]);
    remote.texts.length = 0;
    expect(headingsOf(await ask(server, "the invoice"))[0]).toBe("shop/mailer.py send_receipt");
    expect(remote.texts).toEqual(["the invoice"]);
  });

  test("is sent nothing that is excluded or secret, though words still find the excluded", async () => {
    using remote = endpoint();
    const config = { embeddings: { url: remote.url, model: "m" }, semantic_exclude: ["hr/**"] };
    await using server = await connect(root, withConfig(config));
    expect(headingsOf(await ask(server, "duty owed", { project: "guarded" }))).toEqual(["open.py sent"]);
    expect(headingsOf(await ask(server, "what is kept", { project: "guarded" }))).toHaveLength(2);
    expect(remote.texts.join()).toContain("[REDACTED]");
    expect(remote.texts.join()).not.toMatch(/kept_by|ghp_/);
  });

  test("that fails leaves the ranking by words, which says why, until it is back", async () => {
    using remote = endpoint();
    using elsewhere = endpoint();
    const config = { embeddings: { url: remote.url, model: "m" } };
    await using server = await connect(root, withConfig(config, { PROJECT_LENS_EMBEDDINGS_KEY: "sesame" }));
    for (const [fault, reason] of [
      [() => new Response("bad key sesame", { status: 401 }), "status 401: bad key [REDACTED]"],
      [() => new Response("<html>"), "not JSON"],
      [() => Response.json({ data: [] }), "one vector for each text"],
      [() => Response.redirect(elsewhere.url, 307), "failed"],
      [(input) => input.length > 1 && new Response("busy", { status: 503 }), "status 503"],
    ]) {
      remote.fault = fault;
      const text = await ask(server, "sales tax");
      expect([routeOf(text), headingsOf(text)[0]]).toEqual(["ranked", "shop/tax.py levy_for"]);
      expect(text).toContain("Semantic search is unavailable");
      expect(text).toContain(reason);
    }
    expect(elsewhere.texts).toEqual([]);
    remote.fault = undefined;
    expect(routeOf(await ask(server, "sales tax"))).toBe("semantic");
  });

  test("that never answers is given up on", async () => {
    using remote = endpoint();
    remote.fault = () => new Promise(() => {});
    const config = { embeddings: { url: remote.url, model: "m" }, limits: { service_ms: 50 } };
    await using server = await connect(root, withConfig(config));
    expect(await ask(server, "sales tax")).toMatch(/^shop\/tax\.py.*no answer in time/s);
  });
});

test("doctor tries the model", async () => {
  using remote = endpoint();
  const finding = async (config) => {
    const { checks } = JSON.parse((await run(["doctor", "--json"], withConfig(config))).stdout);
    const { state, detail } = checks.find(({ check }) => check === "embeddings");
    return `${state}: ${detail}`;
  };
  const embeddings = { url: remote.url, model: "m" };
  expect(await finding({ embeddings })).toBe(`ok: m at ${remote.url}, 4 dimensions, kept in the local cache`);
  remote.fault = () => new Response("no such model", { status: 404 });
  expect(await finding({ embeddings })).toBe(`fail: m at ${remote.url} failed (status 404: no such model)`);
});
