// The `conventions` topic, which infers a project's naming, layout and test conventions from counts of its code.
// `conventions` is the entry point, and tooling.ts adds the configured formatters and linters.
import { fileNameOf, folderOf } from "../../base/paths.ts";
import { clip, quoted } from "../../base/text.ts";
import { openIndex } from "../../index/open-index.ts";
import { languageOf } from "../../languages/index.ts";
import { bareCode } from "../../languages/shared/bare-code.ts";
import type { Definition, DefinitionKind } from "../../languages/shared/facts.ts";
import {
  type CodeFile,
  codeFilesOf,
  languageNameOf,
  mainFiles,
  partOf,
  pathsInMainLanguage,
  sampleOf,
} from "../code-files.ts";
import { testFrameworksOf } from "../frameworks.ts";
import { type Section, sum, tally } from "../section.ts";
import type { Subject } from "../subject.ts";
import { type Finding, findingOf, habitOf } from "./finding.ts";
import { toolingOf } from "./tooling.ts";

const SAMPLED_COMMITS = 100;
const FOLDERS_SHOWN = 4;

const CASES: [style: string, pattern: RegExp][] = [
  ["UPPER_SNAKE_CASE", /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/],
  ["snake_case", /^[a-z][a-z\d]*(?:_[a-z\d]+)+$/],
  ["kebab-case", /^[a-z][a-z\d]*(?:-[a-z\d]+)+$/],
  ["camelCase", /^[a-z][a-z\d]*[A-Z][A-Za-z\d]*$/],
  ["PascalCase", /^[A-Z][A-Z\d]*[a-z][A-Za-z\d]*$/],
];

const NAMED_KINDS: [noun: string, kinds: DefinitionKind[]][] = [
  ["functions", ["function", "method"]],
  ["types", ["class", "interface", "enum", "type"]],
  ["constants", ["constant"]],
];

const COMMIT_STYLES: [style: string, pattern: RegExp][] = [
  [
    "Conventional Commits",
    /^(?:feat|fix|docs?|style|refactor|perf|tests?|build|ci|chore|revert|deps)(?:\([^)]*\))?!?: /,
  ],
  ["a ticket first", /^\[?[A-Z][A-Z\d]+-\d+\b/],
  ["area: summary", /^[\w./,*() -]{1,30}: |^\[[^\]]+\] /],
  ["a capitalised summary", /^\p{Lu}/u],
  ["a lower-case summary", /^\p{Ll}/u],
];

const firstMatch = (table: [string, RegExp][], text: string): string | undefined =>
  table.find(([, pattern]) => pattern.test(text))?.[0];
