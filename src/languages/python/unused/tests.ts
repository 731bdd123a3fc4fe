// The definitions in test code that no runner collects, and that so run only if other code names them.
import { foldersUpFrom, stemOf } from "../../../base/folders.ts";
import { fileNameOf, folderOf, joinRelative } from "../../../base/paths.ts";
import { runsCode, type Unit } from "../../../insight/unused/units.ts";
import { roleOf } from "../../../syntax/file-role.ts";
import { type Codebase, filesImportedBy } from "../../shared/unused/conventions.ts";
import { idleFixturesIn } from "./fixtures.ts";
import { modulesHandedOn, READS_OWN_NAMES } from "./reflection.ts";

/** What pytest, unittest, nose, behave and their plug-ins call by name. */
const RUN_BY_NAME = /(?:^|_)test|^(?:set_?up|tear_?down|before_|after_|describe_|bench|time_|main$|__)|suite$/i;
/** As in `config.from_object(__name__)`, which reads the module's constants. */
const OFFERS_ITSELF = /(?<!getLogger)\(__name__\b|\bfrom_(?:pyfile|envvar)\(/;
/** Of a module's other variables, a runner or a framework may read any by its name. Django reads these too. */
const SAMPLE_TEXT = /^(?!app_name|handler\d)\w+ = [rb]?["']/;
const NO_BASE = /^class \w+(?:\((?:object|Exception)?\))?:?$/;
const RUNNER_CONFIG = /^(?:\.?pytest\.(?:ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg)$/;
const SAMPLES = /(?:^|\/)(?:(?:test[-_]?)?data|fixtures?|samples?|examples?|resources|cases)\//;

export function testHelpersIn(codebase: Codebase): (unit: Unit) => boolean {
  const { modules, paths, text, unitsIn } = codebase;
  const hasOwnNaming = modules.layout.paths.some(
    (path) => RUNNER_CONFIG.test(fileNameOf(path)) && /python_(?:functions|classes)/.test(text(path)),
  );
  const tests = hasOwnNaming ? [] : paths.filter((path) => roleOf(path) === "test");
  const suites = tests.filter((path) =>
    unitsIn(path).some(({ definition }) => definition.shortName.startsWith("test")),
  );
  const listed = new Set(tests.flatMap((path) => modulesHandedOn(codebase, path)));
  const searched = new Set(
    tests.flatMap((path) => [...text(path).matchAll(/\bgetattr\((?:\w+\.)*(\w+),/g)].map(([, name]) => name)),
  );
  // What is installed with a package may be there for the tests of its users.
  const isInstalled = (path: string): boolean =>
    foldersUpFrom(folderOf(path))
      .map((folder) => joinRelative(folder, "__init__.py"))
      .some((marker) => modules.index.fileAt(marker) && roleOf(marker) === "source");
  const imported = suites.flatMap((path) => filesImportedBy(modules, path)).filter((path) => !isInstalled(path));
  // Any other file among the tests may be their input.
  const judged = new Set(
    [...suites, ...new Set(imported)].filter(
      (path) =>
        !SAMPLES.test(path) && !listed.has(path) && !searched.has(stemOf(path)) && !READS_OWN_NAMES.test(text(path)),
    ),
  );
  const hasTests = (type: Unit): boolean =>
    unitsIn(type.path).some(
      ({ owner, definition }) => owner === type && RUN_BY_NAME.test(definition.shortName.replace(/^__.*/, "")),
    );
  const isIdleFixture = idleFixturesIn(codebase);
  return (unit) => {
    const { path, isHook, definition } = unit;
    if (isHook)
      return (
        (judged.has(path) || (fileNameOf(path) === "conftest.py" && !isInstalled(path) && !SAMPLES.test(path))) &&
        isIdleFixture(unit)
      );
    if (!judged.has(path)) return false;
    const { kind, name, signature } = definition;
    if (kind === "constant" || (kind === "variable" && SAMPLE_TEXT.test(signature)))
      return !runsCode(definition) && !OFFERS_ITSELF.test(text(path));
    // A class with a base may inherit tests, or be found through that base.
    return (
      (kind === "function" || (kind === "class" && !unit.owner && NO_BASE.test(signature) && !hasTests(unit))) &&
      !RUN_BY_NAME.test(name)
    );
  };
}
