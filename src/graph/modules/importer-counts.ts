import type { Job } from "../../base/job.ts";
import { keepsImports, type Modules, ModulesCache } from "./modules.ts";

const known = new ModulesCache<ReadonlyMap<string, number>>(keepsImports);

/**
 * How many of a project's files import each of its files, for ranking. It reads the index alone, so an import of a
 * whole package counts for each of its files, and files that are used without an import count for nothing.
 */
export function importerCounts(job: Job, modules: Modules): Promise<ReadonlyMap<string, number>> {
  return known.of(modules, async () => {
    const counts = new Map<string, number>();
    for (const [path, { imports }] of modules.index.entries()) {
      const targets = imports.flatMap(({ source }) => modules.resolve(path, source));
      const own = targets.filter((target) => target.project.path === modules.project.path && target.path !== path);
      for (const target of new Set(own.map((file) => file.path))) counts.set(target, (counts.get(target) ?? 0) + 1);
      await job.yieldIfDue();
    }
    return counts;
  });
}
