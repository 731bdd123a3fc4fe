// The notes actions that add facts derived from the repository to its memory.
import { LensError } from "../../../base/errors.ts";
import { quoted } from "../../../base/text.ts";
import type { Subject } from "../../../insight/subject.ts";
import { type Change, saveNote } from "../../../notes/save.ts";
import { MAX_LIMIT } from "../../../tools/framework/parameters.ts";
import { maskTokens } from "../../../workspace/masking.ts";
import { EXIT, valuesOf } from "../../command.ts";
import { type Context, projectAction } from "./action.ts";

type Entries = typeof import("../../../insight/memory-entries.ts");

const DIGEST_COMMITS = 20;

async function remember(
  context: Context,
  entryOf: (entries: Entries, subject: Subject) => Promise<Change | undefined>,
): Promise<number> {
  const { job, workspace, project, flags, out } = context;
  const [entries, { Subject }] = await Promise.all([
    import("../../../insight/memory-entries.ts"),
    import("../../../insight/subject.ts"),
  ]);
  const change = await entryOf(entries, await Subject.open(job, workspace, project));
  const content = maskTokens(change?.content ?? "");
  const saved = change !== undefined && (await saveNote(job, workspace, project, { ...change, content }));
  if (flags.json) out.json({ saved });
  else if (saved) out.text(`${content}\n`);
  else out.note("there is nothing new to add");
  return saved ? EXIT.found : EXIT.nothingFound;
}

export const digestAction = projectAction(
  { since: { type: "string", description: "For digest: an age such as 2w, or a date" }, limit: { type: "string" } },
  ["notes digest --since 2w"],
  (context) => {
    const since = valuesOf(context.flags, "since").at(-1);
    const limit = valuesOf(context.flags, "limit").at(-1) ?? String(since ? MAX_LIMIT : DIGEST_COMMITS);
    if (!/^[1-9]\d*$/.test(limit))
      throw new LensError(`Invalid --limit ${quoted(limit)}: it must be a positive integer.`);
    return remember(context, ({ commitDigest }, subject) => commitDigest(subject, Number(limit), since));
  },
);

export const conventionsAction = projectAction({}, ["notes conventions -p billing"], (context) =>
  remember(context, ({ conventionsEntry }, subject) => conventionsEntry(subject)),
);
