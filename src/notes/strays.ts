// Notes that are not with their repository: saying so, and putting it right.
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
import { Shelf, type Shelved } from "./shelf.ts";

/** The orphans that could be this project's: they share its history, or there is none to compare and they share its name. */
function likelyOrphans(shelf: Shelf, project: Project): Shelved[] {
  const identity = shelf.identify(project);
  return shelf
    .orphans()
    .filter(({ owner }) => owner.path !== identity.path)
    .filter(({ owner }) =>
      owner.root_commit ? identity.hasRootOf(owner) : basename(owner.path) === basename(identity.path),
    );
}

/** Keeps an empty or foreign answer from passing for the whole truth. */
export function reportStrays(job: Job, workspace: Workspace, project: Project, own: Notebook | undefined): void {
  if (workspace.config.access !== "all") return;
  const shelf = Shelf.of(job, workspace);
  for (const { owner } of likelyOrphans(shelf, project)) {
    job.omit(
      `${project.label}: the notes left by ${owner.path} may be its own; "project-lens notes relink" moves them.`,
    );
  }
  const owner = own?.readOwner();
  if (owner?.root_commit && !shelf.identify(project).hasRootOf(owner)) {
    job.omit(
      `${project.label}: these notes were saved for a repository with another history at this path; "project-lens notes relink" moves them.`,
    );
  }
}

function chooseNotebook(shelf: Shelf, project: Project, from: string | undefined): Shelved {
  const path = from && resolveLinks(resolve(expandUserPath(from)));
  const isNamed = ({ notebook, owner }: Shelved): boolean =>
    from === basename(notebook.folder) || [owner.path, owner.git_dir, notebook.folder].includes(path ?? "");
  const [chosen, another] = from ? shelf.all().filter(isNamed) : likelyOrphans(shelf, project);
  if (chosen && !another) return chosen;
  const problem = from ? `No notes are filed under ${quoted(from)}.` : `Name the old path of ${project.label}.`;
  const orphans = shelf.orphans().map(({ owner }) => owner.path);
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
  const shelf = Shelf.of(job, workspace);
  const identity = shelf.identify(project);
  const { notebook, owner } = chooseNotebook(shelf, project, from);
  const own = shelf.notebookAt(identity.path);
  if (notebook.folder === own.folder) throw new LensError(`Those notes are already ${project.label}'s.`);
  const newOwner = await identity.describe(owner);
  const wasMoved = await shelf.locked(() => {
    if (own.exists) return false;
    shelf.reassign(notebook, newOwner);
    return true;
  });
  if (wasMoved) return { from: owner.path };

  const merged = await importNotes(job, workspace, project, notesInNotebook(notebook));
  await shelf.locked(() => {
    mkdirSync(join(own.folder, "merged"), { recursive: true, mode: 0o700 });
    renameSync(notebook.folder, join(own.folder, "merged", `${basename(notebook.folder)}-${Date.now()}`));
  });
  return { from: owner.path, merged };
}
