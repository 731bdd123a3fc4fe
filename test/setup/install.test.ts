import { afterAll, expect, test } from "bun:test";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { version } from "../../package.json";
import { executable, toolCaller } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";
import { scratchDir } from "../support/scratch.ts";

const checkout = join(import.meta.dir, "../..");
const TARGET = `${process.platform}-${process.arch}`;
const served = scratchDir();
const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch(request) {
    const path = join(served, new URL(request.url).pathname);
    return existsSync(path) ? new Response(Bun.file(path)) : new Response("", { status: 404 });
  },
});
afterAll(() => server.stop(true));
const urlOf = (folder) => `${server.url}${folder}`;

/** What a bare system has: no Node, Bun, git or rg. */
const PATH = scratchDir();
for (const tool of "curl tar gzip sha256sum uname ldd mkdir mv rm chmod dirname".split(" "))
  symlinkSync(Bun.which(tool), join(PATH, tool));
const SHELL = Bun.which("dash") ?? "/bin/sh";

async function run(command, env, stdin = "") {
  const child = Bun.spawn(command, {
    env: { PATH, ...env },
    stdin: Buffer.from(stdin),
    stderr: "pipe",
    cwd: scratchDir(),
  });
  return { stdout: await child.stdout.text(), stderr: await child.stderr.text(), code: await child.exited };
}

const installer = readFileSync(join(checkout, "install.sh"), "utf8");
const install = (HOME, env, script = installer) => run([SHELL], { HOME, ...env }, script);

/** A release whose executable only prints its version. */
function publish(folder, number, { target = TARGET, corrupt = false, body = `echo ${number}` } = {}) {
  const [stage, out] = [scratchDir(), join(served, folder)];
  const name = `project-lens-${number}-${target}.tar.gz`;
  mkdirSync(out, { recursive: true });
  writeFileSync(join(stage, "project-lens"), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  Bun.spawnSync(["tar", "-czf", join(out, name), "project-lens"], { cwd: stage });
  const archive = readFileSync(join(out, name));
  writeFileSync(join(out, "SHA256SUMS"), `${Bun.SHA256.hash(archive, "hex")}  ${name}\n`);
  if (corrupt) writeFileSync(join(out, name), archive.subarray(0, -8));
  return { PROJECT_LENS_RELEASE_URL: urlOf(folder) };
}

test("a real release installs through a pipe on a bare system, and works", async () => {
  const release = Bun.spawn(
    [join(checkout, "scripts/release"), "--url", urlOf("real"), "--out", join(served, "real"), TARGET],
    { stdout: "ignore" },
  );
  expect(await release.exited).toBe(0);
  const HOME = scratchDir();
  const { code, stdout } = await run([SHELL, "-c", `curl -fsSL ${urlOf("real")}/install.sh | ${SHELL}`], { HOME });
  expect([code, readdirSync(join(HOME, ".local/bin"))]).toEqual([0, ["project-lens"]]);
  expect(stdout).toMatch(/export PATH=.*project-lens init/s);

  const root = makeWorkspace({ app: { "a.py": "def greet():\n    pass\n" } });
  const command = join(HOME, ".local/bin/project-lens");
  const lens = async (...args) => (await run([command, ...args], { HOME, PROJECT_LENS_PATH: root })).stdout;
  expect(await lens("find", "app", "--path")).toBe(`${root}/app\n`);
  expect(await lens("search", "greet")).toContain("a.py:1:def greet");
  expect(await lens("outline", "app", "a.py")).toContain("greet");
  expect(await lens("update")).toContain("up to date");
  const client = new Client({ name: "test", version: "0" });
  await client.connect(new StdioClientTransport({ command, args: ["mcp", root], env: { HOME, PATH } }));
  await using caller = toolCaller(client);
  expect(await caller.text("find_symbol", { name: "greet" })).toContain("a.py");

  const archive = join(served, "real", `project-lens-${version}-${TARGET}.tar.gz`);
  expect((await run(["tar", "-xzOf", archive, "THIRD-PARTY-NOTICES.md"])).stdout).toMatch(
    /## @fontsource-variable\/inter .*OPEN FONT LICENSE.*## lucide-preact .*## tree-sitter-python .*## zod /s,
  );
}, 180_000);

test("the installer follows GitHub's layout, and takes a version and a folder", async () => {
  publish("hub/latest/download", "2.0.0");
  publish("hub/download/v1.0.0", "1.0.0");
  const directory = join(scratchDir(), "my bin");
  const env = { PROJECT_LENS_RELEASE_URL: urlOf("hub/"), PROJECT_LENS_INSTALL_DIR: directory };
  expect((await install(scratchDir(), env)).stdout).toContain(`Installed project-lens 2.0.0 at ${directory}`);
  expect((await install(scratchDir(), { ...env, PROJECT_LENS_VERSION: "v1.0.0" })).stdout).toContain(
    "Installed project-lens 1.0.0",
  );
  expect((await install(scratchDir(), { ...env, PROJECT_LENS_VERSION: "3.0.0" })).stderr).toContain("no release 3.0.0");
});

const FAILURES = [
  ["a corrupted archive", publish("corrupt", "9.0.0", { corrupt: true }), "checksum"],
  ["a missing platform", publish("foreign", "9.0.0", { target: "linux-riscv64" }), "no build for the platform"],
  ["an executable that does not run", publish("broken", "9.0.0", { body: "exit 1" }), "does not run here"],
  ["no release", { PROJECT_LENS_RELEASE_URL: urlOf("nothing") }, "was found at"],
  ["no address", {}, "PROJECT_LENS_RELEASE_URL"],
];

test.each(FAILURES)("installing from %s leaves what was there", async (_what, env, fragment) => {
  const HOME = scratchDir({ ".local/bin/project-lens": "old" });
  expect(await install(HOME, env)).toMatchObject({ code: 1, stderr: expect.stringContaining(fragment) });
  expect(readdirSync(join(HOME, ".local/bin"))).toEqual(["project-lens"]);
  expect(readFileSync(join(HOME, ".local/bin/project-lens"), "utf8")).toBe("old");
});

test("an installer that is cut off anywhere does nothing", async () => {
  const [HOME, env] = [scratchDir(), publish("cut", "9.0.0")];
  for (let end = installer.length - 2; end > 0; end -= 97) await install(HOME, env, installer.slice(0, end));
  expect(readdirSync(HOME)).toEqual([]);
});

test("update swaps the executable only for a verified, newer one", async () => {
  const folder = scratchDir();
  const command = join(folder, "project-lens");
  copyFileSync(executable(), command);
  const update = (env, ...flags) => run([command, "update", ...flags], { HOME: scratchDir(), ...env });
  for (const [, env, fragment] of FAILURES)
    expect(await update(env)).toMatchObject({ code: 2, stderr: expect.stringContaining(fragment) });
  expect((await update(publish("older", "0.0.1"))).stdout).toContain("up to date");
  const newer = publish("newer", "99.0.0");
  expect((await update(newer, "--check")).stdout).toContain("99.0.0 is available");
  expect((await run([command, "--version"])).stdout).toBe(`${version}\n`);
  expect((await update(newer)).code).toBe(0);
  expect([(await run([command])).stdout, readdirSync(folder)]).toEqual(["99.0.0\n", ["project-lens"]]);
});
