// What a library offers to code that is not here.
import { folderOf, isInside } from "../../base/paths.ts";
import { declaredBy } from "../../graph/deps/roots.ts";
import type { Modules } from "../../graph/modules/modules.ts";
import { rulesOf } from "../../languages/shared/resolve/all.ts";
import { roleOf } from "../../syntax/file-role.ts";
import type { Unit } from "./uses.ts";

/** The files that an npm package's entries export from. `text` gives a file's source. */
function exportingFiles(modules: Modules, text: (path: string) => string): Map<string, Set<string> | "all"> {
  const packages = modules.layout.packagesIn("npm");
  const entries = packages.flatMap((found) => [
    ...declaredBy(modules, found).filter((path) => path !== undefined),
    ...(/\*/.test(JSON.stringify(found.exports ?? ""))
      ? modules.layout.paths.filter((path) => isInside(found.folder, path) && /\.[cm]?[jt]sx?$/.test(path))
      : []),
  ]);
  const files = new Map<string, Set<string> | "all">(entries.map((path) => [path, "all"]));
  const read = new Set(entries);
  for (const path of read) {
    const code = text(path);
    const offered = [
      ...code.matchAll(/^export\s+(?:type\s+)?\{([^}]*)\}(?!\s*from)|^(?:module\.)?exports\b(.*)/gm),
    ].flatMap(([, list, rest]) => (list ?? rest)?.match(/[\w$]+/g) ?? []);
    for (const [, keyword, list = "", source = ""] of code.matchAll(
      /^(export|import)\s+([^;"'=()]*?)\s*from\s*["']([^"']+)/gm,
    )) {
      const names = list.match(/[\w$]+/g) ?? [];
      if (keyword === "import" && !names.some((name) => offered.includes(name))) continue;
      for (const { path: target } of modules
        .resolve(path, source)
        .filter(({ project }) => project.path === modules.project.path)) {
        const known = files.get(target);
        files.set(target, known === "all" || list.includes("*") ? "all" : new Set([...(known ?? []), ...names]));
        read.add(target);
      }
    }
  }
  return files;
}

export function surfaceOf(modules: Modules, text: (path: string) => string): (unit: Unit) => boolean {
  const { index, layout } = modules;
  const exporting = exportingFiles(modules, text);
  const mains = ["main", "Main"]
    .flatMap((name) => index.definitionsNamed(name))
    .map(({ path }) => path)
    .filter((path) => roleOf(path) === "source");
  const isPublic = ({ path, definition, owner }: Unit): boolean => {
    const { family } = rulesOf(index.fileAt(path)?.language);
    if (!definition.exported) return false;
    // A method may be called on any object that the library hands out.
    if (family === "javascript") {
      const names = exporting.get(path);
      return owner ? exporting.size > 0 : names === "all" || names?.has(definition.shortName) === true;
    }
    if (family === "python")
      return (
        layout.packagesAround(folderOf(path), "pypi").some(({ name }) => name) &&
        (owner !== undefined || !/(?:^|\/)_(?!_init__)/.test(path))
      );
    if (family !== "go")
      return (
        !mains.some((main) => rulesOf(index.fileAt(main)?.language).family === family) ||
        /(?:^|\/)lib(?:\.rs$|\/)/.test(path) ||
        layout.packages.length > 1
      );
    const root = layout.packagesAround(folderOf(path), "go")[0]?.folder ?? "";
    const isProgram = (folder: string): boolean => mains.some((main) => folderOf(main) === folder);
    return (
      !/(?:^|\/)internal\//.test(path) && !isProgram(folderOf(path)) && (!isProgram(root) || /(?:^|\/)pkg\//.test(path))
    );
  };
  return isPublic;
}
