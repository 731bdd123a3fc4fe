import { expect, test } from "bun:test";
import { cpSync, lstatSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { sectionSource, splitSections, trimBlankLines } from "../../src/notes/format/sections.ts";
import { scratchDir } from "../support/scratch.ts";
import { namesOf, notesIn } from "./support.ts";

test("the stored sample of format 1 reads as it did when it was written, and takes changes", () => {
  const { data, run, read, save } = notesIn({ app: { "src/tax.py": "RATE = 21\n" } });
  cpSync(join(import.meta.dir, "../fixtures/notes-format-1"), join(data, "notes"), { recursive: true });
  expect(run(["relink", "/srv/code/billing", "-p", "app"]).code).toBe(0);
  expect(read({}).rows).toEqual([
    ["app", "memory", "Build", "2026-03-02T09:00:00.000Z", "- Run `make proto` first. - Tests need TZ=UTC."],
    ["app", "memory", "用語", "2026-03-03T09:00:00.000Z", "## 税率 消費税は10%です。"],
    ["app", "annotation", "src/tax.py", "2026-03-04T09:00:00.000Z", "The VAT rate."],
    ["app", "handoff", "refunds", "2026-03-05T09:00:00.000Z", "Refunds: what is left"],
  ]);
  expect(read({ view: "stale" }).rows).toEqual([]);
  expect(read({ name: "Build", version: 1 }).content).toBe("- Run `make proto` first.");
  expect(read({ name: "refunds" }).content).toBe("# Refunds: what is left\n\nPartial refunds round down.\n");
  save({ name: "build", content: "- New." });
  expect(read({ name: "Build", view: "versions" }).rows.map((row) => row[5])).toEqual([3, 2, 1]);
});

test("a notebook's folder is named as format 1 says", () => {
  const { root, save, file } = notesIn();
  save({ name: "A", content: "a" });
  const hash = new Bun.CryptoHasher("sha256").update(join(root, "app")).digest("hex");
  expect(file()).toEndWith(`app-${hash.slice(0, 16)}`);
});

test("any text comes back from a section as it went in", async () => {
  const line = fc.oneof(
    fc.constantFrom(
      "",
      "## a",
      "# b",
      "##c",
      "### d",
      "```",
      "````",
      "~~~",
      "```sh",
      "---",
      "===",
      "\\## e",
      "\\```",
      "\\---",
      "  ## f",
      "g",
    ),
    fc.string({ unit: "grapheme", maxLength: 6 }),
  );
  const text = fc.array(line, { maxLength: 12 }).map((lines) => trimBlankLines(lines.join("\n")));
  const roundTrips = fc.property(fc.array(text, { minLength: 1, maxLength: 4 }), (texts) => {
    const markdown = texts.map((each, at) => `${sectionSource(`s${at}`, each)}\n`).join("\n");
    expect(splitSections(markdown).map(({ name, text }) => [name, text])).toEqual(
      texts.map((each, at) => [`s${at}`, each]),
    );
  });
  await fc.assert(roundTrips, { seed: 7, numRuns: 3000 });
});

test("notes in any script round-trip", async () => {
  const { serve } = notesIn();
  await using server = await serve();
  for (const name of ["設計", "ملاحظات", "Заметки", "नोट्स", "🚀 go", "C#", "Über"]) {
    for (const kind of ["memory", "handoff"]) {
      const content = `${name} 👩‍👩‍👧 e\u0301 \u2028 \u{2000b}\n## ${name}\n\`\`\`\nend`;
      await server.json("save_note", { project: "app", kind, name, content });
      expect(await server.text("notes", { project: "app", kind, name: name.normalize("NFD") })).toBe(content);
    }
  }
});

const PLAIN = "# Memory\n\n## Build\n\nmake é\n\n```sh\n## not a heading\n```\n\n## Style\n\nTabs.\n";

test.each([
  ["CRLF and a BOM", `\ufeff${PLAIN.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\ufeff${PLAIN}`, "utf16le")],
  ["Latin-1", Buffer.from(PLAIN, "latin1")],
  ["no space, closing hashes", PLAIN.replace("## Build", "##Build").replace("## Style", "  ##   Style  ## ")],
  ["underlines, bold", PLAIN.replace("## Build\n", "Build\n-----").replace("## Style", "# **Style**")],
  ["a heading twice", PLAIN.replace("make é\n", "make é\n\n## build")],
])("memory saved with %s reads the same", (_, bytes) => {
  const { save, read, file } = notesIn();
  save({ name: "Build", content: "x" });
  writeFileSync(file("memory.md"), bytes);
  save({ name: "Style", content: "Spaces." });
  expect(read({ kind: "memory", view: "full" }).content).toBe(`${PLAIN.slice("# Memory\n\n".length)}\nSpaces.\n`);
});

