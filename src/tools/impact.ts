import * as z from "zod";
import { counted } from "../base/text.ts";
import { estimateTokens } from "../base/tokens.ts";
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
  /** When the call gives no depth, limit or cursor: what the text leaves to counts. */
  folded?: [depth: number, dependents: number, tests: number][];
}

const FIELDS = ["project", "file", "reason", "depth", "evidence"];
const CHANGES_SHOWN = 8;
/** With more rows than surely fit a page, the direct ones go first. */
const ROWS_A_PAGE = 30;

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
number of \`dependents\`, \`tests\` and \`projects\`. With no \`depth\`, \`limit\` or \`cursor\`, the text has only the direct rows, and
\`folded\` counts the rest as \`[depth, dependents, tests]\`. See [Dependencies and impact](dependencies.md#impact).`,
  async run({ workspace, job, given }, args): Promise<ImpactData> {
    const { impactOf } = await import("../graph/impact/impact.ts");
    const { remoteDependents } = await import("../endpoints/crossing.ts");
    const home = await workspace.registry.resolve(job, args.project);
    const found = await impactOf(job, workspace, {
      ...args,
      project: home,
      remoteDependents: (changes) => remoteDependents(job, workspace, home, changes),
    });
    const { changes, dependents, tests, projects } = found;
    const rows = rowsOf(found);
    const shown = (row: Row): string => `${row[1]} | ${row[4]} # ${row[2]}`;
    const isDefault = !["depth", "limit", "cursor"].some((name) => given.has(name));
    // The first page holds every direct row, as far as a listing may grow.
    const directTokens = rows.filter(isDirect).reduce((sum, row) => sum + estimateTokens(shown(row)) + 1, 0);
    const leastTokens = isDefault ? Math.min(directTokens, job.limits.listing_tokens) : 0;
    return {
      ...listOf(job, { fields: FIELDS, rows }, args, shown, leastTokens),
      folded: isDefault ? foldedOf(rows) : undefined,
      changed: describeChanges(changes),
      counts: { dependents: dependents.length, tests: tests.length, projects: projects.length },
    };
  },
  render(data, args, isUnfinished) {
    if (data.changed.length === 0 && !isUnfinished)
      return args.revision ? "That revision changes no file." : "No uncommitted changes.";
    const only = data.changed.length === 1 ? data.changed[0]?.replace(/ \(.*\)$/, "") : undefined;
    const rows = data.folded ? data.rows.filter(isDirect) : data.rows;
    const linkRows = rows.map(([project, file, reason, depth, detail]) => ({
      project,
      group: `: ${reason}${depth > 1 ? `, depth ${depth}` : ""}`,
      file,
      detail,
      // After a colon comes quoted source, which is left as it is.
      subject: depth === 1 && !detail.includes(": ") ? only : undefined,
    }));
    const further = (data.folded ?? []).map(
      ([depth, dependents, tests]) =>
        `${counted(dependents, "dependent")} and ${counted(tests, "test")} at depth ${depth}`,
    );
    const isWhole = data.folded && data.total === rows.length + foldedCount(data);
    return [
      summaryOf(data, isUnfinished),
      ...renderLinkRows(linkRows),
      ...(isWhole ? [] : renderRest(data)),
      ...(further.length > 0 ? [`[further: ${further.join("; ")}; depth: ${args.depth} lists them]`] : []),
    ].join("\n");
  },
});

const isDirect = ([, , reason, depth]: Row): boolean => depth <= 1 || reason === "project" || reason === "co-change";

function rowsOf({ projects, dependents, tests, coChanges }: Impact): Row[] {
  const rows = [...projects, ...dependents, ...tests, ...coChanges].map(
    ({ project, file, reason, depth, evidence }): Row => [project.label, file, reason, depth, evidence],
  );
  if (rows.length <= ROWS_A_PAGE) return rows;
  const further = rows.filter((row) => !isDirect(row)).sort((a, b) => a[3] - b[3]);
  return [...rows.filter(isDirect), ...further];
}

function foldedOf(rows: Row[]): NonNullable<ImpactData["folded"]> {
  const byDepth = Map.groupBy(
    rows.filter((row) => !isDirect(row)),
    ([, , , depth]) => depth,
  );
  return [...byDepth].map(([depth, own]) => {
    const tests = own.filter(([, , reason]) => reason === "test").length;
    return [depth, own.length - tests, tests];
  });
}

const foldedCount = ({ folded = [] }: ImpactData): number =>
  folded.reduce((sum, [, dependents, tests]) => sum + dependents + tests, 0);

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
