// The `overview` topic: what a project is, how it is laid out, and how to build and test it, within a fixed token
// budget. `overview` is the entry point, and the other modules in this folder each supply one part.

import { foldersUpFrom } from "../../base/folders.ts";
import { folderOf } from "../../base/paths.ts";
import { clip } from "../../base/text.ts";
import { estimateTokens } from "../../base/tokens.ts";
import type { Package } from "../../graph/packages/package.ts";
import { notesOf } from "../../notes/recall.ts";
import { commitRow } from "../activity.ts";
import { type CodeFile, codeFilesOf, languagesOf, mainFiles } from "../code-files.ts";
import { frameworksOf, testFrameworksOf } from "../frameworks.ts";
import { guidesOf } from "../guidance.ts";
import { type Row, type Section, tally } from "../section.ts";
import type { Subject } from "../subject.ts";
import { commandsOf } from "./commands.ts";
import { entryPointsOf } from "./entry-points.ts";
import { modulesOf } from "./modules.ts";
import { isNamesake, purposeOf, shortened } from "./purpose.ts";
import { servicesOf } from "./services.ts";

/**
 * The token budget for the data as JSON, which costs more than the text. It stays under 800 even if the estimate is
 * low.
 */
const BUDGET_TOKENS = 660;
const MAX_ROWS: Record<string, number> = {
  languages: 4,
  "entry points": 5,
  modules: 8,
  services: 6,
  guides: 3,
  notes: 8,
};
const RECENT_COMMITS = 3;
const ABOUT_LENGTH = 70;
/** A language with less of the code than this does not decide how the project is built. */
const MAIN_LANGUAGE_PERCENT = 10;
/** Packages that together hold less of the code than this are helpers, and building them does not build the project. */
const PACKAGED_SHARE = 0.05;

export async function overview(subject: Subject): Promise<Section[]> {
  const { job, workspace, project, under } = subject;
  const [code, notes] = [await codeFilesOf(subject), await notesOf(job, workspace, project)];
  const source = mainFiles(code);
  const packages = await packagesOf(subject, source);
  const languages = languagesOf(source);
  const main = languages
    .filter(([, , percent], at) => at === 0 || percent >= MAIN_LANGUAGE_PERCENT)
    .map(([name]) => name);
  const folders = new Set(packages.map(({ folder }) => folder));
  const packaged = source.filter(({ path }) => foldersUpFrom(folderOf(path)).some((folder) => folders.has(folder)));
  const builders = packaged.length >= source.length * PACKAGED_SHARE ? packages : [];
  const modules = modulesOf(under, source, packages).map(({ path, files, description }): Row => {
    const about = notes.find(({ kind, name }) => kind === "annotation" && name === path)?.text ?? description;
    return [path, files.length, about ? shortened(about, ABOUT_LENGTH) : null];
  });
  const frameworks = [...frameworksOf(subject, packages), ...(await testFrameworksOf(subject, code)).keys()];
  const commits = (await subject.commits(RECENT_COMMITS)).map(commitRow);
  const services = await servicesOf(subject);
  const headings = notes.filter(({ kind }) => kind !== "annotation").map(({ kind, name }) => [kind, name]);
  return withinBudget(subject, [
    { name: "purpose", fields: ["text", "source"], rows: purposeOf(subject, packages) },
    { name: "languages", fields: ["language", "files", "percent"], rows: languages },
    { name: "frameworks", fields: ["name"], rows: frameworks.map((name) => [name]) },
    { name: "entry points", fields: ["file", "kind"], rows: await entryPointsOf(subject, source, packages) },
    { name: "commands", fields: ["task", "command", "source"], rows: commandsOf(subject, main, builders) },
    { name: "modules", fields: ["path", "files", "about"], rows: modules },
    ...(services.length > 0 ? [{ name: "services", fields: ["service", "calls"], rows: services }] : []),
    {
      name: "recent commits",
      fields: ["date", "subject"],
      rows: commits.map(([, date, , text]) => [date, clip(text, ABOUT_LENGTH)]),
    },
    { name: "guides", fields: ["file"], rows: guidesOf(subject).map((path) => [path]) },
    { name: "notes", fields: ["kind", "name"], rows: headings },
  ]);
}

/**
 * The subject's own package and those that hold its source. The one named like the subject is first, then the largest.
 */
async function packagesOf(subject: Subject, source: readonly CodeFile[]): Promise<Package[]> {
  const packages = (await subject.layout()).packages.filter(({ file }) => subject.covers(file));
  const folders = new Set(packages.map(({ folder }) => folder));
  const ownerOf = ({ path }: CodeFile): string | undefined =>
    foldersUpFrom(folderOf(path)).find((folder) => folders.has(folder));
  const sizes = new Map(tally(source, ownerOf, ({ bytes }) => bytes + 1));
  const rank = (each: Package): number =>
    (sizes.get(each.folder) ?? 0) + (isNamesake(subject, each) ? Number.MAX_SAFE_INTEGER / 2 : 0);
  return packages
    .filter(({ folder }) => sizes.has(folder) || folder === subject.under)
    .sort((a, b) => rank(b) - rank(a));
}

/** Drops empty sections, then the last row of whichever section costs most, until the whole fits. */
function withinBudget({ job }: Subject, whole: Section[]): Section[] {
  const full = whole.filter(({ rows }) => rows.length > 0);
  const sections = full.map((section) => ({ ...section, rows: section.rows.slice(0, MAX_ROWS[section.name]) }));
  const costOf = (value: unknown): number => estimateTokens(JSON.stringify(value));
  while (costOf([sections, job.partial]) > BUDGET_TOKENS) {
    const [costliest] = sections
      .filter(({ rows }) => rows.length > 1)
      .sort((a, b) => costOf(b.rows.slice(1)) - costOf(a.rows.slice(1)));
    if (!costliest?.rows.pop()) break;
  }
  const cuts = sections.flatMap(({ name, rows }, at) => {
    const left = (full[at]?.rows.length ?? 0) - rows.length;
    return left > 0 ? [`${name} +${left}`] : [];
  });
  if (cuts.length > 0) job.omit(`Not shown: ${cuts.join(", ")}; see outline, notes or relative_path.`);
  return sections;
}
