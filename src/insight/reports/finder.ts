// Finds the coverage and lint reports that other tools wrote; `findReports` is the entry point. Git usually ignores
// reports, so they are looked for on disk, in the places where tools put them.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { LensError, reasonOf } from "../../base/errors.ts";
import { tryLstat } from "../../base/files.ts";
import { fileNameOf, isInside, joinRelative } from "../../base/paths.ts";
import { counted } from "../../base/text.ts";
import { roleOf } from "../../syntax/file-role.ts";
import { withLineFeeds } from "../../workspace/manifest-formats/manifest.ts";
import { languageNameOf } from "../code-files.ts";
import type { Subject } from "../subject.ts";

const OUTPUT_FOLDER =
  /^\.?(?:cov|build|_build|target|out|dist|tmp|logs?|site|artifacts?|ci)$|cover|cobertura|lcov|report|result|sarif|lint/i;
const MAX_REPORTS = 20;
/** A source must be this much newer than a report to count as changed, because a checkout writes both in any order. */
const CHECKOUT_SLACK_MS = 1000;

export interface Parsed<Entry> {
  format: string;
  /** The report's entries, with file paths as the report spells them. */
  entries: Entry[];
}

export interface ReportKind<Entry> {
  noun: string;
  /** Text for the user that names the supported formats and says how to produce a report. */
  advice: string;
  name: RegExp;
  /** Parses a report. Returns undefined for a text in no supported format, and throws for a damaged one. */
  parse(text: string): Parsed<Entry> | undefined;
}

export interface Report<Entry> extends Parsed<Entry> {
  /** The report's file, or the name of the linter that printed it. */
  source: string;
  writtenMs: number;
}

function filesBelow(subject: Subject, folder: string, name: RegExp, depth: number): string[] {
  const { job, project } = subject;
  try {
    return readdirSync(join(project.path, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = joinRelative(folder, entry.name);
      if (!entry.isDirectory()) return name.test(entry.name) ? [path] : [];
      // `dotnet test` puts each run in a folder with a random name.
      const isOutput = OUTPUT_FOLDER.test(entry.name) || /^(?:TestResults|coverage|reports)$/i.test(fileNameOf(folder));
      const enters =
        isOutput &&
        depth < job.limits.report_depth &&
        !job.overdue &&
        !subject.workspace.gate.isExcluded(project, path);
      return enters ? filesBelow(subject, path, name, depth + 1) : [];
    });
  } catch (error) {
    job.omit(`No reports were sought in ${folder || "the project's folder"} (${reasonOf(error)}).`);
    return [];
  }
}

async function candidatesOf(subject: Subject, name: RegExp): Promise<string[]> {
  const { packages } = await subject.layout();
  const related = packages
    .map(({ folder }) => folder)
    .filter((folder) => subject.covers(folder) || isInside(folder, subject.under));
  const folders = new Set(["", ...related, ...(subject.isFile ? [] : [subject.under])]);
  const listed = subject.files.filter(
    (path) => name.test(fileNameOf(path)) && ["source", "config", "docs"].includes(roleOf(path)),
  );
  return [...new Set([...[...folders].flatMap((folder) => filesBelow(subject, folder, name, 0)), ...listed])];
}

function readReport<Entry>(
  { job, workspace, project }: Subject,
  kind: ReportKind<Entry>,
  source: string,
): Report<Entry> | undefined {
  const text = workspace.gate.readText(project, source, job.limits.report_bytes);
  try {
    const parsed = kind.parse(withLineFeeds(text));
    return parsed && { ...parsed, source, writtenMs: modifiedMs(project.path, source) };
  } catch (error) {
    throw new LensError(`The ${kind.noun} report ${source} is malformed (${reasonOf(error)}); make it again.`);
  }
}

function modifiedMs(projectPath: string, path: string): number {
  return tryLstat(join(projectPath, path))?.mtimeMs ?? 0;
}

/** The reports found, newest first, and the scope to narrow their entries to. `relative_path` may name a report. */
export async function findReports<Entry>(
  subject: Subject,
  kind: ReportKind<Entry>,
): Promise<{ reports: Report<Entry>[]; scope: Subject }> {
  const { job, workspace, project, under } = subject;
  const foreign: string[] = [];
  if (subject.isFile && !languageNameOf(under)) {
    const named = readReport(subject, kind, under);
    if (named) return { reports: [named], scope: subject.at("") };
    if (kind.name.test(fileNameOf(under)))
      throw new LensError(`${under} is not a ${kind.noun} report that can be read. ${kind.advice}`);
    foreign.push(under);
  }
  const paths = (await candidatesOf(subject, kind.name))
    .filter((path) => workspace.gate.holdsFile(project, path))
    .sort((a, b) => modifiedMs(project.path, b) - modifiedMs(project.path, a));
  const reports: Report<Entry>[] = [];
  for (const [at, path] of paths.entries()) {
    if (reports.length === MAX_REPORTS || job.overdue) {
      job.omit(`${counted(paths.length - at, "older report")} went unread; give relative_path.`);
      break;
    }
    try {
      const report = readReport(subject, kind, path);
      if (report) reports.push(report);
      else foreign.push(path);
    } catch (error) {
      if (!(error instanceof LensError)) throw error;
      job.omit(error.message);
    }
    await job.yieldIfDue();
  }
  if (reports.length === 0) {
    const others = foreign.length > 0 ? ` (${foreign.slice(0, 3).join(", ")}: another format)` : "";
    job.omit(
      `No ${kind.noun} report was found${others}. ${kind.advice} Give relative_path for one in an unusual place.`,
    );
  }
  return { reports, scope: subject };
}

const AGE_UNITS: [name: string, ms: number][] = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
];

/** The columns `written` and `age`. */
export function ageOf({ writtenMs }: { writtenMs: number }): [written: string, age: string] {
  const elapsed = Math.max(0, Date.now() - writtenMs);
  const [unit, ms] = AGE_UNITS.find(([, length]) => elapsed >= length) ?? ["second", 1000];
  return [`${new Date(writtenMs).toISOString().slice(0, 19)}Z`, counted(Math.floor(elapsed / ms), unit)];
}

/** Says in `partial` which of a report's files have changed since it was written. */
export function reportChanges({ job, project }: Subject, report: Report<unknown>, files: Iterable<string>): void {
  const changed = [...new Set(files)].filter(
    (file) => modifiedMs(project.path, file) > report.writtenMs + CHECKOUT_SLACK_MS,
  );
  if (changed.length === 0) return;
  job.omit(
    `${report.source} is out of date: ${counted(changed.length, "file")} changed after it, such as ${changed[0]}.`,
  );
}
