// Compares the links between the assets of a Unity project, in both directions, with what `git grep` finds of each GUID.
// Usage: bun scripts/verify/unity.ts <repository>...    Exits 1 on any difference.
import { basename, resolve } from "node:path";
import { Layouts } from "../../src/graph/modules/layout.ts";
import { type AssetLink, UnityAssets } from "../../src/graph/unity/assets.ts";
import { openPatiently } from "./deps-workspace.ts";

/** Each match, as its path, line and text. */
function grep(repository: string, pattern: string, ...pathspecs: string[]): string[][] {
  const { stdout } = Bun.spawnSync(["git", "grep", "-InzoE", pattern, "--", ...pathspecs], { cwd: repository });
  return stdout
    .toString()
    .split("\n")
    .filter(Boolean)
    .map((record) => record.split("\0"));
}

function spelled(links: AssetLink[]): Set<string> {
  return new Set(
    links.flatMap(({ from, to, references }) =>
      references
        .filter(({ key }) => /^[0-9a-f]{32}$/.test(key))
        .map(({ line }) => `${from.path}:${line} -> ${to.path}`),
    ),
  );
}

for (const repository of process.argv.slice(2).map((path) => resolve(path))) {
  const { job, workspace, project } = await openPatiently(repository);
  const layout = await workspace.use(Layouts).of(job, project);
  // A repository may hold several Unity projects that began as copies, and so share GUIDs.
  const keyOf = (path: string, guid: string): string =>
    `${path.replace(/(?:^|\/)(?:Assets|Packages|ProjectSettings)\/.*/, "")} ${guid}`;
  const owners = new Map(
    grep(repository, "^guid: [0-9a-f]{32}", "*.meta").map(([meta = "", , text = ""]) => [
      keyOf(meta, text.slice(-32)),
      meta.replace(/\.meta$/, ""),
    ]),
  );
  const truth = new Set(
    grep(repository, "[0-9a-f]{32}").flatMap(([from = "", line, guid = ""]) => {
      const to = owners.get(keyOf(from, guid));
      return to && layout.has(to) && layout.has(from) && from !== to && from !== `${to}.meta`
        ? [`${from}:${line} -> ${to}`]
        : [];
    }),
  );
  const assets = new UnityAssets(job, workspace, layout);
  const files = layout.located(layout.paths);
  for (const [direction, links] of Object.entries({
    callers: await assets.linksTo(files),
    callees: await assets.linksFrom(files),
  })) {
    const ours = spelled(links);
    const [missed, added] = [truth.difference(ours), ours.difference(truth)];
    console.log(
      `${basename(repository)} ${direction}: ${truth.size} references, ${missed.size} missed, ${added.size} added`,
    );
    for (const reference of [...missed, ...added].slice(0, 10)) console.log(`  ${reference}`);
    if (truth.size === 0 || missed.size + added.size > 0) process.exitCode = 1;
  }
  await workspace.close();
}
