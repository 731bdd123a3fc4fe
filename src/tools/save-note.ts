import * as z from "zod";
import { NOTE_KINDS } from "../notes/note.ts";
import { defineTool } from "./framework/define.ts";
import { project } from "./framework/parameters.ts";

export const saveNote = defineTool({
  name: "save_note",
  toolset: "notes",
  description: "Save for later conversations, outside the repository. Every change keeps a version.",
  input: {
    project,
    kind: z.enum(NOTE_KINDS).describe("Lasting fact, file summary, or state of work"),
    name: z.string().describe("Section, file path or label"),
    content: z.string().optional().describe("Markdown"),
    keywords: z.array(z.string()).optional().describe("For an annotation"),
    mode: z.enum(["append", "replace", "create", "delete", "restore"]).default("append").describe("What to do"),
    version: z.int().min(1).optional().describe("To restore"),
  },
  writes: "replaces",
  reference: `\`{saved}\`, which is false when the note was like that already, as after a repeated append. Registered only with
\`allow_notes\` or \`allow_writes\`. \`restore\` without a \`version\` undoes the last change. See [Notes](notes.md).`,
  isEnabled: (config) => config.allowNotes,
  async run({ workspace, job }, { project, ...change }) {
    const engine = await import("../notes/save.ts");
    return { saved: await engine.saveNote(job, workspace, await workspace.registry.resolve(job, project), change) };
  },
  render: ({ saved }) => JSON.stringify(saved ? { saved } : { saved, reason: "the note already has this content" }),
});
