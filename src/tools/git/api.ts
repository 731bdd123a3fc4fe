import { clip, quoted } from "../../base/text.ts";
import { type ApiChange, apiChanges, subjectOf } from "../../history/api/changes.ts";
import type { GitArguments } from "../git.ts";
import { pageOfRows, positionOf, type Subject, versionsOf } from "./pages.ts";
import { type ApiData, apiLine } from "./render.ts";

const SHOWN_LENGTH = 1200;
const LEAD_LENGTH = 80;

/** A constant may be a page long. Where the two are, what they open with in common gives way to what differs. */
function shownSignatures({ before, after }: ApiChange): (string | null)[] {
  const [was = "", is = ""] = [before?.signature, after?.signature];
  let same = 0;
  if (Math.max(was.length, is.length) > SHOWN_LENGTH) while (same < was.length && was[same] === is[same]) same++;
  const shown = (text: string): string =>
    same > 2 * LEAD_LENGTH ? `${text.slice(0, LEAD_LENGTH)}…${text.slice(same - LEAD_LENGTH)}` : text;
  return [before, after].map((each) => (each ? clip(shown(each.signature), SHOWN_LENGTH) : null));
}

export async function api(subject: Subject, args: GitArguments): Promise<ApiData> {
  const { job, workspace, project } = subject;
  const changes = await apiChanges(await versionsOf(subject), args);
  const items = changes.map((each) => {
    const { file, definition } = subjectOf(each);
    return [each.change, file, definition.kind, definition.name, ...shownSignatures(each)];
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
    overloads: subject.isText ? shown.flatMap(({ isOverload }, at) => (isOverload ? at : [])) : undefined,
    used_by: users.length > 0 ? { fields: ["name", "project", "file", "line"], rows: users } : undefined,
  };
}
