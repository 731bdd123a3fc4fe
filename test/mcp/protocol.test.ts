import { afterAll, describe, expect, test } from "bun:test";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { connect, ERAS, environment, executable, lens } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir } from "../support/scratch.ts";

const root = makeWorkspace({ "shop/app": { "a.txt": "one\nOne\n404\n", "gen/b.txt": "one\n" } });

describe.each(ERAS)("with a %s client", async (era) => {
  const server = await connect(root, { era, config: { allow_writes: true } });
  afterAll(server.close);
  const { tools } = await server.client.listTools();
  const hits = async (args) => (await server.json("search", { query: "one", project: "app", ...args })).hits_returned;

  test("schemas are flat, typed and described", () => {
    expect(tools.length).toBeWithin(11, 40);
    expect(JSON.stringify(tools)).not.toMatch(/"(\$ref|\$schema|anyOf|oneOf|allOf|outputSchema)"/);
    for (const { name, description, inputSchema } of tools) {
      expect(`mcp__project-lens__${name}`.length).toBeLessThan(60);
      expect([typeof description, inputSchema.type]).toEqual(["string", "object"]);
      for (const parameter of Object.values(inputSchema.properties)) {
        expect([typeof parameter.type, typeof parameter.description]).toEqual(["string", "string"]);
        if (parameter.type === "array") expect(parameter.items.type).toBe("string");
      }
    }
  });

  test("only the writing tools are marked as writing, and the entry tools load up front", () => {
    const names = (wanted) =>
      tools
        .filter(wanted)
        .map(({ name }) => name)
        .filter((name) => name !== "save_note");
    expect(names(({ annotations }) => annotations.readOnlyHint !== true)).toEqual(["write_file", "scaffold_project"]);
    expect(names(({ _meta }) => _meta?.["anthropic/alwaysLoad"])).toContainValues(["find_project", "search"]);
  });

  test("the tools that load up front fit their token budget", () => {
    const preloaded = tools.filter((tool) => tool._meta?.["anthropic/alwaysLoad"]);
    expect(countTokens(JSON.stringify(preloaded) + server.client.getInstructions())).toBeLessThanOrEqual(1700);
  });

  test("the instructions are short and start with the gist", () => {
    const instructions = server.client.getInstructions();
    expect(instructions.length).toBeLessThan(1000);
    expect(instructions.slice(0, 512)).toContain("find_project");
  });

  test("a reply is one text block", async () => {
    const reply = await server.client.callTool({ name: "list_groups" });
    expect(reply.content).toEqual([{ type: "text", text: '{"groups":["shop"]}' }]);
    expect(reply.structuredContent).toBeUndefined();
  });

  test("arguments are taken as models send them", async () => {
    expect(await hits({ limit: "1" })).toBe(1);
    expect(await hits({ ignore_case: "true" })).toBe(3);
    expect(await hits({ ignore_case: "False", query: 404 })).toBe(1);
    for (const exclude of ['["gen"]', "gen", ["", "gen"]]) expect(await hits({ exclude })).toBe(1);
    for (const empty of [null, "", []])
      expect(await hits({ group: empty, glob: empty, limit: empty, exclude: empty, hidden: empty })).toBe(2);
    for (const include of [null, ""])
      expect((await server.json("list_projects", { include })).fields).toContain("absolute_path");
  });

  test.each([
    [{ limit: 0 }, /"limit".*1 to 500/],
    [{ limit: "501" }, /"limit"/],
    [{ limit: 1.5 }, /"limit".*integer/],
    [{ context_lines: 4 }, /"context_lines"/],
    [{ hidden: "maybe" }, /"hidden".*true or false/],
    [{ query: "" }, /"query" is required/],
    [{ query: { a: 1 } }, /"query".*string/],
    [{ project: null, scope: "some" }, /"scope".*one of all/],
    [{ limt: 5 }, /Unknown parameter "limt".*"limit"/],
    [{ constructor: 5 }, /Unknown parameter "constructor"/],
  ])("%j is an error that names the parameter", async (args, message) => {
    expect(await server.error("search", { query: "one", project: "app", ...args })).toMatch(message);
  });

  test("an unknown tool is an error, and resources can be listed", async () => {
    expect((await server.text("serach", {}).catch((error) => error)).message).toContain('Did you mean "search"?');
    expect((await server.client.listResources()).resources).toBeArray();
  });
});

const request = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params });
const initialize = (id, protocolVersion = "2025-06-18") =>
  request(id, "initialize", { protocolVersion, capabilities: {}, clientInfo: { name: "test", version: "0" } });

