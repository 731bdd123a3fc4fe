// Of the definitions that have a name, those that a question is about.

import type { Located } from "../../index/project-index.ts";
import { languageOf } from "../../languages/index.ts";
import { isType } from "../../languages/shared/facts.ts";
import { rulesOf } from "../../languages/shared/resolve/all.ts";
import type { Rules } from "../../languages/shared/resolve/rules.ts";
import type { Project } from "../../workspace/project.ts";
import type { Direction } from "./directions.ts";
import type { Target } from "./link.ts";

export interface Found extends Located {
  project: Project;
  /** It is defined inside a function. */
  isLocal: boolean;
  isGenerated?: boolean;
}

const rulesAt = (path: string): Rules => rulesOf(languageOf(path)?.id);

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
  const byProject = Map.groupBy(all, ({ project }) => project);
  const isConstructor = ({ path, definition: { name, shortName } }: Found): boolean =>
    name.endsWith(`.${shortName}`) && inFiles.has(`${path}\0${name.slice(0, -shortName.length - 1)}`);
  const isOfCalls = direction === "callers" || direction === "callees";
  const isOfTypes = direction !== undefined && !isOfCalls && direction !== "references";
  const lesser: ((found: Found) => boolean)[] = [
    ({ definition }) => definition.kind === "heading",
    ({ isGenerated }) => isGenerated === true,
    isConstructor,
    ({ project, path, definition }) =>
      rulesAt(path).isLesser?.(path, definition, byProject.get(project) ?? []) ?? false,
    ({ isLocal, definition }) => isLocal && definition.kind !== "method",
    ({ definition }) => isOfCalls && definition.kind === "field",
    ({ definition }) => isOfTypes && !isType(definition),
  ];
  return lesser.reduce((left, isLesser) => (left.every(isLesser) ? left : left.filter((one) => !isLesser(one))), all);
}

/** What the parts of one symbol have in common; undefined where a file's definitions are its own. */
function wholeOf({ project, path, definitions: [first] }: Target): string | undefined {
  const key = rulesAt(path).partKey?.(path, first);
  return key === undefined ? undefined : `${project.path} ${first.name} ${first.kind} ${key}`;
}

/** Whether they are one symbol: a class that is written in parts, or a function with a version for each platform. */
export function areOneSymbol(targets: readonly Target[]): boolean {
  const wholes = new Set(targets.map(wholeOf));
  return targets.length === 1 || (wholes.size === 1 && !wholes.has(undefined));
}
