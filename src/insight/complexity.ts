import { counted } from "../base/text.ts";
import { COMPLEXITY } from "../index/analyses.ts";
import { openIndex } from "../index/project-index.ts";
import { canMeasure } from "../syntax/complexity.ts";
import { roleOf } from "../syntax/file-role.ts";
import { type Request, type Section, sum, tally, topRows } from "./section.ts";
import type { Subject } from "./subject.ts";

/** McCabe's own threshold for a function that should be split. */
const HIGH = 10;
const CHURN_COMMITS = 500;

export async function complexity(subject: Subject, { limit }: Request): Promise<Section[]> {
  const { job, workspace, project } = subject;
  const index = await openIndex(job, workspace, project);
  const measurable = subject.files.filter(canMeasure);
  const source = measurable.filter((path) => roleOf(path) === "source");
  // A path to tests or examples is a request for them.
  const paths = source.length > 0 ? source : measurable;
  if (paths.length === 0) job.omit("No file here is in a language whose complexity can be measured.");
  const [byFile, commits] = [await index.analyse(job, COMPLEXITY, paths), await subject.commits(CHURN_COMMITS)];
  const damaged = [...byFile.keys()].filter((path) => index.files.get(path)?.hasErrors);
  if (damaged.length > 0) {
    job.omit(
      `${counted(damaged.length, "file")} parsed only in part, such as ${damaged[0]}; figures there may be off.`,
    );
  }

  const functions = [...byFile]
    .flatMap(([file, measured]) => measured.map((each) => ({ file, ...each })))
    .sort((a, b) => b.complexity - a.complexity);
  const churn = new Map(
    tally(
      commits.flatMap(({ files }) => files),
      (path) => path,
    ),
  );
  const hotSpots = tally(
    functions,
    ({ file }) => file,
    ({ complexity }) => complexity - 1,
  )
    .map(([file, branches]) => ({ file, branches, changes: churn.get(file) ?? 0 }))
    .map((spot) => ({ ...spot, score: spot.branches * spot.changes }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  const mean = functions.length > 0 ? sum(functions.map((each) => each.complexity)) / functions.length : 0;
  return [
    {
      name: "summary",
      fields: ["files", "functions", "mean", `over_${HIGH}`, "commits_read"],
      rows: [
        [
          byFile.size,
          functions.length,
          Number(mean.toFixed(1)),
          functions.filter((each) => each.complexity > HIGH).length,
          commits.length,
        ],
      ],
    },
    topRows(
      job,
      {
        name: "functions",
        fields: ["file", "line", "name", "complexity", "lines"],
        rows: functions.map(({ file, line, end, name, complexity }) => [file, line, name, complexity, end - line + 1]),
      },
      limit,
    ),
    topRows(
      job,
      {
        name: "hot spots",
        fields: ["file", "branches", "commits", "score"],
        rows: hotSpots.map(({ file, branches, changes, score }) => [file, branches, changes, score]),
      },
      limit,
    ),
  ];
}
