import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { LensError, reasonOf } from "../base/errors.ts";
import { Job } from "../base/job.ts";
import { DEFAULT_LIMITS } from "../base/limits.ts";
import { isWithin, relativeTo, resolveLinks } from "../base/paths.ts";
import { RootWalker } from "../workspace/discovery.ts";
import { excludePattern, Root } from "../workspace/root.ts";
import { replaceKeepingBackup } from "./backup.ts";

const SEARCH_MS = 3000;
/** Where people do not keep their work, or where looking would raise a permission prompt or wake a cloud drive. */
const NOT_FOR_CODE = [
  "{Library,AppData,Applications,Downloads,Movies,Music,Pictures,Videos,snap,go/pkg}",
  "{OneDrive,Dropbox,Google Drive,iCloud}*",
  "{ana,mini}{conda,forge}*",
  "*/*/*/*/*/*",
];

export interface LikelyRoot {
  path: string;
  projects: number;
}

/** The home folder's children that hold repositories, most first. The home folder itself is too wide a root. */
export async function likelyRoots(): Promise<LikelyRoot[]> {
  const home = resolveLinks(homedir());
  const job = new Job({ ...DEFAULT_LIMITS, call_ms: SEARCH_MS });
  const { locations } = await new RootWalker(
    new Root(
      home,
      NOT_FOR_CODE.map((glob) => excludePattern(glob, home)),
    ),
    false,
  ).discover(job);
  const repositories = locations.filter(({ path }) => path !== home);
  const byTopFolder = Map.groupBy(repositories, ({ path }) => relativeTo(home, path).split("/")[0] as string);
  return [...byTopFolder]
    .map(([top, members]) => {
      const paths = members.map(({ path }) => path);
      // Of a folder with other uses, take only the part that holds the code.
      const isMixed = ["Documents", "Desktop"].includes(top);
      return {
        path: isMixed ? commonFolder(paths.map((path) => dirname(path))) : join(home, top),
        projects: paths.length,
      };
    })
    .sort((a, b) => b.projects - a.projects || (a.path < b.path ? -1 : 1));
}

function commonFolder(paths: string[]): string {
  let folder = paths[0] as string;
  while (!paths.every((path) => isWithin(folder, path))) folder = dirname(folder);
  return folder;
}

/** Writes a config with these roots, and returns the backup's path if it replaced one. */
export function writeConfig(file: string, roots: readonly string[]): string | undefined {
  try {
    mkdirSync(dirname(file), { recursive: true });
    return replaceKeepingBackup(file, `${JSON.stringify({ roots }, null, 2)}\n`);
  } catch (error) {
    throw new LensError(`Could not write ${file}: ${reasonOf(error)}. Nothing was changed.`);
  }
}
