import { cpSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Bench, median, output, race, residentMb, type Server } from "../harness.ts";

const ROUNDS = 9;
const SAMPLES = 8;
const WHOLE = { max_tokens: 1e9 };

interface Question {
  ours: Record<string, unknown>;
  git: string[];
}

interface Case {
  measure: string;
  mostRatio: number;
  questions: Question[];
}

function gitIn(repository: string, args: string[]): string {
  return output(["git", ...args], { cwd: repository, env: { PATH: process.env.PATH ?? "", GIT_NO_LAZY_FETCH: "1" } });
}

/** The files that changed most often of late: the costliest to trace, and the ones that people ask about. */
function busiestFiles(repository: string): string[] {
  const tracked = new Set(gitIn(repository, ["ls-files"]).split("\n").filter(Boolean));
  const touched = gitIn(repository, ["log", "-500", "--no-renames", "--name-only", "--format="]).split("\n");
  const byPath = Map.groupBy(
    touched.filter((path) => tracked.has(path)),
    String,
  );
  return [...byPath]
    .sort((a, b) => b[1].length - a[1].length)
    .slice(0, SAMPLES)
    .map(([path]) => path);
}

function casesFor(repository: string): Case[] {
  const files = busiestFiles(repository);
  const ranges = files.map((_, nth) => `HEAD~${nth * 10 + 10}..HEAD~${nth * 10}`);
  const one = (ours: Question["ours"], git: string[]): Question[] => [{ ours, git }];
  return [
    {
      measure: "`log` of 50",
      mostRatio: 1,
      questions: one({ action: "log", limit: 50 }, ["log", "-50", "--format=%H %aI %aN %s"]),
    },
    { measure: "`status`", mostRatio: 1, questions: one({ action: "status" }, ["status", "--porcelain", "--branch"]) },
    {
      measure: "Whole `diff` of 10 commits",
      mostRatio: 3,
      questions: ranges.map((revision) => ({ ours: { action: "diff", revision, ...WHOLE }, git: ["diff", revision] })),
    },
    {
      measure: "`log` of 50 by path",
      mostRatio: 3,
      questions: files.map((path) => ({
        ours: { action: "log", relative_path: path, limit: 50 },
        git: ["log", "-50", "--format=%H %aI %aN %s", "--", path],
      })),
    },
    {
      measure: "Whole `blame`",
      mostRatio: 3,
      questions: files.map((path) => ({
        ours: { action: "blame", relative_path: path, ...WHOLE },
        git: ["blame", "--", path],
      })),
    },
  ];
}

async function timed(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Each question is timed the first time that the server hears it, and then over several more rounds. */
async function compare(bench: Bench, server: Server, repositories: string[]): Promise<void> {
  const times = new Map<string, { mostRatio: number; first: number[]; ours: number[]; git: number[] }>();
  for (const project of repositories) {
    for (const { measure, mostRatio, questions } of casesFor(project)) {
      const sums = times.getOrInsert(measure, { mostRatio, first: [], ours: [], git: [] });
      for (const question of questions) {
        const contenders = {
          ours: () => server.call("git", { project, ...question.ours }),
          git: () => gitIn(project, question.git),
        };
        sums.first.push(await timed(contenders.ours));
        const { ours, git } = await race(questions.length > 1 ? 1 : ROUNDS, contenders);
        sums.ours.push(ours);
        sums.git.push(git);
      }
    }
  }
  for (const [measure, { mostRatio, ...all }] of times) {
    const [first, ours, git] = [median(all.first), median(all.ours), median(all.git)];
    const peer: [string, number] = ["git", git];
    bench.report({
      measure: `${measure}, median of ${all.ours.length}`,
      unit: "ms",
      ours,
      peer,
      target: [`≤ ${mostRatio}`, ours <= git * mostRatio],
    });
    bench.report({ measure: "The same, when first asked", unit: "ms", ours: first, peer });
  }
}

/** A history of 200 small commits, in one pack with `megabytes` of content that no question needs. */
function paddedRepository(bench: Bench, megabytes: number): string {
  const repository = bench.newFolder();
  const git = (...args: string[]): string =>
    gitIn(repository, [
      "-c",
      "user.name=Ada",
      "-c",
      "user.email=ada@example.com",
      "-c",
      "core.compression=0",
      "-c",
      "gc.auto=0",
      "-c",
      "maintenance.auto=false",
      ...args,
    ]);
  git("init", "--quiet");
  for (let nth = 0; nth < 200; nth++) {
    writeFileSync(join(repository, "notes.txt"), `line ${nth}\n`, { flag: "a" });
    writeFileSync(join(repository, "padding.bin"), crypto.getRandomValues(new Uint8Array((megabytes * 2 ** 20) / 200)));
    git("add", "--all");
    git("commit", "--quiet", "--message", `Commit ${nth}`);
  }
  git("repack", "-adq", "--window=0");
  return repository;
}

async function peakMemory(bench: Bench, megabytes: number): Promise<number> {
  const project = paddedRepository(bench, megabytes);
  const server = await bench.startLens(project);
  for (const action of ["status", "log", "blame", "show"])
    await server.call("git", { project, action, relative_path: "notes.txt", limit: 200 });
  const peak = residentMb(server.pid, "peak");
  await server.close();
  return peak;
}

export async function run(bench: Bench): Promise<void> {
  const root = bench.newFolder();
  const { corpus } = bench.folders;
  const repositories = readdirSync(corpus)
    .filter((name) => statSync(join(corpus, name, ".git"), { throwIfNoEntry: false }))
    .map((name) => {
      cpSync(join(corpus, name), join(root, name), { recursive: true, verbatimSymlinks: true });
      gitIn(join(root, name), ["status"]);
      return join(root, name);
    });
  const server = await bench.startLens(root);
  await compare(bench, server, repositories);
  await server.close();
  const [small, large] = [await peakMemory(bench, 25), await peakMemory(bench, 800)];
  bench.report({
    measure: "Peak RSS with an 800 MB pack",
    unit: "MB",
    ours: large,
    peer: ["with 25 MB", small],
    target: ["≤ 1.1", large <= small * 1.1],
  });
}
