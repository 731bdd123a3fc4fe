// Where a package's top-level names can be meant. No reflection finds them, so they are written bare or after the package's name.
import { fileNameOf, folderOf, joinRelative } from "../../../base/paths.ts";
import type { Unit } from "../../../insight/unused/units.ts";
import { type Codebase, type Conventions, isTopLevel } from "../../shared/unused/conventions.ts";

const RENAMED_IMPORT = /^(?:import)?[ \t]+(?:\w+|\.) +"([^"]+)"/gm;
const VENDORED = /(?:^|\/)vendor\//;
/** A bare word there is a label. */
const FRONT_END = /\.(?:vue|svelte|[jt]sx|s?css)$/;
const STRING = /'"'|"(?:[^"\\]|\\.)*"|`[^`]*`/g;
/** One with braces may be a line of a template. */
const STRING_OR_COMMENT = new RegExp(String.raw`${STRING.source}|(?<=\s)// (?!.*\{\{).*`, "g");

/** Reflection finds an exported method for a template or script that selects or calls it, or by its bare name. */
function asksFor(text: string, { definition: { exported, shortName: name } }: Unit, path = ""): boolean {
  const bare = FRONT_END.test(path) ? "(?!)" : String.raw`(?:["'\x60]|[{:=]\s*)${name}\b(?![ -][a-zA-Z])`;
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
    return isBeside(unit, path) || index.fileAt(path)?.skipped !== undefined || asksFor(text(path), unit, path);
  }

  return {
    canBeMeantBy: (unit, { path, isMember, isOnImport }) =>
      isTopLevel(unit)
        ? (isBeside(unit, path) && (!isMember || mayBeKey(unit, path))) || isQualifiedIn(unit, path)
        : isMember && !isOnImport && (unit.definition.exported || isBeside(unit, path)),
    withoutData: (unit, _, code) =>
      code.replace(STRING_OR_COMMENT, (part) =>
        !part.startsWith("//") && (isTopLevel(unit) || asksFor(part, unit)) ? part : "",
      ),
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
