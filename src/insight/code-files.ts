import { join } from "node:path";
import { readHead, tryLstat } from "../base/files.ts";
import { decodeText } from "../base/text.ts";
import { languageOf } from "../languages/index.ts";
import { type FileRole, roleOf } from "../syntax/file-role.ts";
import { skipReason } from "../syntax/skip.ts";
import { sum, tally } from "./section.ts";
import type { Subject } from "./subject.ts";

/** `support` is code that serves the project and is no part of it: its web site, scripts and benchmarks. */
export type Role = FileRole | "support";

export interface CodeFile {
  path: string;
  language: string;
  role: Role;
  bytes: number;
}

/** Languages that are counted though they are not parsed, and the dialects that count as their language. */
const OTHER_LANGUAGES = new Map(
  Object.entries({
    Assembly: "s asm",
    Clojure: "clj cljs cljc",
    COBOL: "cbl cob",
    Crystal: "cr",
    CSS: "css scss less",
    CUDA: "cu",
    D: "d",
    Elm: "elm",
    "Emacs Lisp": "el",
    Erlang: "erl hrl",
    "F#": "fs fsx",
    Fortran: "f f90 f95",
    GDScript: "gd",
    Gleam: "gleam",
    HTML: "html",
    Nim: "nim",
    Nix: "nix",
    "Objective-C": "m mm",
    Pascal: "pas",
    TypeScript: "tsx",
    Verilog: "v sv",
    "Vim script": "vim",
    "Visual Basic": "vb",
  }).flatMap(([name, extensions]) => extensions.split(" ").map((extension) => [extension, name])),
);

const SAMPLED_FILES = 40;
const SUPPORT_IS_MAIN = 3;

/** The most bytes that one file counts for, because a larger file is usually data or generated code. */
export const MAX_COUNTED_BYTES = 200_000;

/** The most bytes that a style sheet or page counts for: often compiled or copied in, it would outweigh the code. */
const MAX_MARKUP_BYTES = 5000;
const MARKUP = ["CSS", "HTML"];
/** How many of the largest files are checked for being generated. Smaller ones cannot skew the totals much. */
const CHECKED_FOR_GENERATION = 30;
const HEAD_BYTES = 16_000;

const SUPPORT_FOLDER =
  /^(?:_?(?:web)?site|www|man|scripts?|tools?|misc|contrib|hack|ci|support|build(?:[-_]\w+)?|xtask|_*perf(?:ormance)?(?:[-_]\w+)?|bench\w*)\//i;
const OTHER_TESTS = /^(?:t|regress|testsuite)\//;
const BUILD_SCRIPT =
  /^(?:Package(?:@.*)?\.swift|Plugins\/.*\.swift|project\/.*\.scala|flake\.nix|build\.(?:rs|zig)|mix\.exs)$/;
/** Example folders that `roleOf` misses because of a package's name, as in `org/app/examples` and `flutter_example`. */
const EXAMPLES = /(?:^|\/|[a-z][-_])examples\/|[a-z][-_ ][eE]xample[/ ]/;

/** A file's role, with finer distinctions than `roleOf` makes. `path` is relative to the subject's folder. */
export function partOf(path: string): Role {
  const role = roleOf(path);
  if (role !== "source") return role;
  if (OTHER_TESTS.test(path)) return "test";
  if (EXAMPLES.test(path)) return "example";
  return SUPPORT_FOLDER.test(path) || BUILD_SCRIPT.test(path) ? "support" : role;
}

export function languageNameOf(path: string): string | undefined {
  const parsed = languageOf(path);
  if (parsed?.isProse || /\.min\.\w+$/.test(path)) return undefined;
  return OTHER_LANGUAGES.get(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "") ?? parsed?.name;
}

/** The subject's own code: all but what is vendored, hidden, docs or config. Roles are judged from the subject's folder. */
export async function codeFilesOf(subject: Subject): Promise<CodeFile[]> {
  const { job, project } = subject;
  const files: CodeFile[] = [];
  for (const path of subject.files) {
    const [language, local] = [languageNameOf(path), subject.local(path) || path];
    const role = language && !/(?:^|\/)\./.test(local) ? partOf(local) : undefined;
    if (!language || !role || role === "vendored" || role === "docs" || role === "config") continue;
    const most = MARKUP.includes(language) ? MAX_MARKUP_BYTES : MAX_COUNTED_BYTES;
    const bytes = Math.min(tryLstat(join(project.path, path))?.size ?? 0, most);
    files.push({ path, language, role, bytes });
    await job.yieldIfDue();
    if (!job.overdue) continue;
    job.omitUnfinished(`Time ran out after ${files.length} files, up to ${path}; give relative_path.`);
    break;
  }
  return withHeaderLanguages(withoutGenerated(subject, files));
}

function withoutGenerated({ workspace, project }: Subject, files: CodeFile[]): CodeFile[] {
  const isGenerated = ({ path }: CodeFile): boolean => {
    try {
      return (
        skipReason(path, decodeText(readHead(workspace.gate.admit(project, path).absolute, HEAD_BYTES))) !== undefined
      );
    } catch {
      return false; // It is still counted, by its name.
    }
  };
  const largest = files.filter(({ role }) => role === "source").sort((a, b) => b.bytes - a.bytes);
  const generated = new Set(largest.slice(0, CHECKED_FOR_GENERATION).filter(isGenerated));
  // If most of the checked files are generated, they are kept: the project may be a generated client.
  return generated.size > largest.length / 2 || generated.size === CHECKED_FOR_GENERATION
    ? files
    : files.filter((file) => !generated.has(file));
}

/** Assigns `.h` files to the C-family language that the project uses most. */
function withHeaderLanguages(files: CodeFile[]): CodeFile[] {
  const isHeader = ({ path }: CodeFile): boolean => path.endsWith(".h");
  const [[language] = ["C"]] = tally(files, (file) =>
    !isHeader(file) && ["C", "C++", "Objective-C"].includes(file.language) ? file.language : undefined,
  );
  return files.map((file) => (isHeader(file) ? { ...file, language } : file));
}

/** The project's source files, or all its code files when few of them look like source. */
export function mainFiles(files: readonly CodeFile[]): readonly CodeFile[] {
  const source = files.filter(({ role }) => role === "source");
  const support = files.filter(({ role }) => role === "support");
  // A repository of scripts or tools keeps them in a folder of that name.
  if (support.length > source.length * SUPPORT_IS_MAIN) return [...source, ...support];
  return source.length > 0 ? source : files;
}

export type LanguageShare = [name: string, files: number, percent: number];

/** Each language's share of the code by size, largest first. One with under half a percent is left out. */
export function languagesOf(files: readonly CodeFile[]): LanguageShare[] {
  // An empty file counts for something, so that the total is never zero.
  const sizeOf = (some: readonly CodeFile[]): number => sum(some.map(({ bytes }) => bytes + 1));
  return [...Map.groupBy(files, ({ language }) => language)]
    .map(([name, own]): LanguageShare => [name, own.length, Math.round((100 * sizeOf(own)) / sizeOf(files))])
    .filter(([, , percent]) => percent > 0)
    .sort((a, b) => b[2] - a[2]);
}

export function pathsInMainLanguage(files: readonly CodeFile[]): string[] {
  const main = languagesOf(files)[0]?.[0];
  return files.filter(({ language }) => language === main).map(({ path }) => path);
}

/** An evenly spaced sample, so that one folder does not dominate it. */
export function sampleOf<Item>(items: readonly Item[]): Item[] {
  const step = Math.ceil(items.length / SAMPLED_FILES);
  return items.filter((_, at) => at % step === 0);
}
