// Where to start reading, from manifests, names and one search. `deps` with view "entry_points" uses the import graph.

import { foldersUpFrom, pathFrom } from "../../base/folders.ts";
import { fileNameOf, folderOf } from "../../base/paths.ts";
import { compareCodePoints } from "../../base/text.ts";
import { ParsedFiles } from "../../files/parsed-files.ts";
import { scanFiles } from "../../files/scan.ts";
import type { Layout } from "../../graph/modules/layout.ts";
import type { Package } from "../../graph/packages/package.ts";
import { LANGUAGES } from "../../languages/index.ts";
import { packageEntry, sourceBehind } from "../../languages/javascript/resolve/npm-entries.ts";
import { Tsconfigs } from "../../languages/javascript/resolve/tsconfig.ts";
import { type CodeFile, languageNameOf, languagesOf, partOf, pathsInMainLanguage } from "../code-files.ts";
import type { Row } from "../section.ts";
import type { Subject } from "../subject.ts";
import { commonFolder } from "./modules.ts";
import { squeezed } from "./purpose.ts";

const MAINS = LANGUAGES.flatMap(({ main }) => main ?? []);
const PROGRAM_NAME =
  /^(?:(?:src|app)\/)?(?:main|app|server|cli|manage|[aw]sgi)\.(?:py|[cm]?[jt]sx?|rb|php|tf)$|(?:^|\/)(?:__main__\.py|Program\.cs)$|^(?:config\.ru|artisan|public\/index\.php|(?:src\/)?app\/layout\.[jt]sx?)$/;
/** In a member package, a `server.ts` or `app.py` is as often a library's module, so fewer names count. */
const MEMBER_PROGRAM_NAME =
  /^(?:(?:src|app)\/)?(?:main|manage|[aw]sgi)\.(?:py|[cm]?[jt]sx?)$|^(?:src\/)?app\/layout\.[jt]sx?$/;
/** Programs in these folders help to build the project, and are not its entry points. */
const TOOLING =
  /(?:^|\/)(?:build\.\w+$|(?:(?:\w+[-_])?tools?|utils?|scripts?)\/)|(?:^|[/._-])(?:test|bench|perf|fuzz)|[a-z](?:Test|Bench)|test\.\w+$/;

type Entry = [path: string | undefined, kind: string];

function pythonModule(layout: Layout, { folder, sourceRoots = [] }: Package, module: string): string | undefined {
  const roots = [...sourceRoots.map((root) => root.folder), "src", ""].map((root) =>
    pathFrom(folder, root, module.replaceAll(".", "/")),
  );
  return layout.first(roots.flatMap((stem) => [`${stem}.py`, `${stem}/__init__.py`]));
}

function declaredBy(found: Package, layout: Layout, tsconfigs: Tsconfigs): Entry[] {
  const { folder, ecosystem, name = "", mains = [], programs = [] } = found;
  if (ecosystem === "npm") {
    const config = tsconfigs.governing(folder);
    const run = programs.map((target): Entry => [sourceBehind(layout, folder, target, config), "program"]);
    const fallbacks = ["src/index.ts", "src/lib/index.ts"].map((path) => pathFrom(folder, path));
    const declared = mains.map((main) => sourceBehind(layout, folder, main, config)).find(Boolean);
    const front = declared ?? packageEntry(layout, found, ".", config) ?? layout.first(fallbacks);
    return [...run, [front, found.isPrivate ? "main" : "library"]];
  }
  if (ecosystem === "pypi") {
    const run = programs.map((module): Entry => [pythonModule(layout, found, module), "program"]);
    return [...run, [name && pythonModule(layout, found, name.toLowerCase().replaceAll("-", "_")), "library"]];
  }
  const inLib = ["rb", "ex", "dart"].flatMap((extension) =>
    [name, name.replaceAll("-", "/")].map((stem) => `lib/${stem}.${extension}`),
  );
  const run = programs.map((path): Entry => [pathFrom(folder, path), "program"]);
  return [...run, [layout.first([...mains, ...inLib].map((path) => pathFrom(folder, path))), "library"]];
}

async function filesWithMain(subject: Subject, candidates: ReadonlySet<string>): Promise<string[]> {
  const { job, workspace, project, under } = subject;
  const found: string[] = [];
  await scanFiles(job, workspace, {
    sets: [{ project, under: under || undefined }],
    filter: ({ path }) => candidates.has(path) && MAINS.some(({ paths }) => paths.test(path)),
    patterns: [...new Set(MAINS.map(({ line }) => line.source))],
    ignoreCase: false,
    maxPerFile: 1,
    onFile: ({ path }) => found.push(path),
  });
  return found;
}

