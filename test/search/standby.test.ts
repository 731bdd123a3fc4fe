import { describe, expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { until } from "../index/support.ts";
import { untilDead } from "../support/hanging-rg.ts";
import { call, connect } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";

const root = makeWorkspace({
  app: { "a.txt": "needle one\nneedle\n1 matched lines\n", "line\nbreak/b.txt": "needle\n", "end /c.md ": "needle\n" },
});

const childrenOf = (pid) =>
  readdirSync(`/proc/${pid}/task`)
    .flatMap((task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [])
    .map(Number);

async function waitingIn(server) {
  await server.text("search", { query: "needle", scope: "all" });
  await until(() => childrenOf(server.pid).length === 2);
  await Bun.sleep(50);
  return childrenOf(server.pid);
}

describe.skipIf(process.platform !== "linux")("ripgrep that is started ahead", () => {
  test("does a search, and answers as a fresh one does", async () => {
    await using server = await connect(root);
    const waiting = await waitingIn(server);
    await server.json("search", { query: "needle", glob: "a.txt", scope: "all" });
    await untilDead(waiting[0]);
    for (const query of ["needle", "needle ", " one", "#|matched lines", "absent", "^$"]) {
      for (const glob of ["a.txt", "*.txt", "*.md*"]) {
        await waitingIn(server);
        const args = { query, glob, scope: "all" };
        expect(await server.json("search", args)).toEqual(call(root, "search", args));
      }
    }
  });

  test("reports a bad regex", async () => {
    await using server = await connect(root);
    await waitingIn(server);
    const args = { query: "needle(", glob: "a.txt", scope: "all" };
    const { content } = await server.client.callTool({ name: "search", arguments: args });
    expect(content[0].text).toContain("unclosed group");
  });

  test("is done without if it was killed", async () => {
    await using server = await connect(root);
    for (const pid of await waitingIn(server)) {
      process.kill(pid, "SIGKILL");
      await untilDead(pid);
    }
    const found = await server.json("search", { query: "needle", glob: "a.txt", scope: "all" });
    expect([found.hits_returned, found.partial]).toEqual([2, undefined]);
  });

  test("ends with a server that is killed, and with one that idles", async () => {
    await using killed = await connect(root);
    const waiting = await waitingIn(killed);
    process.kill(killed.pid, "SIGKILL");
    for (const pid of waiting) await untilDead(pid);
    await using idle = await connect(root, { config: { limits: { idle_ms: 1000 } } });
    await waitingIn(idle);
    await until(() => childrenOf(idle.pid).length === 0);
    expect(waiting).toHaveLength(2);
  });
});
