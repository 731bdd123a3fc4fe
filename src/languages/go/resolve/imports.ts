import { nearestTo, pathFrom } from "../../../base/folders.ts";
import { folderOf, isInside } from "../../../base/paths.ts";
import type { Layout, ModuleFile } from "../../../graph/modules/layout.ts";
import { distinctFiles, type Resolver, type Surroundings } from "../../shared/resolve/resolver.ts";

/** A module, by the path that imports of it start with. */
interface GoModule {
  name: string;
  layout: Layout;
  folder: string;
}

/** The module whose packages are imported with no prefix. */
const STANDARD_LIBRARY = "std";

const isTest = (path: string): boolean => path.endsWith("_test.go");

/** The go command ignores files whose names start with `_`. */
function goFilesIn(layout: Layout, folder: string): string[] {
  return layout.filesIn(folder).filter((path) => /(?:^|\/)[^_/][^/]*\.go$/.test(path));
}

export class GoResolver implements Resolver {
  private readonly modules: GoModule[];
  /** One list for all of a package's importers. */
  private readonly packages = new Map<string, ModuleFile[]>();

  constructor(private readonly around: Surroundings) {
    const { layout, dependenciesIn } = around;
    this.modules = [
      ...layout
        .packagesIn("go")
        .flatMap(({ name, folder }) => (name ? [{ name: name === STANDARD_LIBRARY ? "" : name, layout, folder }] : [])),
      ...dependenciesIn("go").map(({ requirement, layout, to }) => ({
        name: requirement.alias ?? requirement.name,
        layout,
        folder: to.folder,
      })),
    ];
  }

  resolve(from: string, source: string): ModuleFile[] {
    const { layout } = this.around;
    if (source.startsWith(".")) return this.packageIn(layout, pathFrom(folderOf(from), source));
    const providing = this.modules.filter(({ name }) => isInside(name, source));
    const longest = Math.max(...providing.map(({ name }) => name.length));
    const best = providing.filter(({ name }) => name.length === longest);
    const own = best.filter((module) => module.layout === layout);
    const chosen = own.length > 0 ? nearestTo(from, own, ({ folder }) => folder).slice(0, 1) : best;
    const found = chosen.map((module) => this.packageIn(module.layout, pathFrom(module.folder, source.slice(longest))));
    return found.length === 1 ? (found[0] as ModuleFile[]) : distinctFiles(found.flat());
  }

  scopeOf(path: string): string {
    return `${folderOf(path)}\0go`;
  }

  siblingScopeOf(path: string): string {
    return `${this.scopeOf(path)} ${this.around.namespaces.declaredBy(path)[0]} ${isTest(path)}`;
  }

  siblingsOf(path: string): string[] {
    const { layout, namespaces } = this.around;
    const [clause] = namespaces.declaredBy(path);
    return goFilesIn(layout, folderOf(path)).filter(
      (other) => namespaces.declaredBy(other)[0] === clause && (isTest(path) || !isTest(other)),
    );
  }

  private packageIn(layout: Layout, folder: string): ModuleFile[] {
    // A generator is `package main` under a build tag, beside the package that it writes for.
    const isProgram = (path: string): boolean =>
      layout === this.around.layout && this.around.namespaces.declaredBy(path)[0] === "main";
    return this.packages.getOrInsertComputed(`${layout.project.path}/${folder}`, () =>
      layout.located(goFilesIn(layout, folder).filter((path) => !isTest(path) && !isProgram(path))),
    );
  }
}
