// Kept apart from the languages' rules, which every graph call loads. The `unused` folders belong to the layer of `insight`.
import { goConventions } from "../../go/unused/index.ts";
import { javascriptConventions } from "../../javascript/unused/index.ts";
import { pythonConventions } from "../../python/unused/index.ts";
import { rustConventions } from "../../rust/unused/index.ts";
import { rulesOf } from "../resolve/all.ts";
import type { Codebase, Conventions } from "./conventions.ts";
import { usualConventions } from "./usual.ts";

const BY_FAMILY: Record<string, (codebase: Codebase, usual: Conventions) => Partial<Conventions>> = {
  go: goConventions,
  javascript: javascriptConventions,
  python: pythonConventions,
  rust: rustConventions,
};

/** Gives the conventions that hold for a file. */
export function conventionsIn(codebase: Codebase): (path: string) => Conventions {
  const familyOf = (path: string): string => rulesOf(codebase.modules.index.fileAt(path)?.language).family;
  const paths = Map.groupBy(codebase.paths, familyOf);
  const made = new Map<string, Conventions>();
  const of = (family: string): Conventions => {
    const own = { ...codebase, paths: paths.get(family) ?? [] };
    const usual = usualConventions(own);
    return { ...usual, ...BY_FAMILY[family]?.(own, usual) };
  };
  const byPath = new Map<string, Conventions>();
  return (path) => byPath.getOrInsertComputed(path, () => made.getOrInsertComputed(familyOf(path), of));
}
