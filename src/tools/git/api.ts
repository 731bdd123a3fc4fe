import { quoted } from "../../base/text.ts";
import { apiChanges, subjectOf } from "../../history/api/changes.ts";
import type { GitArguments } from "../git.ts";
import { pageOfRows, positionOf, type Subject, versionsOf } from "./pages.ts";
import { type ApiData, apiLine } from "./render.ts";

export async function api(subject: Subject, args: GitArguments): Promise<ApiData> {
  const { job, workspace, project } = subject;
  const changes = await apiChanges(await versionsOf(subject), args);
  const items = changes.map((each) => {
    const { file, definition } = subjectOf(each);
    return [
      each.change,
      file,
      definition.kind,
      definition.name,
      each.before?.signature ?? null,
      each.after?.signature ?? null,
    ];
  });
  const fields = ["change", "file", "kind", "name", "before", "after"];
  const position = positionOf(args, items);
  const page = pageOfRows(job, args, {
    fields,
    items,
    ...position,
    rowOf: (row) => row,
    shown: subject.isText ? apiLine : undefined,
  });
  const { revision = ".." } = args;
  if (items.length === 0 && !/\.\.|\s/.test(revision))
    job.omit(
      `${quoted(revision)} was compared with the files on disk; ${quoted(`${revision}^..${revision}`)} is its own change.`,
    );
  const shown = changes.slice(position.start, position.start + page.rows.length);
  const users = shown.some(({ before }) => before)
    ? await (await import("../../history/api/users.ts")).usersElsewhere(job, workspace, project, shown)
    : [];
  return {
    ...page,
    used_by: users.length > 0 ? { fields: ["name", "project", "file", "line"], rows: users } : undefined,
  };
}