/** A library's entry point when no manifest names one: the file named after the project, or else its public headers. */
function libraryEntryOf(subject: Subject, source: readonly CodeFile[]): Entry {
  const bare = (name: string): string => squeezed(name.replace(/\.\w+$/, "").replace(/^lib/, ""));
  const name = bare(fileNameOf(subject.under) || subject.project.name);
  const paths = pathsInMainLanguage(source);
  const headers = paths.filter((path) => subject.local(path).startsWith("include/"));
  const namesake = (headers.length > 0 ? headers : paths)
    .filter((path) => bare(fileNameOf(path.replace(/\/init\.lua$/, ""))) === name)
    .sort(shallowestFirst)[0];
  if (namesake || headers.length === 0) return [namesake, "named like the project"];
  return [`${pathFrom(subject.under, "include")}/`, "public headers"];
}

/** The last resort for a library's entry point: its largest top-level file, since users mostly call top-level code. */
function largestAtTop(source: readonly CodeFile[]): Entry {
  const paths = new Set(pathsInMainLanguage(source));
  const files = source.filter(({ path }) => paths.has(path));
  const top = commonFolder(files);
  const [largest] = files.filter(({ path }) => !path.includes("/", top.length)).sort((a, b) => b.bytes - a.bytes);
  return [largest?.path, "largest top-level file"];
}

function shallowestFirst(a: string, b: string): number {
  return a.split("/").length - b.split("/").length || a.length - b.length || compareCodePoints(a, b);
}

/** For each package that declares any, the entries that are source files of the project's own languages. */
async function declaredEntries(
  subject: Subject,
  source: readonly CodeFile[],
  packages: readonly Package[],
): Promise<Entry[][]> {
  const layout = await subject.layout();
  const tsconfigs = new Tsconfigs(subject.workspace.use(ParsedFiles), layout);
  // Bindings in another language are not where a project starts. A launcher in JavaScript, or with no extension, may be.
  const languages = [undefined, "JavaScript", ...languagesOf(source).map(([name]) => name)];
  const isOwn = ([path]: Entry): boolean =>
    path !== undefined &&
    layout.has(path) &&
    partOf(subject.local(path)) === "source" &&
    languages.includes(languageNameOf(path));
  return packages
    .map((found) => declaredBy(found, layout, tsconfigs).filter(isOwn))
    .filter((entries) => entries.length > 0);
}

/** The files that look like programs, by their names or a `main` function. */
async function programsIn(
  subject: Subject,
  source: readonly CodeFile[],
  packages: readonly Package[],
): Promise<Entry[]> {
  const paths = source.map(({ path }) => path).filter((path) => !TOOLING.test(subject.local(path)));
  const members = new Set(packages.map(({ folder }) => folder));
  const startsMember = (path: string): boolean =>
    foldersUpFrom(folderOf(path)).some(
      (folder) => members.has(folder) && MEMBER_PROGRAM_NAME.test(path.slice(folder.length + 1)),
    );
  const named = paths.filter((path) => PROGRAM_NAME.test(subject.local(path)) || startsMember(path));
  const isCalledMain = (path: string): number => Number(/main\.\w+$/.test(path));
  return [...named, ...(await filesWithMain(subject, new Set(paths)))]
    .sort((a, b) => isCalledMain(b) - isCalledMain(a) || shallowestFirst(a, b))
    .map((path) => [path, "program"]);
}

/** The entry points in order: those of the first package, then the likeliest programs, then those of other packages. */
export async function entryPointsOf(
  subject: Subject,
  source: readonly CodeFile[],
  packages: readonly Package[],
): Promise<Row[]> {
  const [first = [], ...others] = await declaredEntries(subject, source, packages);
  const programs = await programsIn(subject, source, packages);
  const front = first.length === 0 ? [libraryEntryOf(subject, source)] : [];
  const entries = [
    ...first,
    ...programs.slice(0, 1),
    ...front.filter(([path]) => programs.every(([program]) => program !== path)),
    ...programs.slice(1, 2),
    ...others.flat().filter(([, kind]) => kind !== "main"),
    ...programs,
  ];
  if (!entries.some(([path]) => path)) entries.push(largestAtTop(source));
  return [...Map.groupBy(entries, ([path]) => path)].flatMap(([path, same]) =>
    path ? [[path, [...new Set(same.map(([, kind]) => kind))].join(", ")]] : [],
  );
}
