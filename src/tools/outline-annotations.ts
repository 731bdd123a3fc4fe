import type { Job } from "../base/job.ts";
import { clip } from "../base/text.ts";
import type { Project } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Table } from "./framework/replies.ts";

const SUMMARY_LENGTH = 240;
const KEYWORDS_SHOWN = 8;

export type AnnotationRow = [file: string, summary: string, keywords: string[], stale: boolean];

export interface OutlineAnnotations {
  /** What a file's annotation adds to the text, for budgeting. */
  textOf(file: string): string;
  /** Undefined when none of the files has one. */
  tableOf(files: readonly string[]): Table<AnnotationRow> | undefined;
}

export async function annotationsFor(job: Job, workspace: Workspace, project: Project): Promise<OutlineAnnotations> {
  const [{ notesOf }, { stalenessOf }] = await Promise.all([
    import("../notes/recall.ts"),
    import("../notes/annotated-file.ts"),
  ]);
  const notes = new Map((await notesOf(job, workspace, project, ["annotation"])).map((note) => [note.name, note]));
  const rowsOf = (file: string): AnnotationRow[] => {
    const note = notes.get(file);
    if (!note) return [];
    const summary = clip(note.text.replace(/\s+/g, " "), SUMMARY_LENGTH);
    return [
      [
        file,
        summary,
        note.keywords?.slice(0, KEYWORDS_SHOWN) ?? [],
        stalenessOf(job, workspace, project, note) !== undefined,
      ],
    ];
  };
  return {
    textOf: (file) => rowsOf(file).map(annotationLine).join(""),
    tableOf(files) {
      const rows = files.flatMap(rowsOf);
      return rows.length > 0 ? { fields: ["file", "summary", "keywords", "stale"], rows } : undefined;
    },
  };
}

export function annotationLine([, summary, keywords, isStale]: AnnotationRow): string {
  return [`note${isStale ? " (stale)" : ""}:`, summary, keywords.length > 0 && `[${keywords.join(", ")}]`]
    .filter(Boolean)
    .join(" ");
}
