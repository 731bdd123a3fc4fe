import { expect, test } from "bun:test";
import { join } from "node:path";
import * as fc from "fast-check";
import { barePatch } from "../../scripts/verify/git-oracle.ts";
import { Job } from "../../src/base/job.ts";
import { changedFiles, recentCommits } from "../../src/git/activity.ts";
import { diffLines } from "../../src/git/diff/line-diff.ts";
import { LineTable } from "../../src/git/diff/lines.ts";
import { Repositories } from "../../src/git/repositories.ts";
import { git } from "../support/git.ts";
import { connect } from "../support/lens.ts";
import { scratchDir, writeFiles } from "../support/scratch.ts";
import { commit, makeHistory, numbered, run } from "./support.ts";

const LINES = ["", "}", "  }", "if (a) {", "  b();", "    c();", "\td();", "e", "f", "g"];
const content = fc.array(fc.constantFrom(...LINES), { maxLength: 40, size: "max" }).map((lines) => lines.join("\n"));
const randomCommit = fc.record({
  parents: fc.array(fc.nat(3), { minLength: 1, maxLength: 2 }),
  file: fc.constantFrom("a", "d/b", "d/c"),
  content,
  wait: fc.nat(1),
});

/** A stream for `git fast-import`. Each commit's parents are some of the four before it. */
function importStream(commits) {
  let time = 1e9;
  return commits
    .map(({ parents, file, content, wait }, nth) => {
      time += wait;
      const marks = [...new Set(parents.map((back) => Math.max(1, nth - back)))];
      const links =
        nth === 0
          ? "M 644 inline a\ndata 0\n"
          : marks.map((mark, at) => `${at === 0 ? "from" : "merge"} :${mark}\n`).join("");
      return `commit refs/heads/c${nth}\nmark :${nth + 1}\ncommitter A <a@a> ${time} +0000\ndata 0\n${links}M 644 inline ${file}\ndata ${content.length}\n${content}\n`;
    })
    .join("");
}

test("on random histories with merges and tied dates, log, diff and blame are git's", async () => {
  const root = scratchDir();
  await using server = await connect(root);
  let runs = 0;
  const agrees = async (commits) => {
    const project = join(root, `r${runs++}`);
    run(root, `init -q --template= ${project}`);
    git(project, ["fast-import", "--quiet"], { stdin: importStream(commits) });
    const ask = (args) => server.text("git", { project, max_tokens: 1e6, ...args });
    const [tip, other] = [`c${commits.length - 1}`, `c${commits.length - 3}`];
    for (const [revision, relative_path] of [
      [tip],
      [tip, "a"],
      [tip, "d"],
      [`${other}..${tip}`],
      [`${other}...${tip}`],
    ]) {
      const ours = (await ask({ action: "log", revision, relative_path })).match(/^\w{10}/gm) ?? [];
      expect(ours).toEqual(
        run(project, `log --format=%H ${revision} -- ${relative_path ?? ""}`.trim()).match(/^\w{10}/gm) ?? [],
      );
    }
    expect(barePatch(await ask({ action: "diff", revision: `${other}..${tip}` }))).toBe(
      barePatch(git(project, ["diff", other, tip])),
    );
    const blame = await ask({ action: "blame", revision: tip, relative_path: "a" });
    const authors = blame.split(/^# /m).flatMap((run) => (run.match(/\n\d+ /g) ?? []).map(() => run.slice(0, 10)));
    expect(authors).toEqual(run(project, `blame --root -l -s ${tip} -- a`).match(/^\w{10}/gm) ?? []);
  };
  await fc.assert(fc.asyncProperty(fc.array(randomCommit, { minLength: 4, maxLength: 16 }), agrees), {
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? 15),
  });
}, 600_000);

test("edits rebuild the new file even when the search gives up on the shortest", async () => {
  for (const [seed, oldCount, newCount] of [
    [1, 4000, 4000],
    [2, 5000, 300],
    [3, 300, 5000],
  ]) {
    const table = new LineTable();
    const ids = await fc.sample(fc.nat(200), { seed, numRuns: oldCount + newCount });
    const [before, after] = [ids.slice(0, oldCount), ids.slice(oldCount)].map((side) =>
      table.split(Buffer.from(side.join("\n"))),
    );
    const rebuilt = [...before.ids];
    for (const { oldStart, oldEnd, newStart, newEnd } of diffLines(new Job(), before, after).reverse()) {
      rebuilt.splice(oldStart, oldEnd - oldStart, ...after.ids.subarray(newStart, newEnd));
    }
    expect(rebuilt).toEqual([...after.ids]);
  }
});

test("other features get recent commits and changed lines, less hidden files", async () => {
  const dir = makeHistory(scratchDir());
  commit(dir, { hidden: "", "b.txt": "c\n" }, "Both");
  writeFiles(dir, {
    "a.txt": `top\n${run(dir, "show HEAD:a.txt").replace("line 20\n", "")}\n`,
    "new/deep/file": numbered(1),
  });
  const job = new Job();
  const repositories = new Repositories({ isInsideRoots: () => true });
  const history = { repo: repositories.open(job, dir), scope: "", shows: (path) => path !== "hidden" };
  const recent = await recentCommits(job, history, { limit: 3 });
  expect(recent.slice(0, 2).map(({ subject, files }) => [subject, files])).toEqual([
    ["Both", ["b.txt"]],
    ["Add b", ["b.txt"]],
  ]);
  expect(recent.map(({ subject }) => subject)).not.toContain("Merge");
  expect(await changedFiles(job, history)).toEqual([
    {
      path: "a.txt",
      status: "M",
      ranges: [
        [1, 1],
        [20, 20],
      ],
    },
    { path: "new/deep/file", status: "?" },
  ]);
  expect((await changedFiles(job, history, "light^")).at(-1)).toEqual({
    path: "src/new.txt",
    status: "R",
    renamedFrom: "src/old.txt",
    ranges: [[31, 32]],
  });
  repositories.close();
});
