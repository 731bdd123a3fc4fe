import nodePath from "node:path";
import { LensError } from "../base/errors.ts";
import { tryLstat } from "../base/files.ts";
import { joinRelative } from "../base/paths.ts";
import { quoted } from "../base/text.ts";

const WINDOWS_ABSOLUTE = /^([A-Za-z]:[\\/]|\\\\)/;

/** Names that Windows takes for something other than the file they spell, which would slip past a check by name. */
const WINDOWS_TRAPS: [RegExp, string][] = [
  [/:/, "names an alternate stream or a drive"],
  [/^(con|prn|aux|nul|(com|lpt)[\d¹²³]|conin\$|conout\$) *(\.|$)/i, "names a device"],
  [/[. ]$/, "ends a name in a dot or space, which Windows drops"],
  [/[<>"|?*]/, "holds a character that Windows does not allow"],
];

/** The `/`-separated path within a project that a caller's text spells, before any link is followed. */
export function spelledPath(projectPath: string, given: string, platform: typeof nodePath = nodePath): string {
  const refuse = (problem: string): LensError => new LensError(`The path ${quoted(given)} ${problem}`);
  const onWindows = platform.sep === "\\";
  if (given.includes("\0")) throw refuse("holds a NUL character; remove it.");
  if (platform.isAbsolute(given) || WINDOWS_ABSOLUTE.test(given) || (onWindows && /^[A-Za-z]:/.test(given))) {
    throw refuse('must be relative to the project, as in "src/main.ts".');
  }
  const segments = platform.relative(projectPath, platform.resolve(projectPath, given)).split(platform.sep);
  if (segments[0] === "..") throw refuse("escapes the project root; name the project that holds it.");
  const trap = onWindows && WINDOWS_TRAPS.find(([pattern]) => segments.some((segment) => pattern.test(segment)));
  if (trap) throw refuse(`${trap[1]}; name a plain file.`);
  return segments.join("/");
}

/** A path with each name composed or decomposed as the disk has it. macOS writes `é` as two code points, and people type one. */
export function asOnDisk(projectPath: string, spelled: string): string {
  if (/^\p{ASCII}*$/u.test(spelled) || tryLstat(nodePath.join(projectPath, spelled))) return spelled;
  return spelled.split("/").reduce((folder, name) => {
    const forms = [name, name.normalize("NFC"), name.normalize("NFD")].map((form) => joinRelative(folder, form));
    return forms.find((form) => tryLstat(nodePath.join(projectPath, form))) ?? joinRelative(folder, name);
  }, "");
}
