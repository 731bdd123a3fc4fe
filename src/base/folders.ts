// Arithmetic on project-relative paths, in which the project's top is the empty string.
import { posix } from "node:path";
import { fileNameOf, folderOf } from "./paths.ts";

/** Joins and normalises. A result that leaves the project starts with `..`, and so names none of its files. */
export function pathFrom(folder: string, ...parts: string[]): string {
  const joined = posix.join(folder || ".", ...parts).replace(/\/$/, "");
  return joined === "." ? "" : joined;
}

/** A folder and those above it, nearest first, ending with the top. */
export function foldersUpFrom(folder: string): string[] {
  const folders = [folder];
  for (let at = folder; at !== ""; at = folderOf(at)) folders.push(folderOf(at));
  return folders;
}

/** A file's name without its extension. */
export function stemOf(path: string): string {
  return fileNameOf(path).replace(/\.\w+$/, "");
}

/** The items whose paths share the most leading segments with `origin`. These paths may also be absolute. */
export function nearestTo<Item>(origin: string, items: readonly Item[], pathOf: (item: Item) => string): Item[] {
  if (items.length <= 1) return [...items];
  const segments = origin.split(/[\\/]/);
  const shared = items.map((item) => {
    const other = pathOf(item).split(/[\\/]/);
    const firstDifference = segments.findIndex((segment, index) => segment !== other[index]);
    return firstDifference < 0 ? segments.length : firstDifference;
  });
  const most = shared.reduce((a, b) => Math.max(a, b));
  return items.filter((_, index) => shared[index] === most);
}
