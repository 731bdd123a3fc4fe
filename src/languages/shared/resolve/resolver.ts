import type { Layout, ModuleFile } from "../../../graph/modules/layout.ts";
import type { Namespaces } from "../../../graph/modules/namespaces.ts";
import type { PackageLink } from "../../../graph/packages/project-graph.ts";
import type { Ecosystem } from "../../../workspace/manifest-formats/manifest.ts";
import type { Tsconfigs } from "../../javascript/resolve/tsconfig.ts";

/** A package of another project that this one requires. */
export interface Dependency extends PackageLink {
  layout: Layout;
  /** Only for the ecosystems whose imports name declarations, not paths. */
  namespaces?: Namespaces;
}

/** All that a resolver may consult. */
export interface Surroundings {
  layout: Layout;
  namespaces: Namespaces;
  tsconfigs: Tsconfigs;
  dependenciesIn(ecosystem: Ecosystem): readonly Dependency[];
}

/** One language's rules for finding modules. */
export interface Resolver {
  resolve(from: string, source: string): ModuleFile[];
  /** A key shared by files whose imports mean the same, so that long results are kept once. */
  scopeOf?(path: string): string;
  /** The files that `path` sees without importing them, itself perhaps among them. */
  siblingsOf?(path: string): readonly string[];
  /** A key shared by files that have the same siblings, where `scopeOf` is none. */
  siblingScopeOf?(path: string): string;
}

export type MakeResolver = (around: Surroundings) => Resolver;

/** The first result that is not undefined. */
export function firstFound<Item, Found>(
  items: Iterable<Item>,
  find: (item: Item) => Found | undefined,
): Found | undefined {
  for (const item of items) {
    const found = find(item);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** Each file once, though several packages of a project may require the same thing. */
export function distinctFiles(files: readonly ModuleFile[]): ModuleFile[] {
  return [...new Set(files)];
}
