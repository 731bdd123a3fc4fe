import { DEFAULT_LIMITS, type Limits } from "../base/limits.ts";
import { counted } from "../base/text.ts";
import type { IndexStatus } from "../index/status.ts";
import { type Call, defineTool } from "./framework/define.ts";
import { limit, project } from "./framework/parameters.ts";
import { type Cell, type Report, renderReport } from "./framework/replies.ts";

/** Together they keep the reply within its budget. */
const MAX_PROJECTS = 30;
const MAX_FILES = 20;

export const status = defineTool({
  name: "status",
  toolset: "insight",
  description: "Engines, limits and indexes: progress, and what was skipped and why.",
  input: { project: project.optional(), limit: limit.optional() },
  reference: `A report: \`engines\`, \`limits\`, \`projects\` (state, files, how many are indexed, changed, skipped and hidden for a secret name,
definitions, bytes on disk, and whether changes come from \`inotify\` or a \`poll\`), and the files that are \`changed\` since they were indexed or were \`skipped\`, with the reason. With a
\`project\`, its index is then brought up to date. See [Symbols and the index](index.md).`,
  async run(call, args): Promise<Report> {
    const statuses = await statusesOf(call, args);
    const changes = statuses.flatMap(({ project, changes }) =>
      changes.map((file) => [project.label, file.path, file.change]),
    );
    const gaps = statuses
      .flatMap(({ project, gaps }) => gaps.map(({ path, reason }) => [project.label, path, reason]))
      .sort((a, b) => interest(b[2]) - interest(a[2]));
    const cut = (rows: Cell[][], what: string): Cell[][] => {
      const most = args.limit ?? MAX_FILES;
      if (rows.length > most)
        call.job.omit(`${most} of ${rows.length} ${what} files are listed; raise limit for more.`);
      return rows.slice(0, most);
    };
    const limits = Object.keys(DEFAULT_LIMITS).map((name) => [name, call.job.limits[name as keyof Limits]]);
    return {
      sections: [
        { name: "engines", fields: ["engine", "state"], rows: await engineRows(call, statuses) },
        { name: "limits", fields: ["limit", "value"], rows: limits },
        { name: "projects", fields: PROJECT_FIELDS, rows: statuses.map(projectRow) },
        { name: "changed", fields: ["project", "file", "change"], rows: cut(changes, "changed") },
        { name: "skipped", fields: ["project", "file", "reason"], rows: cut(gaps, "skipped") },
      ],
    };
  },
  render: renderReport,
});

const PROJECT_FIELDS = "project state files indexed changed skipped secret_files definitions index_bytes changes".split(
  " ",
);

function projectRow({
  project,
  state,
  files,
  indexed,
  changes,
  skipped,
  secrets,
  definitions,
  bytes,
  whyPolled,
}: IndexStatus): Cell[] {
  return [
    project.label,
    state,
    files,
    indexed,
    changes.length,
    skipped,
    secrets,
    definitions,
    bytes,
    whyPolled ? "poll" : "inotify",
  ];
}

/** Nobody is surprised that an image was skipped. */
function interest(reason: string | undefined): number {
  return reason === "binary" ? 0 : reason === "partly parsed" ? 1 : 2;
}

async function statusesOf(
  { workspace, job }: Call,
  { project: name, limit = MAX_PROJECTS }: { project?: string; limit?: number },
): Promise<IndexStatus[]> {
  const { indexStatus, statusAfterCatchUp, withIndexesFirst } = await import("../index/status.ts");
  if (name !== undefined)
    return [await statusAfterCatchUp(job, workspace, await workspace.registry.resolve(job, name))];
  const projects = withIndexesFirst(workspace, await workspace.registry.all(job));
  const statuses: IndexStatus[] = [];
  for (const project of projects.slice(0, limit)) {
    if (!job.overdue) statuses.push(await indexStatus(job, workspace, project));
  }
  const rest = projects.length - statuses.length;
  if (rest > 0)
    job.omit(`${counted(rest, "more project is", "more projects are")} not listed; give project, or raise limit.`);
  return statuses;
}

async function engineRows({ workspace }: Call, statuses: IndexStatus[]): Promise<Cell[][]> {
  const [{ Ripgrep }, { LANGUAGES }, { Indexer }] = await Promise.all([
    import("../files/ripgrep/ripgrep.ts"),
    import("../languages/index.ts"),
    import("../index/indexer.ts"),
  ]);
  const ripgrep = workspace.use(Ripgrep);
  const { threadCount, maxThreads, stuckCount } = workspace.use(Indexer).pool;
  const stuck = stuckCount > 0 ? `; ${stuckCount} stuck in a grammar until the process is restarted` : "";
  const bypassed = statuses.find((status) => status.bypassed !== undefined)?.bypassed;
  return [
    ["search", [`ripgrep (${ripgrep.engine.kind})`, ...ripgrep.problems].join(". ")],
    ["parser", `tree-sitter, ${threadCount} of ${maxThreads} threads running${stuck}`],
    ["languages", LANGUAGES.map(({ id }) => id).join(" ")],
    [
      "cache",
      bypassed === undefined ? workspace.config.cacheDir : `in memory, as the cache cannot be used (${bypassed})`,
    ],
    ...[...new Set(statuses.flatMap(({ whyPolled }) => whyPolled ?? []))].map((why) => [
      "changes",
      `polled, as ${why}`,
    ]),
  ];
}
