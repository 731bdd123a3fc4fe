import { clip, counted } from "../../base/text.ts";
import { annotationsOf, relevantNotes } from "../../notes/recall.ts";
import type { Project } from "../../workspace/project.ts";
import type { Search } from "../routes/search.ts";
import type { Section } from "./section.ts";

const MAX_NOTES = 6;
/** So that one of each kind fits the default budget. */
const NOTE_LENGTH = 600;

/** The notes that bear on the task, and the annotations of the files shown. The best of each kind goes first. */
export async function notesFor(
  { job, workspace, query }: Search,
  project: Project,
  shownPaths: ReadonlySet<string>,
): Promise<Section> {
  const notes = await relevantNotes(job, workspace, project, query);
  const annotations = await annotationsOf(job, workspace, project);
  for (const name of shownPaths) {
    const text = annotations.get(name)?.summary;
    const isListed = notes.some((note) => note.kind === "annotation" && note.name === name);
    if (text && !isListed) notes.push({ kind: "annotation", name, text });
  }
  const bestOfEach = Map.groupBy(notes, ({ kind }) => kind)
    .values()
    .flatMap((ofKind) => ofKind.slice(0, 1));
  const kept = [...new Set([...bestOfEach, ...notes])].slice(0, MAX_NOTES);
  if (notes.length > kept.length)
    job.omit(`Left out: ${counted(notes.length - kept.length, "more note")}; notes with a query finds them.`);
  const rows = kept.map(({ kind, name, text }) => [kind, name, clip(text, NOTE_LENGTH)]);
  return { name: "notes", fields: ["kind", "name", "text"], rows };
}
