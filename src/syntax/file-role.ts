import { fileNameOf } from "../base/paths.ts";
import { languageOf } from "../languages/index.ts";
import { CONFIG_FILE, PACKAGE_ROOT } from "../workspace/build-files.ts";

export type FileRole = "source" | "test" | "example" | "vendored" | "docs" | "config";

const VENDORED_FOLDER =
  /^(?:_?vendor(?:ed)?|third[-_]?party|3rd[-_]?party|node_modules|bower_components|site-packages|pods|carthage)$/i;
const TEST_FOLDER =
  /^(?:tests?|specs?|e2e|test[-_]?data|fixtures?|__(?:tests?|mocks|fixtures|snapshots)__|bench(?:es|marks?)?|fuzz|tests?[-_].+|.+[-_.]tests?)$/i;
/** As in `AppTests` and `androidTest`. */
const CAMEL_TEST_FOLDER = /[a-z]Tests?$/;
const EXAMPLE_FOLDER = /^_?(?:examples?|samples?|demos?|playground|tutorials?)$/i;
const DOCS_FOLDER = /^(?:docs?|documentation)$/i;

const PROSE_FILE =
  /\.(?:md|mdx|markdown|rst|adoc|txt)$|^(?:readme|licen[cs]e|copying|changelog|changes|notice|authors|contributing)$/i;
/** As in `Dockerfile.dev`. With a language's extension, as in `dockerfile.go`, it is a program that handles them. */
const DOCKERFILE = /^dockerfile/i;

function isConfig(name: string): boolean {
  return CONFIG_FILE.test(name) || (DOCKERFILE.test(name) && !languageOf(name));
}

export function isProse(path: string): boolean {
  const name = fileNameOf(path);
  return PROSE_FILE.test(name) && !isConfig(name);
}

function foldersOf(path: string): string[] {
  return path
    .slice(0, Math.max(path.lastIndexOf("/"), 0))
    .replace(PACKAGE_ROOT, "")
    .split("/");
}

export function isVendored(path: string): boolean {
  return foldersOf(path).some((folder) => VENDORED_FOLDER.test(folder));
}

/** What a file is for, going by common naming conventions. `path` is relative to its project. */
export function roleOf(path: string): FileRole {
  const [name, folders] = [fileNameOf(path), foldersOf(path)];
  const isUnder = (pattern: RegExp): boolean => folders.some((folder) => pattern.test(folder));

  if (isUnder(VENDORED_FOLDER)) return "vendored";
  const isDocsFile = isProse(path);
  if (isDocsFile && isUnder(DOCS_FOLDER)) return "docs";
  if (isUnder(TEST_FOLDER) || isUnder(CAMEL_TEST_FOLDER) || languageOf(name)?.testFiles?.test(name)) return "test";
  if (isDocsFile) return "docs";
  if (isUnder(EXAMPLE_FOLDER)) return "example";
  if (isConfig(name)) return "config";
  return isUnder(DOCS_FOLDER) ? "docs" : "source";
}

/** Whether a file's name says that it is code, and not prose or data. */
export function isCodeFile(path: string): boolean {
  const language = languageOf(path);
  return language !== undefined && !language.isProse;
}
