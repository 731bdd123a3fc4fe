// A module's function or variable is reached through that module, so a text that does not lead there cannot mean it.
import { stemOf } from "../../../base/folders.ts";
import type { Unit } from "../../../insight/unused/units.ts";
import { type Codebase, isTopLevel, targetsOf } from "../../shared/unused/conventions.ts";

const STAR_IMPORT = /^[ \t]*from ([\w.]+) import \*/gm;
/** The last part of a module's name in a string, by which it may be loaded and then searched. */
const LOADED_MODULE = /["'][\w.]*\.(\w+)["']|\b(?:import_module|__import__)\(["'](\w+)["']/g;

/** The ways for a module to look up its own names, or to have them looked up. */
const SEARCHES_ITSELF =
  /\b(?:globals|locals|vars|eval|exec|getattr|currentframe|_getframe)\(|\b__(?:all|dict)__\b|\bmodules\b|(?<!getLogger\(|if )\b__name__\b/;

/** A string or a number is neither a type for an annotation to name, nor a function for a framework to call. */
const isPlainValue = ({ definition }: Unit): boolean =>
  /^\w+(?:: \w+)? = (?:-?\d|[a-z]{0,2}["'])/.test(definition.signature);
export const moduleNameOf = (path: string): string => stemOf(path.replace(/\/__init__\.py$/, ".py"));

/** Tells whether a file's strings could mean a definition: it names the module, or writes the name after some qualifier. */
export function reachByNameIn({ modules, paths, text, isImported }: Codebase): (unit: Unit, path: string) => boolean {
  const starred = new Set(
    paths.flatMap((path) =>
      [...text(path).matchAll(STAR_IMPORT)].flatMap(([, source = ""]) => targetsOf(modules, path, source)),
    ),
  );
  const loaded = new Set(
    paths.flatMap((path) => [...text(path).matchAll(LOADED_MODULE)].map(([, last, whole]) => last ?? whole)),
  );
  return (unit, path) => {
    const { kind, shortName } = unit.definition;
    const module = moduleNameOf(unit.path);
    // Frameworks keep classes by their bare names, and a tool may load a module that nothing imports.
    if (kind === "class" || !isTopLevel(unit) || !isImported(unit.path)) return true;
    if (starred.has(unit.path) || loaded.has(module)) return true;
    if (path === unit.path && (!isPlainValue(unit) || SEARCHES_ITSELF.test(text(path)))) return true;
    const leadsThere = String.raw`\b${RegExp.escape(module)}\b|(?:[.:]|\bimport\b.*\b)${RegExp.escape(shortName)}\b`;
    return new RegExp(leadsThere).test(text(path));
  };
}
