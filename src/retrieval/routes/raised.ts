// A message that a constant or an enum's member holds is raised somewhere else, which is what its reader is after.
import { traceFrom } from "../../graph/trace/trace.ts";
import type { Passage } from "../passage.ts";
import { isInScope } from "../scope.ts";
import type { Search } from "./search.ts";

const FEW = { holders: 2, uses: 3 };
/** The condition that leads to a message says more than what follows it. */
const LINES = { before: 8, after: 2 };

export async function usesOfHolders(search: Search, passages: readonly Passage[]): Promise<Passage[]> {
  const { job, workspace, sets, texts } = search;
  const uses: Passage[] = [];
  for (const passage of passages.length <= FEW.holders ? passages : []) {
    const holder = texts.ownerOf(passage);
    if (!holder || !/^(?:constant|variable|field)$/.test(holder.kind) || job.isHalfSpent) continue;
    const target = { project: passage.project, path: passage.path, definitions: [holder] as [typeof holder] };
    const { rows } = await traceFrom(job, workspace, [target], { direction: "references", tests: false });
    const inside = rows.filter(({ definition, project, file }) => definition && isInScope(sets, project, file));
    if (inside.length > FEW.uses)
      job.omit(`${holder.name} is used on ${inside.length} lines; trace lists its references.`);
    for (const { project, file: path, line, definition } of inside.slice(0, FEW.uses)) {
      const start = Math.max(definition?.start ?? 1, line - LINES.before);
      const end = Math.min(definition?.end ?? line, line + LINES.after);
      uses.push({ project, path, start, end, owner: definition, anchor: line });
    }
  }
  return uses;
}
