import { counted } from "../../base/text.ts";
import { Indexer } from "../../index/indexer.ts";
import { totalsOf } from "../../index/status.ts";
import { type Command, EXIT } from "../command.ts";
import { ProgressBar, SELECTION_ARGS, selectedProjects } from "../indexing.ts";

const FIELDS = ["project", "files", "updated", "skipped", "definitions", "duration_ms"];

export const command: Command = {
  args: {
    ...SELECTION_ARGS,
    rebuild: { type: "boolean", description: "Throw the indexes away first" },
    json: { type: "boolean", description: "Print the totals as JSON" },
  },
  variadic: true,
  examples: ["index", "index billing --rebuild", "index -g shop"],
  async run(invocation) {
    const { flags, out } = invocation;
    const workspace = await invocation.openWorkspace();
    const indexer = workspace.use(Indexer);
    const { projects, notes } = await selectedProjects(workspace, invocation);
    // Every index is discarded before any is rebuilt, because worktrees share an index.
    if (flags.rebuild) for (const project of projects) indexer.tableOf(workspace.newJob(), project).store.discard();
    const bar = new ProgressBar();
    const rows = [];
    for (const project of projects) {
      const began = performance.now();
      const { view, updated, partial } = await indexer.build(project, (progress) => bar.update(progress));
      bar.clear();
      indexer.unload(project);
      const { files, definitions, skipped, bypassed } = totalsOf(view);
      const ms = Math.round(performance.now() - began);
      notes.push(...partial, ...(bypassed ? [`${project.label}: the index could not be saved (${bypassed}).`] : []));
      rows.push([project.label, files, updated, skipped, definitions, ms]);
      if (flags.json) continue;
      const summary = `${counted(files, "file")} (${updated} updated, ${skipped} skipped), ${counted(definitions, "definition")}`;
      out.line([project.label, "cyan"], `\t${summary}, ${ms} ms`);
      out.flush();
    }
    if (flags.json) out.json({ fields: FIELDS, rows, partial: notes.length > 0 ? notes : undefined });
    else for (const note of notes) out.note(note);
    return EXIT.found;
  },
};