const caseOf = (name: string): string | undefined => firstMatch(CASES, name.replace(/^[_#$]+|[_?!=]+$/g, ""));

export async function conventions(subject: Subject): Promise<Section[]> {
  const code = await codeFilesOf(subject);
  // Conventions differ between languages, so only files in the main language are counted.
  const paths = pathsInMainLanguage(mainFiles(code));
  const rows = [
    ...layoutOf(subject, code),
    ...(await namingOf(subject, paths)),
    ...findingOf(
      "indentation",
      habitOf(sampleOf(paths), "sampled files", (path) => indentationOf(path, subject.text(path))),
    ),
    ...(await testStyleOf(subject, code)),
    ...toolingOf(subject),
    ...(await commitStyleOf(subject)),
  ];
  return [{ name: "conventions", fields: ["aspect", "convention", "evidence"], rows }];
}

function layoutOf(subject: Subject, code: readonly CodeFile[]): Finding[] {
  return [...Map.groupBy(code, ({ role }) => role)]
    .sort(([a], [b]) => Number(b === "source") - Number(a === "source"))
    .map(([role, files]) => {
      const folders = tally(files, ({ path }) => /^[^/]+\//.exec(subject.local(path))?.[0] ?? "./").slice(
        0,
        FOLDERS_SHOWN,
      );
      const held = sum(folders.map(([, count]) => count));
      return [
        "layout",
        `${role} files in ${folders.map(([folder]) => folder).join(", ")}`,
        `${held} of ${files.length} files`,
      ];
    });
}

/** The definitions other than constructors and enum members, whose names follow the convention for types. */
function freelyNamed(definitions: Definition[]): Definition[] {
  return definitions.filter(({ shortName, name, parent }) => {
    const isConstructor = name.split(".").at(-2) === shortName;
    return !isConstructor && definitions[parent]?.kind !== "enum";
  });
}

async function namingOf({ job, workspace, project }: Subject, paths: string[]): Promise<Finding[]> {
  const index = await openIndex(job, workspace, project);
  const definitions = paths.flatMap((path) => freelyNamed(index.factsOf(path)?.definitions ?? []));
  const byKind = NAMED_KINDS.flatMap(([noun, kinds]) => {
    const ofKind = definitions.filter(({ kind }) => kinds.includes(kind));
    const habitAmong = (label: string, exported?: boolean): Finding[] => {
      const names = ofKind
        .filter((each) => each.exported === (exported ?? each.exported))
        .map(({ shortName }) => shortName);
      return findingOf(`naming of ${label}`, habitOf(names, label, caseOf));
    };
    const [all, apart] = [
      habitAmong(noun),
      [...habitAmong(`public ${noun}`, true), ...habitAmong(`private ${noun}`, false)],
    ];
    // Where case marks visibility, as in Go, public and private names each have their own convention.
    const isMixed = ([, style]: Finding): boolean => style.startsWith("mixed");
    return apart.length === 2 && apart[0]?.[1] !== apart[1]?.[1] && !apart.some(isMixed) ? apart : all;
  });
  const fileNames = habitOf(paths.map(fileNameOf), "files", (name) => caseOf(name.replace(/\..*/, "")));
  return [...findingOf("naming of files", fileNames), ...byKind];
}

/** The commonest step by which a line is indented further than the one before. */
function indentationOf(path: string, text: string): string | undefined {
  // Strings are blanked first, because a long one may hold a script or template that is indented differently.
  const bare = bareCode(languageOf(path), text).split("\n");
  const code = text.split("\n").filter((_, at) => bare[at]?.trim());
  const indents = code.map((line) => line.slice(0, line.length - line.trimStart().length));
  const steps = tally(indents.keys(), (at) => {
    const [indent = "", before = ""] = [indents[at], indents[at - 1]];
    const step = indent.length - before.length;
    if (indent.startsWith("\t")) return step > 0 ? "tabs" : undefined;
    // A step of one space is alignment, as for C++'s `public:`, and not indentation.
    return step > 1 ? `${step} spaces` : undefined;
  });
  return steps[0]?.[0];
}

/** `test_app.py` gives `test_*.py`. */
function testNamePattern(path: string): string | undefined {
  const name = fileNameOf(path);
  const suffix = /(?:[._-](?:tests?|spec)|Tests?|Spec|Suite)\.\w+$/.exec(name)?.[0];
  const prefix = /^(?:test|spec)[_-]/.exec(name)?.[0];
  return suffix ? `*${suffix}` : prefix && `${prefix}*${/\.\w+$/.exec(name)?.[0] ?? ""}`;
}

async function testStyleOf(subject: Subject, code: readonly CodeFile[]): Promise<Finding[]> {
  const pathsOf = (role: string): string[] => code.filter((file) => file.role === role).map(({ path }) => path);
  const tests = pathsOf("test");
  // This looks at all files, because `code` leaves out a package that happens to be called `doc`.
  const others = subject.files.filter((path) => languageNameOf(path) && partOf(subject.local(path)) !== "test");
  const sourceFolders = new Set(others.map(folderOf));
  const frameworks = await testFrameworksOf(subject, code);
  const inline = sampleOf(pathsOf("source")).filter((path) => languageOf(path)?.inlineTests?.test(subject.text(path)));
  const inSource: Finding = [
    "place of tests",
    "inside source files",
    `${inline.length} sampled files, such as ${inline[0]}`,
  ];
  const placeOf = (path: string): string =>
    sourceFolders.has(folderOf(path)) ? "beside the source" : "in folders of their own";
  return [
    ...[...frameworks].map(([name, evidence]): Finding => ["test framework", name, evidence]),
    ...findingOf("test file names", habitOf(tests, "files so named", testNamePattern)),
    ...findingOf("place of tests", habitOf(tests, "test files", placeOf)),
    ...(inline.length > 0 ? [inSource] : []),
  ];
}

async function commitStyleOf(subject: Subject): Promise<Finding[]> {
  const commits = await subject.at("").commits(SAMPLED_COMMITS);
  const subjects = commits.filter(({ author }) => !/\[bot\]$/.test(author)).map((commit) => commit.subject);
  const habit = habitOf(subjects, "recent commits", (text) => firstMatch(COMMIT_STYLES, text));
  return findingOf("commit style", habit && { ...habit, example: quoted(clip(habit.example, 72)) });
}
