import { join } from "node:path";
import {
  type Bench,
  LENS,
  median,
  output,
  RG,
  race,
  residentMb,
  type Server,
  startServer,
  tokensOf,
} from "../harness.ts";
import { mixedWorkspace, wideWorkspace } from "../workspaces.ts";

const SWEEP = { include: ["branch", "is_clean"] };
const SWEEP_LOOP = 'for d in */*/; do echo "$d"; git -C "$d" status --porcelain --branch; done';
const READ_TOOLS =
  "map_workspace list_groups list_projects find_project project_info search read_file list_files refresh_registry".split(
    " ",
  );

export async function run(bench: Bench): Promise<void> {
  const { root, repositories } = await mixedWorkspace(bench, 48);
  await startUp(bench, root);
  const server = await bench.startLens(root);
  await sweep(bench, server, root, repositories.length);
  await search(bench, server, root);
  await tokens(bench, server, root, repositories);
  await server.close();
  await manyMatches(bench);
  await find(bench);
}

async function startUp(bench: Bench, root: string): Promise<void> {
  const peer = [
    Bun.which("node") as string,
    join(bench.npmPeer("@modelcontextprotocol/server-filesystem", "latest"), "dist/index.js"),
    root,
  ];
  const env = bench.freshEnvironment();
  const start = async (command: string[], idleMs: number): Promise<{ ms: number; mb: number }> => {
    const started = performance.now();
    const server = await startServer(command, env);
    await server.client.listTools();
    const ms = performance.now() - started;
    await Bun.sleep(idleMs);
    const mb = residentMb(server.pid);
    await server.close();
    return { ms, mb };
  };
  const [ours, theirs]: [number[], number[]] = [[], []];
  for (let round = 0; round < 15; round++) {
    ours.push((await start([LENS, "mcp", root], 0)).ms);
    theirs.push((await start(peer, 0)).ms);
  }
  const [ms, peerMs] = [median(ours), median(theirs)];
  bench.report({
    measure: "Spawn to tool list",
    unit: "ms",
    ours: ms,
    peer: ["server-filesystem", peerMs],
    target: ["≤ 0.25", ms <= peerMs / 4],
  });
  const [{ mb }, idlePeer] = [await start([LENS, "mcp", root], 2000), await start(peer, 2000)];
  bench.report({
    measure: "RSS when idle",
    unit: "MB",
    ours: mb,
    peer: ["server-filesystem", idlePeer.mb],
    target: ["< 60 MB", mb < 60],
  });
}

async function sweep(bench: Bench, server: Server, root: string, count: number): Promise<void> {
  const env = bench.freshEnvironment();
  const { warm, cold, loop } = await race(15, {
    warm: () => server.call("list_projects", SWEEP),
    cold: () => output([LENS, "projects", "--include=branch,is_clean", "--root", root], { env }),
    loop: () => output(["sh", "-c", SWEEP_LOOP], { cwd: root }),
  });
  const measure = `Branch and \`is_clean\` of ${count} repositories`;
  bench.report({ measure, unit: "ms", ours: warm, peer: ["loop over git", loop], target: ["≤ 0.5", warm <= loop / 2] });
  bench.report({ measure: "The same, as a whole process", unit: "ms", ours: cold, peer: ["loop over git", loop] });
}

async function search(bench: Bench, server: Server, root: string): Promise<void> {
  const cases = [
    ["RetryPolicy", undefined],
    ["fn \\w+_timeout_ms", undefined],
    ["class .*Serializer\\(", undefined],
    ["teardown_appcontext", "flask"],
    ["spawn_blocking_inner", "tokio"],
  ];
  for (const [query, project] of cases as [string, string | undefined][]) {
    const { ours, rg } = await race(31, {
      ours: () => server.call("search", { query, ...(project ? { project } : { scope: "all" }) }),
      rg: () => output([RG, "--no-config", "--line-number", query, project ? join(root, "oss", project) : root]),
    });
    const measure = `Warm \`search\` for \`${query}\` in ${project ?? "all"}`;
    bench.report({ measure, unit: "ms", ours, peer: ["rg", rg], target: ["≤ 1.2 + 3 ms", ours <= rg * 1.2 + 3] });
  }
}

