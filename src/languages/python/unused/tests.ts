// The definitions in test code that no runner collects, and that so run only if other code names them.
import { foldersUpFrom, stemOf } from "../../../base/folders.ts";
import { fileNameOf, folderOf, joinRelative } from "../../../base/paths.ts";
import { runsCode, type Unit } from "../../../insight/unused/units.ts";
import { roleOf } from "../../../syntax/file-role.ts";
import { type Codebase, filesImportedBy } from "../../shared/unused/conventions.ts";
import { basesOf, type Families } from "./families.ts";
import { idleFixturesIn } from "./fixtures.ts";
import { modulesHandedOn, READS_OWN_NAMES } from "./reflection.ts";

/** What pytest, unittest, nose, behave and their plug-ins call by name. */
const RUN_BY_NAME =
  /(?:^|_)test|^(?:set_?up|tear_?down|before_|after_|describe_|bench|time_|main$|__)|suite$|^runTest$/i;
/** As in `config.from_object(__name__)`, which reads the module's constants. */
const OFFERS_ITSELF = /(?<!getLogger)\(__name__\b|\bfrom_(?:pyfile|envvar)\(/;
/** Of a module's other variables, a runner or a framework may read any by its name. Django reads these too. */
const SAMPLE_TEXT = /^(?!app_name|handler\d)\w+ = [rb]?["']/;
const CALLEE = /(\w*)\(/g;
/** Calls that only make a value. */
const PURE =
  /^(?:|list|dict|tuple|(?:frozen)?set|sorted|range|len|ord|chr|str|bytes|int|keys|values|items|join|format|encode|compile|dedent|dirname|abspath|Path|date(?:time)?|timedelta)$/;
/** A test case that is an argument may have any of its methods called. */
const OFFERS_SELF = /^(?![ \t]*(?:async )?def ).*(?<!\bsuper)\((?:.*[ =])?self[,)]/m;
const SEEKS_ON_SELF = /\b(?:getattr\(\s*(?:self|cls),\s*(?!["']\w+["'] *[,)])\S|(?:dir|getmembers)\((?:self|cls))/;
const RUNNER_CONFIG = /^(?:\.?pytest\.(?:ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg)$/;
const SAMPLES = /(?:^|\/)(?:(?:test[-_]?)?data|fixtures?|samples?|examples?|resources|cases)\//;

export function testHelpersIn(
  codebase: Codebase,
  families: Families,
  isInApplication: (path: string) => boolean,
): (unit: Unit) => boolean {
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
  // What is installed with a library may be there for the tests of its users.
  const isInstalled = (path: string): boolean =>
    !isInApplication(path) &&
    foldersUpFrom(folderOf(path))
      .map((folder) => joinRelative(folder, "__init__.py"))
      .some((marker) => modules.index.fileAt(marker) && roleOf(marker) === "source");
  const isConftest = (path: string): boolean =>
    fileNameOf(path) === "conftest.py" && !isInstalled(path) && !SAMPLES.test(path);
  const imported = suites.flatMap((path) => filesImportedBy(modules, path)).filter((path) => !isInstalled(path));
  // Any other file among the tests may be their input.
  const judged = new Set(
    [...suites, ...new Set(imported), ...tests.filter(isConftest)].filter(
      (path) =>
        !SAMPLES.test(path) && !listed.has(path) && !searched.has(stemOf(path)) && !READS_OWN_NAMES.test(text(path)),
    ),
  );
  const offersSelf = new Set(judged.values().filter((path) => OFFERS_SELF.test(text(path))));
  const onlyMakesValue = ({ path, definition: { line, end } }: Unit): boolean =>
    text(path)
      .split("\n", end)
      .slice(line - 1)
      .every((code) => code.matchAll(CALLEE).every(([, callee = ""]) => PURE.test(callee)));
  const hasTests = (type: Unit): boolean =>
    unitsIn(type.path).some(
      ({ owner, definition }) => owner === type && RUN_BY_NAME.test(definition.shortName.replace(/^__.*/, "")),
    );
  const classes = Map.groupBy(families.classes, ({ definition }) => definition.shortName);
  const inheritsTests = (type: Unit): boolean =>
    hasTests(type) ||
    families
      .withBases(basesOf(type))
      .values()
      .some((name) => classes.get(name)?.some(hasTests));
  const seeksMethods = tests.some((path) => SEEKS_ON_SELF.test(text(path)));
  const isIdleFixture = idleFixturesIn(codebase);
  return (unit) => {
    const { path, owner, isHook, definition } = unit;
    if (isHook) return (judged.has(path) || isConftest(path)) && isIdleFixture(unit);
    if (!judged.has(path)) return false;
    const { kind, name, shortName, signature } = definition;
    // Any other class may be a fake, whose methods a library calls.
    if (kind === "method")
      return (
        owner !== undefined && hasTests(owner) && !RUN_BY_NAME.test(shortName) && !seeksMethods && !offersSelf.has(path)
      );
    if (kind === "constant" || (kind === "variable" && SAMPLE_TEXT.test(signature)))
      return (!runsCode(definition) || onlyMakesValue(unit)) && !OFFERS_ITSELF.test(text(path));
    return (kind === "function" || (kind === "class" && !owner && !inheritsTests(unit))) && !RUN_BY_NAME.test(name);
  };
}
