import { fileNameOf, folderOf, isInside } from "../../../base/paths.ts";
import type { Unit } from "../../../insight/unused/units.ts";
import { names as nameSet } from "../../shared/resolve/library.ts";
import { Lines } from "../../shared/source-text.ts";
import { type Codebase, type Conventions, isTopLevel } from "../../shared/unused/conventions.ts";
import { UNWRITTEN } from "../../shared/usage-form.ts";
import { importOnlyModules, isLoadedByPlace, PLAIN_FILE, stemOf } from "./loading.ts";
import { ModuleLinks, type Names } from "./modules.ts";
import { namedByPathIn } from "./paths.ts";
import { testHelpersIn } from "./tests.ts";

const EXPORT_LIST = /^export\s+(?:type\s+)?\{([^}]*)\}(?!\s*from)/gm;
const DEFAULT_EXPORT = /^export default (?:(?:abstract |async )?(?:function\*?|class) )?([\w$]+)(?=[(<; \n]|$)/m;
/** `export default name`, and what React reads only from a component that is rendered. */
const PASSING_STATEMENT = /^export default ([\w$]+);?$|^([\w$]+)\.(?:displayName|propTypes|defaultProps) =/gm;
const MAY_IMPORT = /\.(?:[cm]?[jt]sx?|mdx|vue|svelte|astro)$/;
const DECLARATIONS = /\.d\.[cm]?ts$|\.stories\.\w+$/;
/** SvelteKit's and Next's own files. */
const FRAMEWORK_FILE = /(?:^|\/)(?:\+\w+(?:\.\w+)*|instrumentation)\.\w+$/;
/** What a host such as Cloudflare Pages, Netlify or Vercel calls in a file of its functions' folder. */
const HOSTED_FUNCTION =
  /(?:^|\/)(?:(?:edge-)?functions|api)\/.* (?:onRequest\w*|handler|config|GET|POST|PUT|PATCH|DELETE)$/;
const AUGMENTATION = /^declare (?:global|module)\b.*\{$[\s\S]*?^\}/gm;
/** Django leaves this among the files that it copies from its applications, whose templates are elsewhere. */
const COLLECTED_MANIFEST = "staticfiles.json";
/** Vue takes `<sidebar>` for the component `Sidebar`, where the reader sees an element of HTML. */
const LOWER_CASE_TAG = /(?<=<)[a-z]\w*(?![\w-])/g;
const COMMONJS_EXPORT = /^(?:module\.exports|exports\.)/;
/** Without an import, these mean the platform's, and not a component of the same name. */
const PLATFORM_GLOBALS = nameSet(
  "Audio Comment Date Document Element Error Event File History Image Location Map Node Notification Option Range Request Response Selection Set Text Window Worker",
);
const CALLS_OWN_BY_NAME = /\bthis\[(?!["'\d]|Symbol\.)/;

/** Astro and Svelte check a component's users against the types of these names. */
const isComponentContract = ({ path, definition: { name } }: Unit): boolean =>
  path.endsWith(".astro") ? name === "Props" : path.endsWith(".svelte") && /^\$\$\w+$/.test(name);
/** It is gone by the time that a tool loads its module. */
const isOnlyType = ({ definition: { kind } }: Unit): boolean => kind === "type" || kind === "interface";

/** The first and last line of each block that adds to a type of the platform or a library. */
function augmentationsIn(code: string): [number, number][] {
  const lines = new Lines(code);
  return [...code.matchAll(AUGMENTATION)].map(({ 0: block, index }) => [
    lines.lineAt(index),
    lines.lineAt(index + block.length),
  ]);
}

/** `line name` of the mentions that only export or label. */
function passingIn(code: string): Set<string> {
  const lines = new Lines(code);
  const listed = [...code.matchAll(EXPORT_LIST)].flatMap(({ 0: whole, index }) =>
    [...whole.matchAll(/(?<=[{,]\s*(?:type\s+)?)[\w$]+(?=\s*[,}])/g)].map(
      (name) => `${lines.lineAt(index + name.index)} ${name[0]}`,
    ),
  );
  const single = [...code.matchAll(PASSING_STATEMENT)].map(
    (found) => `${lines.lineAt(found.index)} ${found[1] ?? found[2]}`,
  );
  return new Set([...listed, ...single, `${UNWRITTEN} ${DEFAULT_EXPORT.exec(code)?.[1]}`]);
}

export function javascriptConventions(codebase: Codebase, usual: Conventions): Partial<Conventions> {
  const { paths, text, unitsIn } = codebase;
  const links = new ModuleLinks(codebase);
  const published = links.published();
  const patterns = paths.flatMap((path) => links.patternFolders(path));
  const isMatched = (path: string): boolean => patterns.some((matches) => matches(path));
  const isNamed = namedByPathIn(codebase, (source) => links.isLibrary(source));
  const importOnly = importOnlyModules(
    codebase,
    (path) => published.get(path) === "all" || isMatched(path) || isNamed(path),
  );
  const defaults = new Map<string, string | undefined>();
  const isDefault = (unit: Unit): boolean =>
    isTopLevel(unit) &&
    defaults.getOrInsertComputed(unit.path, (path) => DEFAULT_EXPORT.exec(text(path))?.[1]) === unit.definition.name;
  const isAmong = (unit: Unit, names: Names | undefined): boolean => {
    if (names === undefined || unit.owner) return false;
    if (isDefault(unit) && (names === "all" || names.has("default"))) return true;
    // A namespace is offered with all that it exports.
    return unit.definition.exported && (names === "all" || names.has(unit.definition.name.split(".")[0] as string));
  };

  const aliases = new Map<string, string[]>();
  const handedOn = new Map<string, Names>();
  for (const { isReexport, target, names } of paths.flatMap((path) => links.of(path))) {
    for (const [there, here] of names) {
      if (isReexport && there === "default") aliases.getOrInsert(target, []).push(here);
      if (there === "*" ? here !== "*" : here === "") handedOn.set(target, "all");
    }
  }
  const aliasesOf = (unit: Unit): string[] => (isDefault(unit) ? (aliases.get(unit.path) ?? []) : []);
  const inNamespaces = links.withSources(handedOn);
  const dispatchers = new Map<Unit, boolean>();
  const callsOwnByName = ({ path, definition: { start, end } }: Unit): boolean =>
    CALLS_OWN_BY_NAME.test(
      text(path)
        .split("\n")
        .slice(start - 1, end)
        .join("\n"),
    );
  const augmentations = new Map<string, [number, number][]>();
  const augments = ({ path, definition: { line } }: Unit): boolean =>
    augmentations
      .getOrInsertComputed(path, () => augmentationsIn(text(path)))
      .some(([first, last]) => first <= line && line <= last);
  const collected = codebase.modules.layout.paths
    .filter((path) => fileNameOf(path) === COLLECTED_MANIFEST)
    .map(folderOf);
  const tags = new Set(
    paths.flatMap((path) => (path.endsWith(".vue") ? (text(path).match(LOWER_CASE_TAG) ?? []) : [])),
  );
  const passing = new Map<string, Set<string>>();
  // The reader has such a function mention itself, to give its `this` a type.
  const mayBeConstructor = (path: string, name: string): boolean =>
    /^[A-Z]/.test(name) &&
    unitsIn(path).some(({ definition }) => definition.kind === "function" && definition.name === name);
  const modules = new Set(paths.filter((path) => PLAIN_FILE.test(path) && /^(?:im|ex)port\b/m.test(text(path))));
  /** Whether a file has the unit's name from an import that leads to it, or from one that was not followed. */
  const imports = (path: string, name: string, unit: Unit): boolean =>
    links.unfollowedIn(path).has(name) ||
    links
      .of(path)
      .some(({ target, names }) => names.some((pair) => pair.includes(name)) && links.behind(target).has(unit.path));

  return {
    exportsOnlyToImporters: true,
    isDuckTyped: true,
    typesMustBeNamed: true,
    // A method may be called on any object that the library hands out.
    isPublic: (unit) =>
      unit.owner ? unit.definition.exported && published.size > 0 : isAmong(unit, published.get(unit.path)),
    isReadByTools: (unit) =>
      DECLARATIONS.test(unit.path) ||
      FRAMEWORK_FILE.test(unit.path) ||
      isComponentContract(unit) ||
      augments(unit) ||
      collected.some((folder) => isInside(folder, unit.path)) ||
      (!isOnlyType(unit) && usual.isReadByTools(unit)),
    isFoundAtRunTime(unit) {
      const { path, owner, definition } = unit;
      if (definition.shortName === "default" || (definition.exported && COMMONJS_EXPORT.test(definition.signature)))
        return true;
      if (owner) return dispatchers.getOrInsertComputed(owner, callsOwnByName);
      if (definition.exported && !codebase.isImported(path) && HOSTED_FUNCTION.test(`${path} ${definition.name}`))
        return true;
      if (path.endsWith(".vue") && tags.has(definition.name.toLowerCase())) return true;
      // The compiler reads this namespace.
      if (definition.name.startsWith("JSX.")) return true;
      if (isLoadedByPlace(path) || isMatched(path)) return isAmong(unit, "all");
      return isDefault(unit) && !importOnly.has(path);
    },
    runsOnlyIfImported: (path) => importOnly.has(path),
    isPassedOn: (path, line, name) =>
      (line === UNWRITTEN && mayBeConstructor(path, name)) ||
      (importOnly.has(path) && passing.getOrInsertComputed(path, () => passingIn(text(path))).has(`${line} ${name}`)),
    isTestHelper: testHelpersIn(codebase, (path) => isMatched(path) || isNamed(path)),
    takenBy(path) {
      const taken = new Map<string, Names>();
      const isFound = isLoadedByPlace(path) || isMatched(path);
      for (const { isReexport, target, names } of links.of(path)) {
        for (const [there, here] of names) {
          // A namespace that is indexed or handed on offers every name in it.
          const bare = new RegExp(String.raw`(?<![\w$/"'-]|[^.]\.|\bas )${RegExp.escape(here)}(?![\w$/"'-]|\??\.\w)`);
          const isWhole =
            there === "*" && (isReexport ? here !== "*" || isFound : here === "" || bare.test(text(path)));
          const isNamed = isReexport ? isFound || here === "default" : there === "default" || there === "*";
          const known = taken.get(target);
          if (isWhole) taken.set(target, "all");
          else if (isNamed && known !== "all") taken.set(target, new Set(known).add(there === "*" ? "default" : there));
        }
      }
      const whole = links.withSources(new Map([...taken].filter(([, names]) => names === "all")));
      return [...taken, ...whole].flatMap(([target, names]) => unitsIn(target).filter((unit) => isAmong(unit, names)));
    },
    aliasesOf,
    // What a module declares is reached only by importing it, unless a framework imports it for files that never say so.
    canBeMeantBy(unit, { path, name, isMember, isDeclared }) {
      if (!isTopLevel(unit) || !modules.has(unit.path) || !modules.has(path)) return true;
      if (isMember) return inNamespaces.has(unit.path) || links.unfollowedIn(path).has("*");
      return (
        path === unit.path ||
        (!isDeclared && !PLATFORM_GLOBALS.has(name)) ||
        imports(path, name, unit) ||
        inNamespaces.has(unit.path)
      );
    },
    canBeNamedIn(unit, path, place) {
      if (!isTopLevel(unit) || !modules.has(unit.path)) return true;
      const isOffered = unit.definition.exported || isDefault(unit);
      if (place === "string") return isOffered && inNamespaces.has(unit.path);
      if (path === unit.path) return true;
      if (!isOffered) return false;
      if (place === "file")
        return MAY_IMPORT.test(path) || (!importOnly.has(unit.path) && text(path).includes(stemOf(unit.path)));
      const names = [unit.definition.name, ...aliasesOf(unit)];
      return !modules.has(path) || inNamespaces.has(unit.path) || names.some((name) => imports(path, name, unit));
    },
  };
}