test("what a person added to a file outlives a change", () => {
  const { save, read, file } = notesIn();
  save({ kind: "handoff", name: "h", content: "x" });
  writeFileSync(
    file("handoffs/h.md"),
    "---\r\nTitle: Fix: it\r\ntags:\r\n  - a\r\ndate: 2026-01-02\r\n---\r\nBody\r\n",
  );
  writeFileSync(file("annotations.json"), '// mine\n{"by":"me","files":{"b.py":{"summary":"s","x":1},},}');
  expect(read({ kind: "handoff" }).rows[0].slice(3)).toEqual(["2026-01-02T00:00:00.000Z", "Fix: it"]);
  save({ kind: "handoff", name: "h", content: "More" });
  expect(readFileSync(file("handoffs/h.md"), "utf8")).toMatch(
    /^---\ntitle: "Fix: it"\ndate: .*\ntags:\n {2}- a\n---\n\nBody\n\nMore$/,
  );
  save({ kind: "annotation", name: "src/a.py", content: "A." });
  expect(JSON.parse(readFileSync(file("annotations.json"), "utf8"))).toMatchObject({
    version: 1,
    by: "me",
    files: { "b.py": { summary: "s", x: 1 } },
  });
});

test("a file called __proto__ keeps its annotation", () => {
  const { save, read } = notesIn({ app: { ["__proto__"]: "x", b: "x" } });
  for (const name of ["__proto__", "b"]) save({ kind: "annotation", name, content: "S." });
  expect(namesOf(read({}))).toEqual(["__proto__", "b"]);
});

test("a linked memory file stays a link", () => {
  const { save, file } = notesIn();
  save({ name: "A", content: "one" });
  const kept = join(scratchDir(), "kept.md");
  renameSync(file("memory.md"), kept);
  symlinkSync(kept, file("memory.md"));
  save({ name: "A", content: "two" });
  expect([lstatSync(file("memory.md")).isSymbolicLink(), readFileSync(kept, "utf8")]).toEqual([
    true,
    "## A\n\none\n\ntwo\n",
  ]);
});

test.each([
  ["annotations.json", '{"files": {"a": ', "annotation", "not valid JSON"],
  ["annotations.json", '{"files": []}', "annotation", "invalid"],
  ["annotations.json", '{"version": 2, "files": {}}', "annotation", "format 2"],
  ["memory.md", "## A\0\0\0", "memory", "not text"],
  ["memory.md", Buffer.concat([Buffer.from("## é\n"), Buffer.of(0xff)]), "memory", "not valid UTF-8"],
  ["memory.md", "## A\n```\nopen\n## B\nb\n", "memory", "never closed"],
  ["project.json", '{"format": 2}', "memory", "format 2"],
])("%s holding %j is never overwritten", (name, bytes, kind, message) => {
  const { save, file } = notesIn();
  save({ kind: "handoff", name: "h", content: "x" });
  writeFileSync(file(name), bytes);
  expect(() => save({ kind, name: "src/a.py", content: "```\nx\n```" })).toThrow(message);
  expect(readFileSync(file(name))).toEqual(Buffer.from(bytes));
});

test("one damaged file does not hide the other notes", () => {
  const { save, read, file } = notesIn();
  save({ name: "A", content: "a" });
  writeFileSync(file("annotations.json"), "{");
  const list = read({});
  expect([namesOf(list), list.partial]).toEqual([["A"], [expect.stringContaining("annotations.json")]]);
  expect(() => read({ kind: "annotation" })).toThrow("not valid JSON");
});
