// Reports orphaned notebooks, whose repository is no longer at its path, and links them to a project again.
import { mkdirSync, renameSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { expandUserPath, resolveLinks } from "../base/paths.ts";
import { quoted } from "../base/text.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Notebook } from "./format/notebook.ts";
import { type Imported, importNotes, notesInNotebook } from "./import.ts";
import { Notebooks, type OwnedNotebook } from "./notebooks.ts";

/** The orphans that could be this project's: they share its history, or there is none to compare and they share its name. */
function likelyOrphans(notebooks: Notebooks, project: Project): OwnedNotebook[] {
  const identity = notebooks.identify(project);
  return notebooks
    .orphans()
    .filter(({ owner }) => owner.path !== identity.path)
    .filter(({ owner }) =>
      owner.root_commit ? identity.hasRootOf(owner) : basename(owner.path) === basename(identity.path),
    );
}

/** Says in `partial` when a project's notes may be orphaned, or when those shown were saved for another repository. */
export function reportOrphans(job: Job, workspace: Workspace, project: Project, own: Notebook | undefined): void {
  if (workspace.config.access !== "all") return;
  const notebooks = Notebooks.of(job, workspace);
  for (const { owner } of likelyOrphans(notebooks, project)) {
    job.omit(
      `${project.label}: the notes left by ${owner.path} may be its own; "project-lens notes relink" moves them.`,
    );
  }
  const owner = own?.readOwner();
  if (owner?.root_commit && !notebooks.identify(project).hasRootOf(owner)) {
    job.omit(
      `${project.label}: these notes were saved for a repository with another history at this path; "project-lens notes relink" moves them.`,
    );
  }
}

function chooseNotebook(notebooks: Notebooks, project: Project, from: string | undefined): OwnedNotebook {
  const path = from && resolveLinks(resolve(expandUserPath(from)));
  const isNamed = ({ notebook, owner }: OwnedNotebook): boolean =>
    from === basename(notebook.folder) || [owner.path, owner.git_dir, notebook.folder].includes(path ?? "");
  const [chosen, another] = from ? notebooks.all().filter(isNamed) : likelyOrphans(notebooks, project);
  if (chosen && !another) return chosen;
  const problem = from ? `No notes are filed under ${quoted(from)}.` : `Name the old path of ${project.label}.`;
  const orphans = notebooks.orphans().map(({ owner }) => owner.path);
  throw new LensError(`${problem} Notes without a repository: ${orphans.join(", ") || "none"}.`);
}

/**
 * Gives a project the notes that are filed under its old path, `from`. If it has notes already, the others are
 * imported, and their folder is kept inside its own.
 */
export async function relinkNotes(
  job: Job,
  workspace: Workspace,
  project: Project,
  from: string | undefined,
): Promise<{ from: string; merged?: Imported[] }> {
  const notebooks = Notebooks.of(job, workspace);
  const identity = notebooks.identify(project);
  const { notebook, owner } = chooseNotebook(notebooks, project, from);
  const own = notebooks.notebookAt(identity.path);
  if (notebook.folder === own.folder) throw new LensError(`Those notes are already ${project.label}'s.`);
  const newOwner = await identity.describe(owner);
  const wasMoved = await notebooks.locked(() => {
    if (own.exists) return false;
    notebooks.reassign(notebook, newOwner);
    return true;
  });
  if (wasMoved) return { from: owner.path };

  const merged = await importNotes(job, workspace, project, notesInNotebook(notebook));
  await notebooks.locked(() => {
    mkdirSync(join(own.folder, "merged"), { recursive: true, mode: 0o700 });
    renameSync(notebook.folder, join(own.folder, "merged", `${basename(notebook.folder)}-${Date.now()}`));
  });
  return { from: owner.path, merged };
}
