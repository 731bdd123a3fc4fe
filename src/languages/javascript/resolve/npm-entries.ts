// From what a `package.json` says that it offers to the source files behind it.

import { pathFrom } from "../../../base/folders.ts";
import { isInside } from "../../../base/paths.ts";
import type { Layout } from "../../../graph/modules/layout.ts";
import type { Package } from "../../../graph/packages/package.ts";
import { tableAt } from "../../../workspace/manifest-formats/manifest.ts";
import { firstFound } from "../../shared/resolve/resolver.ts";
import type { Tsconfig } from "./tsconfig.ts";

const TYPED = [".ts", ".tsx", ".d.ts"];
const PLAIN = [".js", ".jsx", ".mjs", ".cjs"];
const OTHER = [".mts", ".cts", ".json", ".vue", ".svelte"];
/** The sources that compile to a file with each extension. */
const COMPILED_FROM: Record<string, string[]> = {
  ".js": [".ts", ".tsx", ".d.ts", ".jsx"],
  ".jsx": [".tsx"],
  ".mjs": [".mts", ".d.mts"],
  ".cjs": [".cts", ".d.cts"],
};
const SCRIPT_EXTENSION = /(?:\.d)?\.[cm]?[jt]sx?$/;
const BUILD_FOLDER = /^(?:dist|build|out|lib|es|esm|cjs|umd|types)(?:[-.]\w+)?$/;
const SOURCE_FOLDERS = ["src", "source", "lib", ""];

/** The file that a path means, trying extensions and then `index`. `typed` prefers TypeScript, as its compiler does. */
export function scriptAt(layout: Layout, path: string, typed: boolean): string | undefined {
  const extensions = typed ? [...TYPED, ...PLAIN, ...OTHER] : [...PLAIN, ...TYPED, ...OTHER];
  const written = /\.\w+$/.exec(path)?.[0] ?? "";
  const sources = (COMPILED_FROM[written] ?? []).map((extension) => path.slice(0, -written.length) + extension);
  const asFile = typed ? [...sources, path] : [path, ...sources];
  const named = path.endsWith("/") ? [] : [...asFile, ...extensions.map((extension) => path + extension)];
  const index = pathFrom(path.replace(/^\/$/, ""), "index");
  return layout.first(named) ?? layout.first(extensions.map((extension) => index + extension));
}

/** The source of a file that a package names, which is often build output that is not in the repository. */
export function sourceBehind(
  layout: Layout,
  folder: string,
  target: string,
  config: Tsconfig = {},
): string | undefined {
  const path = pathFrom(folder, target);
  const { outDir, rootDir } = config;
  const segments = pathFrom("", target).replace(SCRIPT_EXTENSION, "").split("/");
  const buildDepth = segments.findIndex((segment, at) => !BUILD_FOLDER.test(segment) || at === segments.length - 1);
  const guesses = SOURCE_FOLDERS.flatMap((sources) =>
    Array.from({ length: Math.max(1, buildDepth) }, (_, extra) =>
      pathFrom(folder, sources, ...segments.slice(Math.min(1, buildDepth) + extra)),
    ),
  );
  if (outDir && rootDir !== undefined && isInside(outDir, path)) {
    guesses.unshift(pathFrom(rootDir, path.slice(outDir.length).replace(SCRIPT_EXTENSION, "")));
  }
  // `lib` holds sources as often as it holds output.
  const isOutput = buildDepth > 0 && segments[0] !== "lib";
  return firstFound(isOutput ? [...guesses, path] : [path, ...guesses], (guess) => scriptAt(layout, guess, false));
}

/** The value for a name in a table whose keys may hold one `*`: the exact key, else the longest match. */
export function matchPattern(
  table: Record<string, unknown>,
  name: string,
): { value: unknown; star: string } | undefined {
  if (Object.hasOwn(table, name)) return { value: table[name], star: "" };
  const [best] = Object.keys(table)
    .map((key) => ({ key, before: key.slice(0, key.indexOf("*")), after: key.slice(key.indexOf("*") + 1) }))
    .filter(({ key }) => key.includes("*") && name.length >= key.length - 1)
    .filter(({ before, after }) => name.startsWith(before) && name.endsWith(after))
    .sort((a, b) => b.before.length - a.before.length || b.key.length - a.key.length);
  return best && { value: table[best.key], star: name.slice(best.before.length, name.length - best.after.length) };
}

/** Every path under any condition, with type declarations last. */
export function targetsIn(value: unknown): string[] {
  const all = (nested: unknown): string[] =>
    typeof nested === "string" ? [nested] : Object.values(nested ?? {}).flatMap(all);
  const isDeclaration = (target: string): number => Number(/\.d\.[cm]?ts$/.test(target));
  return all(value).sort((a, b) => isDeclaration(a) - isDeclaration(b));
}

/** What a subpath of an `exports` or `imports` map leads to. */
export function mappedTargets(map: Record<string, unknown>, subpath: string): string[] {
  const match = matchPattern(map, subpath);
  return match ? targetsIn(match.value).map((target) => target.split("*").join(match.star)) : [];
}

export function exportedTargets(exports: unknown, subpath: string): string[] {
  const hasSubpaths = Object.keys(tableAt(exports)).some((key) => key.startsWith("."));
  return mappedTargets(hasSubpaths ? tableAt(exports) : { ".": exports }, subpath);
}

/** The file behind `name` (subpath `.`) or `name/sub` (subpath `./sub`). */
export function packageEntry(layout: Layout, found: Package, subpath: string, config?: Tsconfig): string | undefined {
  const { exports, mains = [], folder } = found;
  const exported = exportedTargets(exports, subpath);
  // Aliases and bundlers reach past `exports`, so a file that is there is taken to be meant.
  const targets = subpath === "." ? [...exported, ...mains, "index"] : [...exported, subpath];
  return firstFound(targets, (target) => sourceBehind(layout, folder, target, config));
}
