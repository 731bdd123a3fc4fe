// Where to start reading, from manifests, names and one search. `deps` with view "entry_points" uses the import graph.
import { fileNameOf } from "../../base/paths.ts";
import { compareCodePoints } from "../../base/text.ts";
import { pathFrom } from "../../graph/folders.ts";
import { packageEntry, sourceBehind } from "../../graph/modules/languages/npm-entries.ts";
import type { Layout } from "../../graph/modules/layout.ts";
import { Tsconfigs } from "../../graph/modules/tsconfig.ts";
import type { Package } from "../../graph/packages/package.ts";
import { ParsedFiles } from "../../graph/parsed-files.ts";
import { scanFiles } from "../../search/scan.ts";
import { type CodeFile, languageNameOf, partOf } from "../code-files.ts";
import { type Row, tally } from "../section.ts";
import type { Subject } from "../subject.ts";
import { squeezed } from "./purpose.ts";

const MAIN_FUNCTIONS = [
  String.raw`^(?:pub )?(?:async )?(?:func|fn|fun|suspend fun) main\(`,
  String.raw`^(?:(?:int|void|Future<void>) +)?w?main ?\(.*(?:[{),]|\bvoid\b)\s*$`,
  String.raw`^\s*(?:(?:public|private|internal) )?static (?:async )?(?:void|int|Task(?:<int>)?) [mM]ain ?\(`,
  String.raw`^@main\b|^main (?:::|=) `,
];
/** A Rust program is known by its file's name, and `fn main` elsewhere is in a string or a doc test. */
const COMPILED = /\.(?:c|cc|cpp|cxx|m|go|java|kt|scala|cs|swift|zig|hs|dart)$|(?:^|\/)(?:main|bin\/\w+)\.rs$/;
const PROGRAM_NAME =
  /^(?:(?:src|app)\/)?(?:main|app|server|cli|manage|[aw]sgi)\.(?:py|[cm]?[jt]sx?|rb|php|tf)$|(?:^|\/)(?:__main__\.py|Program\.cs)$|^(?:config\.ru|artisan|public\/index\.php|(?:src\/)?app\/layout\.[jt]sx?)$/;
/** What is run from these helps to build the project, and is no part of it. */
const TOOLING =
  /(?:^|\/)(?:build\.\w+$|(?:tools?|utils?|scripts?)\/)|(?:^|[/._-])(?:test|bench|perf|fuzz)|[a-z](?:Test|Bench)|test\.\w+$/;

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
    areas: [{ project, under: under || undefined }],
    filter: (path) => candidates.has(path) && COMPILED.test(path),
    patterns: MAIN_FUNCTIONS,
    ignoreCase: false,
    maxPerFile: 1,
    onFile: ({ path }) => found.push(path),
  });
  return found;
}

/** Where no manifest names a library's front: the file that is named after the project, or else its public headers. */
function frontOf(subject: Subject, source: readonly CodeFile[]): Entry {
  const bare = (name: string): string => squeezed(name.replace(/\.\w+$/, "").replace(/^lib/, ""));
  const name = bare(fileNameOf(subject.under) || subject.project.name);
  const [[language] = []] = tally(
    source,
    (file) => file.language,
    ({ bytes }) => bytes,
  );
  const paths = source.filter((file) => file.language === language).map(({ path }) => path);
  const headers = paths.filter((path) => subject.local(path).startsWith("include/"));
  const namesake = (headers.length > 0 ? headers : paths)
    .filter((path) => bare(fileNameOf(path.replace(/\/init\.lua$/, ""))) === name)
    .sort(shallowestFirst)[0];
  if (namesake || headers.length === 0) return [namesake, "named like the project"];
  return [`${pathFrom(subject.under, "include")}/`, "public headers"];
}

function shallowestFirst(a: string, b: string): number {
  return a.split("/").length - b.split("/").length || a.length - b.length || compareCodePoints(a, b);
}

/** What the largest package declares comes first, then the programs, then what the other packages declare. */
export async function entryPointsOf(
  subject: Subject,
  source: readonly CodeFile[],
  packages: readonly Package[],
  languages: readonly string[],
): Promise<Row[]> {
  const layout = await subject.layout();
  const tsconfigs = new Tsconfigs(subject.workspace.use(ParsedFiles), layout);
  const candidates = new Set(source.map(({ path }) => path));
  const isProduct = (path: string): boolean => !TOOLING.test(subject.local(path));
  // Bindings in another language are not where a project starts. A JavaScript launcher is, for TypeScript.
  const isInMainLanguage = (path: string): boolean => {
    const language = languageNameOf(path);
    return language === undefined || language === "JavaScript" || languages.includes(language);
  };
  const isDeclarable = ([path]: Entry): boolean =>
    path !== undefined && layout.has(path) && partOf(subject.local(path)) === "source" && isInMainLanguage(path);
  const [main = [], ...others] = packages
    .map((found) => declaredBy(found, layout, tsconfigs).filter(isDeclarable))
    .filter((entries) => entries.length > 0);
  const named = [...candidates].filter((path) => PROGRAM_NAME.test(subject.local(path)));
  const programs = [...named, ...(await filesWithMain(subject, candidates))]
    .filter(isProduct)
    .sort((a, b) => Number(/main\.\w+$/.test(b)) - Number(/main\.\w+$/.test(a)) || shallowestFirst(a, b));
  const entries: Entry[] = [
    ...main,
    ...programs.slice(0, 2).map((path): Entry => [path, "program"]),
    ...others.flat().filter(([, kind]) => kind !== "main"),
    ...programs.map((path): Entry => [path, "program"]),
  ];
  const front = main.length === 0 ? frontOf(subject, source) : undefined;
  if (front && !programs.includes(front[0] ?? "")) entries.splice(Math.min(1, programs.length), 0, front);
  const byPath = Map.groupBy(
    entries.filter(([path]) => path),
    ([path]) => path as string,
  );
  return [...byPath].map(([path, same]) => [path, [...new Set(same.map(([, kind]) => kind))].join(", ")]);
}
