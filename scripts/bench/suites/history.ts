// Questions to history, each timed the first time that a running server hears it.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type Bench, median, output } from "../harness.ts";

const REPOSITORIES = 5;
const FORMAT = "--format=%H %aI %aN %s";
const WHOLE = { max_tokens: 1e9 };

type Question = [measure: string, mostRatio: number, ours: Record<string, unknown>, git: string[]];

async function timed(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

function questionsFor(git: (...args: string[]) => string): Question[] {
  const author = git("shortlog", "-sn", "HEAD").split("\n")[2]?.split(/\s/).at(-1) as string;
  const tracked = new Set(git("ls-files").split("\n"));
  const path = git("log", "--diff-filter=R", "--name-only", "--format=")
    .split("\n")
    .find((each) => /\.\w\w+$/.test(each) && tracked.has(each)) as string;
  return [
    ["plain `log` of 50 that a server makes", 2, { limit: 50 }, ["-50"]],
    ["`query`", 3, { query: "fix.*leak", ...WHOLE }, ["-i", "--grep=fix.*leak"]],
    ["`author`", 3, { author, ...WHOLE }, ["-i", `--author=${author}`]],
    ["`changed`", 3, { changed: "deprecated", ...WHOLE }, ["-Sdeprecated"]],
    ["`follow`", 3, { relative_path: path, follow: true, ...WHOLE }, ["--follow", "--", path]],
  ];
}

export async function run(bench: Bench): Promise<void> {
  const { corpus } = bench.folders;
  const all = readdirSync(corpus).map((name) => join(corpus, name));
  const gitIn =
    (cwd: string) =>
    (...args: string[]) =>
      output(["git", ...args], { cwd });
  const longest = all
    .map((path) => ({ path, commits: Number(gitIn(path)("rev-list", "--count", "HEAD")) }))
    // git cannot search a snapshot that lacks some file's contents.
    .filter(({ path }) => !gitIn(path)("rev-list", "--objects", "--missing=print", "--quiet", "HEAD"))
    .sort((a, b) => b.commits - a.commits)
    .slice(0, REPOSITORIES);
  const times = new Map<string, { mostRatio: number; ours: number[]; git: number[] }>();
  for (const { path: project } of longest) {
    for (const [measure, mostRatio, args, flags] of questionsFor(gitIn(project))) {
      const lens = await bench.startLens(corpus, bench.patientEnvironment());
      await lens.call("git", { project, action: "refs", limit: 1 });
      const sums = times.getOrInsert(measure, { mostRatio, ours: [], git: [] });
      sums.ours.push(await timed(() => lens.call("git", { project, action: "log", ...args })));
      sums.git.push(await timed(() => gitIn(project)("log", FORMAT, ...flags)));
      await lens.close();
    }
  }
  const report = (measure: string, mostRatio: number, ours: number, git: number): void =>
    bench.report({
      measure,
      unit: "ms",
      ours,
      peer: ["git", git],
      target: [`≤ ${mostRatio}`, ours <= git * mostRatio],
    });
  for (const [measure, { mostRatio, ours, git }] of times)
    report(`First ${measure}`, mostRatio, median(ours), median(git));

  // One server goes through the repositories, and the log is its first call to each.
  const server = await bench.startLens(corpus);
  const firsts = { ours: [] as number[], git: [] as number[] };
  for (const project of all) {
    firsts.ours.push(await timed(() => server.call("git", { project, action: "log", limit: 50 })));
    firsts.git.push(await timed(() => gitIn(project)("log", FORMAT, "-50")));
  }
  await server.close();
  report("First plain `log` of 50 in a repository", 2, median(firsts.ours), median(firsts.git));

  const newest = Math.max(...all.map((path) => Number(gitIn(path)("log", "-1", "--format=%ct"))));
  const since = new Date((newest - 7 * 86_400) * 1000).toISOString();
  const lens = await bench.startLens(corpus);
  await lens.call("git", { project: all[0], action: "refs", limit: 1 });
  const ours = await timed(() => lens.call("git", { scope: "all", action: "log", since, ...WHOLE }));
  await lens.close();
  report(
    `A week of ${all.length} repositories`,
    1,
    ours,
    await timed(() => all.map((path) => gitIn(path)("log", FORMAT, `--since=${since}`))),
  );
}
