// Where a package's top-level names can be meant. No reflection finds them, so they are written bare or after the package's name.
import { fileNameOf, folderOf, joinRelative } from "../../../base/paths.ts";
import type { Unit } from "../../../insight/unused/units.ts";
import { type Codebase, type Conventions, isTopLevel } from "../../shared/unused/conventions.ts";

const RENAMED_IMPORT = /^(?:import)?[ \t]+(?:\w+|\.) +"([^"]+)"/gm;
const VENDORED = /(?:^|\/)vendor\//;
const STRING = /'"'|"(?:[^"\\]|\\.)*"|`[^`]*`/g;

/** Reflection finds an exported method for a template or script that selects or calls it, or by its bare name. */
function asksFor(text: string, { definition: { exported, shortName: name } }: Unit): boolean {
  const bare = String.raw`(?:["'\x60]|[{:=]\s*)${name}\b(?![ -][a-zA-Z])`;
  return exported && new RegExp(String.raw`\.${name}\b|\b${name}\(|${bare}`).test(text);
}

export function visibilityIn({
  modules: { index },
  text,
}: Codebase): Pick<Conventions, "canBeMeantBy" | "canBeNamedIn" | "withoutData"> {
  const packageOf = (path: string): string | undefined => index.fileAt(path)?.header?.package;
  const renamed = new Map<string, string[]>();
  const isBeside = (unit: Unit, path: string): boolean => folderOf(path) === folderOf(unit.path);
  // `plugin.Lookup` takes a name as a string.
  const mayBeInPlugin = ({ path, definition }: Unit): boolean => definition.exported && packageOf(path) === "main";

  function isQualifiedIn({ path: home, definition: { name } }: Unit, path: string): boolean {
    if (text(path).includes(`${packageOf(home)}.${name}`)) return true;
    const sources = renamed.getOrInsertComputed(path, () =>
      [...text(path).matchAll(RENAMED_IMPORT)].map(([, source = ""]) => source),
    );
    // A module's root may have any name, whatever its folder is called.
    const isRoot = index.fileAt(joinRelative(folderOf(home), "go.mod")) !== undefined || folderOf(home) === "";
    return sources.some((source) => isRoot || fileNameOf(source) === fileNameOf(folderOf(home)));
  }

  // The key of a map or an array is read as a member, like a struct's.
  const mayBeKey = ({ definition: { kind, name } }: Unit, path: string): boolean =>
    (kind === "constant" || kind === "variable") && new RegExp(String.raw`(?<![\w.])${name}:`).test(text(path));

  function canNameMethod(unit: Unit, path: string): boolean {
    if (path.endsWith(".go")) return !VENDORED.test(path);
    return isBeside(unit, path) || index.fileAt(path)?.skipped !== undefined || asksFor(text(path), unit);
  }

  return {
    canBeMeantBy: (unit, { path, isMember }) =>
      isTopLevel(unit)
        ? (isBeside(unit, path) && (!isMember || mayBeKey(unit, path))) || isQualifiedIn(unit, path)
        : isMember,
    withoutData: (unit, _, code) =>
      isTopLevel(unit) ? code : code.replace(STRING, (literal) => (asksFor(literal, unit) ? literal : "")),
    // Assembly, C and a generator's templates lie beside the package, and the linker sets a variable by its package's path.
    canBeNamedIn: (unit, path, place) =>
      !isTopLevel(unit)
        ? canNameMethod(unit, path)
        : mayBeInPlugin(unit) ||
          (isBeside(unit, path) && place !== "string") ||
          (place === "file" && (unit.definition.kind === "variable" || index.fileAt(path)?.skipped !== undefined)) ||
          isQualifiedIn(unit, path),
  };
}
