// The functions and classes of test code that run only if other code names them.
import type { Unit } from "../../../insight/unused/units.ts";
import { roleOf } from "../../../syntax/file-role.ts";
import { type Codebase, filesImportedBy } from "../../shared/unused/conventions.ts";
import { PLAIN_FILE } from "./loading.ts";

/** A runner puts a mock in place of a module, and a test may read the others as its input. */
const NO_HELPERS = /(?:^|\/)(?:__\w*(?:mocks|fixtures)__|(?:test[-_]?)?data|fixtures?|samples?|examples?|cases)\//;
const SUITE = /\.(?:test|spec)\.\w+$/;

/** Only the modules that a suite imports are judged, since a runner calls the exports of those that it loads itself. */
export function testHelpersIn(
  { modules, paths, text }: Codebase,
  isLoaded: (path: string) => boolean,
): (unit: Unit) => boolean {
  const imported = new Set(paths.filter((path) => SUITE.test(path)).flatMap((path) => filesImportedBy(modules, path)));
  const judged = new Set(
    [...imported].filter(
      (path) =>
        roleOf(path) === "test" &&
        PLAIN_FILE.test(path) &&
        !NO_HELPERS.test(path) &&
        !isLoaded(path) &&
        /^export\b/m.test(text(path)),
    ),
  );
  return ({ path, isHook, definition: { kind } }) =>
    (kind === "function" || kind === "class") && !isHook && judged.has(path);
}
