import { foldersUpFrom, pathFrom } from "../../../base/folders.ts";
import { fileNameOf, folderOf, isInside } from "../../../base/paths.ts";
import type { Layout, ModuleFile } from "../../../graph/modules/layout.ts";
import type { Package } from "../../../graph/packages/package.ts";
import { distinctFiles, firstFound, type Resolver, type Surroundings } from "../../shared/resolve/resolver.ts";

/** The files, from a package's folder, that Cargo takes for crates without being told. */
const DISCOVERED_TARGET =
  /^(?:build\.rs|src\/(?:lib|main)\.rs|(?:src\/bin|tests|examples|benches)\/[^/]+(?:\.rs|\/main\.rs))$/;
const STANDARD_CRATES = new Set(["std", "core", "alloc", "proc_macro"]);

const identifierOf = (name = ""): string => name.replaceAll("-", "_");

function packageOf(layout: Layout, path: string): Package | undefined {
  return layout.packagesAround(folderOf(path), "cargo").find(({ name }) => name);
}

export function isCrateRoot(layout: Layout, path: string): boolean {
  const found = packageOf(layout, path);
  if (!found) return /(?:^|\/)(?:lib|main)\.rs$/.test(path);
  const { folder, mains = [], programs = [] } = found;
  return (
    DISCOVERED_TARGET.test(folder ? path.slice(folder.length + 1) : path) ||
    [...mains, ...programs].some((target) => pathFrom(folder, target) === path)
  );
}

/** The folder that holds the files of a module's children. */
function childrenFolder(layout: Layout, path: string): string {
  return fileNameOf(path) === "mod.rs" || isCrateRoot(layout, path) ? folderOf(path) : path.replace(/\.rs$/, "");
}

function moduleFileAt(layout: Layout, path: string): string | undefined {
  return layout.first([`${path}.rs`, pathFrom(path, "mod.rs")]);
}

/** Follows names down from a module. Those on the way may be inline, and so have a folder but no file. */
function descend({ layout, path }: { layout: Layout; path: string }, names: string[]): ModuleFile[] {
  if (names.length === 0) return layout.located(path);
  return layout.located(moduleFileAt(layout, pathFrom(childrenFolder(layout, path), ...names)));
}

function libraryOf(layout: Layout, { folder, mains = [] }: Package): { layout: Layout; path: string }[] {
  const path = layout.first(mains.map((main) => pathFrom(folder, main)));
  return path === undefined ? [] : [{ layout, path }];
}

type Crates = { layout: Layout; path: string }[] | undefined;

export class RustResolver implements Resolver {
  private readonly crates = new Map<Package, Map<string, Crates>>();
  constructor(private readonly around: Surroundings) {}

  resolve(from: string, source: string): ModuleFile[] {
    const { layout } = this.around;
    const [first = "", ...rest] = source.replace(/^::|\br#/g, "").split("::");
    const below = (path: string | undefined, names: string[]): ModuleFile[] =>
      path === undefined ? [] : descend({ layout, path }, names);
    if (first === "crate" || first === "$crate") return below(this.rootOf(from), rest);
    if (first === "self" && rest[0] !== "super") return below(from, rest);
    if (first === "self" || first === "super") {
      const parent = first === "self" ? from : this.parentOf(from);
      return parent === undefined
        ? []
        : this.resolve(parent, [rest[0] === "super" ? [] : "self", rest].flat().join("::"));
    }
    if (!source.startsWith("::") && this.declaresModule(from, first)) return below(from, [first, ...rest]);
    const crates = this.cratesCalled(from, first);
    if (crates) return distinctFiles(crates.flatMap((crate) => descend(crate, rest)));
    const root = packageOf(layout, from)?.hasRootedPaths ? this.rootOf(from) : undefined;
    return root !== undefined && this.declaresModule(root, first) ? below(root, [first, ...rest]) : [];
  }

  private declaresModule(path: string, name: string): boolean {
    const definitions = this.around.namespaces.index.factsOf(path)?.definitions ?? [];
    return definitions.some(({ kind, shortName }) => kind === "module" && shortName.replace("r#", "") === name);
  }

  /** Empty for a crate that is known but not on this machine; undefined when the name is no crate's. */
  private cratesCalled(from: string, name: string): Crates {
    const own = packageOf(this.around.layout, from);
    return own && this.crates.getOrInsert(own, new Map()).getOrInsertComputed(name, () => this.cratesOf(own, name));
  }

  private cratesOf(own: Package, name: string): Crates {
    const { layout, dependenciesIn } = this.around;
    const importName = (found: Package): string => identifierOf(found.importName ?? found.name);
    if (importName(own) === name) return libraryOf(layout, own);
    const candidates = [
      ...layout.packagesIn("cargo").map((to) => ({ layout, to })),
      ...dependenciesIn("cargo").map(({ layout, to }) => ({ layout, to })),
    ];
    const required = own.requires.flatMap((requirement) => {
      const providers = candidates.filter(({ to }) => identifierOf(to.name) === identifierOf(requirement.name));
      const called = identifierOf(requirement.alias ?? providers[0]?.to.importName ?? requirement.name);
      return called === name ? [providers.flatMap((provider) => libraryOf(provider.layout, provider.to))] : [];
    });
    return required.length > 0 || STANDARD_CRATES.has(name) ? required.flat() : undefined;
  }

  /** The crate root that a file hangs from. Where a folder has several, the one that declares its top module. */
  private rootOf(path: string): string | undefined {
    const { layout } = this.around;
    if (isCrateRoot(layout, path)) return path;
    const packageFolder = packageOf(layout, path)?.folder ?? "";
    const folders = foldersUpFrom(folderOf(path)).filter((folder) => isInside(packageFolder, folder));
    return firstFound(folders, (folder) => {
      const roots = layout.filesIn(folder).filter((file) => file.endsWith(".rs") && isCrateRoot(layout, file));
      const [top = ""] = path.slice(folder ? folder.length + 1 : 0).split(/\/|\.rs$/);
      return (
        roots.find((root) => this.declaresModule(root, top)) ?? roots.find((root) => /\b(?:lib|main)\.rs$/.test(root))
      );
    });
  }

  private parentOf(path: string): string | undefined {
    const { layout } = this.around;
    if (isCrateRoot(layout, path)) return undefined;
    const folder = folderOf(childrenFolder(layout, path));
    const root = this.rootOf(path);
    return root !== undefined && folderOf(root) === folder ? root : moduleFileAt(layout, folder);
  }
}
