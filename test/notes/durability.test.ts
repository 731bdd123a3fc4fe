import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { environment, executable } from "../support/lens.ts";
import { notesIn } from "./support.ts";

const WRITERS = 8;
const NOTES_EACH = 100;

test("8 processes append to one section while some are killed: every acknowledged note is there, once", async () => {
  const { serve, read, save, file } = notesIn();
  const acknowledged = [];
  let kills = 0;
  const write = async (writer) => {
    let server = await serve();
    for (let count = 0; count < NOTES_EACH; count++) {
      const content = `- writer ${writer} note ${count}`;
      const saving = server.json("save_note", { project: "app", kind: "memory", name: "Log", content });
      const isDoomed = writer % 2 === 0 && count % 25 === 10 + writer;
      const outcome = saving.then(
        () => acknowledged.push(content),
        (error) => {
          if (!isDoomed) throw error;
        },
      );
      if (isDoomed) {
        await Bun.sleep(kills++ % 8);
        process.kill(server.pid, "SIGKILL");
      }
      await outcome;
      if (isDoomed) server = await serve();
    }
    await server.close();
  };
  await Promise.all(Array.from({ length: WRITERS }, (_, writer) => write(writer)));

  const [heading, blank, ...lines] = readFileSync(file("memory.md"), "utf8").trimEnd().split("\n");
  expect([heading, blank, kills]).toEqual(["## Log", "", 16]);
  expect(lines.filter((line) => !/^- writer \d note \d+$/.test(line))).toEqual([]);
  expect(new Set(lines).size).toBe(lines.length);
  expect(acknowledged.length).toBeGreaterThanOrEqual(WRITERS * NOTES_EACH - kills);
  expect(acknowledged.filter((line) => !lines.includes(line))).toEqual([]);
  expect(read({ name: "Log", view: "versions" }).total).toBe(lines.length);
  save({ name: "Log", content: "last" });
  expect(readdirSync(file(), { recursive: true }).filter((name) => name.endsWith(".tmp"))).toEqual([]);
}, 120_000);

test.skipIf(process.platform === "win32")("a write that the disk refuses part-way loses nothing", () => {
  const { root, env, save, read, file } = notesIn();
  save({ name: "A", content: "saved" });
  const args = ["notes", "save", "app", "memory", "A", "x".repeat(50_000), "--root", root];
  // A limit on file size fails a write half-way as a full disk does, and needs no privileges.
  const { exitCode, stderr } = Bun.spawnSync(
    ["/bin/sh", "-c", 'trap "" XFSZ; ulimit -f 8; exec "$@"', "sh", executable(), ...args],
    {
      env: environment({ env }),
    },
  );
  expect([exitCode, stderr.toString()]).toEqual([2, expect.stringContaining("notes that were saved are intact")]);
  expect(read({ name: "A" }).content).toBe("saved");
  expect(readdirSync(file()).sort()).toEqual(["memory.md", "project.json", "versions"]);
  expect(save({ name: "A", content: "more" })).toEqual({ saved: true });
});
