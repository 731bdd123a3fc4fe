// Of the definitions that have a name, those that a question is about.

import { folderOf } from "../../base/paths.ts";
import type { Located } from "../../index/project-index.ts";
import { languageOf } from "../../languages/index.ts";
import { isType } from "../../languages/shared/facts.ts";
import type { Project } from "../../workspace/project.ts";
import type { Direction } from "./directions.ts";
import type { Target } from "./link.ts";

export interface Found extends Located {
  project: Project;
  /** It is defined inside a function. */
  isLocal: boolean;
}

const HEADER_FILE = /\.h(?:h|pp|xx)?$/;
const C_FILE = /\.c(?:c|pp|xx)?$/;

/** A symbol as tools, stack traces and people write it: `src/a.ts:run`, `parse(String)`, `(*Repo).Head`, `Vec<T>::push`. */
export function readSymbol(written: string): { name: string; file?: string } {
  const [, prefix, rest = ""] = /^(.*\.\w+):(?!:)(.+)$/.exec(written.trim()) ?? [];
  const file = prefix !== undefined && (prefix.includes("/") || languageOf(prefix)) ? prefix : undefined;
  const name = (file === undefined ? written.trim() : rest)
    .replace(/\(\*?(\w+)\)(?=\.\w)/, "$1")
    .replace(/^([\w$.:#\\<>, ]*[\w>])\(.+\)$/, "$1")
    .replace(/(?<=\w)(?:::)?<[\w\s,'&]+>/g, "");
  return { name, file: file?.replace(/^\.\//, "") };
}

/** Drops each kind of definition that is seldom meant, unless no other is left. */
export function mostLikelyMeant(all: Found[], direction: Direction | undefined): Found[] {
  const inFiles = new Set(all.map(({ path, definition }) => `${path}\0${definition.name}`));
  const inProject = ({ project, definition }: Found): string => `${project.path}\0${definition.name}`;
  const implemented = new Set(all.filter(({ path }) => C_FILE.test(path)).map(inProject));
  const isConstructor = ({ path, definition: { name, shortName } }: Found): boolean =>
    name.endsWith(`.${shortName}`) && inFiles.has(`${path}\0${name.slice(0, -shortName.length - 1)}`);
  const isPrototype = (found: Found): boolean => HEADER_FILE.test(found.path) && implemented.has(inProject(found));
  const isOfCalls = direction === "callers" || direction === "callees";
  const isOfTypes = direction !== undefined && !isOfCalls && direction !== "references";
  const lesser: ((found: Found) => boolean)[] = [
    ({ definition }) => definition.kind === "heading",
    (found) => isConstructor(found) || isPrototype(found),
    // Rust's `mod spawn;` beside `fn spawn`.
    ({ path, definition }) => definition.kind === "module" && path.endsWith(".rs"),
    ({ isLocal, definition }) => isLocal && definition.kind !== "method",
    ({ definition }) => isOfCalls && definition.kind === "field",
    ({ definition }) => isOfTypes && !isType(definition),
  ];
  return lesser.reduce((left, isLesser) => (left.every(isLesser) ? left : left.filter((one) => !isLesser(one))), all);
}

/** What the parts of one symbol have in common; undefined where a file's definitions are its own. */
function wholeOf({ project, path, definitions: [first] }: Target): string | undefined {
  const whole = `${project.path} ${first.name} ${first.kind}`;
  switch (languageOf(path)?.id) {
    case "ruby":
      return first.kind === "class" || first.kind === "module" ? whole : undefined;
    case "csharp":
      return /\bpartial\b/.test(first.signature) ? `${whole} ${folderOf(path)}` : undefined;
    // `expect` and `actual`, in one package of several source sets.
    case "kotlin":
      return `${whole} ${path.replace(/\/src\/\w+\//, "/")}`;
    // One for each platform or build tag. Two commands in a folder may both have a `main`.
    case "go":
      return /^(?:main|init)$/.test(first.name) ? undefined : `${whole} ${folderOf(path)} ${path.endsWith("_test.go")}`;
    case "c":
      return first.exported && first.kind === "function" && first.name !== "main"
        ? `${whole} ${folderOf(folderOf(path))} ${first.signature.replaceAll(" ", "")}`
        : undefined;
    default:
      return undefined;
  }
}

/** Whether they are one symbol: a class that is written in parts, or a function with a version for each platform. */
export function areOneSymbol(targets: readonly Target[]): boolean {
  const wholes = new Set(targets.map(wholeOf));
  return targets.length === 1 || (wholes.size === 1 && !wholes.has(undefined));
}
