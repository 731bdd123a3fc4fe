import { rulesOf } from "../../../languages/shared/resolve/all.ts";
import { roleOf } from "../../../syntax/file-role.ts";
import type { Codebase, Conventions } from "./conventions.ts";
import { goConventions } from "./go.ts";
import { javascriptConventions } from "./javascript.ts";
import { pythonConventions } from "./python.ts";

const BY_FAMILY: Record<string, (codebase: Codebase) => Conventions> = {
  go: goConventions,
  javascript: javascriptConventions,
  python: pythonConventions,
};

/** A project with no `main` is a library, and so is one of several packages. */
function usualConventions({ modules: { layout }, paths, unitsIn }: Codebase): Conventions {
  const hasMain = paths.some(
    (path) =>
      roleOf(path) === "source" && unitsIn(path).some(({ definition }) => /^[mM]ain$/.test(definition.shortName)),
  );
  return {
    isPublic: ({ path, definition }) =>
      definition.exported && (!hasMain || /(?:^|\/)lib(?:\.rs$|\/)/.test(path) || layout.packages.length > 1),
  };
}

/** Gives the conventions that hold for a file. */
export function conventionsIn(codebase: Codebase): (path: string) => Conventions {
  const familyOf = (path: string): string => rulesOf(codebase.modules.index.fileAt(path)?.language).family;
  const paths = Map.groupBy(codebase.paths, familyOf);
  const made = new Map<string, Conventions>();
  const of = (family: string): Conventions =>
    (BY_FAMILY[family] ?? usualConventions)({ ...codebase, paths: paths.get(family) ?? [] });
  const byPath = new Map<string, Conventions>();
  return (path) => byPath.getOrInsertComputed(path, () => made.getOrInsertComputed(familyOf(path), of));
}
