import { foldersUpFrom } from "../../base/folders.ts";
import { folderOf } from "../../base/paths.ts";
import type { Package } from "../../graph/packages/package.ts";
import type { CodeFile } from "../code-files.ts";
import { sum } from "../section.ts";
import { descriptionOf } from "./purpose.ts";

export interface Module {
  /** The module's path, which ends in `/` for a folder. */
  path: string;
  files: readonly CodeFile[];
  bytes: number;
  description?: string;
}

/** A folder that holds more of the code than this is shown by its parts, and so is a package that holds nearly all. */
const DOMINANT_SHARE = 0.6;
const DOMINANT_PACKAGE_SHARE = 0.9;
const NEGLIGIBLE_SHARE = 0.005;
/** A folder with more children than this is a collection, such as handlers, and listing its largest few says little. */
const COLLECTION_PARTS = 40;

function moduleOf(path: string, files: readonly CodeFile[], description?: string): Module {
  return { path, files, bytes: sum(files.map(({ bytes }) => bytes)), description };
}

const isFolder = ({ path }: Module): boolean => path.endsWith("/");
const largestFirst = (modules: Module[]): Module[] => modules.sort((a, b) => b.bytes - a.bytes);

function partsOf({ path, files }: Module): Module[] {
  const partOf = (file: CodeFile): string => path + (/^[^/]*\/?/.exec(file.path.slice(path.length))?.[0] ?? "");
  return [...Map.groupBy(files, partOf)].map(([part, members]) => moduleOf(part, members));
}

/** The member packages, when there are several and they hold most of the code. */
function byPackage(whole: Module, packages: readonly Package[]): Module[] | undefined {
  const members = Map.groupBy(packages, ({ folder }) => folder);
  const memberOf = ({ path }: CodeFile): string | undefined =>
    foldersUpFrom(folderOf(path)).find((folder) => members.has(folder) && `${folder}/` !== (whole.path || "/"));
  const groups = Map.groupBy(whole.files, memberOf);
  const modules = [...groups].flatMap(([folder, files]) =>
    folder ? [moduleOf(`${folder}/`, files, members.get(folder)?.map(descriptionOf).find(Boolean))] : [],
  );
  if (modules.length < 2 || sum(modules.map(({ bytes }) => bytes)) < whole.bytes / 2) return undefined;
  const rest = partsOf({ ...whole, files: groups.get(undefined) ?? [] }).filter(isFolder);
  return [...modules, ...rest.map(({ files }) => moduleOf(commonFolder(files), files))];
}

export function commonFolder(files: readonly CodeFile[]): string {
  let folder = files[0]?.path.replace(/[^/]*$/, "") ?? "";
  while (!files.every(({ path }) => path.startsWith(folder))) folder = folder.replace(/[^/]*\/$/, "");
  return folder;
}

/** The packages, folders or files that the code below `under` falls into, largest first. */
export function modulesOf(under: string, files: readonly CodeFile[], packages: readonly Package[]): Module[] {
  const isFile = files[0]?.path === under;
  const whole = moduleOf(under && !isFile ? `${under}/` : under, files);
  const members = byPackage(whole, packages);
  const isDominant = (module: Module): boolean =>
    module.bytes >= whole.bytes * (members?.includes(module) ? DOMINANT_PACKAGE_SHARE : DOMINANT_SHARE);
  const isSizeable = ({ bytes }: Module): boolean => bytes >= whole.bytes * NEGLIGIBLE_SHARE;
  let modules = largestFirst([...(members ?? [whole])]);
  for (;;) {
    const [largest, ...others] = modules;
    if (!largest || !/(?:^|\/)$/.test(largest.path) || !isDominant(largest)) break;
    const parts = partsOf(largest);
    if (parts.length > COLLECTION_PARTS && others.filter(isFolder).filter(isSizeable).length > 1) break;
    modules = largestFirst([...others, ...parts]);
  }
  return modules
    .filter(isSizeable)
    .map((module) =>
      isFolder(module) && !members?.includes(module) ? { ...module, path: commonFolder(module.files) } : module,
    );
}
