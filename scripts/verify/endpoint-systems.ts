// Checks that a system's links hold when its services are separate repositories, and that none joins two systems.
// Usage: bun scripts/verify/endpoint-systems.ts [--scratch <folder>] [--only <regex of workspaces>] <system>...
// A system is a checkout, which is split here, or a folder of checkouts, which is split already. The links to keep are the
// `exact` and `likely` ones that it has alone, where both ends are present.
// --scratch keeps the copies and the index for the next run.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative } from "node:path";
import { parseArgs } from "node:util";
import { LENS, output, startServer } from "../bench/harness.ts";

const WAIT_MS = 600_000;
const MANIFEST =
  /^(?:package\.json|pom\.xml|build\.gradle(?:\.kts)?|go\.mod|Cargo\.toml|pyproject\.toml|requirements\.txt|composer\.json|Gemfile|mix\.exs|.*\.csproj)$/;

interface Repository {
  system: string;
  path: string;
  /** Where its files are in the system as it was given. */
  folder: string;
  /** What is left of a system without its services: compose files, manifests and shared definitions. */
  isRest?: boolean;
}

interface Link {
  text: string;
  /** Its two files, in the systems as they were given. */
  ends: string[];
  isAcross: boolean;
}

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { scratch: { type: "string" }, only: { type: "string" } },
});
if (flags.scratch) mkdirSync(flags.scratch, { recursive: true });
const scratch = realpathSync(flags.scratch ?? mkdtempSync(join(tmpdir(), "lens-systems-")));
const config = join(scratch, "config.json");
writeFileSync(config, JSON.stringify({ limits: { call_ms: WAIT_MS, index_wait_ms: WAIT_MS } }));

const isCheckout = (path: string): boolean => existsSync(join(path, ".git"));
const isBelow = (folder: string, path: string): boolean => path.startsWith(`${folder}/`);

function repositoriesOf(path: string): Repository[] {
  const system = basename(path);
  if (isCheckout(path)) return [{ system, path, folder: "" }];
  return readdirSync(path).map((folder) => ({ system, path: join(path, folder), folder }));
}

/** The outermost folders with a Dockerfile, and those with a manifest that hold none of these. */
function servicesAmong(files: string[]): string[] {
  const foldersWith = (name: RegExp): string[] =>
    files.filter((file) => file.includes("/") && name.test(basename(file))).map((file) => dirname(file));
  const built = foldersWith(/^Dockerfile$/);
  const packaged = foldersWith(MANIFEST).filter((folder) => !built.some((inner) => isBelow(folder, inner)));
  const all = [...new Set([...built, ...packaged])].map((folder) => folder.replace(/(?<=\/.*)\/src$/, ""));
  return [...new Set(all)].filter((folder) => !all.some((outer) => isBelow(outer, folder)));
}

function split(whole: Repository): Repository[] {
  if (whole.folder !== "") return [whole];
  const { system } = whole;
  const files = output(["git", "ls-files", "-z"], { cwd: whole.path })
    .split("\0")
    .filter((file) => file !== "" && existsSync(join(whole.path, file)));
  const services = servicesAmong(files);
  if (services.length < 2) return [whole];
  const owned = Map.groupBy(files, (file) => services.find((folder) => isBelow(folder, file)) ?? "");
  return [...owned].map(([folder, own]) => {
    // Each copy has a parent of its own, so that where it lies says nothing of its system.
    const parent = Bun.hash(`${system}/${folder}`).toString(36);
    const path = join(scratch, "copies", parent, basename(folder) || "deployment");
    if (!isCheckout(path)) {
      for (const file of own) cpSync(join(whole.path, file), join(path, relative(folder, file)));
      output(["git", "init", "-q", path]);
    }
    return { system, path, folder, isRest: folder === "" };
  });
}

/** One server answers every page, since a command would read the workspace again for each. */
async function linesFor(repositories: Repository[]): Promise<string[]> {
  const env = { HOME: scratch, PROJECTS_MCP_CONFIG: config };
  const { client, close } = await startServer([LENS, "mcp", ...repositories.map(({ path }) => path)], env);
  const lines: string[] = [];
  for (const kind of ["http", "rpc", "message"]) {
    let cursor: string | undefined;
    do {
      const request = { name: "endpoints", arguments: { kind, limit: 500, cursor } };
      const { content, isError } = await client.callTool(request, undefined, { timeout: WAIT_MS });
      const text = (content as { text: string }[]).map((block) => block.text).join("\n");
      if (isError) throw new Error(text);
      lines.push(...text.split("\n"));
      cursor = /more with cursor "(.+)"/.exec(text)?.[1];
    } while (cursor);
  }
  await close();
  return lines;
}

async function linksIn(repositories: Repository[]): Promise<Link[]> {
  const links: Link[] = [];
  let [name, repository]: [string | undefined, Repository | undefined] = [undefined, undefined];
  let server = { system: "", file: "" };
  for (const text of await linesFor(repositories)) {
    if (text.startsWith("# ")) name = /^# (.*) \((?!no server here\))/.exec(text)?.[1];
    const [, role, label, path = "", line] = /^(server|client) (?:(\S+) )??(\S+):(\d+)(?: |$)/.exec(text) ?? [];
    // A row names its project only when that changes.
    if (label) repository = repositories.find((each) => each.path.endsWith(`/${label}`)) ?? repository;
    if (!role || !repository || !name || text.endsWith(" [name]")) continue;
    const { system, folder } = repository;
    const file = join(system, folder, path);
    if (role === "server") server = { system, file };
    else
      links.push({
        text: `${name} ${file}:${line} -> ${server.file}`,
        ends: [file, server.file],
        isAcross: system !== server.system,
      });
  }
  return links;
}

const textsOf = (links: Link[]): Set<string> => new Set(links.map(({ text }) => text));
const given = positionals.map((path) => repositoriesOf(realpathSync(path)));
const parts = given.map((repositories) => repositories.flatMap(split));
const services = parts.map((repositories) => repositories.filter(({ isRest }) => !isRest));
/** Each check is a list of workspaces. */
const checks: Record<string, Repository[][]> = {
  "each system split": parts,
  "each system split, services only": services,
  "all systems as they are": [given.flat()],
  "all systems split": [parts.flat()],
  "all systems split, services only": [services.flat()],
};

async function linksInEach(workspaces: Repository[][]): Promise<Link[]> {
  const links: Link[] = [];
  for (const repositories of workspaces) links.push(...(await linksIn(repositories)));
  return links;
}

try {
  const alone = await linksInEach(given);
  for (const [name, workspaces] of Object.entries(checks)) {
    if (!new RegExp(flags.only ?? "").test(name)) continue;
    const folders = workspaces.flat().map(({ system, folder }) => join(system, folder));
    const wanted = textsOf(
      alone.filter(({ ends }) => ends.every((file) => folders.some((folder) => isBelow(folder, file)))),
    );
    const links = await linksInEach(workspaces);
    const across = textsOf(links.filter(({ isAcross }) => isAcross));
    const within = textsOf(links).difference(across);
    const [lost, added] = [wanted.difference(within), within.difference(wanted)];
    for (const [verdict, texts] of Object.entries({ lost, added, across }))
      for (const text of texts) console.log(`  ${verdict} ${text}`);
    console.log(
      `${name} (${workspaces.flat().length} repositories): ${wanted.size - lost.size} of ${wanted.size} links hold, ` +
        `${added.size} added, ${across.size} across systems`,
    );
    if (lost.size + across.size > 0) process.exitCode = 1;
  }
} finally {
  if (!flags.scratch) rmSync(scratch, { recursive: true });
}
