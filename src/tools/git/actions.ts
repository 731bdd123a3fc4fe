import { LensError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { makeCursor, pageOf, readCursor } from "../../base/paging.ts";
import { logMailmapOf, mailmapOf } from "../../git/authors.ts";
import { blameFile } from "../../git/history/blame.ts";
import { type CommitSummary, summarizeCommit } from "../../git/history/commit.ts";
import { readLog } from "../../git/history/log.ts";
import { resolveRange } from "../../git/history/revisions.ts";
import { parseSince } from "../../git/history/since.ts";
import { upstreamOf } from "../../git/history/upstream.ts";
import { type History, openHistory } from "../../git/project-history.ts";
import { operationOf, statusEntries } from "../../git/status-report.ts";
import { shortRefName } from "../../git/storage/refs.ts";
import { aheadBehind, branchOf } from "../../git/summary.ts";
import { noteMaskedLines, pageOfText } from "../../git/text-pages.ts";
import { diffText, showText } from "../../git/texts.ts";
import { MASK } from "../../workspace/masking.ts";
import type { Call } from "../framework/define.ts";
import type { Cell, List } from "../framework/replies.ts";
import type { GitArguments } from "../git.ts";
import type { GitData, StatusData } from "./render.ts";

/** Of the reply budget, what is left after the estimate's error, the cursor and a `partial`. */
const USABLE_SHARE = 0.78;
/** No commit's row costs less. */
const LEAST_COMMIT_TOKENS = 30;

type Optional = "revision" | "relative_path" | "staged" | "since";
type Action = (job: Job, history: History, args: GitArguments) => Promise<GitData>;

function tokenBudget(job: Job, { limit, max_tokens }: GitArguments): number {
  return (max_tokens ?? (limit === undefined ? job.limits.reply_tokens : Infinity)) * USABLE_SHARE;
}

/** One page of a list whose rows are made only as far as the page reaches. */
function pageOfRows<Item>(
  job: Job,
  args: GitArguments,
  list: { fields: string[]; items: Item[]; start: number; binding: string; rowOf(item: Item): Cell[] },
): List {
  const { fields, items, start, binding } = list;
  const made = new Map<Item, Cell[]>();
  const rowOf = (item: Item): Cell[] => made.getOrInsertComputed(item, list.rowOf);
  const shown = (item: Item): string => JSON.stringify(rowOf(item));
  const budget = { maxItems: args.limit, maxTokens: tokenBudget(job, args), shown };
  const rows = pageOf(items.slice(start), { ...budget, cursor: undefined, boundTo: null, source: "" }).items.map(rowOf);
  const truncated = start + rows.length < items.length;
  return {
    fields,
    rows,
    total: items.length,
    truncated,
    next_cursor: truncated ? makeCursor(start + rows.length, binding) : undefined,
  };
}

/** Where a page starts, and what its cursors are bound to: the question, and the `source` of the answer. */
function positionOf(
  { repo, scope }: History,
  args: GitArguments,
  source: unknown,
  firstRow = args.offset ?? 1,
): { start: number; binding: string } {
  const binding = JSON.stringify([repo.workTree, scope, args.action, args.since, args.offset, source]);
  return { start: args.cursor === undefined ? firstRow - 1 : readCursor(args.cursor, binding), binding };
}

async function status(job: Job, history: History, args: GitArguments): Promise<StatusData> {
  const { repo } = history;
  const items = await statusEntries(job, history);
  const position = positionOf(history, args, items);
  const rowOf = ({ status, path, renamedFrom }: (typeof items)[number]): Cell[] => [status, path, renamedFrom ?? ""];
  const page = pageOfRows(job, args, { fields: ["status", "path"], items, ...position, rowOf });
  const renames = page.rows.filter(([, , from]) => from).map(([, path, from]) => [path, from]);
  const { branch } = repo.refs.head();
  const upstream = branch && upstreamOf(repo, branch);
  return {
    ...page,
    rows: page.rows.map((row) => row.slice(0, 2)),
    branch: branchOf(repo),
    upstream: upstream ? shortRefName(upstream) : null,
    ahead_behind: await aheadBehind(job, repo),
    operation: operationOf(repo) ?? null,
    renamed_from: renames.length > 0 ? Object.fromEntries(renames) : undefined,
  };
}

async function log(job: Job, history: History, args: GitArguments): Promise<List> {
  const { repo, scope } = history;
  const fields = ["sha", "date", "author", "subject"];
  const since = args.since === undefined ? undefined : parseSince(args.since);
  if (args.revision === undefined && !repo.refs.head().oid) return { fields, rows: [], total: 0, truncated: false };
  const range = resolveRange(repo, args.revision ?? "HEAD");
  const position = positionOf(history, args, range);
  const wanted =
    position.start + Math.min(args.limit ?? Infinity, Math.ceil(tokenBudget(job, args) / LEAST_COMMIT_TOKENS));
  const { oids, unfinished } = await readLog(job, repo, { range, path: scope, since }, wanted);
  if (unfinished) job.omit(`There may be more commits than "total". ${unfinished}`);
  const mailmap = logMailmapOf(job, history);
  const rowOf = (oid: string): Cell[] => {
    const { sha, date, author, subject } = summarizeCommit(repo, oid, mailmap);
    return [sha, date, author, subject];
  };
  const page = pageOfRows(job, args, { fields, items: oids, ...position, rowOf });
  noteMaskedLines(job, page.rows.map((row) => row.join(" ")).filter((line) => line.includes(MASK)).length);
  if (!page.truncated && range.from === undefined) noteShallow(job, history);
  return page;
}

function noteShallow(job: Job, { repo }: History): void {
  if (repo.isShallow) job.omit("This is a shallow clone: history before its oldest commit is not here.");
}

async function blame(job: Job, history: History, args: GitArguments): Promise<List> {
  const { repo, scope } = history;
  if (scope === "") throw new LensError('"blame" needs "relative_path": the file to blame.');
  const items = await blameFile(job, repo, {
    path: scope,
    revision: args.revision,
    offset: args.offset,
    limit: args.limit,
  });
  if (items.some(({ oid }) => oid && repo.grafts.has(oid))) noteShallow(job, history);
  const mailmap = mailmapOf(job, history);
  const commits = new Map<string, CommitSummary>();
  const rowOf = ({ start, end, oid }: (typeof items)[number]): Cell[] => {
    if (!oid) return [start, end, "0".repeat(repo.hash.bytes * 2), null, "Not Committed Yet"];
    const { date, author } = commits.getOrInsertComputed(oid, () => summarizeCommit(repo, oid, mailmap));
    return [start, end, oid, date, author];
  };
  const fields = ["start", "end", "sha", "date", "author"];
  return pageOfRows(job, args, { fields, items, ...positionOf(history, args, items, 1), rowOf });
}

async function refs(job: Job, history: History, args: GitArguments): Promise<List> {
  const items = ["refs/heads/", "refs/remotes/", "refs/tags/"].flatMap((prefix) =>
    history.repo.refs.list(prefix, (reason) => job.omit(reason)),
  );
  return pageOfRows(job, args, {
    fields: ["name", "sha"],
    items,
    ...positionOf(history, args, items),
    rowOf: ({ name, oid }) => [name, oid],
  });
}

function paged(textOf: typeof diffText): Action {
  return async (job, history, args) => {
    const text = await textOf(job, history, { ...args, contextLines: args.context_lines });
    return pageOfText(job, text, { ...args, maxTokens: tokenBudget(job, args), maxLines: args.limit });
  };
}

/** Each action, and which of the parameters that narrow an answer it takes. */
const ACTIONS: Record<GitArguments["action"], [Action, Optional[]]> = {
  status: [status, ["relative_path"]],
  log: [log, ["revision", "relative_path", "since"]],
  diff: [paged(diffText), ["revision", "relative_path", "staged"]],
  show: [paged(showText), ["revision", "relative_path"]],
  blame: [blame, ["revision", "relative_path"]],
  refs: [refs, []],
};

/** Git's own way to name a file at a revision is `revision:path`. */
function splitRevisionAndPath(args: GitArguments): GitArguments {
  const [, revision, relative_path] = /^([^:{]+(?:\{[^}]*\}[^:{]*)*):(.+)$/s.exec(args.revision ?? "") ?? [];
  return revision && args.relative_path === undefined ? { ...args, revision, relative_path } : args;
}

export async function answer({ job, workspace }: Call, given: GitArguments): Promise<GitData> {
  const args = splitRevisionAndPath(given);
  const [action, takes] = ACTIONS[args.action];
  for (const name of ["revision", "relative_path", "staged", "since"] as const) {
    if (args[name] && !takes.includes(name)) job.omit(`"${name}" does not apply to ${args.action}, and was ignored.`);
  }
  const project = await workspace.registry.resolve(job, args.project);
  const path = takes.includes("relative_path") ? args.relative_path : undefined;
  return action(job, openHistory(job, workspace, project, path), args);
}
