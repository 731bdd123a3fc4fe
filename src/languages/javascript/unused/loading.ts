// Which ES modules nothing but an import can load.
import { fileNameOf, folderOf } from "../../../base/paths.ts";
import { ENTRY_NAME, LOADED_BY_PLACE } from "../../../graph/deps/roots.ts";
import { roleOf } from "../../../syntax/file-role.ts";
import { type Codebase, filesImportedBy } from "../../shared/unused/conventions.ts";

export const PLAIN_FILE = /\.[cm]?[jt]sx?$/;
const ROUTER_FILE =
  /(?:^|\/)app\/(?:.*\/)?(?:loading|(?:global-)?(?:error|not-found)|template|default|forbidden|unauthorized|sitemap|robots|manifest|(?:apple-)?icon|(?:opengraph|twitter)-image|_layout)\.\w+$/;
/** Next.js loads these from a package's root or its `src`. */
const SERVER_HOOK = /(?:^|\/)(?:proxy|instrumentation(?:-client)?|mdx-components)\.[jt]sx?$/;
/** Remix and React Router load these. */
const REMIX_FILE = /(?:^|\/)app\/(?:root|routes|entry\.(?:client|server))\.[jt]sx?$/;
/** A statement that acts, where a declaration would only offer. */
const RUNS = /^(?:(?:await |void |new )?[\w$.]+\(|[(;]|(?:if|for|try)\b|#!)/m;
const COMPUTED_IMPORT = /\b(?:import|require)\(\s*[^\s"'/)]/;

export const isLoadedByPlace = (path: string): boolean =>
  [LOADED_BY_PLACE, ROUTER_FILE, SERVER_HOOK, REMIX_FILE].some((place) => place.test(path));

export const stemOf = (path: string): string => fileNameOf(path.replace(PLAIN_FILE, "").replace(/\/index$/, ""));

/**
 * A module that nothing imports could still be a start. It is taken for none only if nothing marks it as one, and its folder
 * is one that others import from.
 */
export function importOnlyModules(codebase: Codebase, isStart: (path: string) => boolean): Set<string> {
  const { modules, paths, text } = codebase;
  const imported = new Set(paths.flatMap((path) => filesImportedBy(modules, path)));
  const sources = paths.filter((path) => roleOf(path) === "source");
  const loadsByName = sources.some((path) => COMPUTED_IMPORT.test(text(path)));
  const byFolder = Map.groupBy(sources, folderOf);
  const tops = new Set(
    ["", ...modules.layout.packagesIn("npm").map(({ folder }) => `${folder}/`.replace(/^\//, ""))].flatMap((top) =>
      ["", "src", "app", "src/app"].map((inner) => `${top}${inner}`.replace(/\/$/, "")),
    ),
  );
  const isAmongImported = (folder: string): boolean => {
    const siblings = byFolder.get(folder) ?? [];
    const count = siblings.filter((each) => imported.has(each) || isLoadedByPlace(each)).length;
    return !tops.has(folder) && count > 0 && (!loadsByName || count * 2 >= siblings.length);
  };
  return new Set(
    sources.filter((path) => {
      if (!PLAIN_FILE.test(path) || !/^export\b/m.test(text(path)) || RUNS.test(text(path))) return false;
      if (isStart(path) || isLoadedByPlace(path)) return false;
      return imported.has(path) || (!ENTRY_NAME.test(path) && isAmongImported(folderOf(path)));
    }),
  );
}
