// All that is known of a language is in its folder, behind the record that language.ts describes.
// Code outside finds a record with `languageOf` or `languageById`, and names no language. See docs/languages.md.

import { LensError } from "../base/errors.ts";
import { fileNameOf } from "../base/paths.ts";
import { quoted } from "../base/text.ts";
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

const claimants = Map.groupBy(
  LANGUAGES.flatMap((language) => (language.claims?.extensions ?? []).map((extension) => ({ extension, language }))),
  ({ extension }) => extension,
);

/** The same for any two configs that give files the same languages. */
export let assignment = "";
let assigned: [glob: Bun.Glob, language: Language | undefined][] = [];

/** Applies the config's `languages`, for this thread. A glob without a slash matches a file's name. */
export function assignLanguages(globs: Record<string, string>): void {
  const unknown = Object.values(globs).find((id) => id !== "text" && !byId.has(id));
  if (unknown)
    throw new LensError(
      `"languages" in the config names ${quoted(unknown)}; use text, or one of: ${[...byId.keys()].join(", ")}.`,
    );
  assignment = Object.entries(globs).join();
  assigned = Object.entries(globs).map(([glob, id]) => [
    new Bun.Glob(glob.includes("/") ? glob : `**/${glob}`),
    byId.get(id),
  ]);
}

const extensionOf = (name: string): string =>
  name.lastIndexOf(".") > 0 ? name.slice(name.lastIndexOf(".")).toLowerCase() : "";

/** `text` decides for a script with no extension, and for an extension that is shared. */
export function languageOf(path: string, text?: string): Language | undefined {
  for (const [glob, language] of assigned) if (glob.match(path)) return language;
  const name = fileNameOf(path);
  const extension = extensionOf(name);
  const named = byFileName.get(name) ?? byExtension.get(extension);
  if (named || text === undefined) return named;
  if (extension)
    return claimants
      .get(extension)
      ?.find(({ language }) => language.claims?.name?.test(name) || language.claims?.text.test(text))?.language;
  return text.startsWith("#!") ? byInterpreter.get(interpreterOf(text)) : undefined;
}

/** Whether a file is in a language, or its text may yet show that it is. */
export function mayHaveLanguage(path: string): boolean {
  const extension = extensionOf(fileNameOf(path));
  return extension === "" || claimants.has(extension) || languageOf(path) !== undefined;
}

/** `#!/usr/bin/env -S python3.12 -u` gives `python`. */
function interpreterOf(shebang: string): string {
  const [line = ""] = shebang.slice(2, 256).split("\n");
  const words = line.split(/\s+/).map(fileNameOf);
  return words.find((word) => word !== "env" && /^\w[^=]*$/.test(word))?.replace(/[\d.]+$/, "") ?? "";
}
