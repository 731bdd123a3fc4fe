// The peer's answers. Its tools name callers without their lines, so these are read from its database.
import { Database } from "bun:sqlite";
import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import { output } from "../../bench/harness.ts";
import type { Label } from "../callers.ts";

const CALL_SITES = `
  SELECT caller.file_path AS file, edges.line AS line
  FROM nodes AS callee JOIN edges ON edges.target = callee.id JOIN nodes AS caller ON caller.id = edges.source
  WHERE edges.kind IN ('calls', 'instantiates') AND callee.name = ?1 AND callee.file_path = ?2
    AND ?3 BETWEEN callee.start_line AND callee.end_line`;

/** For each label, the `file:line` of its calls. */
export function codegraphCallers(executable: string, root: string, scratch: string, labels: Label[]): Set<string>[] {
  const copy = join(scratch, basename(root));
  cpSync(root, copy, { recursive: true });
  const env = { PATH: process.env.PATH ?? "", HOME: scratch, DO_NOT_TRACK: "1", CODEGRAPH_TELEMETRY: "0" };
  output([executable, "init", copy], { cwd: copy, env });
  using database = new Database(join(copy, ".codegraph/codegraph.db"), { readonly: true });
  const query = database.query<{ file: string; line: number }, [string, string, number]>(CALL_SITES);
  return labels.map(
    ({ name, file, line }) => new Set(query.all(name, file, line).map((site) => `${site.file}:${site.line}`)),
  );
}
