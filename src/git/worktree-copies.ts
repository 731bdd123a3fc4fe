// A repository's worktrees mostly hold the same files. A reply that spans them shows each such file once.
import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { firstFew } from "../base/text.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Repositories } from "./repositories.ts";

interface InFile {
  project: Project;
  path: string;
}

/**
 * Drops the items of each file that another worktree of its repository has, among the items, at the same path and with
 * the same text. The main worktree's are kept, or else the first one's. `hashOf` saves reading the files.
 */
export function withoutWorktreeCopies<Item extends InFile>(
  job: Job,
  workspace: Workspace,
  items: readonly Item[],
  hashOf: (item: Item) => string | undefined = (item) => textHashOf(workspace, item),
): Item[] {
  const copies = new Set<Item>();
  const byProject = Map.groupBy(items, ({ project }) => project.path);
  for (const worktrees of byProject.size > 1 ? worktreesAmong(job, workspace, [...byProject.values()]) : []) {
    const repeating = new Set<string>();
    for (const samePath of Map.groupBy(worktrees.flat(), ({ path }) => path).values()) {
      const files = [...Map.groupBy(samePath, ({ project }) => project.path).values()];
      const seen = new Set<string>();
      for (const own of files.length > 1 ? files : []) {
        const hash = hashOf(own[0] as Item);
        if (hash === undefined) continue;
        if (seen.has(hash)) {
          for (const item of own) copies.add(item);
          repeating.add((own[0] as Item).project.label);
        }
        seen.add(hash);
      }
    }
    if (repeating.size > 0)
      job.omit(`Identical files in several worktrees are shown once, and not for ${firstFew([...repeating])}.`);
  }
  return items.filter((item) => !copies.has(item));
}

/** For each repository that has items in several worktrees: the items of each, with the main worktree's first. */
function worktreesAmong<Item extends InFile>(job: Job, workspace: Workspace, ofProjects: Item[][]): Item[][][] {
  const located = ofProjects.flatMap((items) => {
    const { project } = items[0] as Item;
    if (project.vcs !== "git") return [];
    try {
      const { gitDir, commonDir } = workspace.use(Repositories).open(job, project.path);
      return [{ items, commonDir, isLinked: gitDir !== commonDir }];
    } catch (error) {
      // A repository that cannot be opened has no known worktrees, so all of its files are shown.
      if (error instanceof LensError) return [];
      throw error;
    }
  });
  return [...Map.groupBy(located, ({ commonDir }) => commonDir).values()]
    .filter(({ length }) => length > 1)
    .map((own) => own.sort((a, b) => Number(a.isLinked) - Number(b.isLinked)).map(({ items }) => items));
}

function textHashOf({ gate }: Workspace, { project, path }: InFile): string | undefined {
  try {
    return Bun.CryptoHasher.hash("sha256", gate.readText(project, path), "base64");
  } catch (error) {
    if (error instanceof LensError) return undefined;
    throw error;
  }
}
