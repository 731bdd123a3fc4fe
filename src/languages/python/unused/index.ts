import type { Codebase, Conventions } from "../../shared/unused/conventions.ts";
import { methodsOfBase } from "./bases.ts";
import { reflectionIn } from "./reflection.ts";
import { loadedAsSettings } from "./settings.ts";
import { withoutDataIn } from "./strings.ts";
import { surfaceOf } from "./surface.ts";

/** What IPython, Jupyter, pytest, Django and a WSGI server seek in a module that they load. */
const HOST_HOOK = /^_?(?:un)?load_(?:ipython|jupyter_server)_extension$|^pytest_|^(?:urlpatterns|application)$/;
const TOOL_FILE = /\.pyi$|(?:^|\/)noxfile\.py$/;

export function pythonConventions(codebase: Codebase, usual: Conventions): Partial<Conventions> {
  const isReflected = reflectionIn(codebase);
  const isLoadedAsSettings = loadedAsSettings(codebase);
  return {
    isDuckTyped: true,
    typesMustBeNamed: true,
    printers: /^(?:debug|info|warn(?:ing)?|error|exception|critical|s?echo|p?print|text_type)$/,
    withoutData: withoutDataIn(codebase),
    // IPython and `enum` call methods such as `_repr_html_` and `_missing_`.
    isCalledImplicitly: (unit, file) =>
      /^_\w+_$/.test(unit.definition.shortName) || usual.isCalledImplicitly(unit, file),
    isPublic: surfaceOf(codebase),
    isReadByTools: (unit) => TOOL_FILE.test(unit.path) || (usual.isReadByTools(unit) && isLoadedAsSettings(unit.path)),
    baseMayUse: (base, unit) => methodsOfBase(base)?.has(unit.definition.shortName) ?? usual.baseMayUse(base, unit),
    isFoundAtRunTime: (unit) => HOST_HOOK.test(unit.definition.name) || isReflected(unit),
  };
}
