// A file that nothing imports may still be loaded by its name, from settings, a manifest or a string.
import { compareCodePoints } from "../../base/text.ts";
import { literalPattern } from "../../files/ripgrep/pattern.ts";
import { searchText } from "../../search/text-search.ts";
import { isProse } from "../../syntax/file-role.ts";
import type { Project } from "../../workspace/project.ts";
import type { FileGraph } from "../files/file-graph.ts";
import type { DependencyRow } from "./row.ts";

const MAX_FILES = 200;
const MAX_LINES = 2000;

/** Its folder and its name, as a path or a dotted module; at the top, its whole name. */
function patternFor(path: string): string {
  const segments = path.includes("/")
    ? path
        .replace(/\.\w+$/, "")
        .split("/")
        .slice(-2)
    : [path];
  return String.raw`\b${segments.map(literalPattern).join("[./]")}\b`;
}

/** Adds to each orphan's row a place outside the documents where it is named. */
export async function withNamings(
  { job, workspace }: FileGraph,
  project: Project,
  orphans: DependencyRow[],
): Promise<DependencyRow[]> {
  const sought = orphans.filter(({ file }) => /^[\w./-]+$/.test(file.path)).slice(0, MAX_FILES);
  if (sought.length === 0) return orphans;
  const { files, truncated } = await searchText(job, workspace, {
    query: sought.map(({ file }) => patternFor(file.path)).join("|"),
    sets: [{ project }],
    filter: (path) => !isProse(path),
    limit: MAX_LINES,
  });
  if (truncated || orphans.length > MAX_FILES) job.omit("Not every orphan was checked for files that name it.");
  const lines = files
    .toSorted((a, b) => compareCodePoints(a.path, b.path))
    .flatMap(({ path, lines }) => lines.map(([line, text]) => ({ path, line, text })));
  return orphans.map((row) => {
    if (!sought.includes(row)) return row;
    const pattern = new RegExp(patternFor(row.file.path));
    const naming = lines.find(({ path, text }) => path !== row.file.path && pattern.test(text));
    return naming ? { ...row, via: `${row.via}; but ${naming.path}:${naming.line} names it` } : row;
  });
}
