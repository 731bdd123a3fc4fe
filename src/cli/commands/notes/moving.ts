// The notes actions that export notes, import them, and move them to another repository.
import { resolve } from "node:path";
import { LensError, reasonOf } from "../../../base/errors.ts";
import { writeAtomically } from "../../../base/files.ts";
import { expandUserPath } from "../../../base/paths.ts";
import { counted } from "../../../base/text.ts";
import { exportNotes, ImportSources } from "../../../notes/exchange.ts";
import { type Imported, importNotes } from "../../../notes/import.ts";
import { relinkNotes } from "../../../notes/orphans.ts";
import { EXIT } from "../../command.ts";
import { type Context, projectAction } from "./action.ts";

const PATH = { PATH: { type: "positional", required: false } } as const;

function printImported({ out, flags }: Context, imported: Imported[]): void {
  const fields = ["kind", "name", "outcome"];
  const rows = imported.map(({ kind, name, outcome }) => [kind, name, outcome]);
  if (flags.json) out.json({ fields, rows });
  else out.table(fields, rows);
}

export const exportAction = projectAction(PATH, ["notes export -p billing > billing.json"], async (context) => {
  const { job, workspace, project, out } = context;
  const [file] = context.positionals;
  const exported = await exportNotes(job, workspace, project);
  if (file === undefined || file === "-") {
    out.json(exported);
  } else {
    try {
      writeAtomically(resolve(expandUserPath(file)), `${JSON.stringify(exported, null, 2)}\n`, 0o600);
    } catch (error) {
      throw new LensError(`Cannot write ${file}: ${reasonOf(error)}.`);
    }
    out.note(`wrote ${counted(exported.notes.length, "note")} to ${file}`);
  }
  return exported.notes.length > 0 ? EXIT.found : EXIT.nothingFound;
});

export const importAction = projectAction(
  PATH,
  ["notes import", "notes import billing.json -p billing"],
  async (context) => {
    const { job, workspace, project, out } = context;
    const [path] = context.positionals;
    const sources = new ImportSources(job, workspace, project);
    const notes = path === undefined ? sources.found() : sources.at(resolve(expandUserPath(path)));
    printImported(context, await importNotes(job, workspace, project, notes));
    if (notes.length > 0) return EXIT.found;
    out.note(`found no notes in ${path ?? ".ai/memory.md, .ai/annotations.json or ~/.agents/handoff"}`);
    return EXIT.nothingFound;
  },
);

export const relinkAction = projectAction(PATH, ["notes relink ~/old/billing -p billing"], async (context) => {
  const { job, workspace, project, out } = context;
  const { from, merged = [] } = await relinkNotes(job, workspace, project, context.positionals[0]);
  printImported(context, merged);
  out.note(`the notes of ${from} are now ${project.label}'s`);
  return EXIT.found;
});
