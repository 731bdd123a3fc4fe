import { readlinkSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { LensError } from "./errors.ts";
import { tryLstat } from "./files.ts";

const MAX_LINK_HOPS = 40;

/** Whether `path` is `directory` or lies below it, by whole segments. Both are absolute and canonical. */
export function isWithin(directory: string, path: string): boolean {
  return path === directory || path.startsWith(directory.endsWith(sep) ? directory : directory + sep);
}

/** The `/`-separated path from `directory` down to `path`; empty when they are the same. */
export function relativeTo(directory: string, path: string): string {
  return relative(directory, path).split(sep).join("/");
}

/** Joins `/`-separated relative paths, either of which may be empty. */
export function joinRelative(directory: string, name: string): string {
  return directory && name ? `${directory}/${name}` : directory || name;
}

/** `a/b/c` gives `a`, `a/b`, `a/b/c`. */
export function pathAndAncestors(path: string): string[] {
  const segments = path === "" ? [] : path.split("/");
  return segments.map((_, index) => segments.slice(0, index + 1).join("/"));
}

/** The folder that holds a `/`-separated path; empty at the top. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** Whether a `/`-separated path is `folder` or below it. The empty folder is the top, which holds everything. */
export function isInside(folder: string, path: string): boolean {
  return folder === "" || (path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/"));
}

export function fileNameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Expands a leading `~` and decodes a `file:` URL. */
export function expandUserPath(text: string): string {
  if (/^~($|[\\/])/.test(text)) return join(homedir(), text.slice(1));
  if (!text.startsWith("file://")) return text;
  try {
    return fileURLToPath(text);
  } catch {
    throw new LensError(`${JSON.stringify(text)} is not a local file URL; give a plain path.`);
  }
}

/** Where an absolute path leads once links are followed, even if its end, or a link's target, does not exist. */
export function resolveLinks(path: string, hops: { left: number } = { left: MAX_LINK_HOPS }): string {
  try {
    return realpathSync.native(path);
  } catch {
    if (dirname(path) === path) return path;
  }
  const candidate = join(resolveLinks(dirname(path), hops), basename(path));
  if (!tryLstat(candidate)?.isSymbolicLink()) return candidate;
  if (hops.left-- === 0) throw new LensError("The path has too many levels of symbolic links; name the real file.");
  return resolveLinks(resolve(dirname(candidate), readlinkSync(candidate)), hops);
}
