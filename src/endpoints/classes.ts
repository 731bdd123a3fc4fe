// Inheritance between a project's classes, going by the names in their heads.
import { nearestTo } from "../base/folders.ts";
import type { Definition } from "../languages/shared/facts.ts";
import { roleOf } from "../syntax/file-role.ts";
import type { Source } from "./source.ts";

export interface Class {
  source: Source;
  definition: Definition;
}

const MAX_GENERATIONS = 4;

const isClass = ({ kind }: Definition): boolean => kind === "class" || kind === "interface";

export const isAbstract = ({ definition: { kind, signature } }: Class): boolean =>
  kind === "interface" || /\babstract\b/.test(signature);

/** What follows its own name, without parameters and type arguments. */
function baseNamesOf({ signature, shortName }: Definition): string[] {
  // Python lists its bases where others have a constructor's parameters.
  const listed = /^class \w+\(([\w\s.,=[\]]*)\):?$/.exec(signature)?.[1];
  if (listed && !/\w\s+\w/.test(listed)) return listed.replace(/\[.*?\]/g, "").match(/\b[A-Z]\w*(?![\w.])/g) ?? [];
  let head = signature.slice(signature.search(new RegExp(`\\b${RegExp.escape(shortName)}\\b`)) + shortName.length);
  for (let before = ""; before !== head; head = head.replace(/\([^()]*\)|<[^<>]*>/g, "")) before = head;
  return head.replace(/\bwhere\b.*|[(<].*/, "").match(/\b[A-Z]\w*(?![\w.])/g) ?? [];
}

/** The nearest first. */
export function basesOf({ source, definition }: Class, generations = MAX_GENERATIONS): Class[] {
  const { project } = source;
  const bases = (generations > 0 ? baseNamesOf(definition) : []).flatMap((name) => {
    const namesakes = project.modules.index.definitionsNamed(name).filter((found) => isClass(found.definition));
    const [nearest] = nearestTo(source.path, namesakes, ({ path }) => path);
    return project
      .at(nearest ? [nearest.path] : [])
      .flatMap((other) =>
        other.definitions
          .filter((found) => isClass(found) && found.shortName === name && found !== definition)
          .map((found) => ({ source: other, definition: found })),
      );
  });
  return [...bases, ...bases.flatMap((base) => basesOf(base, generations - 1))];
}

/** Outside tests. */
export function heirsOf(base: Class, generations = MAX_GENERATIONS): Class[] {
  if (generations === 0) return [];
  const heirs = base.source.project
    .mentioning(base.definition.shortName)
    .filter(({ path }) => roleOf(path) !== "test")
    .flatMap((source) => source.definitions.filter(isClass).map((definition) => ({ source, definition })))
    .filter((heir) => baseNamesOf(heir.definition).includes(base.definition.shortName))
    .filter((heir) => basesOf(heir, 1).some(({ definition }) => definition === base.definition));
  return [...heirs, ...heirs.filter(isAbstract).flatMap((heir) => heirsOf(heir, generations - 1))];
}
