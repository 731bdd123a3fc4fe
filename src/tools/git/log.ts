import { LensError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { compileLinePattern, type LinePattern } from "../../base/line-pattern.ts";
import { makeCursor, readCursor } from "../../base/paging.ts";
import { quoted } from "../../base/text.ts";
import { logMailmapOf } from "../../git/authors.ts";
import { readCommit, readCommitText, summarizeCommit } from "../../git/history/commit.ts";
import { type CommitConditions, commitFilter } from "../../git/history/commit-filter.ts";
import { firstReleases } from "../../git/history/containing.ts";
import { gistOf } from "../../git/history/gist.ts";
import { type LogSource, readLog } from "../../git/history/log.ts";
import type { Mailmap } from "../../git/history/mailmap.ts";
import { PathLookup } from "../../git/history/path-lookup.ts";
import type { Pickaxe } from "../../git/history/pickaxe.ts";
import { type Range, resolveRange } from "../../git/history/revisions.ts";
import { parseSince, parseUntil } from "../../git/history/since.ts";
import { pathTrail, type Step, type Trail, Walk, type WalkRange } from "../../git/history/walk.ts";
import { displayPath } from "../../git/paths.ts";
import { openHistory } from "../../git/project-history.ts";
import { SHORT_SHA_LENGTH } from "../../git/storage/format.ts";
import { noteMaskedLines } from "../../git/text-pages.ts";
import { mainWorktreesFirst } from "../../git/worktree-copies.ts";
import { MASK, maskTokens } from "../../workspace/masking.ts";
import type { Project } from "../../workspace/project.ts";
import type { Call } from "../framework/define.ts";
import type { Cell } from "../framework/replies.ts";
import type { GitArguments } from "../git.ts";
import { noteShallow, RowBudget, type Subject, tokenBudget, versionsOf } from "./pages.ts";
import type { LogData } from "./render.ts";

const FIELDS = ["sha", "date", "author", "subject"];
const GIST_FILES = 5;

type Conditions = CommitConditions & Pick<WalkRange, "since">;

interface Source extends LogSource {
  subject: Subject;
  range: Range;
  mailmap: Mailmap | undefined;
  pickaxe: Pickaxe | undefined;
}

/** A name as the log shows it finds itself, though `dependabot[bot]` as a regex would not. */
async function authorPattern(job: Job, author: string): Promise<LinePattern> {
  const matches = await compileLinePattern(job, "author", author);
  return (person) => matches(person) || person.includes(author);
}

async function conditionsOf(
  { job }: Call,
  { query, author, since, until, changed }: GitArguments,
): Promise<Conditions> {
  if (changed !== undefined && (changed.includes("\0") || changed.length > job.limits.pattern_chars))
    throw new LensError(
      `Invalid \`"changed"\`: give a text of up to ${job.limits.pattern_chars} characters, with no NUL.`,
    );
  return {
    since: since === undefined ? undefined : parseSince(since),
    until: until === undefined ? undefined : parseUntil(until),
    message: query === undefined ? undefined : await compileLinePattern(job, "query", query),
    author: author === undefined || author === "me" ? author : await authorPattern(job, author),
  };
}

async function trailOf(subject: Subject, range: Range, { symbol, follow }: GitArguments): Promise<Trail> {
  const { job, history } = subject;
  if (symbol !== undefined) {
    const { definitionTrail } = await import("../../history/definition-trail.ts");
    return definitionTrail(
      await versionsOf(subject),
      range.from !== undefined && range.symmetric ? [range.from, range.to] : [range.to],
      symbol,
    );
  }
  if (!follow) return pathTrail(history.repo, history.scope);
  if (history.scope === "") throw new LensError("`follow` needs `relative_path`: the file to follow.");
  return (await import("../../git/history/follow.ts")).followTrail(job, history);
}

async function sourceOf(
  subject: Subject,
  args: GitArguments,
  conditions: Conditions,
  onError: Source["onError"],
): Promise<Source[]> {
  const { job, history } = subject;
  const { repo } = history;
  if (args.revision === undefined && !repo.refs.head().oid) return [];
  const range = resolveRange(repo, args.revision ?? "HEAD");
  const walk = await Walk.open(job, repo, { range, since: conditions.since }, await trailOf(subject, range, args));
  if (!walk.upcoming) return [];
  const mailmap = logMailmapOf(job, history);
  const isWanted = commitFilter(repo, conditions, () => mailmap);
  const pickaxe =
    args.changed === undefined
      ? undefined
      : new (await import("../../git/history/pickaxe.ts")).Pickaxe(job, history, args.changed);
  const matches: Source["matches"] = (step) => isWanted(step.commit) && (pickaxe?.matches(step) ?? true);
  return [{ subject, range, repo, walk, mailmap, pickaxe, matches, onError }];
}

/** One list from all the projects, newest first. Among many, one that fails is only noted. */
export async function log(call: Call, projects: readonly Project[], args: GitArguments): Promise<LogData> {
  const { job, workspace } = call;
  const isMany = args.project === undefined;
  const conditions = await conditionsOf(call, args);
  const taken: [Step, Source][] = [];
  const sources: Source[] = [];
  const failures: LensError[] = [];
  for (const project of isMany ? mainWorktreesFirst(job, [...projects]) : projects) {
    const onError: Source["onError"] = (error, what) => {
      job.throwIfCancelled();
      if (!isMany && what === "walk" && taken.length === 0) throw error;
      const effect = what === "walk" ? 'There may be more commits than "total".' : "A commit was not searched.";
      job.omit(`${isMany ? `${project.label}: ` : ""}${effect} ${error.message}`);
    };
    try {
      const history = openHistory(job, workspace, project, args.relative_path);
      sources.push(...(await sourceOf({ ...call, project, history }, args, conditions, onError)));
    } catch (error) {
      if (!(error instanceof LensError) || failures.push(error) === projects.length) throw error;
      onError(error, "walk");
    }
  }

  const rows: Cell[][] = [];
  const budget = new RowBudget(tokenBudget(job, args));
  const page = {
    add(step: Step, source: Source): boolean {
      if (rows.length === args.limit) return false;
      const { sha, date, author, subject } = summarizeCommit(source.repo, step.commit.oid, source.mailmap);
      const row = [...(isMany ? [source.subject.project.label] : []), sha, date, author, subject];
      if (!budget.admits(row) && rows.length > 0) return false;
      taken.push([step, source]);
      return rows.push(row) > 0;
    },
    get isFull(): boolean {
      return rows.length === args.limit;
    },
  };
  const bindingFor = (found: number): string =>
    JSON.stringify([
      { ...args, cursor: null, limit: null, max_tokens: null },
      sources.map(({ range }) => range),
      found,
    ]);
  const [found = "", position] = args.cursor?.split("-") ?? [];
  const start =
    args.cursor === undefined
      ? undefined
      : { found: Number(found), walked: readCursor(position ?? "", bindingFor(Number(found))) };
  const isCostly = args.changed !== undefined || args.symbol !== undefined;
  const { total, isCounted, next, stoppedAt } = await readLog(job, sources, page, {
    start,
    skip: (args.offset ?? 1) - 1,
    isCostly,
    countAhead: call.isText ? job.limits.log_text_count_commits : job.limits.log_count_commits,
  });

  if (stoppedAt) {
    const day = new Date(stoppedAt.time * 1000).toISOString().slice(0, "2025-01-31".length);
    job.omitUnfinished(
      `Time ran out at ${stoppedAt.oid.slice(0, SHORT_SHA_LENGTH)} of ${day}; the cursor goes on from there.`,
    );
  } else if (!isCounted && !call.isText) job.omit('There may be more commits than "total".');
  noteMaskedLines(job, rows.filter((row) => row.join(" ").includes(MASK)).length);
  for (const { pickaxe, range, subject } of sources) {
    for (const sentence of pickaxe?.omissions ?? [])
      job.omit(isMany ? `${subject.project.label}: ${sentence}` : sentence);
    if (!next && range.from === undefined && (!isMany || args.since === undefined)) noteShallow(job, subject.history);
  }
  const last = taken.at(-1);
  if (last && !next && !isMany && !args.follow && args.symbol === undefined) await noteRename(...last);
  const origins = taken.flatMap(([{ commit, origin }]) => (origin ? [[commit.oid, origin]] : []));
  const isSearch = (args.query ?? args.changed ?? args.symbol) !== undefined;
  const oids = taken.map(([{ commit }]) => commit.oid);
  const releases =
    isSearch && !isMany && last && !stoppedAt && oids.length <= job.limits.log_release_rows
      ? await firstReleases(job, last[1].repo, oids, [
          last[1].subject.project.name,
          ...(args.relative_path?.split("/") ?? []),
        ])
      : undefined;
  const hasGists = call.isText && isSearch && taken.length <= job.limits.log_gist_rows && !job.isHalfSpent;
  return {
    fields: isMany ? ["project", ...FIELDS] : FIELDS,
    rows,
    total,
    truncated: next !== undefined,
    next_cursor: next && `${next.found}-${makeCursor(next.walked, bindingFor(next.found))}`,
    is_counted: isCounted ? undefined : false,
    came_from: origins.length > 0 ? Object.fromEntries(origins) : undefined,
    released_in: releases,
    gists: hasGists ? await gistsOf(taken) : undefined,
  };
}

/** Source comes before tests and docs, and the commits share `GIST_FILES`. */
async function gistsOf(taken: readonly [Step, Source][]): Promise<string[][]> {
  const { roleOrder } = await import("../../index/importance.ts");
  return taken.map(([step, { repo, pickaxe }]) => {
    const edits = pickaxe?.editsOf(step) ?? (step.edit ? [{ path: "", edit: step.edit }] : []);
    return gistOf(
      maskTokens(readCommitText(repo, step.commit.oid).message),
      edits.sort((a, b) => roleOrder(a.path) - roleOrder(b.path)),
      Math.floor(GIST_FILES / taken.length) || 1,
    );
  });
}

async function noteRename({ commit }: Step, { subject: { job, history } }: Source): Promise<void> {
  const { repo, scope } = history;
  if (scope === "" || commit.parents[0] === undefined || job.isHalfSpent) return;
  const parent = readCommit(repo, commit.parents[0]);
  if (new PathLookup(repo, scope).in(parent.tree)) return;
  const { path, renamed } =
    (await (await import("../../git/history/follow.ts")).renameInto(job, history, parent, commit)) ?? {};
  const advice = path === scope ? "`follow: true` goes on" : "log that path to go on";
  if (renamed) job.omit(`The log ends at a rename from ${quoted(displayPath(renamed.from))}; ${advice}.`);
}
