import { foldersUpFrom, nearestTo, pathFrom } from "../../../base/folders.ts";
import { folderOf } from "../../../base/paths.ts";
import type { Layout, ModuleFile } from "../../../graph/modules/layout.ts";
import type { Package } from "../../../graph/packages/package.ts";
import { declaringFiles } from "../../shared/resolve/namespaced.ts";
import { distinctFiles, firstFound, type Resolver, type Surroundings } from "../../shared/resolve/resolver.ts";

/** The file that a package's PSR-4 or PSR-0 rules give for a class. */
function autoloaded(layout: Layout, { folder, sourceRoots = [] }: Package, name: string): string | undefined {
  return layout.first(
    sourceRoots
      .filter(({ prefix }) => name.startsWith(prefix))
      .sort((a, b) => b.prefix.length - a.prefix.length)
      .map((root) => pathFrom(folder, root.folder, `${name.slice(root.prefix.length).replaceAll("\\", "/")}.php`)),
  );
}

export class PhpResolver implements Resolver {
  constructor(private readonly around: Surroundings) {}

  resolve(from: string, source: string): ModuleFile[] {
    const { layout, namespaces, dependenciesIn } = this.around;
    if (/[./]/.test(source)) {
      return layout.located(layout.first(foldersUpFrom(folderOf(from)).map((folder) => pathFrom(folder, source))));
    }
    const name = source.replace(/^\\/, "");
    const own = firstFound(layout.packagesIn("composer"), (found) => autoloaded(layout, found, name));
    if (own) return layout.located(own);
    const required = dependenciesIn("composer").flatMap((link) =>
      link.layout.located(autoloaded(link.layout, link.to, name)),
    );
    if (required.length > 0) return distinctFiles(required);
    // Class maps, functions, and whole namespaces.
    const { paths, isType } = declaringFiles(namespaces, "php", name.replaceAll("\\", "."));
    return layout.located(isType ? nearestTo(from, paths, folderOf) : paths);
  }

  siblingsOf(path: string): string[] {
    const { namespaces } = this.around;
    return namespaces.declaredBy(path).flatMap((namespace) => namespaces.filesOf("php", namespace));
  }
}
