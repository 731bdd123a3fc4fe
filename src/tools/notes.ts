import * as z from "zod";
import { LensError } from "../base/errors.ts";
import { pageOf } from "../base/paging.ts";
import { NOTE_KINDS, type Note } from "../notes/note.ts";
import type { NoteRow, VersionRow } from "../notes/read.ts";
import { type Call, defineTool } from "./framework/define.ts";
import { cursor, limit, project } from "./framework/parameters.ts";
import { type List, listOf, renderRest } from "./framework/replies.ts";

const FIELDS = ["project", "kind", "name", "updated", "summary"];
/** Long lines are paged in pieces, so that no one of them can pass the budget. */
const PIECES = /[^\n]{1,2000}\n?|\n/gu;

export interface Content extends Partial<Pick<Note, "title" | "updated" | "keywords">> {
  content: string;
  truncated?: boolean;
  next_cursor?: string;
}

type Rows = List<NoteRow | VersionRow>;

export const notes = defineTool({
  name: "notes",
  toolset: "notes",
  description:
    "What earlier work saved: memory sections, file annotations, handoffs. Lists them, reads one or searches.",
  input: {
    project: project.optional(),
    kind: z.enum(NOTE_KINDS).optional().describe("Only these"),
    name: z.string().optional().describe("Section, file or label to read"),
    query: z.string().optional().describe("Words to rank by"),
    view: z.enum(["index", "stale", "missing", "versions", "full"]).optional().describe("stale, missing: annotations"),
    version: z.int().min(1).optional().describe("An earlier one"),
    limit: limit.optional(),
    cursor,
  },
  lean: { isListed: (config) => config.allowNotes },
  reference: `A list of \`${FIELDS.join(", ")}\`; or \`{content}\` for one \`name\`, with its \`title\`, \`updated\` and \`keywords\` where it has
them. With \`query\`, each row is a matching block, best first. \`stale\` lists annotations whose files changed, \`missing\` the
important files that have none, and \`versions\` adds the field \`version\`. \`full\` gives all the chosen notes as one
\`content\`. See [Notes](notes.md).`,
  async run(call, args): Promise<Rows | Content> {
    const { job, workspace } = call;
    const { name, query, view, version } = args;
    checkCombination(args);
    if (view === "missing") return listOf(job, { fields: FIELDS, rows: await missingRows(call, args.project) }, args);
    const reader = await (await import("../notes/read.ts")).NotesReader.open(job, workspace, args);
    if (view === "versions") return listOf(job, { fields: [...FIELDS, "version"], rows: reader.versions() }, args);
    if (view === "full") return contentOf(call, { text: reader.full() }, args);
    if (name !== undefined && !query && !view) return contentOf(call, reader.one(version), args);
    const rows = view === "stale" ? await reader.stale() : query ? reader.search(query) : reader.index();
    return listOf(job, { fields: FIELDS, rows }, args);
  },
  render: (data) => ("content" in data ? renderContent(data) : renderRows(data)),
});

function checkCombination(args: {
  kind?: string;
  name?: string;
  query?: string;
  view?: string;
  version?: number;
}): void {
  const { kind = "annotation", name, query, view, version } = args;
  if (version !== undefined && (name === undefined || query || view)) {
    throw new LensError('"version" reads one note: give it with "name", and without "query" or "view".');
  }
  if (query && view && view !== "index") throw new LensError(`Give "query" or view "${view}", not both.`);
  if ((view === "stale" || view === "missing") && kind !== "annotation") {
    throw new LensError(`View "${view}" is about annotations; leave "kind" out.`);
  }
}

async function missingRows({ job, workspace }: Call, name: string | undefined): Promise<NoteRow[]> {
  const { unannotatedFiles } = await import("../insight/unannotated.ts");
  const rows: NoteRow[] = [];
  for (const project of await workspace.registry.select(job, { project: name })) {
    if (job.overdue) {
      job.omitUnfinished(`Time ran out before ${project.label}; name a project.`);
      break;
    }
    const files = await unannotatedFiles(job, workspace, project);
    for (const { path, why } of files) rows.push([project.label, "annotation", path, null, why]);
  }
  return rows;
}

/** The cursor is bound to the text alone: `limit` counts rows, and may differ from page to page. */
function contentOf({ job }: Call, note: Omit<Note, "name">, { cursor }: { cursor?: string }): Content {
  const { text, title, updated, keywords } = note;
  const request = { cursor, boundTo: null, maxTokens: job.limits.note_tokens, shown: (piece: string) => piece };
  const { items, truncated, next_cursor } = pageOf(text.match(PIECES) ?? [], request);
  return { content: items.join(""), title, updated, keywords, ...(truncated && { truncated, next_cursor }) };
}

function renderContent({ content, keywords, next_cursor }: Content): string {
  const rest = next_cursor && `[truncated; go on with notes and cursor "${next_cursor}"]`;
  return (
    [content, keywords?.length && `keywords: ${keywords.join(", ")}`, rest].filter(Boolean).join("\n") || "No notes."
  );
}

function renderRows(list: Rows): string {
  let heading = "";
  const lines = list.rows.flatMap(([project, kind, name, updated, summary, version]) => {
    const facts = [version && `version ${version}`, updated?.slice(0, 10)].filter(Boolean).join(", ");
    const line = `${name}${facts && ` (${facts})`}: ${summary.replaceAll("\n", "\n  ")}`;
    if (heading === `# ${project} ${kind}`) return [line];
    heading = `# ${project} ${kind}`;
    return [heading, line];
  });
  return [...lines, ...renderRest(list)].join("\n") || "No notes.";
}
