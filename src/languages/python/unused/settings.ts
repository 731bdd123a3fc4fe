// Which modules of settings a framework reads whole, and which are modules like any other.
import { stemOf } from "../../../base/folders.ts";
import { fileNameOf, folderOf } from "../../../base/paths.ts";
import { isProse } from "../../../syntax/file-role.ts";
import type { Codebase } from "../../shared/unused/conventions.ts";

/** Frameworks that take every name of a module or class for a setting. */
const READS_SETTINGS = /\b(?:config_)?from_(?:object|pyfile|envvar)\(|\bSETTINGS_MODULE\b|\bdjango\.conf\b/;
const SETTINGS_FOLDER = /^(?:settings|conf|config)$/;

/** A module that the code imports is its own, unless a framework may read it too, or something names it for a tool to load. */
export function loadedAsSettings({ modules: { index }, paths, text, isImported }: Codebase): (path: string) => boolean {
  const hasFramework = paths.some((path) => READS_SETTINGS.test(text(path)));
  const isNamed = (path: string): boolean => {
    const [folder, stem] = [fileNameOf(folderOf(path)), stemOf(path)];
    const written = new RegExp(
      String.raw`^(?![ \t]*(?:from|import|#)).*[ "'=:](?:(?:[\w.]+\.)?${RegExp.escape(`${folder}.${stem}`)}|[\w./]*\b${RegExp.escape(stem)}\.py)(?:["' ]|$)`,
      "m",
    );
    return index
      .filesMentioning(stem)
      .some((other) => !isProse(other.path) && !index.fileAt(other.path)?.skipped && written.test(text(other.path)));
  };
  const known = new Map<string, boolean>();
  return (path) =>
    !fileNameOf(path).startsWith("test_") &&
    (hasFramework ||
      !isImported(path) ||
      SETTINGS_FOLDER.test(fileNameOf(folderOf(path))) ||
      known.getOrInsertComputed(path, isNamed));
}
