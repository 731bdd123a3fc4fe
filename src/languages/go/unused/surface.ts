// Which packages of a module are meant to be imported. Any outside `internal` could be, but those of an application are not.
import { foldersUpFrom } from "../../../base/folders.ts";
import { fileNameOf, folderOf, isInside, joinRelative } from "../../../base/paths.ts";
import type { Package } from "../../../graph/packages/package.ts";
import { isProse, isVendored, roleOf } from "../../../syntax/file-role.ts";
import { isCallable } from "../../shared/facts.ts";
import { type Codebase, filesImportedBy } from "../../shared/unused/conventions.ts";
import { callsItselfLibrary } from "../../shared/unused/readme.ts";

const INTERNAL = /(?:^|\/)internal(?:\/|$)/;
const GO_SAMPLE = /^\s*```go(?:lang)?\s*$/m;
/** A patch shows the module's own code, and not an importer's. */
const DIFF = /^\s*```(?:diff|patch)\b[\s\S]*?^\s*```/gm;
const PRIVATE_FIELD = /^\s+[a-z]\w*[ ,]/;

type GoModule = Pick<Package, "folder" | "name">;

const titleOf = (module: string): string => fileNameOf(module.replace(/\/v\d+$/, ""));

/** A module's packages, by folder. */
class PackageGraph {
  private readonly files: Map<string, string[]>;

  constructor(
    private readonly codebase: Codebase,
    readonly paths: readonly string[],
  ) {
    this.files = Map.groupBy(
      paths.filter((path) => roleOf(path) === "source"),
      folderOf,
    );
  }

  get folders(): string[] {
    return [...this.files.keys()];
  }

  /** A generator may lie among a package's files, with a build tag that keeps it out. */
  isProgram(folder: string): boolean {
    const { index } = this.codebase.modules;
    return this.files.get(folder)?.every((path) => index.fileAt(path)?.header?.package === "main") ?? false;
  }

  importedBy(paths: readonly string[]): string[] {
    return paths.flatMap((path) => filesImportedBy(this.codebase.modules, path)).map(folderOf);
  }

  /** These packages, and all of this module's that they import. */
  linkedInto(folders: string[]): Set<string> {
    const linked = new Set(folders);
    for (const folder of linked) for (const next of this.importedBy(this.files.get(folder) ?? [])) linked.add(next);
    return linked.intersection(this.files);
  }

  /** These packages, and those whose names their exported declarations hold. */
  exposedBy(folders: string[]): Set<string> {
    const exposed = new Set(folders);
    for (const folder of exposed)
      for (const path of this.files.get(folder) ?? []) for (const next of this.exposedIn(path)) exposed.add(next);
    return exposed;
  }

  private exposedIn(path: string): string[] {
    const { modules, text, unitsIn } = this.codebase;
    const lines = text(path).split("\n");
    const declared = unitsIn(path)
      .filter(({ definition }) => definition.exported)
      .flatMap(({ definition: { kind, line, end } }) => {
        const own = lines.slice(line - 1, end);
        if (kind === "class") return own.filter((field) => !PRIVATE_FIELD.test(field));
        return isCallable({ kind }) ? own.slice(0, own.findIndex((code) => /[{}]\s*$/.test(code)) + 1) : own;
      })
      .join("\n");
    const isRenamed = (name = ""): boolean => !text(path).includes(`${name}.`);
    return filesImportedBy(modules, path)
      .filter((target) => {
        const name = modules.index.fileAt(target)?.header?.package;
        return declared.includes(`${name}.`) || isRenamed(name);
      })
      .map(folderOf);
  }
}

/** Whether a program is what the module is for, and not a tool that comes with it. */
function hasProduct(packages: PackageGraph, { folder: root, name = "" }: GoModule): boolean {
  const { folders } = packages;
  const commands = folders.filter((folder) => packages.isProgram(folder));
  if (commands.some((folder) => folder === root || fileNameOf(folder) === titleOf(name))) return true;
  // Services have other names, but then there is nothing to import from the root, and no package is there for others alone.
  const imported = new Set(packages.importedBy(packages.paths));
  return (
    !folders.includes(root) &&
    commands.some((folder) => isInside(joinRelative(root, "cmd"), folder)) &&
    folders.every((folder) => packages.isProgram(folder) || INTERNAL.test(folder) || imported.has(folder))
  );
}

/** The folders that their names, examples or docs present to importers. */
function presentedIn(codebase: Codebase, packages: PackageGraph, { folder: root, name = "" }: GoModule): string[] {
  const { modules, text, unitsIn } = codebase;
  const pages = modules.layout.paths.filter(
    (path) => isInside(root, path) && isProse(path) && !isVendored(path) && !modules.index.fileAt(path)?.skipped,
  );
  // An import, a link to the reference, or the command that adds it to another module.
  const mention = new RegExp(
    String.raw`(?:(?:^|import)\s*(?:\w+ )?"|(pkg\.go\.dev|godoc\.org)/|go get (?:-\w )*)${RegExp.escape(name.replace(/\/v\d+$/, ""))}(?:/v\d+\b)?((?:/[\w-]+)*)`,
    "gm",
  );
  const hasExample = (path: string): boolean =>
    path.endsWith("_test.go") && unitsIn(path).some(({ definition }) => definition.name.startsWith("Example"));
  const libraryNames = ["sdk", `lib${titleOf(name)}`, `${titleOf(name)}lib`];
  return [
    ...packages.folders.filter((folder) => libraryNames.includes(fileNameOf(folder))),
    ...pages.flatMap((page) =>
      [...text(page).replace(DIFF, "").matchAll(mention)]
        // Applications wear the reference's badge too, so a link to the module presents only a package at its root.
        .filter(([, site, rest]) => !site || rest || packages.folders.includes(root))
        .map(([, , rest = ""]) => `${root}${rest}`.replace(/^\//, "")),
    ),
    ...pages.filter((page) => /^readme/i.test(fileNameOf(page)) && GO_SAMPLE.test(text(page))).map(folderOf),
    ...packages.paths.filter(hasExample).map(folderOf),
    ...packages.importedBy(packages.paths.filter((path) => roleOf(path) === "example")),
  ].filter((folder) => !packages.isProgram(folder) && !INTERNAL.test(folder));
}

/** The packages that are there only for the module's own programs. */
function ownPackages(codebase: Codebase, module: GoModule, paths: string[]): Set<string> {
  const packages = new PackageGraph(codebase, paths);
  if (!hasProduct(packages, module) || callsItselfLibrary(codebase, module.folder)) return new Set();
  const { folders } = packages;
  const presented = new Set(presentedIn(codebase, packages, module));
  // A package is presented with those below it, and may hand out the types of others.
  const offered = packages.exposedBy(
    folders.filter(
      (folder) => !packages.isProgram(folder) && foldersUpFrom(folder).some((above) => presented.has(above)),
    ),
  );
  return packages.linkedInto(folders.filter((folder) => packages.isProgram(folder))).difference(offered);
}

/** Tells the files whose exported names other modules are meant to use. */
export function surfaceOf(codebase: Codebase): (path: string) => boolean {
  const { index, layout } = codebase.modules;
  const byModule = Map.groupBy(codebase.paths, (path) => layout.packagesAround(folderOf(path), "go")[0]);
  // Code from before modules has no name, and only a program at its root tells what it is.
  const own = new Set(
    [...byModule].flatMap(([module, paths]) => [...ownPackages(codebase, module ?? { folder: "" }, paths)]),
  );
  return (path) =>
    !INTERNAL.test(folderOf(path)) && index.fileAt(path)?.header?.package !== "main" && !own.has(folderOf(path));
}
