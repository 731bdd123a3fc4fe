// The fixtures are what coverage.py 7.18, c8, go test 1.26, pylint 4.2, ruff 0.17 and ESLint 10.17 wrote for `sources`,
// with the folder they ran in renamed to /builds/sample. The expected figures are those that the tools printed.
import { afterAll, describe, expect, test } from "bun:test";
import { cpSync, existsSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { parseLint } from "../../src/insight/reports/lint-formats.ts";
import { makeRepo } from "../support/git.ts";
import { lens } from "../support/lens.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { insightOn } from "./support.ts";

const fixtures = join(import.meta.dir, "../fixtures/reports");
const fixture = (name) => readFileSync(join(fixtures, name), "utf8");

const root = scratchDir();
const { ask, close } = insightOn(root);
afterAll(close);
let count = 0;

/** A copy of the sources, in `folder` of a new project, with these files ignored by git. */
function projectWith(reports, folder = "") {
  const path = join(root, `p${count++}`);
  cpSync(join(fixtures, "sources"), join(path, folder), { recursive: true });
  makeRepo(path, { ".gitignore": Object.keys(reports).join("\n") });
  return writeFiles(path, reports);
}

describe("coverage", () => {
  test.each([
    ["coverage.xml", "coverage.xml", "Cobertura", ["calc/tax.py", 4, 7, 57.1, "7-9"]],
    ["coverage.json", "build/reports/coverage.json", "coverage.py", ["calc/tax.py", 4, 7, 57.1, "7-9"]],
    ["lcov.info", "coverage/lcov.info", "lcov", ["web/price list.js", 7, 8, 87.5, "6"]],
    ["cover.out", "cover.out", "Go", ["shape/area.go", 2, 4, 50, "4-7"]],
  ])("reads %s, also in UTF-16 and with other line ends", async (name, place, format, row) => {
    const utf16 = Buffer.from(`\ufeff${fixture(name).replaceAll("\n", "\r\n")}`, "utf16le");
    for (const content of [fixture(name), utf16, fixture(name).replaceAll("\n", "\r")]) {
      const { reports, files, partial } = await ask(projectWith({ [place]: content }), "coverage");
      expect([reports[0].slice(0, 2), files, partial]).toEqual([[place, format], [row], undefined]);
    }
  });

  test("gives a report's age, and says which files changed after it", async () => {
    const project = projectWith({ "api/cover.out": fixture("cover.out") }, "api");
    const written = Date.now() / 1000 - 3.5 * 86_400;
    utimesSync(join(project, "api/cover.out"), written, written);
    const { reports, partial } = await ask(project, "coverage");
    expect([reports[0][3], partial]).toEqual(["3 days", [expect.stringMatching(/out of date.*api\/shape\/area.go/)]]);
  });

  test("merges repeated records, and names no file that is hidden or not the project's", async () => {
    const record = (file, hits) => `SF:${file}\nDA:1,${hits}\nDA:3,0\nend_of_record\n`;
    const lcov = ["C:\\ci\\check.py", "C:\\ci\\calc\\tax.py", "C:\\ci\\.env", "/usr/lib/check.py"].map((file) =>
      record(file, 0),
    );
    const project = projectWith({ "odd/place.txt": lcov.join("") + record("C:\\ci\\check.py", 2), ".env": "" });
    const answer = await ask(project, "coverage", { relative_path: "odd/place.txt" });
    expect(answer.files).toEqual([
      ["calc/tax.py", 0, 2, 0, "1-3"],
      ["check.py", 1, 2, 50, "3"],
    ]);
    expect(answer.partial).toEqual([expect.stringContaining("names 2 files")]);
  });

  test("a missing, cut or linked-in report is never taken for a result", async () => {
    const project = projectWith({
      "lcov.info": fixture("lcov.info").slice(0, -20),
      "coverage.xml": fixture("coverage.xml").slice(0, 700),
    });
    symlinkSync(join(fixtures, "cover.out"), join(project, "cover.out"));
    const { files, partial } = await ask(project, "coverage");
    expect(files).toEqual([]);
    expect(partial.map((sentence) => /malformed|No coverage report/.exec(sentence)?.[0])).toEqual([
      "malformed",
      "malformed",
      "No coverage report",
    ]);
  });
});

describe("lint", () => {
  const PYLINT = [9, "error", "undefined-variable", "Undefined variable 'unknown_rate'"];

  test.each([
    ["pylint.json", "pylint", [1, 1, 2], ["calc/tax.py", ...PYLINT]],
    ["pylint2.json", "pylint", [1, 1, 2], ["calc/tax.py", ...PYLINT]],
    ["ruff.sarif", "SARIF", [2, 0, 0], ["calc/tax.py", 1, "error", "F401", "`os` imported but unused"]],
    ["eslint.json", "ESLint", [1, 2, 0], ["web/price list.js", 6, "error", "no-undef", "'missing' is not defined."]],
  ])("reads %s", async (name, format, counts, first) => {
    const { reports, problems } = await ask(projectWith({ [name]: fixture(name), ".eslintrc.json": "{/**/}" }), "lint");
    expect([reports.map((row) => [row[1], ...row.slice(4)]), problems[0]]).toEqual([[[format, ...counts]], first]);
  });

  test("reads a report that `npm run` put its banner before, and names a given file that is no report", async () => {
    const project = projectWith({ "eslint.json": `\n> a@1 lint\n> eslint -f json\n\n${fixture("eslint.json")}` });
    expect((await ask(project, "lint")).problems).toHaveLength(3);
    const { partial } = await ask(projectWith({ "out.log": "3 problems" }), "lint", { relative_path: "out.log" });
    expect(partial).toEqual([expect.stringContaining("out.log: another format")]);
  });

  test("follows SARIF's indirections, and leaves out what is suppressed", () => {
    const result = {
      ruleIndex: 0,
      message: { id: "m", arguments: ["x"] },
      locations: [{ physicalLocation: { artifactLocation: { index: 0 } } }],
    };
    const run = {
      tool: {
        driver: {
          rules: [{ id: "R1", defaultConfiguration: { level: "error" }, messageStrings: { m: { text: "Bad {0}" } } }],
        },
      },
      originalUriBaseIds: { SRC: { uri: "src/", uriBaseId: "TOP" }, TOP: { uri: "file:///C:/a/" } },
      artifacts: [{ location: { uri: "caf%C3%A9.c", uriBaseId: "SRC" } }],
      results: [result, { ...result, suppressions: [{ kind: "inSource" }] }, { ...result, kind: "pass" }],
    };
    expect(parseLint(JSON.stringify({ runs: [run] })).entries).toEqual([
      { file: "C:/a/src/café.c", line: null, severity: "error", rule: "R1", message: "Bad x" },
    ]);
  });

  describe.skipIf(process.platform === "win32")("a configured linter", () => {
    const run = (project, script, args, limits) =>
      lens(["insight", ...args], { cwd: project, config: { linters: { own: ["/bin/sh", "-c", script] }, limits } });

    test("runs only with --run-linter", () => {
      const project = projectWith({});
      const script = `: > ran; /bin/cat '${join(fixtures, "pylint.json")}'; exit 22`;
      expect([run(project, script, ["lint"]).code, existsSync(join(project, "ran"))]).toEqual([1, false]);
      expect(run(project, script, ["--run-linter"]).stdout).toContain("calc/tax.py\t9\terror");
      expect(run(project, "echo broken >&2", ["lint", "--run-linter"])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("broken"),
      });
    });

    test("is stopped when its time is up, with what it started", () => {
      const project = projectWith({});
      const { code, stderr } = run(project, "/bin/sleep 40 & echo $! > pid; wait", ["--run-linter"], {
        linter_ms: 1000,
      });
      expect([code, stderr]).toEqual([2, expect.stringContaining("linter_ms")]);
      const state = Bun.spawnSync(["ps", "-o", "stat=", "-p", readFileSync(join(project, "pid"), "utf8").trim()]);
      expect(state.stdout.toString().trim()).toMatch(/^(?:Z.*)?$/);
    });
  });
});
