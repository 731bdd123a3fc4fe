// What a distribution offers to importers: every public name if it is a library, and what its docs show if it is an application.

import { stemOf } from "../../../base/folders.ts";
import { fileNameOf, folderOf, isInside, joinRelative } from "../../../base/paths.ts";
import type { Package } from "../../../graph/packages/package.ts";
import type { Unit } from "../../../insight/unused/units.ts";
import { isProse, roleOf } from "../../../syntax/file-role.ts";
import { type Codebase, isTopLevel, targetsOf } from "../../shared/unused/conventions.ts";
import { callsItselfLibrary } from "../../shared/unused/readme.ts";
import { moduleNameOf } from "./qualified.ts";

const API_REFERENCE = /^\s*(?:\.\. (?:auto(?:module|class|function|summary)|(?:py:)?module)::|::: \w)/m;
const IMPORT = /^[ \t]*(?:>>> )?(?:import ([\w.]+)|from ([\w.]+) import \(?([\w, *]+))/gm;
/** Commands that are installed as files, or by entry points that only running `setup.py` would tell. */
const INSTALLS_COMMAND = /^\s*(?:scripts|script-files)\s*=|\b(?:console|gui)_scripts\b/m;
/** An entry in a desktop's menu. */
const LAUNCHER = /\.desktop(?:\.in)*$/;
/** How uv's lock file, uv and Poetry say that a project is run from its checkout, and never installed. */
const NOT_PACKAGED = /^(?:source = \{ virtual = "\." \}|package(?:-mode)? *= *false)/m;
const STARTS_PROGRAM = /^if __name__\b/m;
/** Where scripts lie that are not installed, from the folder of the manifest. */
const SCRIPT_PLACE = /^(?:(?:scripts?|tools|utils|bin|dev)\/)?[^/]+$/;
const ONE_WORD = /^(?:[a-z]+|[A-Z]+)$/;
const FOR_END_USERS = "Intended Audience :: End Users";
const FOR_DEVELOPERS = "Intended Audience :: Developers";
const FOR_IMPORTERS = "Topic :: Software Development :: Libraries";

/** An import of the project's own code that a page of its docs shows. */
interface ShownImport {
  page: string;
  source: string;
  /** The file that it leads to. */
  path: string;
  /** What it takes from there, or `*` for the whole module. */
  name: string;
}

const isGuide = (path: string): boolean => isProse(path) && !/change|history|news|release/i.test(path);

function importsShownIn({ modules, text }: Codebase, page: string, folder: string): ShownImport[] {
  const shown = (source: string, name: string): ShownImport[] =>
    targetsOf(modules, joinRelative(folder, "setup.py"), source).map((path) => ({ page, source, path, name }));
  return [...text(page).matchAll(IMPORT)].flatMap(([, whole, source = "", list = ""]) => {
    if (whole) return shown(whole, "*");
    return (list.match(/[\w*]+/g) ?? []).flatMap((name) => {
      const submodule = shown(`${source}.${name}`, "*").filter(({ path }) => path.split(/[/.]/).includes(name));
      return submodule.length > 0 ? submodule : shown(source, name);
    });
  });
}

/** What the docs of an application import from it. Undefined for a library. */
function applicationImports(codebase: Codebase, manifests: Package[], folder: string): ShownImport[] | undefined {
  const { layout, index } = codebase.modules;
  const declared = manifests.map(({ file }) => codebase.text(file)).join("\n");
  const inside = layout.paths.filter((path) => isInside(folder, path));
  const lock = joinRelative(folder, "uv.lock");
  const isOnDesktop =
    declared.includes("gui-scripts") ||
    inside.some((path) => LAUNCHER.test(path) && !/^(?:test|example|vendored)$/.test(roleOf(path)));
  const isRun =
    isOnDesktop ||
    manifests.some(({ programs = [] }) => programs.length > 0) ||
    INSTALLS_COMMAND.test(declared) ||
    NOT_PACKAGED.test(declared) ||
    (inside.includes(lock) && NOT_PACKAGED.test(codebase.text(lock)));
  if (!isRun) return undefined;
  // The authors' word that it is for end users alone outweighs types and a reference, which may be for its own developers.
  const isForUsersAlone =
    declared.includes(FOR_END_USERS) && !declared.includes(FOR_IMPORTERS) && !declared.includes(FOR_DEVELOPERS);
  const pages = inside.filter((path) => isGuide(path) && !index.fileAt(path)?.skipped);
  // A desktop's program may be typed for its own type checker.
  const isTypedForOthers =
    inside.some((path) => fileNameOf(path) === "py.typed") &&
    (!isOnDesktop || declared.includes(FOR_IMPORTERS) || declared.includes(FOR_DEVELOPERS));
  const describesApi =
    isTypedForOthers ||
    callsItselfLibrary(codebase, folder) ||
    pages.some((page) => API_REFERENCE.test(codebase.text(page)));
  if (describesApi && !isForUsersAlone) return undefined;
  const shown = pages.flatMap((page) => importsShownIn(codebase, page, folder));
  // An application's docs import it too, but from deep inside, and on a page for the authors of plug-ins.
  const isFrontDoor = ({ page, source }: ShownImport): boolean =>
    !source.includes(".") || (folderOf(page) === folder && /^readme/i.test(fileNameOf(page)));
  const isLibrary = declared.includes(FOR_IMPORTERS)
    ? shown.length > 0
    : !declared.includes(FOR_END_USERS) && shown.some(isFrontDoor);
  return isLibrary ? undefined : shown;
}

interface Surface {
  /** Whether code outside the project is meant to use it. */
  isPublic(unit: Unit): boolean;
  isInApplication(path: string): boolean;
}

export function surfaceOf(codebase: Codebase): Surface {
  const { layout, index } = codebase.modules;
  const applications = new Map<string, ShownImport[] | undefined>();
  const scripts = new Map<string, boolean>();
  const isWrittenAsCode = ({ path: home, definition: { name, shortName } }: Unit): boolean => {
    const called = new RegExp(String.raw`\.${shortName}\b|\b${shortName}\(`);
    const quoted = new RegExp(String.raw`\x60${shortName}\b|\b${shortName}\x60`);
    // One word in code quotes is as likely an option or a command, unless the page names its class or module too.
    const holder = name === shortName ? moduleNameOf(home) : name.split(".")[0];
    const isMeant = (page: string): boolean =>
      called.test(page) || (quoted.test(page) && (!ONE_WORD.test(shortName) || page.includes(holder ?? "")));
    return index.filesMentioning(shortName).some(({ path }) => isGuide(path) && isMeant(codebase.text(path)));
  };
  const distributionOf = (
    path: string,
  ): { folder: string; manifests: Package[]; shown?: ShownImport[] } | undefined => {
    const around = layout.packagesAround(folderOf(path), "pypi");
    // A `setup.py` may compute its name.
    const folder = around.find(({ name, file }) => name || fileNameOf(file) === "setup.py")?.folder;
    if (folder === undefined) return undefined;
    const manifests = around.filter((each) => each.folder === folder);
    const shown = applications.getOrInsertComputed(folder, () => applicationImports(codebase, manifests, folder));
    return { folder, manifests, shown };
  };
  /** A program beside the packages, which no manifest names as a module. */
  const isScript = (path: string, folder: string, manifests: Package[]): boolean =>
    SCRIPT_PLACE.test(folder ? path.slice(folder.length + 1) : path) &&
    !index.fileAt(joinRelative(folderOf(path), "__init__.py")) &&
    !codebase.isImported(path) &&
    STARTS_PROGRAM.test(codebase.text(path)) &&
    !manifests.some(({ file }) =>
      codebase.text(file).replaceAll("-", "_").toLowerCase().includes(stemOf(path).toLowerCase()),
    );
  const isPublic = (unit: Unit): boolean => {
    const { path, definition } = unit;
    if (roleOf(path) === "test") return false;
    if (!definition.exported || (isTopLevel(unit) && /(?:^|\/)_(?!_init__)/.test(path))) return false;
    const distribution = distributionOf(path);
    if (!distribution) return false;
    const { folder, manifests, shown } = distribution;
    if (scripts.getOrInsertComputed(path, () => isScript(path, folder, manifests))) return false;
    const outermost = definition.name.split(".")[0];
    return (
      !shown ||
      shown.some((each) => each.path === path && (each.name === "*" || each.name === outermost)) ||
      isWrittenAsCode(unit)
    );
  };
  return { isPublic, isInApplication: (path) => distributionOf(path)?.shown !== undefined };
}
