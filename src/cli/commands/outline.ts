import { type Outline, outline } from "../../tools/outline.ts";
import { printHits } from "../hits.ts";
import { toolCommand } from "../tool-command.ts";

export const command = toolCommand({
  tool: outline,
  positionals: ["project", "relative_path"],
  examples: ["outline billing", "outline billing src/tax.go", "outline -p . src --kind class"],
  found: ({ rows, files }) => rows.length > 0 || Boolean(files?.total),
  async present(data, view) {
    if (data.files) return view.out.table([...data.files.fields, "symbols"], folderRows(data));
    const hits = data.rows.map(([file, line, , , name, signature]) => {
      const text = signature.includes(name) ? signature : `${name}: ${signature}`;
      return { project: view.args.project, file, line, text };
    });
    await printHits(view, hits);
  },
});

function folderRows({ files, rows }: Outline): (string | number | string[])[][] {
  const symbols = Map.groupBy(rows, ([file]) => file);
  return (files?.rows ?? []).map((row) => [...row, (symbols.get(row[0]) ?? []).map(([, , , , name]) => name)]);
}