/** Two projects of the same size: in one every line matches, in the other 50 do. */
async function manyMatches(bench: Bench): Promise<void> {
  const root = bench.newFolder();
  for (const project of ["many", "few"]) {
    output(["git", "init", "--quiet", join(root, project)]);
    for (let file = 0; file < 1000; file++) {
      const word = (line: number): string =>
        project === "many" || (line === 0 && file % 20 === 0) ? "needle" : "thread";
      await Bun.write(
        join(root, project, `f${file}.txt`),
        Array.from({ length: 100 }, (_, line) => `a ${word(line)} on line ${line}\n`).join(""),
      );
    }
  }
  const server = await bench.startLens(root);
  const { many, few } = await race(31, {
    many: () => server.call("search", { query: "needle", project: "many" }),
    few: () => server.call("search", { query: "needle", project: "few" }),
  });
  await server.close();
  bench.report({
    measure: "`search` with 100,000 matching lines",
    unit: "ms",
    ours: many,
    peer: ["with 50", few],
    target: ["≤ 1", many <= few],
  });
}

async function find(bench: Bench): Promise<void> {
  const [root, env] = [wideWorkspace(bench, 500), bench.freshEnvironment()];
  const { ours, version, shell } = await race(31, {
    ours: () => output([LENS, "find", "service-417", "--root", root], { env }),
    version: () => output([LENS, "--version"], { env }),
    shell: () => output(["find", root, "-maxdepth", "4", "-name", ".git"]),
  });
  const measure = "`project-lens find` in 500 repositories";
  bench.report({
    measure,
    unit: "ms",
    ours,
    peer: ["`--version`", version],
    target: ["within 60 ms", ours <= version + 60],
  });
  bench.report({ measure, unit: "ms", ours, peer: ["`find -maxdepth 4 -name .git`", shell] });
}

async function tokens(bench: Bench, server: Server, root: string, repositories: string[]): Promise<void> {
  const flask = join(root, "oss/flask");
  const replacements: [tool: string, args: Record<string, unknown>, name: string, shell: string][] = [
    ["map_workspace", {}, "find -name .git", `find ${root} -maxdepth 4 -name .git`],
    ["list_groups", {}, "ls -d", `ls -d ${root}/*/`],
    ["list_projects", SWEEP, "loop over git", SWEEP_LOOP],
    ["find_project", { query: "flask" }, "find -iname", `find ${root} -maxdepth 4 -type d -iname '*flask*'`],
    [
      "project_info",
      { name: "flask" },
      "ls, git, head",
      `cd ${flask}; pwd; ls; git remote -v; git status; head README.md`,
    ],
    ["search", { query: "teardown_appcontext", scope: "all" }, "rg -n", `${RG} -n teardown_appcontext ${root}`],
    ["read_file", { project: "flask", relative_path: "src/flask/ctx.py" }, "cat", `cat ${flask}/src/flask/ctx.py`],
    ["list_files", { project: "flask" }, "git ls-files", `git -C ${flask} ls-files`],
    ["list_files", { project: "flask", depth: 2 }, "git ls-files", `git -C ${flask} ls-files`],
  ];
  for (const [tool, args, name, shell] of replacements) {
    // A scratch folder's random name would count against whichever side prints more paths.
    const cost = (text: string): number => tokensOf(text.replaceAll(root, "/home/ada/code"));
    const measure = `\`${tool}\`${args.depth ? " at depth 2" : ""}`;
    bench.report({
      measure,
      unit: "tokens",
      ours: cost(await server.call(tool, args)),
      peer: [`\`${name}\``, cost(output(["sh", "-c", shell], { cwd: root }))],
    });
  }
  const swept = tokensOf(await server.call("list_projects", SWEEP));
  let oneByOne = 0;
  for (const name of repositories)
    oneByOne += tokensOf((await server.call("project_info", { name })).replaceAll(root, "/home/ada/code"));
  bench.report({
    measure: "The sweep",
    unit: "tokens",
    ours: swept,
    peer: ["a `project_info` each", oneByOne],
    target: ["≤ 1/12", swept * 12 <= oneByOne],
  });
  const { tools } = await server.client.listTools();
  const schemas = tokensOf(JSON.stringify(tools.filter(({ name }) => READ_TOOLS.includes(name))));
  bench.report({
    measure: "Schemas of the nine read tools",
    unit: "tokens",
    ours: schemas,
    target: ["≤ 1,400", schemas <= 1400],
  });
}
