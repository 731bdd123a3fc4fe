import { folderOf } from "../../../base/paths.ts";
import type { Unit } from "../../../insight/unused/units.ts";
import { isType } from "../../shared/facts.ts";
import { type Codebase, type Conventions, filesImportedBy } from "../../shared/unused/conventions.ts";
import { hides, typesEscapingIn } from "./escapes.ts";
import { isToolInput, readByGeneratorsIn } from "./generators.ts";
import { maySatisfyInterface } from "./interfaces.ts";
import { comesFromLibrary } from "./origins.ts";
import { surfaceOf } from "./surface.ts";
import { visibilityIn } from "./visibility.ts";

const RUN_BY_GO = /^(?:Test|Benchmark|Example|Fuzz)|^(?:init|main|_)$/;
/** Only the standard library's import paths start with no domain. */
const THIRD_PARTY = /^[\w-]+\.[\w.-]+\//;
const TEST_DATA = /(?:^|\/)(?:test[-_]?data|fixtures?)\//;

const isTestFile = (path: string): boolean => path.endsWith("_test.go");

export function goConventions(codebase: Codebase): Partial<Conventions> {
  const {
    modules: { index },
    paths,
    text,
    unitsIn,
  } = codebase;
  const isOffered = surfaceOf(codebase);
  const byFolder = Map.groupBy(paths, folderOf);
  const programs = new Set(paths.filter((path) => index.fileAt(path)?.header?.package === "main").map(folderOf));
  const hasMain = (folder: string): boolean =>
    byFolder.get(folder)?.some((path) => unitsIn(path).some(({ definition }) => definition.name === "main")) ?? false;
  const plugins = new Set([...programs].filter((folder) => !hasMain(folder)));
  const isReadByGenerator = readByGeneratorsIn(codebase);
  const toolInputs = new Set(paths.filter((path) => isToolInput(codebase, path)));
  // Code among a test's data is its input, unless the test imports it.
  const compiled = new Set(
    paths.flatMap((path) => (TEST_DATA.test(path) ? [] : filesImportedBy(codebase.modules, path))).map(folderOf),
  );
  /** An alias of another package's type, in a package that others may import, is there for them. */
  const reexports = ({ path, definition: { name } }: Unit): boolean =>
    !/(?:^|\/)internal\//.test(path) &&
    !programs.has(folderOf(path)) &&
    new RegExp(String.raw`^type ${RegExp.escape(name)} = \w+\.\w+`, "m").test(text(path));
  return {
    ...visibilityIn(codebase),
    isCalledImplicitly: maySatisfyInterface,
    typesEscapingIn: (file) => typesEscapingIn(file, text(file.path), isOffered(file.path) && !isTestFile(file.path)),
    comesFromLibrary,
    hides: (type, part) => hides(type, part, text(type.path)),
    isTestHelper: ({ path, definition: { kind, name, exported } }) =>
      (kind === "function" ? !RUN_BY_GO.test(name) : isType({ kind }) || (kind === "method" && !exported)) &&
      (!TEST_DATA.test(path) || compiled.has(folderOf(path))) &&
      (isTestFile(path) || !exported || !isOffered(path)),
    isLoadedByPlace: () => false,
    isNoHook: ({ definition }) => isType(definition),
    isReadByTools: ({ path }) => toolInputs.has(path),
    hasNoOverrides: true,
    inertCalls: /^(?:(?:[SF]p|P)rint|Fatal|Panic|Error|Warn|Info|Debug)(?:f|ln)?$/,
    isDuckTyped: true,
    followsResults: (source) => THIRD_PARTY.test(source),
    typesMustBeNamed: true,
    isFoundAtRunTime: (unit) =>
      isReadByGenerator(unit) || (unit.definition.exported && plugins.has(folderOf(unit.path))),
    isPublic: (unit) => unit.definition.exported && (isOffered(unit.path) || reexports(unit)) && !isTestFile(unit.path),
  };
}
