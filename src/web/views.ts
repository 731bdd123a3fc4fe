// Tools cut their replies to a model's budget. These give the page a whole tree or file, through the same gate.

import * as z from "zod";
import { version } from "../../package.json";
import type { Job } from "../base/job.ts";
import { snapshotOf } from "../files/snapshot.ts";
import { projectGraph } from "../graph/packages/project-graph.ts";
import { Indexer } from "../index/indexer.ts";
import { updatedView } from "../index/open-index.ts";
import { languageOf } from "../languages/index.ts";
import { defineTool, type Tool } from "../tools/framework/define.ts";
import { project, relativePath } from "../tools/framework/parameters.ts";
import type { FileListing, FileRow, FileText, Link, Meant, ProjectLinks, Session } from "./protocol.ts";

/** Browsers cannot lay out a box much taller than this many lines. */
const MAX_LINES = 500_000;

function formatOf(path: string, firstLine?: string): string {
  if (/[-.]lock\.(json|ya?ml)$/.test(path)) return "lock";
  return languageOf(path, firstLine)?.id ?? (/[^./]*$/.exec(path)?.[0] ?? "").toLowerCase();
}

function sessionView(offered: readonly Tool[], capture: URL | undefined): Tool {
  return defineTool({
    name: "explorer/session",
    toolset: "workspace",
    description: "The projects, and what the page may offer.",
    input: {},
    reference: "`{version, projects, tools, capture_url}`",
    async run({ workspace, job }): Promise<Session> {
      const projects = await workspace.registry.all(job);
      return {
        version,
        projects: projects.map(({ name, group, key, label, path }) => ({ name, group, key, label, path })),
        tools: offered.map(({ name }) => name),
        capture_url: capture?.href ?? null,
      };
    },
  });
}

const treeView = defineTool({
  name: "explorer/tree",
  toolset: "workspace",
  description: "Every visible file of a project.",
  input: { project, weigh: z.boolean().default(false).describe("Add token costs, indexing what has none") },
  reference: "`{files: [[path, format, tokens]], pending}`",
  async run({ workspace, job }, args): Promise<FileListing> {
    const found = await workspace.registry.resolve(job, args.project);
    if (!args.weigh) {
      const { files } = await snapshotOf(job, workspace, found);
      return { files: files.map(({ path }) => [path, formatOf(path), null]), pending: files.length };
    }
    const { files: all, contents, staleCount } = await updatedView(job, workspace, found);
    const files = all.map(({ path }, at): FileRow => [path, formatOf(path), contents[at]?.summary.tokens ?? null]);
    return { files, pending: staleCount };
  },
});

const fileView = defineTool({
  name: "explorer/file",
  toolset: "workspace",
  description: "A whole file.",
  input: { project, relative_path: relativePath },
  reference: "`{text, format}`",
  async run({ workspace, job }, args): Promise<FileText> {
    const found = await workspace.registry.resolve(job, args.project);
    const text = workspace.gate.readText(found, args.relative_path, job.limits.explorer_file_bytes);
    return { text: firstLines(job, text), format: formatOf(args.relative_path, text) };
  },
});

function firstLines(job: Job, text: string): string {
  const lines = text.split("\n", MAX_LINES + 1);
  if (lines.length <= MAX_LINES) return text;
  const kept = `${lines.slice(0, MAX_LINES).join("\n")}\n`;
  if (kept.length < text.length) job.omit(`Only the first ${MAX_LINES} lines are shown; search covers them all.`);
  return kept;
}

const linksView = defineTool({
  name: "explorer/links",
  toolset: "workspace",
  description: "Which projects require which.",
  input: {},
  reference: "`{links: [[from, to]]}`",
  async run({ workspace, job }): Promise<ProjectLinks> {
    const graph = await projectGraph(job, workspace);
    const projects = await workspace.registry.all(job);
    for (const { sentence } of graph.doubts) job.omit(sentence);
    return { links: projects.flatMap((from) => graph.dependenciesOf(from).map((to): Link => [from.label, to.label])) };
  },
});

const meantView = defineTool({
  name: "explorer/meant",
  toolset: "code",
  description: "The definitions that a name means on one line.",
  input: {
    project,
    relative_path: relativePath,
    line: z.int().min(1).describe("Its line"),
    name: z.string().describe("As written"),
  },
  reference: "`{definitions, isOutside}`",
  async run({ workspace, job }, { relative_path, line, name, ...args }): Promise<Meant> {
    const { meantAt } = await import("../graph/trace/meant.ts");
    const home = await workspace.registry.resolve(job, args.project);
    const { found, isOutside } = await meantAt(job, workspace, {
      project: home,
      path: workspace.gate.admit(home, relative_path).relative,
      line,
      name,
    });
    const definitions = found.map(({ project, path, definition: { line, name, signature } }) => ({
      project: project.label,
      file: path,
      line,
      name,
      signature,
    }));
    return { definitions, isOutside };
  },
});

const reindexView = defineTool({
  name: "explorer/reindex",
  toolset: "workspace",
  description: "Start indexing what is new or changed, in one project or in all.",
  input: { project: project.optional() },
  reference: "`{queued}`",
  async run({ workspace, job }, args) {
    const projects = await workspace.registry.select(job, args);
    for (const each of projects) workspace.use(Indexer).buildLater(each);
    return { queued: projects.length };
  },
});

export function explorerViews(offered: readonly Tool[], capture: URL | undefined): Tool[] {
  return [
    sessionView(offered, capture),
    treeView,
    fileView,
    linksView,
    reindexView,
    ...(offered.some(({ name }) => name === "trace") ? [meantView] : []),
  ];
}
