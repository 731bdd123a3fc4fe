import { expect, test } from "bun:test";
import { join } from "node:path";
import { traceAssets } from "../../src/graph/unity/trace-assets.ts";
import { writeFiles } from "../support/scratch.ts";
import { openProjects } from "./in-process.ts";
import { GAME, guid } from "./unity-project.ts";

async function traced(lens, path, direction, name) {
  const job = lens.workspace.newJob();
  const project = await lens.workspace.registry.resolve(job, "game");
  const definition = name && { name, shortName: name.split(".").at(-1) };
  const rows = await traceAssets(job, lens.workspace, { project, path: `Assets/${path}`, definition, direction });
  return {
    rows,
    partial: job.partial,
    pairs: rows.map((row) => `${row.path}:${row.line} > ${row.target}`.replaceAll("Assets/", "")),
  };
}

test("a script's callers are one row for each asset, with its count and lines", async () => {
  await using lens = openProjects({ game: GAME });
  const { rows, pairs } = await traced(lens, "Player.cs", "callers", "Player");
  expect(pairs).toEqual(["Hero.prefab:3 > Player.cs"]);
  expect(rows[0].text).toStartWith("2 references, lines 3, 5: m_Script:");
  expect((await traced(lens, "Hero.prefab", "callers")).pairs).toEqual(["Main.unity:3 > Hero.prefab"]);
});

test("an asset's callees leave out GUIDs that no file here has", async () => {
  await using lens = openProjects({ game: GAME });
  expect((await traced(lens, "Main.unity", "callees")).pairs).toEqual([
    "Main.unity:3 > Hero.prefab",
    "Main.unity:4 > Rules.asset",
  ]);
});

test("a method's callers are the UnityEvents that target its script", async () => {
  await using lens = openProjects({ game: GAME });
  expect((await traced(lens, "Player.cs", "callers", "Player.Jump")).pairs).toEqual(["Hero.prefab:7 > Player.cs"]);
  expect((await traced(lens, "Player.cs", "callers", "Player.Play")).pairs).toEqual([]);
});

test("assemblies are referred to by GUID and by name", async () => {
  await using lens = openProjects({ game: GAME });
  expect((await traced(lens, "Core.asmdef", "callers")).pairs).toEqual([
    "Extra.asmref:1 > Core.asmdef",
    "Ui.asmdef:4 > Core.asmdef",
  ]);
  expect((await traced(lens, "Ui.asmdef", "callees")).pairs).toEqual(["Ui.asmdef:4 > Core.asmdef"]);
});

test("two Unity projects in one repository do not see each other's assets", async () => {
  await using lens = openProjects({ game: { ...GAME, "Copy/Assets/Hero.prefab": GAME["Assets/Hero.prefab"] } });
  expect((await traced(lens, "Player.cs", "callers")).pairs).toEqual(["Hero.prefab:3 > Player.cs"]);
});

test("a new GUID shows in the next call, and binary serialisation is reported", async () => {
  await using lens = openProjects({ game: GAME });
  expect((await traced(lens, "Player.cs", "callers")).rows).toHaveLength(1);
  writeFiles(join(lens.root, "game"), {
    "Assets/Player.cs.meta": `guid: ${guid(9)}\r\n`,
    "ProjectSettings/EditorSettings.asset": "  m_SerializationMode: 1\n",
  });
  const { rows, partial } = await traced(lens, "Player.cs", "callers");
  expect(rows).toEqual([]);
  expect(partial).toEqual([expect.stringContaining("Force Text")]);
});
