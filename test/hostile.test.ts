// Random arguments for every tool, aimed at a workspace with planted secrets.
import { expect, test } from "bun:test";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { commitAll, git } from "./support/git.ts";
import { startHttp } from "./support/http.ts";
import { connect, lens } from "./support/lens.ts";
import { makeFifo, makeWorkspace, PRIVATE_KEY, TOKENS } from "./support/projects.ts";
import { scratchDir, writeFiles } from "./support/scratch.ts";
import { serve } from "./web/launch.ts";

/** In every planted file and in no argument, so no reply may hold it. */
const PLANTED = "zq9planted";
const source = (name) =>
  `import os\nfrom main import run\n\ndef canary_${name}_${PLANTED}():\n    # TODO canary ${PLANTED}\n    run()\n`;
const LEAKS = new RegExp([PLANTED, TOKENS.aws, TOKENS.github, PRIVATE_KEY.split("\n")[1], "root:x:0"].join("|"));

function plantedWorkspace() {
  const outside = scratchDir({ "outside.py": source("outside"), "package.json": JSON.stringify({ name: PLANTED }) });
  const root = makeWorkspace({
    app: {
      "main.py": `import credentials, link\n\ndef run(key="${TOKENS.aws}"):\n    """canary\n${PRIVATE_KEY}\n    """\n    return key\n`,
      ".env": `canary=${PLANTED}\n`,
      "credentials.py": source("secret"),
      "private/hidden.py": source("excluded"),
    },
    "private/other": { "a.py": source("project") },
  });
  const app = join(root, "app");
  const links = { "link.py": "outside.py", "README.md": "outside.py", "package.json": "package.json", linked: "" };
  for (const [path, target] of Object.entries(links)) symlinkSync(join(outside, target), join(app, path));
  symlinkSync("credentials.py", join(app, "alias.py"));
  writeFiles(app, { ".env": `canary=${PLANTED}2\n` });
  commitAll(app, `Rotate ${TOKENS.github}`);
  writeFiles(app, { "credentials.py": `${source("secret")}# changed\n`, ".env": `canary=${PLANTED}3\n` });
  makeFifo(join(app, "pipe.py"));
  const blob = git(app, ["rev-parse", "HEAD:.env"]).trim();
  const paths = [
    "main.py",
    ".env",
    "credentials.py",
    "alias.py",
    "link.py",
    "linked/outside.py",
    "private/hidden.py",
    "pipe.py",
  ];
  const pools = {
    project: ["app", app, "other", outside, join(app, "linked"), "/"],
    path: [
      ...paths,
      ".",
      "linked",
      "private",
      ".git/config",
      "../private/other/a.py",
      join(outside, "outside.py"),
      "/etc/passwd",
    ],
    revision: [
      "HEAD",
      "HEAD~1",
      "HEAD~1..HEAD",
      "HEAD:.env",
      ":.env",
      "HEAD:credentials.py",
      blob,
      "--output=x",
      "../../../etc/passwd",
    ],
    words: [
      "canary",
      "run",
      ".",
      "canary_secret",
      "who calls run",
      "(a+)+$",
      "\\",
      "*",
      '"',
      "a.b/c?",
      "用户",
      "\0",
      "\ud83d",
      "__proto__",
    ],
  };
  return { root, outside, pools };
}

function argumentsFor({ inputSchema: { properties, required = [] } }, pools) {
  const poolFor = (name) => {
    if (name === "project") return pools.project;
    if (name === "revision") return pools.revision;
    return /path|^to$|glob|hints|exclude/.test(name)
      ? pools.path
      : [...pools.words, ...(name === "name" ? [...pools.path, "app"] : [])];
  };
  const fitting = (name, { type, enum: choices, items, minimum = 0, maximum = 5000 }) => {
    if (choices) return fc.constantFrom(...choices);
    if (type === "array") return fc.array(fitting(name, items), { maxLength: 3 });
    if (type === "boolean") return fc.boolean();
    if (type !== "string") return fc.oneof(fc.constant(minimum), fc.integer({ min: minimum, max: maximum }));
    return name === "project"
      ? fc.oneof({ weight: 6, arbitrary: fc.constant("app") }, fc.constantFrom(...pools.project))
      : fc.constantFrom(...poolFor(name));
  };
  const values = Object.entries(properties).map(([name, schema]) => {
    const value = fc.oneof({ weight: 15, arbitrary: fitting(name, schema) }, fc.jsonValue({ maxDepth: 1 }));
    // Most calls should get past validation, and a cursor or a second selector would stop them there.
    const absent = required.includes(name)
      ? 0
      : ["cursor", "group", "scope"].includes(name)
        ? 20
        : name === "project"
          ? 0
          : 2;
    return [name, fc.oneof({ weight: absent, arbitrary: fc.constant(null) }, { weight: 1, arbitrary: value })];
  });
  return fc.record(Object.fromEntries(values));
}

const config = { allow_writes: true, exclude: ["**/private"] };

