// All that is known of a language is in its folder, behind the record that language.ts describes.
// Code outside finds a record with `languageOf` or `languageById`, and names no language. See docs/languages.md.
import { fileNameOf } from "../base/paths.ts";
import * as all from "./all.ts";
import type { Language } from "./language.ts";

export type { Language } from "./language.ts";

export const LANGUAGES: readonly Language[] = Object.values(all);

function lookupBy(keys: (language: Language) => string[] | undefined): Map<string, Language> {
  return new Map(LANGUAGES.flatMap((language) => (keys(language) ?? []).map((key) => [key, language] as const)));
}

const byId = lookupBy(({ id }) => [id]);
const byExtension = lookupBy((language) => language.extensions);
const byFileName = lookupBy((language) => language.fileNames);
const byInterpreter = lookupBy((language) => language.shebangs);

/** Undefined for `text` and `binary`, which the index gives to files in no language. */
export const languageById = (id: string | undefined): Language | undefined => byId.get(id ?? "");

/** `firstLine` decides for a script with no extension; any longer start of the file will do as well. */
export function languageOf(path: string, firstLine?: string): Language | undefined {
  const name = fileNameOf(path);
  const dot = name.lastIndexOf(".");
  const named = byFileName.get(name);
  if (named || dot > 0) return named ?? byExtension.get(name.slice(dot).toLowerCase());
  return firstLine?.startsWith("#!") ? byInterpreter.get(interpreterOf(firstLine)) : undefined;
}

/** `#!/usr/bin/env -S python3.12 -u` gives `python`. */
function interpreterOf(shebang: string): string {
  const [line = ""] = shebang.slice(2, 256).split("\n");
  const words = line.split(/\s+/).map(fileNameOf);
  return words.find((word) => word !== "env" && /^\w[^=]*$/.test(word))?.replace(/[\d.]+$/, "") ?? "";
}
