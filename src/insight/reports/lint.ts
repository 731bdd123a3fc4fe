import { clip, compareCodePoints } from "../../base/text.ts";
import { type Request, type Row, type Section, tally, topRows } from "../section.ts";
import type { Subject } from "../subject.ts";
import { ageOf, findReports, type Report, type ReportKind, reportChanges } from "./finder.ts";
import { type Problem, parseLint, SEVERITIES } from "./lint-formats.ts";
import { placeEntries } from "./paths.ts";

const MESSAGE_LENGTH = 160;

const LINT: ReportKind<Problem> = {
  noun: "lint",
  advice: "Have a linter write SARIF, or pylint's or ESLint's JSON, to a file such as lint.sarif or eslint.json.",
  name: /\.sarif(?:\.json)?$|^(?!.*(?:rc|config)\b)(?:[^.].*)?(?:lint|sarif|report|results).*\.json$/i,
  parse: parseLint,
};

export async function lint(subject: Subject, request: Request): Promise<Section[]> {
  const { reports, scope } = await findReports(subject, LINT);
  return lintSections(scope, reports, request);
}

/** The sections of a lint report, most severe problems first. A problem that two reports share is listed once. */
export async function lintSections(scope: Subject, reports: Report<Problem>[], { limit }: Request): Promise<Section[]> {
  const distinct = new Map<string, Problem>();
  const reportRows: Row[] = [];
  for (const report of reports) {
    const { true: general = [], false: located = [] } = Object.groupBy(report.entries, ({ file }) => `${file === ""}`);
    const placed = await placeEntries(scope, { ...report, entries: located });
    const problems = [...placed, ...general].filter(({ file }) => scope.covers(file));
    const repeats = new Map<string, number>();
    for (const problem of problems) {
      // The same fault may well be twice on one line.
      const key = JSON.stringify([problem.file, problem.line, problem.rule]);
      repeats.set(key, (repeats.get(key) ?? 0) + 1);
      distinct.getOrInsert(`${key} ${repeats.get(key)}`, problem);
    }
    reportChanges(scope, report, problems.map(({ file }) => file).filter(Boolean));
    const counts = SEVERITIES.map((severity) => problems.filter((each) => each.severity === severity).length);
    reportRows.push([report.source, report.format, ...ageOf(report), ...counts]);
  }
  const rank = ({ severity }: Problem): number => SEVERITIES.indexOf(severity);
  const rows = [...distinct.values()]
    .sort((a, b) => rank(a) - rank(b) || compareCodePoints(a.file, b.file) || (a.line ?? 0) - (b.line ?? 0))
    .map(({ file, line, severity, rule, message }) => [
      file || null,
      line,
      severity,
      rule,
      clip(message.replace(/\s+/g, " "), MESSAGE_LENGTH),
    ]);
  const rules = tally(distinct.values(), ({ rule }) => rule ?? undefined);
  return [
    {
      name: "reports",
      fields: ["report", "format", "written", "age", "errors", "warnings", "notes"],
      rows: reportRows,
    },
    ...topRows(scope.job, limit, [
      { name: "rules", fields: ["rule", "count"], rows: rules },
      { name: "problems", fields: ["file", "line", "severity", "rule", "message"], rows },
    ]),
  ];
}
