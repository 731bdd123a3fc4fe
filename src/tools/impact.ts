import * as z from "zod";
import { counted } from "../base/text.ts";
import type { Change } from "../graph/impact/change.ts";
import type { Impact } from "../graph/impact/impact.ts";
import { defineTool } from "./framework/define.ts";
import { cursor, limit, project } from "./framework/parameters.ts";
import { type List, listOf, renderRest } from "./framework/replies.ts";
import { renderLinkRows } from "./link-rows.ts";

type Row = [project: string, file: string, reason: string, depth: number, evidence: string];

interface ImpactData extends List<Row> {
  changed: string[];
  counts: { dependents: number; tests: number; projects: number };
}

const FIELDS = ["project", "file", "reason", "depth", "evidence"];
const CHANGES_SHOWN = 8;
/** So that a first page has some of every kind, however many dependents there are. */
const LEADING = { dependents: 16, tests: 10 };

export const impact = defineTool({
  name: "impact",
  toolset: "code",
  description: "What a change affects: dependents, tests to run, other projects. Default: the uncommitted changes.",
  input: {
    project,
    relative_path: z.string().optional().describe("A file or folder"),
    symbol: z.string().optional().describe("Or a symbol"),
    revision: z.string().optional().describe("Or a commit or a..b"),
    depth: z.int().min(1).max(5).default(3).describe("Steps"),
    limit: limit.optional(),
    cursor,
  },
  lean: {},
  reference: `A list of \`project, file, reason, depth, evidence\`. Beside it, \`changed\` is what was taken to change and \`counts\` has the
number of \`dependents\`, \`tests\` and \`projects\`. See [Dependencies and impact](dependencies.md#impact).`,
  async run({ workspace, job }, args): Promise<ImpactData> {
    const { impactOf } = await import("../graph/impact/impact.ts");
    const found = await impactOf(job, workspace, {
      ...args,
      project: await workspace.registry.resolve(job, args.project),
    });
    const { changes, dependents, tests, projects } = found;
    return {
      ...listOf(job, { fields: FIELDS, rows: rowsOf(found) }, args, (row) => `${row[1]} | ${row[4]} # ${row[2]}`),
      changed: describeChanges(changes),
      counts: { dependents: dependents.length, tests: tests.length, projects: projects.length },
    };
  },
  render(data, args, isUnfinished) {
    if (data.changed.length === 0 && !isUnfinished)
      return args.revision ? "That revision changes no file." : "No uncommitted changes.";
    const only = data.changed.length === 1 ? data.changed[0]?.replace(/ \(.*\)$/, "") : undefined;
    const linkRows = data.rows.map(([project, file, reason, depth, detail]) => ({
      project,
      group: `: ${reason}${depth > 1 ? `, depth ${depth}` : ""}`,
      file,
      detail,
      // After a colon comes quoted source, which is left as it is.
      subject: depth === 1 && !detail.includes(": ") ? only : undefined,
    }));
    return [summaryOf(data, isUnfinished), ...renderLinkRows(linkRows), ...renderRest(data)].join("\n");
  },
});

function rowsOf({ projects, dependents, tests, coChanges }: Impact): Row[] {
  // A few more are not worth a section of their own.
  const leading = dependents.length <= LEADING.dependents * 1.5 ? Infinity : LEADING.dependents;
  return [
    ...projects,
    ...dependents.slice(0, leading),
    ...tests.slice(0, LEADING.tests),
    ...coChanges,
    ...dependents.slice(leading),
    ...tests.slice(LEADING.tests),
  ].map(({ project, file, reason, depth, evidence }) => [project.label, file, reason, depth, evidence]);
}

function describeChanges(changes: Change[]): string[] {
  const firstOf = (items: string[], most: number): string[] =>
    items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  const described = changes.map(({ path, definitions }) => {
    const names = firstOf([...new Set(definitions.map(({ name }) => name))], 3);
    return names.length > 0 ? `${path} (${names.join(", ")})` : path;
  });
  return firstOf(described, CHANGES_SHOWN);
}

/** An unfinished count is a lower bound, and a zero among them says nothing. */
export function summaryOf(
  { changed, counts: { dependents, tests, projects } }: ImpactData,
  isUnfinished = false,
): string {
  const reach = [counted(dependents, "dependent"), counted(tests, "test"), counted(projects, "other project")];
  if (!isUnfinished) return `${changed.join(", ")}: ${reach.join(", ")}`;
  const found = reach.filter((count) => !count.startsWith("0 "));
  return found.length > 0 ? `${changed.join(", ")}: at least ${found.join(", ")}` : "";
}
