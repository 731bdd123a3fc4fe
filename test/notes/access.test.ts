import { expect, test } from "bun:test";
import { join } from "node:path";
import { startHttp } from "../support/http.ts";
import { notesIn } from "./support.ts";

const { root, env, save, serve } = notesIn({ cart: {}, tax: {}, payroll: {} });
for (const project of ["cart", "tax", "payroll"])
  save({ project, name: "Build", content: `Run ${root}/${project}/go` });
const aliases = { store: join(root, "cart"), levy: join(root, "tax") };

const listed = async ({ client }) => (await client.listResources()).resources.map(({ name }) => name);
const read = async ({ client }, place) =>
  (await client.readResource({ uri: `project-lens://memory/${place}` })).contents[0].text;

test("with access by aliases, the memory resource shows only theirs, and no absolute path", async () => {
  await using server = await serve({ config: { access: "aliases", aliases } });
  expect(await listed(server)).toEqual(["levy memory", "store memory"]);
  const text = await read(server, "store");
  expect(text).toStartWith("## Build");
  expect(text).not.toContain(root);
  for (const place of ["payroll", "cart", encodeURIComponent(aliases.store)])
    await expect(read(server, place)).rejects.toThrow("Project not found");
});

test("with access by selection, it follows the connection's", async () => {
  await using server = await serve({ config: { access: "select", aliases } });
  expect(await listed(server)).toEqual([]);
  await server.json("access", { action: "select", project: "store" });
  expect(await listed(server)).toEqual(["store memory"]);
  expect(await read(server, "store")).toStartWith("## Build");
  await expect(read(server, "levy")).rejects.toThrow("not selected");
});

test("over HTTP it takes a grant, and each use is audited without the grant or the text", async () => {
  await using server = await startHttp(["--audit"], { env, config: { access: "select", aliases } });
  await using caller = await server.connect();
  const { grant } = await caller.json("access", { action: "select", project: "store" });
  expect(await listed(caller)).toEqual([]);
  expect(await read(caller, `store?grant=${grant}`)).toStartWith("## Build");
  await expect(read(caller, `levy?grant=${grant}`)).rejects.toThrow("not selected");
  await expect(read(caller, "%")).rejects.toThrow("{project}{?grant}");
  await server.stop();
  const log = await server.child.stderr.text();
  expect(Bun.JSONL.parse(log).map(({ tool, project, ok }) => [tool, project, ok])).toEqual([
    ["access", "store", true],
    ["resources/list", undefined, true],
    ["resources/read", "store", true],
    ["resources/read", "levy", false],
    ["resources/read", undefined, false],
  ]);
  expect([log.includes(grant), log.includes("Build")]).toEqual([false, false]);
});
