// For the languages whose imports are paths, or turn into paths by a fixed rule.
import { foldersUpFrom, nearestTo, pathFrom } from "../../../base/folders.ts";
import { folderOf } from "../../../base/paths.ts";
import type { Layout } from "../../../graph/modules/layout.ts";

/** The one file that ends in `tail` and is nearest to `from`; undefined when there is a tie. */
export function nearestEndingIn(layout: Layout, from: string, tail: string): string | undefined {
  const candidates = layout.endingIn(tail).filter((path) => path !== from);
  const [only, tie] = nearestTo(from, candidates, folderOf);
  return tie === undefined ? only : undefined;
}

/** `path` below each of `subfolders`, in each folder from the file's own up to the top. */
export function upwardFrom(from: string, subfolders: string[], path: string): string[] {
  return foldersUpFrom(folderOf(from))
    .flatMap((folder) => subfolders.map((subfolder) => pathFrom(folder, subfolder, path)))
    .filter((candidate) => candidate !== from);
}
