// Languages whose imports are paths, or turn into paths by a fixed rule.

import { foldersUpFrom, nearestTo, pathFrom } from "../../base/folders.ts";
import { fileNameOf, folderOf, isInside } from "../../base/paths.ts";
import type { Layout } from "../../graph/modules/layout.ts";
import type { Package } from "../../graph/packages/package.ts";
import { roleOf } from "../../syntax/file-role.ts";
import { distinctFiles, firstFound, type Resolver, type Surroundings } from "./resolver.ts";

/** Shims and test doubles borrow these names, but are not what the name usually means. */
const SYSTEM_HEADER =
  /^(?:sys\/.*|(?:assert|ctype|dirent|errno|fcntl|float|inttypes|limits|locale|math|poll|pthread|signal|std\w+|strings?|time|unistd|wchar|windows)\.h|\w+)$/;
const AUTOLOAD_ROOT = /(?:^|\/)app\/\w+\/(?:concerns\/)?$/;

/** The one file that ends in `tail` and is nearest to `from`; undefined when there is a tie. */
function nearestEndingIn(layout: Layout, from: string, tail: string): string | undefined {
  const candidates = layout.endingIn(tail).filter((path) => path !== from);
  const [only, tie] = nearestTo(from, candidates, folderOf);
  return tie === undefined ? only : undefined;
}

/** `path` below each of `subfolders`, in each folder from the file's own up to the top. */
function upwardFrom(from: string, subfolders: string[], path: string): string[] {
  return foldersUpFrom(folderOf(from))
    .flatMap((folder) => subfolders.map((subfolder) => pathFrom(folder, subfolder, path)))
    .filter((candidate) => candidate !== from);
}

/** The include path is set by a build script, which is not run; so the usual folders are tried, then any. */
export const cResolver = ({ layout }: Surroundings): Resolver => ({
  resolve(from, source) {
    if (SYSTEM_HEADER.test(source))
      return layout.located(layout.first([pathFrom(folderOf(from), source)].filter((path) => path !== from)));
    const usual = layout.first(upwardFrom(from, ["", "include", "inc", "src"], source));
    return layout.located(usual ?? nearestEndingIn(layout, from, source.replace(/^(?:\.\.?\/)+/, "")));
  },
});

/** Rails loads `Admin::UserMailer` from `app/<any>/admin/user_mailer.rb`, with no `require`. */
function autoloaded(layout: Layout, from: string, constant: string): string[] {
  const words = constant.replace(/^::/, "").replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, "_");
  for (const segments = words.toLowerCase().split("::"); segments.length > 0; segments.pop()) {
    const tail = `${segments.join("/")}.rb`;
    const found = layout.endingIn(tail).filter((path) => AUTOLOAD_ROOT.test(path.slice(0, -tail.length)));
    if (found.length > 0) return nearestTo(from, found, folderOf);
  }
  return [];
}

export const rubyResolver = ({ layout, dependenciesIn }: Surroundings): Resolver => ({
  resolve(from, source) {
    if (/^(?:::)?[A-Z][\w:]*$/.test(source)) return layout.located(autoloaded(layout, from, source));
    const file = source.endsWith(".rb") ? source : `${source}.rb`;
    const inGem = (holder: Layout, { folder, sourceRoots = [] }: Package): string | undefined =>
      holder.first(sourceRoots.map((root) => pathFrom(folder, root.folder, file)));
    const beside = layout.first([pathFrom(folderOf(from), file)].filter((path) => path !== from));
    const onLoadPath = source.startsWith(".")
      ? undefined
      : (layout.first(upwardFrom(from, ["lib", "spec", "test"], file)) ??
        firstFound(layout.packagesIn("gem"), (gem) => inGem(layout, gem)));
    const own = beside ?? onLoadPath;
    if (own) return layout.located(own);
    return distinctFiles(dependenciesIn("gem").flatMap((link) => link.layout.located(inGem(link.layout, link.to))));
  },
});

export const dartResolver = ({ layout, dependenciesIn }: Surroundings): Resolver => ({
  resolve(from, source) {
    const [, name, path = ""] = /^package:([^/]+)\/(.*)/.exec(source) ?? [];
    if (name === undefined) return layout.located(layout.first([pathFrom(folderOf(from), source)]));
    const providers = [...layout.packagesIn("pub").map((to) => ({ layout, to })), ...dependenciesIn("pub")];
    return distinctFiles(
      providers
        .filter(({ to }) => to.name === name)
        .flatMap((provider) =>
          provider.layout.located(provider.layout.first([pathFrom(provider.to.folder, "lib", path)])),
        ),
    );
  },
});

export const luaResolver = ({ layout }: Surroundings): Resolver => ({
  resolve(from, source) {
    const path = source.replaceAll(".", "/");
    const files = [`${path}.lua`, `${path}/init.lua`];
    return layout.located(firstFound(files, (file) => layout.first(upwardFrom(from, ["lua", "src", "lib", ""], file))));
  },
});

export const haskellResolver = ({ layout }: Surroundings): Resolver => ({
  resolve: (from, source) => layout.located(nearestEndingIn(layout, from, `${source.replaceAll(".", "/")}.hs`)),
});

/** A script finds its neighbours through an expression such as `$(dirname "$0")`, which is dropped. */
export const shellResolver = ({ layout }: Surroundings): Resolver => ({
  resolve(from, source) {
    const path = source.replace(/["']/g, "").replace(/^.*(?:[)}`]|\$\w+)\//s, "");
    return layout.located(path.startsWith("/") ? undefined : layout.first(upwardFrom(from, [""], path)));
  },
});

export const zigResolver = ({ layout }: Surroundings): Resolver => ({
  resolve: (from, source) => layout.located(layout.first([pathFrom(folderOf(from), source)])),
});

export const terraformResolver = ({ layout }: Surroundings): Resolver => ({
  resolve(from, source) {
    const files = source.startsWith(".") ? layout.filesIn(pathFrom(folderOf(from), source)) : [];
    return layout.located(files.filter((path) => path.endsWith(".tf")));
  },
});

export const elixirResolver = ({ layout, namespaces }: Surroundings): Resolver => ({
  resolve: (_from, source) => layout.located(namespaces.filesOf("elixir", source)),
});

/** A Swift module is a target's folder: `Sources/Name` or `Tests/Name` by the package manager's convention. */
export const swiftResolver = ({ layout }: Surroundings): Resolver => {
  const targetOf = (path: string): string =>
    /^(?:.*\/)?(?:Sources|Tests)\/[^/]+(?=\/)/.exec(path)?.[0] ?? path.replace(/\/?[^/]*$|\/.*/, "");
  const targets = Map.groupBy(
    layout.paths.filter((path) => path.endsWith(".swift")),
    targetOf,
  );
  return {
    resolve(from, source) {
      const named = [...targets].filter(([folder]) => fileNameOf(folder) === source && !isInside(folder, from));
      return layout.located(named.flatMap(([, paths]) => paths).filter((path) => roleOf(path) !== "vendored"));
    },
    siblingsOf: (path) => targets.get(targetOf(path)) ?? [],
  };
};
