import { afterAll, describe, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { connect, ERAS } from "../support/lens.ts";
import { KEY_BODY, makeFifo, makeWorkspace, PRIVATE_KEY, TOKENS } from "../support/projects.ts";

const SECRETS = [
  ".env",
  ".ENV.local",
  "a/key.PEM",
  "id_rsa.pub",
  "id_ed25519",
  ".git-credentials",
  "src/Credentials.java",
  "a.p12",
  ".npmrc",
  ".netrc",
  ".pypirc",
];
const root = makeWorkspace({
  app: {
    ...Object.fromEntries(SECRETS.map((path) => [path, "hunter2"])),
    "abc.txt": "a\nb\nc\n",
    "empty.txt": "",
    "credentials/policy.txt": "fine",
    ".gitignore": "ignored.txt",
    "ignored.txt": "ignored",
    "crlf.txt": "one\r\ntwo\fstill\u2028two\r\n",
    "bom.txt": "\ufeffcafé",
    "le.txt": Buffer.from("\ufeffcafé 😀\r\n", "utf16le"),
    "be.txt": Buffer.from("\ufeffcafé", "utf16le").swap16(),
    "latin1.txt": Buffer.from("café", "latin1"),
    "文档/说明.txt": "用户",
    "video.ts": Buffer.from([0x47, 0, 0, 1]),
    "long.js": Array.from({ length: 5000 }, (_, line) => `const value${line} = compute(${line});\n`).join(""),
    "emoji.txt": `x${"😀".repeat(20_000)}\nnext\n`,
    "leak.txt": `${Object.values(TOKENS).join("\n")}\n${PRIVATE_KEY}\nafter\n`,
    "README.md": `token ${TOKENS.github}\n`,
  },
  "app-old": { "x.txt": "outside" },
});
const links = {
  "out.txt": "../app-old/x.txt",
  outdir: "../app-old",
  "dangling.txt": "/no/such/file",
  "in.txt": "abc.txt",
  "plain.txt": ".env",
  "config.txt": ".git/config",
  "link.pem": "abc.txt",
  loop: "loop",
};
for (const [path, target] of Object.entries(links)) symlinkSync(target, join(root, "app", path));
makeFifo(join(root, "app/pipe"));

describe.each(ERAS)("read_file with a %s client", async (era) => {
  const server = await connect(root, { era });
  afterAll(server.close);
  const read = (relative_path, args) => server.text("read_file", { project: "app", relative_path, ...args });
  const refusal = (relative_path, args) => server.error("read_file", { project: "app", relative_path, ...args });

  test("picks lines", async () => {
    expect(await read("abc.txt")).toBe("a\nb\nc\n");
    expect(await read("abc.txt", { offset: 2, limit: 1 })).toBe("b");
    expect(await read("abc.txt", { offset: 3 })).toBe("c\n");
    expect(await read("empty.txt")).toBe("");
    expect(await refusal("abc.txt", { offset: 9 })).toMatch(/offset.*3 lines/);
  });

  test("ends lines at LF alone, and hides CR", async () => {
    expect(await read("crlf.txt", { offset: 2 })).toBe("two\fstill\u2028two\n");
  });

  test("decodes each file by itself", async () => {
    for (const file of ["bom.txt", "be.txt", "latin1.txt"]) expect(await read(file)).toBe("café");
    expect(await read("le.txt")).toBe("café 😀\n");
    expect(await read("文档/说明.txt")).toBe("用户");
  });

  test("cuts at the budget, and the pieces join to the file", async () => {
    const first = await read("long.js");
    expect(countTokens(first)).toBeWithin(8500, 11_500);
    const lines = first.split("\n");
    expect(lines.at(-1)).toMatch(new RegExp(`^\\[truncated.*offset ${lines.length}\\b`));
    const rest = await read("long.js", { offset: lines.length, max_tokens: 100_000 });
    expect(`${lines.slice(0, -1).join("\n")}\n${rest}`).toBe(await Bun.file(join(root, "app/long.js")).text());
  });

  test("cuts a huge line between characters", async () => {
    for (const max_tokens of [1, 100, 101]) {
      expect(await read("emoji.txt", { max_tokens })).toMatch(/^(x(😀)*)?\n\[truncated inside line 1.*offset 2\]$/u);
    }
  });

  test("follows links and .. that stay inside, and reads hidden and ignored files", async () => {
    for (const path of ["in.txt", "src/../abc.txt", "./abc.txt"]) expect(await read(path)).toBe("a\nb\nc\n");
    expect(await read("ignored.txt")).toBe("ignored");
    expect(await read(".gitignore")).toBe("ignored.txt");
    expect(await read("credentials/policy.txt")).toBe("fine");
  });

  test("refuses to leave the project", async () => {
    for (const path of [join(root, "app/abc.txt"), "C:\\Windows\\win.ini", "\\\\host\\share"])
      expect(await refusal(path)).toContain("must be relative");
    for (const path of ["../app-old/x.txt", "a/../../x", ".."]) {
      expect(await refusal(path)).toMatch(/escapes the project root(?! \(symlink)/);
    }
    for (const path of ["out.txt", "outdir/x.txt", "outdir/missing", "dangling.txt"]) {
      expect(await refusal(path)).toContain("escapes the project root (symlink)");
    }
  });

  test("refuses secret names, by either end of a link, and whether or not they exist", async () => {
    for (const path of [...SECRETS, "plain.txt", "link.pem", ".env.missing"]) {
      expect(await refusal(path)).toMatch(/Refusing to read a secret-pattern file.*reveal/);
    }
    for (const path of [".git/config", ".GIT/HEAD", "config.txt", "a/../.git/HEAD", ".svn/entries"]) {
      expect(await refusal(path)).toContain("Refusing to read a secret-pattern file");
    }
  });

  test("reads only regular text files", async () => {
    expect(await refusal("pipe")).toContain("not a regular file");
    expect(await refusal("src")).toContain("directory");
    expect(await refusal("video.ts")).toContain("binary");
    expect(await refusal("nope.txt")).toContain("not found");
    expect(await refusal("loop")).toContain("symbolic links");
    expect(await refusal("a\0b")).toContain("NUL");
  });

  test("masks tokens and keeps line numbers, also when the range starts inside a key", async () => {
    const count = Object.keys(TOKENS).length;
    expect(await read("leak.txt")).toBe(`${"[REDACTED]\n".repeat(count + 4)}after\n`);
    expect(await read("leak.txt", { offset: count + 2, limit: 1 })).not.toContain(KEY_BODY);
    expect((await server.json("project_info", { name: "app" })).readme_snippet).toStartWith("token [REDACTED]");
  });

  test("never lists or names a secret file", async () => {
    const listing = await server.text("list_files", { project: "app", hidden: true });
    for (const path of [...SECRETS, "out.txt", ".git/"]) expect(listing).not.toContain(`"${path}`);
    expect(JSON.parse(listing).partial).toEqual([expect.stringContaining("pipe")]);
  });
});

test("deny adds secret names, and reveal excuses them but never .git", async () => {
  await using server = await connect(root, {
    config: { deny: ["ABC.*", "文档/"], reveal: ["credentials.java", ".git/**", "config"] },
  });
  const read = (relative_path) => ({ project: "app", relative_path });
  expect(await server.text("read_file", read("src/Credentials.java"))).toBe("hunter2");
  for (const path of ["abc.txt", "in.txt", "文档/说明.txt", ".git/config"])
    expect(await server.error("read_file", read(path))).toContain("Refusing");
  expect(
    (await server.json("search", { query: "hunter2|用户", project: "app" })).results.map(({ file }) => file),
  ).toEqual(["src/Credentials.java"]);
});
