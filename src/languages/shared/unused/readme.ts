// What a project's README says that it is.
import { fileNameOf, folderOf } from "../../../base/paths.ts";
import { isProse } from "../../../syntax/file-role.ts";
import type { Codebase } from "./conventions.ts";

/** The words before the noun describe it. After a preposition or a participle, it is something that the project uses. */
const A_LIBRARY =
  /\b(?:is an? (?:(?!(?:for|to|of|on|in|with|that|which|your|using)\b)[\w/+-]+,? ){0,5}|this )(?:library|SDK)\b(?! (?:manage|organi[sz]|server|browser))/i;

export function callsItselfLibrary({ modules: { layout, index }, text }: Codebase, folder: string): boolean {
  return layout.paths.some(
    (path) =>
      folderOf(path) === folder &&
      /^readme/i.test(fileNameOf(path)) &&
      isProse(path) &&
      !index.fileAt(path)?.skipped &&
      A_LIBRARY.test(text(path).replace(/\s+/g, " ")),
  );
}
