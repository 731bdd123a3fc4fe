import { clip } from "../../base/text.ts";
import { type Request, type Row, type Section, sum, topRows } from "../section.ts";
import type { Subject } from "../subject.ts";
import { type FileCoverage, parseCoverage, type Unit } from "./coverage-formats.ts";
import { ageOf, findReports, type ReportKind, reportChanges } from "./finder.ts";
import { placeEntries } from "./paths.ts";

const RANGES_LENGTH = 60;

const COVERAGE: ReportKind<FileCoverage> = {
  noun: "coverage",
  advice: "Have the tests write lcov, Cobertura XML, a Go profile or the output of `coverage json`.",
  name: /\.(?:lcov|coverprofile|cov)$|(?:cov|cobertura).*\.(?:info|out|txt|xml|json|dat)$|^(?:c|profile)\.out$/i,
  parse: parseCoverage,
};

/** Merges repeated units, as from two test runs in one report. A unit is covered if any of its entries is. */
function mergedUnits(entries: readonly FileCoverage[]): Unit[] {
  const byId = new Map<string, Unit>();
  for (const unit of entries.flatMap(({ units }) => units)) if (!byId.get(unit.id)?.isCovered) byId.set(unit.id, unit);
  return [...byId.values()].sort((a, b) => a.start - b.start);
}

function totalsOf(units: readonly Unit[]): [covered: number, total: number, percent: number | null] {
  const total = sum(units.map(({ weight }) => weight));
  const covered = sum(units.map(({ weight, isCovered }) => (isCovered ? weight : 0)));
  if (total === 0) return [0, 0, null];
  // Only full coverage may read as 100.
  return [covered, total, Math.min(Number(((100 * covered) / total).toFixed(1)), covered < total ? 99.9 : 100)];
}

/** The uncovered lines as ranges, such as `3-7, 12`. */
function missedRanges(units: readonly Unit[]): string {
  const ranges: [number, number][] = [];
  for (const [at, { start, end, isCovered }] of units.entries()) {
    const last = units[at - 1]?.isCovered === false ? ranges.at(-1) : undefined;
    if (isCovered) continue;
    if (last) last[1] = Math.max(last[1], end);
    else ranges.push([start, end]);
  }
  return ranges.map(([start, end]) => (start === end ? start : `${start}-${end}`)).join(", ");
}

/**
 * The `coverage` topic. Each file's figures come from the newest report that has it; the most missed lines come first.
 */
export async function coverage(subject: Subject, { limit }: Request): Promise<Section[]> {
  const { reports, scope } = await findReports(subject, COVERAGE);
  const byFile = new Map<string, Unit[]>();
  const reportRows: Row[] = [];
  for (const report of reports) {
    const placed = (await placeEntries(scope, report)).filter(({ file }) => scope.covers(file));
    const files = [...Map.groupBy(placed, ({ file }) => file)].map(([file, entries]) => ({
      file,
      units: mergedUnits(entries),
    }));
    const used = files.filter(({ file }) => !byFile.has(file));
    for (const { file, units } of used) byFile.set(file, units);
    reportChanges(
      scope,
      report,
      used.map(({ file }) => file),
    );
    reportRows.push([report.source, report.format, ...ageOf(report), ...totalsOf(files.flatMap(({ units }) => units))]);
  }
  if (reports.length > 0 && byFile.size === 0)
    subject.job.omit(`No report has a file in ${scope.under || scope.project.label}.`);
  const rows = [...byFile]
    .map(([file, units]) => ({ file, units, totals: totalsOf(units) }))
    .filter(({ totals: [, total] }) => total > 0)
    .sort(({ totals: a }, { totals: b }) => b[1] - b[0] - (a[1] - a[0]))
    .map(({ file, units, totals }) => [
      file,
      ...totals,
      file === scope.under ? missedRanges(units) : clip(missedRanges(units), RANGES_LENGTH),
    ]);
  return [
    {
      name: "reports",
      fields: ["report", "format", "written", "age", "covered", "total", "percent"],
      rows: reportRows,
    },
    ...topRows(subject.job, limit, [
      { name: "files", fields: ["file", "covered", "total", "percent", "missed"], rows },
    ]),
  ];
}
