import { foldersUpFrom, pathFrom } from "../../../base/folders.ts";
import { folderOf } from "../../../base/paths.ts";
import type { Layout, ModuleFile } from "../../../graph/modules/layout.ts";
import type { Package } from "../../../graph/packages/package.ts";
import { roleOf } from "../../../syntax/file-role.ts";
import { distinctFiles, firstFound, type Resolver, type Surroundings } from "../../shared/resolve/resolver.ts";

const SUFFIXES = ["/__init__.py", ".py", "/__init__.pyi", ".pyi"];

function moduleAt(layout: Layout, root: string, dotted: string): string | undefined {
  const path = pathFrom(root, dotted.replaceAll(".", "/"));
  const suffixes = dotted === "" ? SUFFIXES.filter((suffix) => suffix.startsWith("/")) : SUFFIXES;
  return layout.first(suffixes.map((suffix) => (path + suffix).replace(/^\//, "")));
}

/** The folders that installing a package puts on the import path. */
function rootsOf({ folder, sourceRoots = [] }: Package): string[] {
  return [...sourceRoots.map((root) => root.folder), "src", ""].map((root) => pathFrom(folder, root));
}

export class PythonResolver implements Resolver {
  private readonly rootsByFolder = new Map<string, string[]>();

  constructor(private readonly around: Surroundings) {}

  resolve(from: string, source: string): ModuleFile[] {
    const { layout } = this.around;
    const dotted = source.replace(/^\.+/, "");
    const levels = source.length - dotted.length;
    if (levels > 0) {
      const base = foldersUpFrom(folderOf(from))[levels - 1];
      return layout.located(base === undefined ? undefined : moduleAt(layout, base, dotted));
    }
    const own = firstFound(this.rootsFor(folderOf(from)), (root) => {
      const found = moduleAt(layout, root, dotted);
      // `redis.py` that imports `redis` means the library.
      return found === from && !from.endsWith("__init__.py") ? undefined : found;
    });
    // An installed package is a project whose top is the package itself.
    const [top, ...rest] = dotted.split(".");
    const inItself =
      top === layout.project.name && layout.has("__init__.py") ? moduleAt(layout, "", rest.join(".")) : undefined;
    const found = own ?? inItself;
    return found === undefined ? this.inDependencies(dotted) : layout.located(found);
  }

  /** Where a file's absolute imports may start: the folders above it that are not inside a package, then the project's packages. */
  private rootsFor(folder: string): string[] {
    return this.rootsByFolder.getOrInsertComputed(folder, () => {
      const { layout } = this.around;
      const above = foldersUpFrom(folder);
      const isPackage = (at: string): boolean => at !== "" && moduleAt(layout, at, "") !== undefined;
      const outermost = above.findLastIndex(isPackage);
      // A package may sit in a plain folder of another, as test fixtures do.
      const plain = above.filter(
        (at, step) => step > outermost || (!isPackage(at) && isPackage(above[step - 1] ?? "")),
      );
      const installed = layout.packagesIn("pypi").filter(({ isAuxiliary, name }) => name && !isAuxiliary);
      const roots = [
        ...plain.flatMap((at) => [at, pathFrom(at, "src")]),
        ...[...layout.packagesAround(folder, "pypi"), ...installed].flatMap(rootsOf),
      ];
      return [...new Set(roots)];
    });
  }

  private inDependencies(dotted: string): ModuleFile[] {
    const [top = ""] = dotted.split(".");
    // These are in a dependency's repository, but not in what it installs.
    if (roleOf(`${top}/file`) !== "source" || /^(?:setup|conftest|scripts|tools)$/.test(top)) return [];
    return distinctFiles(
      this.around
        .dependenciesIn("pypi")
        .flatMap(({ layout, to }) => layout.located(firstFound(rootsOf(to), (root) => moduleAt(layout, root, dotted)))),
    );
  }
}
