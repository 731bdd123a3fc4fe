import type { Job } from "../base/job.ts";
import { firstFew } from "../base/text.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type FoundSymbol, findExact } from "./find.ts";

/** Each batch is one run of ripgrep. */
const PACKAGES_A_BATCH = 16;

/** Names the installed packages that define a name, and gives those definitions. It searches for as long as a call may wait for the index. */
export async function reportDefiningPackages(
  job: Job,
  workspace: Workspace,
  packages: Project[],
  name: string,
): Promise<FoundSymbol[]> {
  const deadline = performance.now() + Math.min(job.limits.index_wait_ms / 2, job.remainingMs / 2);
  for (let start = 0; start < packages.length; start += PACKAGES_A_BATCH) {
    if (performance.now() > deadline) {
      job.omit(
        `${packages.length - start} of ${packages.length} installed packages were not searched; name one as \`project\`.`,
      );
      break;
    }
    const found = await findExact(job, workspace, packages.slice(start, start + PACKAGES_A_BATCH), name);
    const places = [...Map.groupBy(found, ({ project }) => project)].map(
      ([{ label }, [first]]) => `${label} (${first?.path}:${first?.definition.line})`,
    );
    if (places.length === 0) continue;
    job.omit(`An installed package defines it: ${firstFew(places)}. Give that address as \`project\`.`);
    return found;
  }
  return [];
}
