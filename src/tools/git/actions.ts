import { LensError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { compileLinePattern } from "../../base/line-pattern.ts";
import { clip, splitLines } from "../../base/text.ts";
import { estimateTokens } from "../../base/tokens.ts";
import { mailmapOf } from "../../git/authors.ts";
import { blameFile } from "../../git/history/blame.ts";
import { type CommitSummary, readCommit, summarizeCommit } from "../../git/history/commit.ts";
import { descentFrom, firstReleases, tipsOf } from "../../git/history/containing.ts";
import { resolveSingle } from "../../git/history/revisions.ts";
import type { Change } from "../../git/history/tree.ts";
import { openHistory } from "../../git/project-history.ts";
import { listRefs, newestFirst, type Ref, refCreation } from "../../git/ref-list.ts";
import type { Repository } from "../../git/repository.ts";
import { pageOfText } from "../../git/text-pages.ts";
import { diffText, showText } from "../../git/texts.ts";
import { shownText } from "../../workspace/gate.ts";
import { maskTokens } from "../../workspace/masking.ts";
import type { Project } from "../../workspace/project.ts";
import type { Call } from "../framework/define.ts";
import type { Cell, List } from "../framework/replies.ts";
import type { GitArguments } from "../git.ts";
import { log } from "./log.ts";
import { noteShallow, pageOfRows, positionOf, type Subject, tokenBudget, versionsOf } from "./pages.ts";
import type { BlameData, GitData } from "./render.ts";
import { status, statusOfMany } from "./status.ts";

type Action = (subject: Subject, args: GitArguments) => Promise<GitData>;

async function blame({ job, history, isText }: Subject, args: GitArguments): Promise<BlameData> {
  const { repo, scope } = history;
  if (scope === "") throw new LensError('"blame" needs "relative_path": the file to blame.');
  const { ranges: items, content } = await blameFile(job, repo, { ...args, path: scope });
  if (items.some(({ oid }) => oid && repo.grafts.has(oid))) noteShallow(job, history);
  const mailmap = mailmapOf(job, history);
  const commits = new Map<string, CommitSummary>();
  const rowOf = ({ start, end, oid }: (typeof items)[number]): Cell[] => {
    if (!oid) return [start, end, "0".repeat(repo.hash.bytes * 2), null, "Not Committed Yet", null];
    const { date, author, subject } = commits.getOrInsertComputed(oid, () => summarizeCommit(repo, oid, mailmap));
    return [start, end, oid, date, author, subject];
  };
  const fields = ["start", "end", "sha", "date", "author", "subject"];
  const page = pageOfRows(job, args, { fields, items, ...positionOf(args, items, 1), rowOf });
  if (!isText || page.rows.length === 0) return page;
  const lines = splitLines(shownText(content))
    .slice(Number(page.rows[0]?.[0]) - 1, Number(page.rows.at(-1)?.[1]))
    .map((line) => clip(line, job.limits.line_chars));
  if (estimateTokens(lines.join("\n")) + estimateTokens(JSON.stringify(page.rows)) / 2 <= tokenBudget(job, args))
    return { ...page, lines };
  job.omit("The lines are too many to show; pick some with `offset` and `limit`.");
  return page;
}

async function refs({ job, history: { repo } }: Subject, args: GitArguments): Promise<List> {
  const matches = args.query === undefined ? undefined : await compileLinePattern(job, "query", args.query);
  const spellings = (name: string): string =>
    [name, name.replace(/^refs\//, ""), name.replace(/^refs\/\w+\//, "")].join("\n");
  const matching = listRefs(job, repo).filter(({ name }) => matches?.(maskTokens(spellings(name))) ?? true);
  const named = args.revision === undefined ? matching : await refsWith(job, repo, matching, args.revision);
  const items = args.sort === "date" ? await newestFirst(job, repo, named) : named;
  return pageOfRows(job, args, {
    fields: ["name", "sha", "date"],
    items,
    ...positionOf(args, items),
    rowOf: (ref) => [ref.name, ref.oid, refCreation(job, repo, ref)?.date ?? null],
  });
}

async function refsWith(job: Job, repo: Repository, all: Ref[], revision: string): Promise<Ref[]> {
  const hasIt = descentFrom(job, repo, readCommit(repo, resolveSingle(repo, revision)));
  const found: Ref[] = [];
  for (const { name, oid, commit } of tipsOf(job, repo, all)) if (await hasIt(commit)) found.push({ name, oid });
  return found;
}

function paged(textOf: typeof diffText): Action {
  return async (subject, args) => {
    const { job, history, isText } = subject;
    const text = await textOf(job, history, { ...args, contextLines: args.context_lines });
    const patches: [Change, string][] = [];
    const onPatch = (change: Change, piece: string): unknown => patches.push([change, piece]);
    const page = await pageOfText(job, text, {
      ...args,
      maxTokens: tokenBudget(job, args),
      maxLines: args.limit,
      onPatch,
    });
    if (!isText) return page;
    if (text.advice && !args.cursor) job.omit(text.advice);
    const { commit } = text;
    const releases =
      commit && !args.cursor
        ? (await firstReleases(job, history.repo, [commit], [subject.project.name]))?.[commit]
        : undefined;
    if (patches.length === 0) return { ...page, releases };
    return {
      ...page,
      releases,
      hunks: await (await import("../../history/hunk-names.ts")).hunkNames(await versionsOf(subject), patches),
    };
  };
}

const ACTIONS: Record<Exclude<GitArguments["action"], "log">, Action> = {
  status,
  diff: paged(diffText),
  show: paged(showText),
  blame,
  refs,
  api: async (subject, args) => (await import("./api.ts")).api(subject, args),
};

/** The parameters that narrow an answer, and the actions that take each. */
const TAKEN_BY: Partial<Record<keyof GitArguments, GitArguments["action"][]>> = {
  revision: ["log", "diff", "show", "blame", "refs", "api"],
  relative_path: ["status", "log", "diff", "show", "blame", "api"],
  staged: ["diff", "api"],
  query: ["log", "refs"],
  sort: ["refs"],
  ...Object.fromEntries(["since", "until", "author", "changed", "follow", "symbol"].map((name) => [name, ["log"]])),
};

/** Git's own way to name a file at a revision is `revision:path`. */
function splitRevisionAndPath(args: GitArguments): GitArguments {
  const [, revision, relative_path] = /^([^:{]+(?:\{[^}]*\}[^:{]*)*):(.+)$/s.exec(args.revision ?? "") ?? [];
  return revision && args.relative_path === undefined ? { ...args, revision, relative_path } : args;
}

export async function answer(call: Call, given: GitArguments): Promise<GitData> {
  const { job, workspace } = call;
  const args = { ...splitRevisionAndPath(given) };
  const { action } = args;
  for (const [name, actions] of Object.entries(TAKEN_BY) as [keyof GitArguments, string[]][]) {
    if (!args[name] || actions.includes(action)) continue;
    job.omit(`"${name}" does not apply to ${action}, and was ignored.`);
    delete args[name];
  }
  if (args.project === undefined) {
    const takesMany = (action === "log" && args.symbol === undefined) || action === "status";
    if (!takesMany || !(args.group ?? args.scope))
      throw new LensError(
        `The parameter \`"project"\` is required${takesMany ? ", unless `group` or `scope` is given" : ""}.`,
      );
    const projects = (await workspace.registry.select(job, args)).filter(({ vcs }) => vcs === "git");
    return action === "log" ? log(call, projects, args) : statusOfMany(call, projects, args);
  }
  const [project] = (await workspace.registry.select(job, args)) as [Project];
  if (args.symbol !== undefined && args.relative_path === undefined)
    args.relative_path = (
      await (await import("../../symbols/read.ts")).fileDefining(job, workspace, project, args.symbol)
    ).path;
  if (action === "log") return log(call, [project], args);
  return ACTIONS[action]({ ...call, project, history: openHistory(job, workspace, project, args.relative_path) }, args);
}
