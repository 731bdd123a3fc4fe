import { fileNameOf } from "../base/paths.ts";
import { bash } from "./bash/index.ts";
import { c } from "./c/index.ts";
import { cpp } from "./cpp/index.ts";
import { csharp } from "./csharp/index.ts";
import { dart } from "./dart/index.ts";
import { elixir } from "./elixir/index.ts";
import { go } from "./go/index.ts";
import { haskell } from "./haskell/index.ts";
import { hcl } from "./hcl/index.ts";
import { java } from "./java/index.ts";
import { javascript } from "./javascript/index.ts";
import { kotlin } from "./kotlin/index.ts";
import type { Language } from "./language.ts";
import { lua } from "./lua/index.ts";
import { markdown } from "./markdown/index.ts";
import { php } from "./php/index.ts";
import { python } from "./python/index.ts";
import { ruby } from "./ruby/index.ts";
import { rust } from "./rust/index.ts";
import { scala } from "./scala/index.ts";
import { sql } from "./sql/index.ts";
import { svelte } from "./svelte/index.ts";
import { swift } from "./swift/index.ts";
import { tsx } from "./tsx/index.ts";
import { typescript } from "./typescript/index.ts";
import { vue } from "./vue/index.ts";
import { zig } from "./zig/index.ts";

export type { Language } from "./language.ts";

export const LANGUAGES: readonly Language[] = [
  bash,
  c,
  cpp,
  csharp,
  dart,
  elixir,
  go,
  haskell,
  hcl,
  java,
  javascript,
  kotlin,
  lua,
  markdown,
  php,
  python,
  ruby,
  rust,
  scala,
  sql,
  svelte,
  swift,
  tsx,
  typescript,
  vue,
  zig,
];

function lookupBy(keys: (language: Language) => string[] | undefined): Map<string, Language> {
  return new Map(LANGUAGES.flatMap((language) => (keys(language) ?? []).map((key) => [key, language] as const)));
}

const byExtension = lookupBy((language) => language.extensions);
const byFileName = lookupBy((language) => language.fileNames);
const byInterpreter = lookupBy((language) => language.shebangs);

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
