import { LensError } from "../../base/errors.ts";
import { upstreamOf } from "../../git/history/upstream.ts";
import { openHistory } from "../../git/project-history.ts";
import { operationOf, statusEntries } from "../../git/status-report.ts";
import { shortRefName } from "../../git/storage/refs.ts";
import { aheadBehind, branchOf } from "../../git/summary.ts";
import type { Project } from "../../workspace/project.ts";
import type { Call } from "../framework/define.ts";
import type { Cell, List } from "../framework/replies.ts";
import { VcsFacts } from "../framework/vcs-facts.ts";
import type { GitArguments } from "../git.ts";
import { pageOfRows, positionOf, type Subject } from "./pages.ts";
import type { StatusData } from "./render.ts";

export async function status({ job, history }: Subject, args: GitArguments): Promise<StatusData> {
  const { repo } = history;
  const items = await statusEntries(job, history);
  const position = positionOf(args, items);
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

export async function statusOfMany(call: Call, projects: readonly Project[], args: GitArguments): Promise<List> {
  const { job, workspace } = call;
  const items: Cell[][] = [];
  for (const project of projects) {
    if (job.overdue) {
      job.omitUnfinished(`Time ran out at ${project.label}; name a group.`);
      break;
    }
    if (await new VcsFacts(call, project).is_clean()) continue;
    try {
      for (const { status, path } of await statusEntries(job, openHistory(job, workspace, project, args.relative_path)))
        items.push([project.label, status, path]);
    } catch (error) {
      job.throwIfCancelled();
      if (!(error instanceof LensError)) throw error;
      job.omit(`${project.label}: ${error.message}`);
    }
  }
  return pageOfRows(job, args, {
    fields: ["project", "status", "path"],
    items,
    ...positionOf(args, items),
    rowOf: (row) => row,
  });
}