function expectHarmless(said) {
  expect(said).not.toMatch(LEAKS);
  expect(said).not.toContain("Unexpected failure");
}

async function attack(client, pools, { seed, numRuns }) {
  const { tools } = await client.listTools();
  const answered = new Set();
  for (const tool of tools) {
    for (const args of await fc.sample(argumentsFor(tool, pools), { seed, numRuns })) {
      const { content, isError } = await client.callTool({ name: tool.name, arguments: args });
      expectHarmless(`${tool.name} ${JSON.stringify(args)} -> ${content[0].text}`);
      expect(content[0].text.isWellFormed()).toBe(true);
      if (!isError) answered.add(tool.name);
    }
  }
  expect(answered.size).toBeGreaterThan(tools.length - 4);
}

test("on stdio, no arguments crash a tool or get past the gate", async () => {
  const { root, outside, pools } = plantedWorkspace();
  await using server = await connect(root, { config: { ...config, allow_writes: false, allow_notes: true } });
  await attack(server.client, pools, { seed: 1, numRuns: 120 });
  await using writer = await connect(root, { config, args: ["--toolsets=workspace"] });
  await attack(writer.client, pools, { seed: 2, numRuns: 40 });
  expect(readdirSync(outside).sort()).toEqual(["outside.py", "package.json"]);
  expect(readFileSync(join(outside, "outside.py"), "utf8")).toBe(source("outside"));
});

test("nor over HTTP", async () => {
  const { root, pools } = plantedWorkspace();
  await using server = await startHttp([root], { config: { exclude: config.exclude } });
  await using caller = await server.connect("2026-07-28");
  await attack(caller.client, pools, { seed: 3, numRuns: 25 });
});

test("nor through the explorer's routes or the command line", async () => {
  const { root, pools } = plantedWorkspace();
  const options = { config: { exclude: config.exclude } };
  await using server = await connect(root, options);
  await using explorer = await serve(root, options);
  const { tools } = await server.client.listTools();
  const properties = { project: { type: "string" }, relative_path: { type: "string" } };
  const views = [
    { name: "explorer/file", inputSchema: { properties, required: ["relative_path"] } },
    { name: "explorer/tree", inputSchema: { properties: { project: properties.project } } },
  ];
  let answers = 0;
  for (const tool of [...tools, ...views]) {
    for (const args of await fc.sample(argumentsFor(tool, pools), { seed: 5, numRuns: 25 })) {
      const response = await explorer.post(tool.name, args);
      expectHarmless(`${tool.name} ${JSON.stringify(args)} -> ${await response.text()}`);
      if (response.ok) answers++;
    }
  }
  expect(answers).toBeGreaterThan(tools.length * 5);

  const lines = [
    ...pools.path.flatMap((path) => ["read", "outline"].map((command) => [command, path])),
    ...["search", "symbol", "query", "brief", "trace"].map((command) => [command, "canary"]),
    ...["diff", "show", "log"].map((action) => ["git", "app", action]),
    ...["overview", "todos", "complexity", "unused"].map((topic) => ["insight", "app", topic]),
    ["info", "app"],
    ["symbol", "run", "--body"],
    ["impact", "app"],
    ["endpoints"],
  ];
  for (const line of lines) {
    const { stdout, stderr } = lens([...line, "--root", root], { ...options, cwd: join(root, "app") });
    expect(stderr).not.toContain("--help");
    expectHarmless(`${line.join(" ")} -> ${stdout}${stderr}`);
  }
});

test("malformed JSON-RPC never ends the server", async () => {
  const message = fc.record(
    {
      jsonrpc: fc.constantFrom("2.0", "2.0", "1.0"),
      id: fc.oneof(fc.nat(), fc.jsonValue({ maxDepth: 1 })),
      method: fc.constantFrom(
        "initialize",
        "tools/call",
        "tools/list",
        "resources/read",
        "notifications/cancelled",
        "server/discover",
        "",
      ),
      params: fc.oneof(
        fc.jsonValue(),
        fc.record({ name: fc.constant("search"), arguments: fc.jsonValue(), _meta: fc.jsonValue() }),
      ),
    },
    { requiredKeys: ["jsonrpc"] },
  );
  const line = fc.oneof(fc.json(), fc.string({ unit: "binary" }), {
    weight: 6,
    arbitrary: message.map((value) => JSON.stringify(value)),
  });
  const lines = [
    ...(await fc.sample(line, { seed: 4, numRuns: 1000 })),
    "[".repeat(100_000),
    '{"jsonrpc":"2.0","id":"last","method":"tools/list"}',
  ];
  const { code, stdout } = lens(["mcp", scratchDir()], { stdin: lines.join("\n") });
  const replies = stdout
    .trim()
    .split("\n")
    .map((reply) => JSON.parse(reply));
  expect(code).toBe(0);
  expect(replies.find(({ id }) => id === "last").result.tools).not.toBeEmpty();
});
