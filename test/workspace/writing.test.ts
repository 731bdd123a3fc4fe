import { afterAll, expect, test } from "bun:test";
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { commitAll, git } from "../support/git.ts";
import { connect } from "../support/lens.ts";
import { makeFifo, makeWorkspace, TOKENS } from "../support/projects.ts";
import { scratchDir } from "../support/scratch.ts";

const root = makeWorkspace({
  "shop/app": {
    "crlf.txt": "a\r\nb\r\n",
    "wide.txt": Buffer.from("\ufeffa\n", "utf16le"),
    "latin1.txt": Buffer.from("é\n", "latin1"),
    "run.sh": "old\n",
    "leak.txt": `key ${TOKENS.aws}\n`,
    "src/a.txt": "",
  },
});
const app = join(root, "shop/app");
const outside = scratchDir();
symlinkSync(outside, join(app, "outdir"));
symlinkSync(outside, join(root, "linked"));
symlinkSync(join(outside, "new.txt"), join(app, "dangling.txt"));
makeFifo(join(app, "pipe"));

const server = await connect(root, { config: { allow_writes: true, exclude: ["**/gen"] } });
afterAll(server.close);
const write = (relative_path, content) => server.text("write_file", { project: "shop/app", relative_path, content });
const refusal = (relative_path, content = "x") =>
  server.error("write_file", { project: "app", relative_path, content });

test("write_file makes parents, counts bytes and leaves no draft", async () => {
  expect(await write("new/deep/é.txt", "é")).toBe(
    '{"project":"app","relative_path":"new/deep/é.txt","bytes_written":2}',
  );
  expect(readdirSync(join(app, "new/deep"))).toEqual(["é.txt"]);
  await write("new/deep/é.txt", "");
  expect(readFileSync(join(app, "new/deep/é.txt"), "utf8")).toBe("");
});

test("write_file keeps a file's line ends, encoding and mode", async () => {
  chmodSync(join(app, "run.sh"), 0o750);
  for (const file of ["crlf.txt", "wide.txt", "latin1.txt", "run.sh"]) await write(file, "é\nb\n");
  expect(readFileSync(join(app, "crlf.txt"), "utf8")).toBe("é\r\nb\r\n");
  expect(readFileSync(join(app, "wide.txt"), "utf16le")).toBe("\ufeffé\nb\n");
  expect(readFileSync(join(app, "latin1.txt"), "latin1")).toBe("é\nb\n");
  expect(statSync(join(app, "run.sh")).mode & 0o777).toBe(0o750);
});

test("write_file refuses to put the mask over a token", async () => {
  const shown = await server.text("read_file", { project: "app", relative_path: "leak.txt" });
  expect(await refusal("leak.txt", `${shown}more\n`)).toContain("[REDACTED]");
  expect(readFileSync(join(app, "leak.txt"), "utf8")).toContain(TOKENS.aws);
  expect(await write("notes.txt", shown)).toContain("bytes_written");
});

test("write_file goes through the gate", async () => {
  expect(await refusal("/tmp/x")).toContain("must be relative");
  for (const path of ["../x", "outdir/x", "outdir/a/b", "dangling.txt"])
    expect(await refusal(path)).toContain("escapes the project root");
  for (const path of [".env", "a/b.pem", ".git/hooks/pre-commit", "src/.git"])
    expect(await refusal(path)).toContain("secret-pattern");
  expect(await refusal("gen/a.txt")).toContain("excluded");
  for (const path of ["src", "pipe", "src/a.txt/b", "folder/", "."])
    expect(await refusal(path)).toContain("Cannot write");
  expect(readdirSync(outside)).toEqual([]);
});

test("scaffold_project makes a repository that git accepts and that resolves at once", async () => {
  const created = join(root, "shop/fresh");
  expect(await server.text("scaffold_project", { group: "shop", name: "fresh", readme: true, gitignore: true })).toBe(
    JSON.stringify({ created, group: "shop", name: "fresh" }),
  );
  expect((await server.json("project_info", { name: "fresh" })).vcs).toEqual({
    type: "git",
    remote: null,
    branch: null,
    is_clean: false,
  });
  expect(git(created, ["status", "--porcelain"])).toBe("?? .gitignore\n?? README.md\n");
  commitAll(created);
  git(created, ["fsck", "--strict"]);
  expect((await server.json("scaffold_project", { group: "SHOP", name: "loud" })).created).toEndWith("/shop/loud");
  await server.json("scaffold_project", { group: "(root)", name: "top" });
  expect(readdirSync(join(root, "top"))).toEqual([".git"]);
});

test.each([
  ["shop", "..", "Invalid"],
  ["shop", "a/b", "Invalid"],
  ["shop", "a b", "Invalid"],
  ["../x", "a", "Invalid"],
  ["/tmp", "a", "Invalid"],
  ["shop", ".hidden", "Invalid"],
  ["shop", "gen", "Invalid"],
  ["shop/app/src", "a", "inside a project"],
  ["nope", "a", "does not exist"],
  ["linked", "a", "does not exist"],
  ["shop", "app", "already exists"],
])("scaffold_project in %s of %s: %s", async (group, name, fragment) => {
  expect(await server.error("scaffold_project", { group, name })).toContain(fragment);
  expect([outside, join(root, "nope"), join(app, "src")].some((folder) => existsSync(join(folder, "a")))).toBe(false);
});