function converse(lines, { args = ["mcp", root], ...options } = {}) {
  const { code, stdout } = lens(args, { stdin: lines.join("\n"), ...options });
  const replies = stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  expect([code, ...new Set(replies.map(({ jsonrpc }) => jsonrpc))]).toEqual([0, "2.0"]);
  return replies;
}

test("requests already read are answered after stdin closes, and then it exits 0", () => {
  const replies = converse(
    [initialize(1), request(2, "tools/call", { name: "search", arguments: { query: "404", scope: "all" } })],
    { config: { unknown: 1 } },
  );
  expect(JSON.parse(replies[1].result.content[0].text).hits_returned).toBe(1);
});

test.each(["2024-11-05", "2025-03-26", "2025-11-25"])("speaks %s", (version) => {
  expect(converse([initialize(1, version)])[0].result.protocolVersion).toBe(version);
});

test("an unknown version, or server/discover first, still leads to a handshake", () => {
  expect(converse([initialize(1, "2026-01-01")])[0].result.protocolVersion).toBe("2025-11-25");
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  for (const params of [{ _meta }, {}]) {
    const replies = converse([request(1, "server/discover", params), initialize(2), request(3, "tools/list")]);
    expect(replies.map(({ id }) => id).sort()).toEqual([1, 2, 3]);
    expect(replies.find(({ id }) => id === 3).result.tools).not.toBeEmpty();
  }
});

test("malformed and oversized messages are answered, and never end the server", () => {
  const huge = JSON.stringify({ method: "tools/call", params: { name: "x".repeat(1_000_000) }, jsonrpc: "2.0", id: 4 });
  const lines = [
    initialize(1),
    "not json",
    "",
    '{"id":2}',
    "null",
    request(3, "no/such"),
    huge,
    request(5, "tools/call", { name: "list_groups", arguments: null }),
    `${request(6, "ping")}\r`,
  ];
  const replies = converse(lines, { config: { limits: { request_bytes: 10_000 } } });
  const codesOf = (wanted) => replies.filter(({ id }) => id === wanted).map(({ error }) => error?.code);
  expect([null, 2, 3, 4, 5, 6].map(codesOf)).toEqual([
    [-32700, -32600],
    [-32600],
    [-32601],
    [-32600],
    [undefined],
    [undefined],
  ]);
});

test("a directory, or no argument with piped stdin, serves too; a command's name beats a directory's", () => {
  expect(converse([initialize(1)], { args: [root] })[0].result.serverInfo.name).toBe("project-lens");
  expect(converse([initialize(1)], { args: [], env: { PROJECT_LENS_PATH: root } })).toHaveLength(1);
  expect(lens(["groups", "--root", root], { cwd: scratchDir({ "groups/": "" }) }).stdout).toBe("shop\n");
});

test("it exits when its output is closed", async () => {
  const script = `"$0" mcp "$1" | /usr/bin/head -c 1 >/dev/null`;
  const shell = Bun.spawn(["/bin/sh", "-c", script, executable(), root], {
    env: environment(),
    stdin: "pipe",
    stderr: "pipe",
  });
  for (let id = 1; shell.exitCode === null; id++) {
    await Promise.resolve(shell.stdin.write(`${request(id, "ping")}\n`)).catch(() => {});
    await Bun.sleep(50);
  }
  expect(await shell.stderr.text()).toBe("");
}, 15_000);

test("it exits when its parent dies, though stdin stays open", async () => {
  const fifo = join(scratchDir(), "stdin");
  Bun.spawnSync(["mkfifo", fifo]);
  const script = `exec 3<>"$2"; "$0" mcp "$1" <&3 & echo '${request(1, "ping")}' >&3; wait`;
  const parent = Bun.spawn(["/bin/sh", "-c", script, executable(), root, fifo], { env: environment() });
  const output = parent.stdout.getReader();
  expect(Buffer.from((await output.read()).value).toString()).toContain('"result"');
  parent.kill("SIGKILL");
  expect((await output.read()).done).toBe(true);
}, 15_000);

test("the audit log arrives whole through a slow pipe", () => {
  const calls = Array.from({ length: 2000 }, (_, n) => request(n + 1, "tools/call", { name: "list_groups" }));
  const script = `"$0" mcp "$1" --audit 2>&1 >/dev/null | { /bin/sleep 2; /bin/cat; }`;
  const { stdout } = Bun.spawnSync(["/bin/sh", "-c", script, executable(), root], {
    env: environment({ config: { limits: { shutdown_ms: 50_000 } } }),
    stdin: Buffer.from([initialize(0), ...calls].join("\n")),
  });
  expect(stdout.toString().trim().split("\n")).toHaveLength(calls.length);
});
