import { csharp } from "./csharp.ts";
import { go } from "./go.ts";
import { java } from "./java.ts";
import { javascript, tsx, typescript } from "./javascript.ts";
import type { Language } from "./language.ts";
import { markdown } from "./markdown.ts";
import { python } from "./python.ts";
import { rust } from "./rust.ts";

export type { Language } from "./language.ts";

export const LANGUAGES: readonly Language[] = [csharp, go, java, javascript, markdown, python, rust, tsx, typescript];

function lookupBy(keys: (language: Language) => string[] | undefined): Map<string, Language> {
  return new Map(LANGUAGES.flatMap((language) => (keys(language) ?? []).map((key) => [key, language] as const)));
}

const byExtension = lookupBy((language) => language.extensions);
const byFileName = lookupBy((language) => language.fileNames);
const byInterpreter = lookupBy((language) => language.shebangs);

/** `firstLine` decides for a script with no extension; any longer start of the file will do as well. */
export function languageOf(path: string, firstLine?: string): Language | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const dot = name.lastIndexOf(".");
  const named = byFileName.get(name);
  if (named || dot > 0) return named ?? byExtension.get(name.slice(dot).toLowerCase());
  return firstLine?.startsWith("#!") ? byInterpreter.get(interpreterOf(firstLine)) : undefined;
}

/** `#!/usr/bin/env -S python3.12 -u` gives `python`. */
function interpreterOf(shebang: string): string {
  const [line = ""] = shebang.slice(2, 256).split("\n");
  const words = line.split(/\s+/).map((word) => word.slice(word.lastIndexOf("/") + 1));
  return words.find((word) => word !== "env" && /^\w[^=]*$/.test(word))?.replace(/[\d.]+$/, "") ?? "";
}
