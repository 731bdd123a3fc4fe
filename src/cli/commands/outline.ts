import { type Outline, outline } from "../../tools/outline.ts";
import { annotationLine } from "../../tools/outline-annotations.ts";
import { namedSignature } from "../../tools/symbol-rows.ts";
import { printHits } from "../hits.ts";
import { joinRows, toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: outline,
  positionals: ["project", "relative_path"],
  examples: ["outline billing", "outline billing src/tax.go", "outline -p . src --kind class"],
  join: (data, next) => ({
    ...joinRows(data, next),
    annotations: data.annotations,
    decorators: [...(data.decorators ?? []), ...(next.decorators ?? [])],
  }),
  // A folder's outline lists its main files first, so only its first page is printed.
  staysPaged: ({ files }) => files !== undefined,
  found: ({ rows, files }) => rows.length > 0 || Boolean(files?.total),
  async present(data, view) {
    if (data.files)
      return view.out.table([...data.files.fields, "symbols", ...(data.annotations ? ["note"] : [])], folderRows(data));
    for (const row of data.annotations?.rows ?? []) view.out.note(annotationLine(row));
    const decorators = new Map(data.decorators);
    const hits = data.rows.map(([file, line, , , name, signature]) => {
      return {
        project: view.args.project,
        file,
        line,
        text: `${decorators.get(line) ?? ""} ${namedSignature(name, signature)}`.trimStart(),
      };
    });
    await printHits(view, hits);
  },
});

function folderRows({ files, rows, annotations }: Outline): (string | number | string[])[][] {
  const symbols = Map.groupBy(rows, ([file]) => file);
  const notes = new Map(annotations?.rows.map((row) => [row[0], annotationLine(row)]));
  return (files?.rows ?? []).map((row) => [
    ...row,
    (symbols.get(row[0]) ?? []).map(([, , , , name]) => name),
    ...(annotations ? [notes.get(row[0]) ?? ""] : []),
  ]);
}
