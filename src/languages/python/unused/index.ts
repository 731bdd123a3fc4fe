import type { Unit } from "../../../insight/unused/units.ts";
import type { Base, Codebase, Conventions } from "../../shared/unused/conventions.ts";
import { methodsOfBase } from "./bases.ts";
import { onlyWrappedIn } from "./decorators.ts";
import { Families } from "./families.ts";
import { uncalledByLibraries } from "./installed.ts";
import { reachByNameIn } from "./qualified.ts";
import { canBeMeantIn } from "./receivers.ts";
import { reflectionIn } from "./reflection.ts";
import { loadedAsSettings } from "./settings.ts";
import { withoutDataIn } from "./strings.ts";
import { surfaceOf } from "./surface.ts";
import { testHelpersIn } from "./tests.ts";
import { toolkitsIn } from "./toolkits.ts";

/** What IPython, Jupyter, pytest, Django and a WSGI server seek in a module that they load. */
const HOST_HOOK =
  /^_?(?:un)?load_(?:ipython|jupyter_server)_extension$|^pytest_|^(?:urlpatterns|default_app_config|application)$/;
/** Django reads these beside `urlpatterns`. */
const URL_SETTING = /^(?:app_name|handler\d{3})$/;
/** A framework reads these from a mixin too. */
const INNER_SETTINGS = /\.(?:Meta|Config)$/;
/** Python's protocols, Python 2's `next`, and what IPython and `enum` call, such as `_repr_html_` and `_missing_`. */
const CALLED_IMPLICITLY = /^(?:_\w+_|next)$/;
/** A decorator that is applied by hand, as in `Show = command("show")(Show)`, may register what it is given. */
const DECORATES = /^(\w+) = [\w.]+\((?:.*\)\(|(?:.*\W)?\1\b)/;
/** xgettext takes the messages to translate from such calls, which may be there for nothing else. */
const MARKS_MESSAGE = /\b(?:N_|gettext_noop)\(/;
/** Styles, pictures and other projects' scripts hold many words, and call no Python. */
const BROWSER_ASSET = /\.(?:s?css|less|svg|map|min\.js)$|(?:^|\/)static\/(?:.*\/)?(?:libs?|vendor)\/.*\.js$/;
/** What builds, checks or describes a project names a method only after its class, as an entry point does. */
const PROJECT_FILE =
  /(?:^|\/)(?:pyproject\.toml|setup\.cfg|tox\.ini|package\.json|Makefile|Dockerfile|MANIFEST\.in|requirements[\w-]*\.txt|(?:docker-)?compose\.ya?ml)$|\.(?:desktop|(?:metainfo|appdata)\.xml)(?:\.in)*$/;
const TOOL_FILE = /\.pyi$|(?:^|\/)noxfile\.py$/;

export function pythonConventions(codebase: Codebase, usual: Conventions): Partial<Conventions> {
  const families = new Families(codebase);
  const { isReflected, findersOf } = reflectionIn(codebase, families);
  const calledByToolkit = toolkitsIn(codebase);
  const isLoadedAsSettings = loadedAsSettings(codebase);
  const isInReach = reachByNameIn(codebase);
  const { isPublic, isInApplication } = surfaceOf(codebase);
  const marksMessages = ({ path, definition: { kind, line, end } }: Unit): boolean =>
    (kind === "constant" || kind === "variable") &&
    MARKS_MESSAGE.test(codebase.text(path)) &&
    codebase
      .text(path)
      .split("\n", end)
      .slice(line - 1)
      .some((code) => MARKS_MESSAGE.test(code));
  const baseMayUse = (base: Base, unit: Unit): boolean => {
    const { kind, shortName } = unit.definition;
    const called = calledByToolkit(base.source ?? "");
    return (
      methodsOfBase(base.name)?.has(shortName) ??
      (called ? kind !== "class" && called.test(shortName) : usual.baseMayUse(base, unit))
    );
  };
  const canBeNamedIn = (unit: Unit, path: string): boolean => {
    if (unit.definition.kind === "method" && PROJECT_FILE.test(path))
      return codebase.text(path).includes(`.${unit.definition.shortName}`);
    return !BROWSER_ASSET.test(path) && (path.endsWith(".py") || isInReach(unit, path));
  };
  return {
    isDuckTyped: true,
    typesMustBeNamed: true,
    inertCalls:
      /^(?:__init__|connect_signals|debug|info|warn(?:ing)?|error|exception|critical|s?echo|p?print|text_type|emit|put(?:_nowait)?|setData|createIndex)$/,
    canBeMeantBy: canBeMeantIn(codebase, families),
    canBeNamedIn,
    withoutData: withoutDataIn(codebase, isInReach),
    isCalledImplicitly: ({ definition }) => CALLED_IMPLICITLY.test(definition.shortName),
    // Outside its class, `__name` is written `_Class__name`.
    aliasesOf: ({ owner, definition: { shortName } }) =>
      owner && /^__\w*[^_]$/.test(shortName) ? [`_${owner.definition.shortName.replace(/^_+/, "")}${shortName}`] : [],
    isNoHook: onlyWrappedIn(codebase),
    isTestHelper: testHelpersIn(codebase, families, isInApplication),
    isPublic,
    isReadByTools: (unit) => TOOL_FILE.test(unit.path) || (usual.isReadByTools(unit) && isLoadedAsSettings(unit.path)),
    calledByToolkit,
    baseMayUse,
    uncalledAmong: (methods, sources) =>
      uncalledByLibraries(codebase, { baseMayUse, calledByToolkit }, methods, sources),
    findersOf,
    isFoundAtRunTime: (unit) =>
      HOST_HOOK.test(unit.definition.name) ||
      (URL_SETTING.test(unit.definition.name) && codebase.text(unit.path).includes("urlpatterns")) ||
      DECORATES.test(unit.definition.signature) ||
      INNER_SETTINGS.test(unit.definition.name) ||
      marksMessages(unit) ||
      isReflected(unit),
  };
}
