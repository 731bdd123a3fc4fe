import { folderOf, isInside } from "../../../base/paths.ts";
import { type Codebase, type Conventions, filesImportedBy } from "../../shared/unused/conventions.ts";
import { maySatisfyInterface } from "./interfaces.ts";

/** A comment that speaks to the compiler or a generator. */
const DIRECTIVE = /^\s*\/\/(?:go:\w+|export) (.*)/gm;
const INTERNAL = /(?:^|\/)internal\//;

/**
 * A module whose root is a program is not meant to be imported, unless it sets some packages apart as `internal`. A package
 * that the program does not use must be for others too.
 */
export function goConventions({ modules, paths, text, unitsIn }: Codebase): Partial<Conventions> {
  const { index, layout } = modules;
  const byFolder = Map.groupBy(paths, folderOf);
  const programs = new Set(paths.filter((path) => index.fileAt(path)?.header?.package === "main").map(folderOf));
  const linked = new Set(programs);
  for (const folder of linked)
    for (const path of byFolder.get(folder) ?? [])
      for (const target of filesImportedBy(modules, path)) linked.add(folderOf(target));
  const hasMain = (folder: string): boolean =>
    byFolder.get(folder)?.some((path) => unitsIn(path).some(({ definition }) => definition.name === "main")) ?? false;
  const plugins = new Set([...programs].filter((folder) => !hasMain(folder)));
  const internal = paths.filter((path) => INTERNAL.test(path));
  const offersPackages = new Map<string, boolean>();
  const inDirectives = new Set(
    paths.flatMap((path) => [...text(path).matchAll(DIRECTIVE)].flatMap(([, rest = ""]) => rest.split(/\W+/))),
  );
  return {
    isCalledImplicitly: maySatisfyInterface,
    isDuckTyped: true,
    typesMustBeNamed: true,
    isFoundAtRunTime: ({ path, definition }) =>
      inDirectives.has(definition.shortName) || (definition.exported && plugins.has(folderOf(path))),
    isPublic({ path, definition }) {
      const folder = folderOf(path);
      if (!definition.exported || INTERNAL.test(path) || index.fileAt(path)?.header?.package === "main") return false;
      const root = layout.packagesAround(folder, "go")[0]?.folder ?? "";
      const isProgram = (): boolean =>
        byFolder.get(root)?.every((each) => /^main(?:_test)?$/.test(index.fileAt(each)?.header?.package ?? "")) ??
        false;
      return (
        !linked.has(folder) ||
        offersPackages.getOrInsertComputed(root, () => !isProgram() || internal.some((each) => isInside(root, each)))
      );
    },
  };
}
