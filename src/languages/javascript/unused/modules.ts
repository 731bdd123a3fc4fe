// What the ES modules of a project import from each other and pass on, read from their statements.

import { builtinModules } from "node:module";
import { posix } from "node:path";
import { folderOf, isInside } from "../../../base/paths.ts";
import { declaredBy } from "../../../graph/deps/roots.ts";
import { type Codebase, filesImportedBy, targetsOf } from "../../shared/unused/conventions.ts";
import { PLAIN_FILE } from "./loading.ts";

const STATEMENT = /^[ \t]*(export|import)\s+(?:type\s+)?([^;"'=()]*?)\s*from\s*["']([^"']+)/gm;
/** With what follows it, which tells whether the module is taken apart at once. */
const CALLED_IMPORT =
  /(\}\s*=\s*(?:await\s+)?)?\b(?:import|require)\(\s*(?:\/\*.*?\*\/\s*)?["']([^"']+)["'],?\s*\)(\)?\s*\.)?/g;
const PATTERN_IMPORT =
  /\b(?:import\.meta\.glob\w*(?:<.*?>)?\(\s*\[?\s*["'`]|require\.context\(\s*["'`]|(?:import|require)\(\s*(?:`(?=[^`]*\$\{)|["'](?=[^"']*["']\s*\+)))([^"'`*${]*)/g;

/** The names that are taken from a file, or all that it has. */
export type Names = Set<string> | "all";

export interface Link {
  isReexport: boolean;
  target: string;
  /** The bindings, each as `[name there, name here]`. The name there is `*` for the whole module. */
  names: [string, string][];
}

function bindingsOf(clause: string): Link["names"] {
  const [, outside = "", list = ""] = /^([^{]*)(?:\{([^}]*))?/.exec(clause.replace(/\/\/.*|\/\*.*?\*\//g, "")) ?? [];
  const pairs = (text: string): string[][] =>
    text.split(",").flatMap((each) => {
      const words = each.replace(/\btype\s+(?!as\b)/, "").match(/[\w$*]+/g);
      return words ? [words] : [];
    });
  return [
    ...pairs(outside).map((words): [string, string] => [words[0] === "*" ? "*" : "default", words.at(-1) as string]),
    ...pairs(list).map((words): [string, string] => [words[0] as string, words.at(-1) as string]),
  ];
}

export class ModuleLinks {
  private readonly links = new Map<string, Link[]>();
  private readonly unfollowed = new Map<string, Set<string>>();
  private readonly sources = new Map<string, Map<string, Names>>();
  /** The packages that are required and are not the project's own. */
  private readonly required: Set<string | undefined>;

  constructor(private readonly codebase: Codebase) {
    const packages = codebase.modules.layout.packagesIn("npm");
    this.required = new Set(packages.flatMap(({ requires }) => requires.map(({ name }) => name)));
    for (const { name } of packages) this.required.delete(name);
  }

  of(path: string): Link[] {
    return this.links.getOrInsertComputed(path, () => {
      const { modules, text } = this.codebase;
      const linksTo = (source: string, isReexport: boolean, names: Link["names"]): Link[] =>
        targetsOf(modules, path, source).map((target) => ({ isReexport, target, names }));
      const written = [
        ...[...text(path).matchAll(STATEMENT)].flatMap(([, keyword, clause = "", source = ""]) =>
          linksTo(source, keyword === "export", bindingsOf(clause)),
        ),
        ...[...text(path).matchAll(CALLED_IMPORT)].flatMap(([, pattern, source = "", member]) =>
          linksTo(source, false, [[pattern || member ? "default" : "*", ""]]),
        ),
      ];
      // What is loaded in any other way, as a worker is, may be there for its default export.
      const others = filesImportedBy(modules, path).filter((each) => !written.some(({ target }) => target === each));
      return [...written, ...others.map((target): Link => ({ isReexport: false, target, names: [["default", ""]] }))];
    });
  }

  /** Whether an import's source is built in, or in a package that the project requires. */
  isLibrary(source: string): boolean {
    return (
      source.startsWith("node:") ||
      builtinModules.includes(source) ||
      this.required.has(/^(?:@[^/]+\/)?[^/]+/.exec(source)?.[0])
    );
  }

  /** The names that a file imports from what is neither a file of the project nor a package that it requires. */
  unfollowedIn(path: string): Set<string> {
    return this.unfollowed.getOrInsertComputed(path, () => {
      const { modules, text } = this.codebase;
      const isKnown = (source: string): boolean => modules.resolve(path, source).length > 0 || this.isLibrary(source);
      const statements = [...text(path).matchAll(STATEMENT)].filter(([, , , source = ""]) => !isKnown(source));
      return new Set(statements.flatMap(([, , clause = ""]) => bindingsOf(clause).flat()));
    });
  }

  /** A file, and all from which it passes names on. */
  behind(path: string): Map<string, Names> {
    return this.sources.getOrInsertComputed(path, () => this.withSources(new Map([[path, "all"]])));
  }

  /** The folders whose files are imported by a pattern. One whose start is an alias is known only by its end. */
  patternFolders(path: string): ((other: string) => boolean)[] {
    return [...this.codebase.text(path).matchAll(PATTERN_IMPORT)].flatMap(([whole, start = ""]) => {
      const folder = whole.includes("context") ? start : start.slice(0, start.lastIndexOf("/") + 1);
      if (folder.startsWith(".")) {
        const inside = posix.join(folderOf(path), folder).replace(/\/$|^\.\/?$/, "");
        return (other: string) => isInside(inside, other);
      }
      const tail = folder.replace(/^[^/]*/, "");
      return tail.length > 1 ? (other: string) => `/${other}`.includes(tail) : [];
    });
  }

  /** Adds the files from which those in `taken` pass names on. */
  withSources(taken: Map<string, Names>): Map<string, Names> {
    const seen = new Set<string>();
    for (const path of [...taken.keys()]) this.follow(path, taken, seen);
    return taken;
  }

  private follow(path: string, taken: Map<string, Names>, seen: Set<string>): void {
    if (seen.has(path)) return;
    seen.add(path);
    const offered = [
      ...this.codebase
        .text(path)
        .matchAll(/^export\s+(?:type\s+)?\{([^}]*)\}(?!\s*from)|^(?:module\.)?exports\b(.*)/gm),
    ].flatMap(([, list, rest]) => (list ?? rest)?.match(/[\w$]+/g) ?? []);
    for (const { isReexport, target, names } of this.of(path)) {
      const passed = names.filter(([, here]) => isReexport || offered.includes(here)).map(([there]) => there);
      if (passed.length === 0) continue;
      const known = taken.get(target);
      taken.set(target, known === "all" || passed.includes("*") ? "all" : new Set([...(known ?? []), ...passed]));
      this.follow(target, taken, seen);
    }
  }

  /** What the entries of the project's npm packages offer. */
  published(): Map<string, Names> {
    const { modules } = this.codebase;
    const entries = modules.layout
      .packagesIn("npm")
      .flatMap((found) => [
        ...declaredBy(modules, found).filter((path) => path !== undefined),
        ...(/\*/.test(JSON.stringify(found.exports ?? ""))
          ? modules.layout.paths.filter((path) => isInside(found.folder, path) && PLAIN_FILE.test(path))
          : []),
      ]);
    return this.withSources(new Map(entries.map((path) => [path, "all"])));
  }
}
