import type { Package } from "../../graph/packages/package.ts";
import type { Row } from "../section.ts";
import type { Subject } from "../subject.ts";
import { BUILD_SYSTEMS, type Commands, shellWord, TASKS } from "./build-systems.ts";

const COMMANDS_PER_TASK = 2;

interface Found {
  file: string;
  /** The languages that the system builds; none for a wrapper such as a Makefile. */
  languages?: string[];
  commands: Commands;
  /** The shell prefix that changes to the build file's folder. */
  prefix: string;
}

function systemsIn(subject: Subject, prefix: string = ""): Found[] {
  return BUILD_SYSTEMS.flatMap(({ file: pattern, languages, commands }) => {
    const file = subject.find(pattern);
    return file ? [{ file, languages, commands: commands(file, subject), prefix }] : [];
  });
}

/** The top folder's build system for a language; else that of the largest package that has one. */
function systemsFor(language: string, top: Found[], subject: Subject, packages: readonly Package[]): Found[] {
  const builds = ({ languages }: Found): boolean => languages?.includes(language) === true;
  if (top.some(builds)) return top.filter(builds);
  for (const { folder } of packages) {
    const found = systemsIn(subject.at(folder), `cd ${shellWord(subject.local(folder))} && `).filter(builds);
    if (found.length > 0) return found;
  }
  return [];
}

/**
 * Rows of task, command and the file that shows it. `languages` are the project's main ones; a manifest for another
 * language, such as a Gemfile that only builds the docs, counts only if nothing else does.
 */
export function commandsOf(subject: Subject, languages: readonly string[], packages: readonly Package[]): Row[] {
  const top = systemsIn(subject);
  const own = languages.flatMap((language) => systemsFor(language, top, subject, packages));
  const chosen = own.length > 0 ? [...own, ...top.filter((system) => !system.languages)] : top;
  const distinct = chosen.filter(({ file }, at) => chosen.findIndex((other) => other.file === file) === at);
  return TASKS.flatMap((task) =>
    distinct
      .flatMap(({ file, commands, prefix }) => (commands[task] ? [[task, prefix + commands[task], file]] : []))
      .slice(0, COMMANDS_PER_TASK),
  );
}
