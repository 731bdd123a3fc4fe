import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Job } from "../base/job.ts";
import { joinRelative } from "../base/paths.ts";
import type { Root } from "../workspace/root.ts";
import { isVcsInternal } from "../workspace/secret-names.ts";

/** The `exclude` patterns that match nothing under any root. None is named if time runs out before that is known. */
export function unusedExcludes(job: Job, roots: readonly Root[]): string[] {
  const unused = new Set(roots.flatMap(({ patterns }) => patterns.map(({ written }) => written)));
  for (const root of roots) {
    const meet = (path: string): void => {
      for (const { written, matches } of root.patterns)
        if (unused.has(written) && matches(path)) unused.delete(written);
    };
    meet("");
    const folders = [""];
    for (const folder of folders) {
      if (unused.size === 0 || job.overdue) return [];
      for (const entry of entriesOf(join(root.path, folder))) {
        const path = joinRelative(folder, entry.name);
        meet(path);
        if (entry.isDirectory() && !isVcsInternal(entry.name)) folders.push(path);
      }
    }
  }
  return [...unused];
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return []; // The check of the roots names unreadable folders.
  }
}
