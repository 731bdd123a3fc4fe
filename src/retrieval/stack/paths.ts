// Compares a path from a stack trace with the path of a file in the workspace, from the end.
import { roleOf } from "../../syntax/file-role.ts";

/** `gin@v1.9.1`, `rack-3.0.8` and `axum-0.7.4` are folders of a package manager. */
const VERSION = /(?<=.)[@-]v?\d+\.\d+\.\d+.*$/;
/** Where runtimes and package managers keep other people's code. */
const LIBRARY_FOLDER = /^(?:dist-packages|python\d[\d.]*|gems|rustc|node:.*)$/i;

export interface Overlap {
  /** How many segments the two paths end in, the file name included. */
  shared: number;
  /** Whether those are all of the printed path, or all of the path within the project. */
  isWhole: boolean;
  /** The extensions differ, so the printed file can only have been compiled from this one. */
  isBuilt: boolean;
  /** The printed file belongs to an installed package, and nothing but its name agrees. */
  isOtherPackage: boolean;
  /** The prefixes that remain of both paths. Frames from one checkout have the same. */
  mapping: string;
}

/** Takes a path of any system, or a URL. */
export function segmentsOf(printed: string): string[] {
  const isUrl = /^[\w+-]{2,}:\/\//.test(printed);
  const path = isUrl ? printed.replace(/(?:%[\da-f]{2})+/gi, (bytes) => decodedBytes(bytes)) : printed;
  return path.split(/[\\/]/).filter((segment) => segment !== "" && segment !== "." && segment !== "..");
}

function decodedBytes(escaped: string): string {
  return Buffer.from(escaped.replaceAll("%", ""), "hex").toString();
}

export function stemOf(fileName: string): string {
  return folded(fileName.replace(/(?<=.)\.[^.]*$/, ""));
}

/** Windows and macOS may print a path in another case or Unicode form than the one that is stored. */
const folded = (segment: string): string => segment.normalize("NFC").toLowerCase();

/** The file names must have the same stem. */
export function overlapOf(printed: readonly string[], projectPath: string, path: string): Overlap {
  const own = segmentsOf(`${projectPath}/${path}`);
  const isSame = (back: number): boolean =>
    folded(printed.at(-back)?.replace(VERSION, "") ?? "/") === folded(own.at(-back)?.replace(VERSION, "") ?? "");
  let shared = 1;
  while (isSame(shared + 1)) shared++;
  const prefix = printed.slice(0, -shared);
  const isInstalled =
    roleOf(printed.join("/")) === "vendored" ||
    printed.slice(0, -1).some((folder) => LIBRARY_FOLDER.test(folder) || VERSION.test(folder));
  return {
    shared,
    isWhole: prefix.length === 0 || shared >= path.split("/").length,
    isBuilt: !isSame(1),
    isOtherPackage: isInstalled && shared === 1,
    mapping: `${prefix.join("/")}\0${own.slice(0, -shared).join("/")}`,
  };
}
