// Warm calls across a whole workspace, beside rg, zoekt and git.
import { appendFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Bench, LENS, megabytesIn, output, RG, race, residentMb, type Server, watchesOf } from "./harness.ts";
import { timeAroundEdits } from "./timing.ts";
import { startZoekt } from "./zoekt.ts";

const ROUNDS = 51;
/** After a search the server starts ripgrep for the next, which must not slow the peer's turn. */
const PAUSE_MS = 20;
/** The planted definition, which both workspaces hold once. */
export const NAME = "start_service_42";
const UNSELECTIVE = ["return", "\\b[A-Z]\\w{40}\\b", "\\d{4}-\\d\\d-\\d\\d"];

interface Site {
  label: string;
  root: string;
  /** How many times faster than rg a selective search is to be. */
  lead: number;
  selective: string[];
}

function repositoriesIn(root: string): string[] {
  return readdirSync(root).flatMap((group) => readdirSync(join(root, group)).map((name) => join(root, group, name)));
}

export async function measure(bench: Bench, site: Site): Promise<void> {
  const { label, root } = site;
  const repositories = repositoriesIn(root);
  const cache = bench.newFolder();
  const env = { ...bench.freshEnvironment(), PROJECT_LENS_CACHE_DIR: cache };
  // As in a workspace that has been in use, no entry of git's index is left racy.
  await Bun.sleep(1100);
  for (const cwd of repositories) output(["git", "status", "--porcelain"], { cwd });
  output([LENS, "index", "--root", root], { env });
  const compare: Compare = (measure, ours, peer, share, unit = "ms") => {
    const target = share < 1 / 1.4 ? `${Number((1 / share).toPrecision(3))}x faster` : `≤ ${share}`;
    bench.report({ measure: `${label}: ${measure}`, unit, ours, peer, target: [target, ours <= peer[1] * share] });
  };
  const lens = await bench.startLens(root, env);
  {
    await using zoekt = await startZoekt(bench, repositories);
    compare("the whole cache", megabytesIn(cache), ["zoekt", megabytesIn(zoekt.index)], 0.75, "MB");
    for (const query of site.selective) {
      const ms = await race(ROUNDS, { ours: searcher(lens, query), zoekt: () => zoekt.search(query) }, PAUSE_MS);
      const { rg } = await race(5, { rg: grep(root, query) });
      compare(`\`search\` for \`${query}\``, ms.ours, ["rg", rg], 1 / site.lead);
      compare("the same", ms.ours, ["zoekt", ms.zoekt], 3);
    }
  }
  for (const query of UNSELECTIVE) {
    const ms = await race(5, { ours: searcher(lens, query), rg: grep(root, query) });
    compare(`\`search\` for \`${query}\``, ms.ours, ["rg", ms.rg], 1.2);
  }
  await otherCalls(lens, site, compare);
  bench.report({ measure: `${label}: peak RSS of the server`, unit: "MB", ours: residentMb(lens.pid, "peak") });
  // At its share of the watches the server polls the other projects, and the times above show that.
  const share = Math.floor(Number(readFileSync("/proc/sys/fs/inotify/max_user_watches", "utf8")) / 4);
  const peer: [string, number] = ["a quarter of the user's", share];
  bench.report({ measure: `${label}: folders watched`, unit: "watches", ours: watchesOf(lens.pid), peer });
  await lens.close();
  await withoutFeed(bench, site, env, compare);
  for (const folder of [root, cache]) rmSync(folder, { recursive: true });
}

type Compare = (measure: string, ours: number, peer: [string, number], share: number, unit?: string) => void;

const searcher = (lens: Server, query: string) => () => lens.call("search", { query, scope: "all" });
const grep =
  (root: string, ...args: string[]) =>
  () =>
    Bun.spawnSync([RG, "--no-config", "--line-number", ...args, root], { stdin: "ignore" });

async function otherCalls(lens: Server, { root }: Site, compare: Compare): Promise<void> {
  const findSymbol = (): Promise<string> => lens.call("find_symbol", { name: NAME });
  const sweep = async (): Promise<void> => {
    let cursor: string | undefined;
    do cursor = JSON.parse(await lens.call("list_projects", { include: ["branch", "is_clean"], cursor })).next_cursor;
    while (cursor);
  };
  const ours = await race(ROUNDS, { findSymbol, sweep });
  const { rg, loop } = await race(5, {
    rg: grep(root, "-w", NAME),
    loop: () => output(["sh", "-c", 'for d in */*/; do git -C "$d" status --porcelain --branch; done'], { cwd: root }),
  });
  compare("`find_symbol`", ours.findSymbol, ["`rg -w`", rg], 1 / 30);
  compare("branch and `is_clean` of all", ours.sweep, ["loop over git", loop], 1 / 30);
  let edits = 0;
  const edit = (): void => appendFileSync(join(root, "team2/service-42/entry.py"), `def added${edits++}(): pass\n`);
  const parse = await timeAroundEdits(edit, () =>
    lens.call("outline", { project: "service-42", relative_path: "entry.py" }),
  );
  for (const [tool, call] of Object.entries({ find_symbol: findSymbol, search: searcher(lens, `${NAME}\\b`) })) {
    const { warmMs, editedMs, text } = await timeAroundEdits(edit, call);
    if (!text.includes("entry.py")) throw new Error(`${tool} missed ${NAME}: ${text}`);
    const allowed = 2 * warmMs + Math.max(0, parse.editedMs - parse.warmMs);
    compare(`\`${tool}\` after an edit`, editedMs, ["twice warm, plus the parse", allowed], 1);
  }
}

async function withoutFeed(
  bench: Bench,
  { root }: Site,
  indexed: Record<string, string>,
  compare: Compare,
): Promise<void> {
  const env = { ...bench.patientEnvironment({ changes: "poll" }), ...indexed };
  const [lens, query] = [await bench.startLens(root, env), `${NAME}\\b`];
  const ms = await race(7, {
    polling: searcher(lens, query),
    command: () => output([LENS, "search", query, "--scope=all", "--root", root], { env }),
    rg: grep(root, query),
  });
  await lens.close();
  compare("`search` with polling", ms.polling, ["rg", ms.rg], 1 / 1.5);
  compare("`project-lens search`, the whole process", ms.command, ["rg", ms.rg], 1);
}
