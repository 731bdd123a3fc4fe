import { afterAll, describe, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../support/lens.ts";
import { KEY_BODY, makeFifo, makeWorkspace, PRIVATE_KEY, TOKENS } from "../support/projects.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";

const root = makeWorkspace({
  "shop/tax": { "src/rate.go": "package tax\n\n\n\n\n// Levy\ntype Levy struct {  \n}\n", "docs/levy.md": "a levy\n" },
  "shop/cart": {
    "lib/cart.ts": "new Levy()\n",
    "lib/vendor/x.js": "Levy\n",
    "vendor.txt": "Levy\n",
    "(auth)/page.tsx": "Levy\n",
  },
  odd: {
    ".gitignore": "ignored/\n",
    "ignored/a.txt": "marker",
    ".github/ci.yml": "marker",
    ".env": "marker",
    "key.pem": "marker",
    "seen.txt": "marker",
    "-x.txt": "--force a.b(c\n",
    "new\nline:1.txt": "strange name\n",
    "crlf.txt": "form\ffeed\u2028sep\r\nending\r\n",
    "bom.txt": "\ufeffle café noir\n",
    "wide.txt": Buffer.from("\ufeffzero\r\nle café noir\r\n", "utf16le"),
    "latin1.txt": Buffer.from("zero\nzero\nle café noir", "latin1"),
    "文档/说明.txt": "用户 aéb\n",
    "long.js": `${"😀".repeat(500_000)}pinpoint${"é".repeat(500_000)}\n`,
    "big.txt": `${"filler line\n".repeat(100_000)}bottom\n`,
    "clip.ts": Buffer.concat([Buffer.alloc(400_000), Buffer.from("payload")]),
    "small.bin": "\0payload",
    "photo.png": Buffer.alloc(400_000),
    "late-nul.txt": `${"text\n".repeat(5000)}\0\ntrailer\n`,
    "leak.txt": `before\nkey = "${TOKENS.aws}" # rotate\n${PRIVATE_KEY}\nafter\n`,
    "slow.txt": `${"a".repeat(50_000)}!\n`,
  },
  many: Object.fromEntries(Array.from({ length: 60 }, (_, file) => [`f${file}.txt`, "hit\n".repeat(10)])),
});
symlinkSync(join(scratchDir({ "x.txt": "marker" }), "x.txt"), join(root, "odd/out.txt"));
const rgConfig = join(scratchDir({ rc: "--follow\n--hidden\n--ignore-case\n--replace=gone\n" }), "rc");

describe.each([
  ["native", "2025"],
  ["wasm", "2026-07-28"],
])("search on %s ripgrep", async (engine, era) => {
  const env = { RIPGREP_CONFIG_PATH: rgConfig, ...(engine === "wasm" && { PROJECT_LENS_RG: "wasm" }) };
  const server = await connect(root, { era, env });
  afterAll(server.close);
  const search = (query, args = { project: "odd" }) => server.json("search", { query, ...args });
  const filesOf = async (query, args) => (await search(query, args)).results.map(({ file }) => file);
  const linesOf = async (query, args) =>
    (await search(query, { project: "odd", ...args })).results.flatMap(({ lines }) => lines);

  test("answers in the documented shape", async () => {
    expect(await server.text("search", { query: "^type L", group: "shop" })).toBe(
      '{"query":"^type L","scope":{"group":"shop"},"files_matched":1,"hits_returned":1,"truncated":false,"results":[{"project":"tax","file":"src/rate.go","lines":[[7,"type Levy struct {"]]}]}',
    );
    expect(await search("absent", { scope: "all" })).toMatchObject({
      scope: { scope: "all" },
      results: [],
      truncated: false,
    });
  });

  test("takes exactly one selector", async () => {
    for (const selector of [{}, { project: "tax", scope: "all" }, { project: "", group: null }]) {
      expect(await server.error("search", { query: "x", ...selector })).toContain("Exactly one of");
    }
  });

  test("is case-sensitive, a regex and sorted, unless told otherwise", async () => {
    expect(await filesOf("Levy", { group: "shop" })).toEqual([
      "(auth)/page.tsx",
      "lib/cart.ts",
      "lib/vendor/x.js",
      "vendor.txt",
      "src/rate.go",
    ]);
    expect(await filesOf("levy", { project: "tax", ignore_case: true })).toEqual(["docs/levy.md", "src/rate.go"]);
    expect(await linesOf("--force a.b(c", { fixed_strings: true })).toEqual([[1, "--force a.b(c"]]);
    expect(await linesOf("--forc.", { fixed_strings: true })).toEqual([]);
    expect(await filesOf("--force")).toEqual(["-x.txt"]);
  });

  test("explains a bad regex, even with no file to search", async () => {
    for (const glob of ["*", "*.none"]) {
      expect(await server.error("search", { query: "a.b(c", project: "odd", glob })).toMatch(
        /Invalid regex.*unclosed group.*fixed_strings/,
      );
    }
    expect(await server.error("search", { query: "a\nb", project: "odd" })).toContain("one line at a time");
    expect(await server.error("search", { query: "(?=a)", project: "odd" })).toContain("look-around");
  });

  test("joins context to each hit", async () => {
    const { results } = await search("Levy|package", { project: "tax", context_lines: 1 });
    expect(results[0].lines).toEqual([
      [1, "package tax\n"],
      [6, "\n// Levy\ntype Levy struct {"],
      [7, "// Levy\ntype Levy struct {\n}"],
    ]);
  });

  test("stops at the limit, and is truncated only if another hit exists", async () => {
    expect(await search("hit", { project: "many" })).toMatchObject({ hits_returned: 50, truncated: true });
    expect(await search("hit", { project: "many", limit: 500 })).toMatchObject({ hits_returned: 500, truncated: true });
    expect(await search("hit", { project: "many", glob: "f1.txt", limit: 10 })).toMatchObject({
      hits_returned: 10,
      truncated: false,
    });
    expect(await search("hit", { project: "many", glob: "f1.txt", limit: 9 })).toMatchObject({
      hits_returned: 9,
      truncated: true,
    });
    expect(await search("café", { project: "odd", limit: 2 })).toMatchObject({ hits_returned: 2, truncated: true });
  });

  test("path_prefix applies in each project that has it", async () => {
    expect(await filesOf("Levy", { scope: "all", path_prefix: "./src/" })).toEqual(["src/rate.go"]);
    const error = (path_prefix) => server.error("search", { query: "x", scope: "all", path_prefix });
    expect(await error("sr")).toContain('No project in scope contains the subdirectory "sr"');
    expect(await error("../tax")).toContain("escapes the project root");
    expect(await error(".git")).toContain("No project in scope");
  });

  test.each([
    [{ glob: "*.{ts,js}" }, ["lib/cart.ts", "lib/vendor/x.js"]],
    [{ glob: "lib/*" }, ["lib/cart.ts"]],
    [{ glob: "lib" }, ["lib/cart.ts", "lib/vendor/x.js"]],
    [{ glob: "(auth)/**" }, ["(auth)/page.tsx"]],
    [{ glob: "!lib" }, ["(auth)/page.tsx", "vendor.txt"]],
    [{ exclude: ["vendor", "shop", "cart", "*.tsx"] }, ["lib/cart.ts", "vendor.txt"]],
    [{ exclude: "lib/vendor" }, ["(auth)/page.tsx", "lib/cart.ts", "vendor.txt"]],
  ])("narrows by %j", async (args, files) => {
    expect(await filesOf("Levy", { project: "cart", ...args })).toEqual(files);
  });

  test("nothing widens it to ignored, secret or linked files", async () => {
    for (const args of [{}, { glob: "**" }, { glob: "!nothing" }])
      expect(await filesOf("marker", { project: "odd", ...args })).toEqual(["seen.txt"]);
    for (const args of [{ glob: "*.pem" }, { glob: "ignored/*" }, { path_prefix: "ignored" }]) {
      expect(await filesOf("marker", { project: "odd", ...args })).toEqual([]);
    }
    expect(await filesOf("marker|refs/heads", { project: "odd", hidden: true })).toEqual([
      ".github/ci.yml",
      "seen.txt",
    ]);
    expect(await filesOf("marker", { project: "odd", path_prefix: ".github" })).toEqual([".github/ci.yml"]);
  });

  test("counts lines by LF, and $ matches before CR", async () => {
    expect(await linesOf("ending$")).toEqual([[2, "ending"]]);
  });

  test.each(["noir", "café", "^le caf. noir$", "caf\\w\\s", "(?i)CAFÉ", "caf[à-ÿ]", "caf\\p{Ll}"])(
    "%s matches in every encoding",
    async (query) => {
      expect(await linesOf(query)).toEqual([
        [1, "le café noir"],
        [3, "le café noir"],
        [2, "le café noir"],
      ]);
    },
  );

  test("a dot is one character in UTF-8, and odd names are kept", async () => {
    expect(await filesOf("用户 a.b")).toEqual(["文档/说明.txt"]);
    expect(await filesOf(" a..b")).toEqual([]);
    expect(await filesOf("strange")).toEqual(["new\nline:1.txt"]);
  });

  test("cuts a huge line around the match, between characters", async () => {
    const [[, excerpt]] = await linesOf("pinpoint");
    expect(excerpt).toMatch(/^…(😀)+pinpointé+…$/u);
    expect(excerpt.length).toBeWithin(290, 301);
  });

  test("big text stays searchable, and binary files are skipped and named", async () => {
    expect(await linesOf("bottom|trailer")).toEqual([
      [100_001, "bottom"],
      [5002, "trailer"],
    ]);
    const { results, partial } = await search("payload");
    expect(results).toEqual([]);
    expect(partial).toEqual(["odd: clip.ts is a binary file and was skipped. The same goes for odd: small.bin."]);
  });

  test("masks tokens in hits and context", async () => {
    for (const query of ["rotate", "key = .*"])
      expect(await linesOf(query)).toEqual([[2, 'key = "[REDACTED]" # rotate']]);
    expect(await linesOf("^after", { context_lines: 3 })).toEqual([[7, `${"[REDACTED]\n".repeat(3)}after`]]);
  });

  test("cannot match inside a token, or learn of one from whether a line hits", async () => {
    for (const query of [
      TOKENS.aws,
      "AKIA",
      '= "AK',
      KEY_BODY.slice(5, 20),
      "shortTail",
      "AKIA|REDACTED",
      "AKIA|(?-u:\\xFF)",
      'key = "(AKIA|$)',
    ]) {
      expect(await search(query, { project: "odd", glob: "leak.txt", limit: 1 })).toMatchObject({
        results: [],
        truncated: false,
      });
    }
    expect(await linesOf('key = "(AKIA)?')).toEqual(await linesOf('key = "(ZZZZ)?'));
  });

  test("runs a pathological regex in linear time", async () => {
    expect(await linesOf("(a+)+$", { glob: "slow.txt" })).toEqual([]);
  });

  test("sees an edit at once, and passes a FIFO", async () => {
    const file = `fresh-${engine}.txt`;
    expect(await filesOf(`just-${engine}`, { project: "many" })).toEqual([]);
    writeFiles(join(root, "many"), { [file]: `just-${engine}` });
    makeFifo(join(root, "many", `pipe-${engine}`));
    expect(await search(`just-${engine}`, { project: "many" })).toMatchObject({
      results: [{ file }],
      partial: [expect.stringContaining("pipe")],
    });
  });

  test("serves calls side by side", async () => {
    const replies = await Promise.all(["Levy", "package", "absent"].map((query) => search(query, { project: "tax" })));
    expect(replies.map(({ hits_returned }) => hits_returned)).toEqual([2, 1, 0]);
  });
});
