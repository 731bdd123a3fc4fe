import { fileNameOf, folderOf, isInside } from "../../../base/paths.ts";
import { isProse } from "../../../syntax/file-role.ts";
import { type Codebase, type Conventions, isTopLevel } from "../../shared/unused/conventions.ts";
import { reflectionIn } from "./reflection.ts";

/** What IPython, Jupyter, pytest, Django and a WSGI server seek in a module that they load. */
const HOST_HOOK = /^_?(?:un)?load_(?:ipython|jupyter_server)_extension$|^pytest_|^(?:urlpatterns|application)$/;
const TOOL_FILE = /\.pyi$|(?:^|\/)noxfile\.py$/;
const PLAIN_BASE = /^(?:object|Generic|Protocol|ABC|NamedTuple|TypedDict)$/;
const API_REFERENCE = /^\s*(?:\.\. auto(?:module|class|function|summary)::|::: \w)/m;

/** A package that installs a command, and neither ships types nor has a reference, offers nothing else. */
function isApplication({ modules: { layout, index }, text }: Codebase, folder: string, hasCommand: boolean): boolean {
  const inside = layout.paths.filter((path) => isInside(folder, path));
  if (!hasCommand || inside.some((path) => fileNameOf(path) === "py.typed")) return false;
  return !inside.some((path) => isProse(path) && !index.fileAt(path)?.skipped && API_REFERENCE.test(text(path)));
}

export function pythonConventions(codebase: Codebase, usual: Conventions): Partial<Conventions> {
  const { layout, index } = codebase.modules;
  const isReflected = reflectionIn(codebase);
  const applications = new Map<string, boolean>();
  /** Whether the docs write it as code. */
  const isDocumented = (name: string): boolean =>
    index
      .filesMentioning(name)
      .some(
        ({ path }) =>
          isProse(path) &&
          !/change|history|news|release/i.test(path) &&
          new RegExp(String.raw`[.\x60]${name}\b|\b${name}[(\x60]`).test(codebase.text(path)),
      );
  return {
    isDuckTyped: true,
    typesMustBeNamed: true,
    isPublic(unit) {
      const { path, definition } = unit;
      const found = layout.packagesAround(folderOf(path), "pypi").filter(({ name }) => name);
      if (!definition.exported || !found[0] || (isTopLevel(unit) && /(?:^|\/)_(?!_init__)/.test(path))) return false;
      const hasCommand = found.some(({ programs = [] }) => programs.length > 0);
      const { folder } = found[0];
      return (
        !applications.getOrInsertComputed(folder, () => isApplication(codebase, folder, hasCommand)) ||
        isDocumented(definition.shortName)
      );
    },
    isReadByTools: (unit) => TOOL_FILE.test(unit.path) || usual.isReadByTools(unit),
    baseMayUse: (base, unit) => !PLAIN_BASE.test(base) && usual.baseMayUse(base, unit),
    isFoundAtRunTime: (unit) => HOST_HOOK.test(unit.definition.name) || isReflected(unit),
  };
}
