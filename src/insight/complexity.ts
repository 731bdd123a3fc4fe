import { counted } from "../base/text.ts";
import type { RecentCommit } from "../git/activity.ts";
import { COMPLEXITY } from "../index/analyses.ts";
import { openIndex } from "../index/open-index.ts";
import { canMeasure, type FunctionComplexity } from "../syntax/complexity.ts";
import { roleOf } from "../syntax/file-role.ts";
import { changeCounts } from "./activity.ts";
import { type Request, type Row, type Section, sum, topRows } from "./section.ts";
import type { Subject } from "./subject.ts";

/** McCabe's own threshold for a function that should be split. */
const HIGH = 10;
const CHURN_COMMITS = 500;

type Measured = ReadonlyMap<string, FunctionComplexity[]>;

export async function complexity(subject: Subject, { limit }: Request): Promise<Section[]> {
  const byFile = await measure(subject);
  const commits = await subject.commits(CHURN_COMMITS);
  const functions = [...byFile]
    .flatMap(([file, measured]) => measured.map((each) => ({ file, ...each })))
    .sort((a, b) => b.complexity - a.complexity);
  const figures = functions.map((each) => each.complexity);
  const mean = Number((sum(figures) / (figures.length || 1)).toFixed(1));
  const summary = [byFile.size, figures.length, mean, figures.filter((figure) => figure > HIGH).length, commits.length];
  const rows = functions.map(({ file, line, end, name, complexity }) => [file, line, name, complexity, end - line + 1]);
  return topRows(subject.job, limit, [
    { name: "summary", fields: ["files", "functions", "mean", `over_${HIGH}`, "commits_read"], rows: [summary] },
    { name: "functions", fields: ["file", "line", "name", "complexity", "lines"], rows },
    { name: "hot spots", fields: ["file", "branches", "commits", "score"], rows: hotSpots(byFile, commits) },
  ]);
}

async function measure({ job, workspace, project, files }: Subject): Promise<Measured> {
  const index = await openIndex(job, workspace, project);
  const measurable = files.filter((path) => canMeasure(index.fileAt(path)?.language));
  const source = measurable.filter((path) => roleOf(path) === "source");
  if (measurable.length === 0 && index.complete) {
    job.omit("Nothing here was measured: its files are hidden, ignored or in a language that is not parsed.");
  }
  // Only source files are measured, unless the path holds none, as when it names tests or examples.
  const byFile = await index.analyse(job, COMPLEXITY, source.length > 0 ? source : measurable);
  const damaged = [...byFile.keys()].filter((path) => index.fileAt(path)?.hasErrors);
  if (damaged.length > 0) {
    job.omit(`${counted(damaged.length, "file")} parsed only in part, such as ${damaged[0]}; figures may be off.`);
  }
  return byFile;
}

function hotSpots(byFile: Measured, commits: readonly RecentCommit[]): Row[] {
  return changeCounts(commits)
    .map(([file, changes]): [string, number, number, number] => {
      const branches = sum((byFile.get(file) ?? []).map((each) => each.complexity - 1));
      return [file, branches, changes, branches * changes];
    })
    .filter(([, branches]) => branches > 0)
    .sort((a, b) => b[3] - a[3]);
}
