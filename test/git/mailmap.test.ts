import { afterAll, beforeAll, expect, test } from "bun:test";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { Mailmap } from "../../src/git/history/mailmap.ts";
import { git, makeRepo } from "../support/git.ts";
import { connect } from "../support/lens.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { commit, run, subjectAt } from "./support.ts";

const root = scratchDir();
let server;
beforeAll(async () => {
  server = await connect(root);
});
afterAll(() => server.close());

const naming = (name) => `${name} <${name}@new.test> <ADA@example.com>\n`;

test("random mailmaps give the people that git gives", () => {
  const dir = makeRepo(scratchDir());
  const [names, emails] = [
    ["Al", "al", "Bo B", "Éa", "éa"],
    ["a@x", "A@X", "b@x", ""],
  ];
  const people = names.flatMap((name) => emails.map((email) => ({ name, email })));
  const spelled = ({ name, email }) => `${name} <${email}>\n`;
  const part = fc
    .tuple(fc.constantFrom("", "", "", " ", "#", " #", "\tNew ", ...names), fc.constantFrom(...emails, "new@x"))
    .map(([name, email]) => `${name}<${email}>`);
  const line = fc
    .tuple(fc.array(part, { minLength: 1, maxLength: 3 }), fc.constantFrom("", "\r", " # note", " <"))
    .map((parts) => parts.flat().join(""));
  const agrees = (lines) => {
    const text = lines.join("\n");
    writeFiles(dir, { ".mailmap": text });
    const mailmap = new Mailmap(text);
    expect(people.map((person) => spelled(mailmap.properOf(person))).join("")).toBe(
      git(dir, ["check-mailmap", "--stdin"], { stdin: people.map(spelled).join("") }),
    );
  };
  fc.assert(fc.property(fc.array(line, { maxLength: 10, size: "max" }), agrees), { seed: 1, numRuns: 300 });
});

test("log, show and blame name the author as git does, from each source in turn", async () => {
  const project = makeRepo(join(root, "sources"), { a: "a\n", people: naming("Blob") });
  const ask = (args) => server.text("git", { project, ...args });
  const link = () => {
    rmSync(join(project, ".mailmap"));
    symlinkSync("people", join(project, ".mailmap"));
  };
  writeFiles(project, { ".git/people": naming("File") });
  for (const [change, inLog, inBlame = inLog] of [
    [() => writeFiles(project, { ".mailmap": naming("Tree") }), "Tree"],
    [() => writeFiles(project, { ".mailmap": naming("Edited") }), "Edited"],
    [link, "Ada"],
    [() => run(project, "config mailmap.blob HEAD:people"), "Blob"],
    [() => run(project, "config mailmap.file .git/people"), "File"],
    [() => run(project, "config log.mailmap false"), "Ada", "File"],
  ]) {
    change();
    const [authorLine] = run(project, "log").match(/^Author: .*$/m);
    expect(authorLine).toStartWith(`Author: ${inLog} <`);
    expect(run(project, "blame --porcelain a")).toContain(`\nauthor ${inBlame}\n`);
    expect(await ask({ action: "show" })).toContain(`\n${authorLine}\n`);
    expect(await ask({ action: "log" })).toEndWith(` ${inLog}: First commit`);
    expect(await ask({ action: "blame", relative_path: "a" })).toContain(` ${inBlame}: First commit\n`);
  }
});

test("activity counts one person once", async () => {
  const project = makeRepo(join(root, "activity"), { ".mailmap": "Ada <ada@example.com>\n" });
  git(project, ["commit", "--allow-empty", "-m", "Again"], { env: { GIT_AUTHOR_NAME: "ada l" } });
  expect(await server.text("insight", { project, topic: "activity" })).toContain("\nAda | 2\n");
});

test("a mailmap that is secret or outside the roots is not applied, and the reply says so", () => {
  const outside = join(scratchDir({ people: naming("Hidden") }), "people");
  const dir = makeRepo(join(root, "guarded"));
  symlinkSync(".env", join(dir, "link"));
  commit(dir, { ".env": naming("Hidden") });
  for (const [key, value] of [
    ["mailmap.file", ".env"],
    ["mailmap.file", "link"],
    ["mailmap.file", outside],
    ["mailmap.blob", "HEAD:.env"],
    ["mailmap.blob", run(dir, "rev-parse HEAD:.env")],
  ]) {
    run(dir, `config ${key} ${value}`);
    const { rows, partial } = subjectAt(root, dir).ask({ action: "log" });
    expect([rows[0][2], partial]).toEqual(["Ada", [expect.stringContaining("mailmap was not applied")]]);
    run(dir, `config --unset ${key}`);
  }
});
