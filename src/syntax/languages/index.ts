import { fileNameOf } from "../../base/paths.ts";
import { bash } from "./bash.ts";
import { c, cpp } from "./c.ts";
import { svelte, vue } from "./components.ts";
import { csharp } from "./csharp.ts";
import { dart } from "./dart.ts";
import { elixir } from "./elixir.ts";
import { go } from "./go.ts";
import { haskell } from "./haskell.ts";
import { hcl } from "./hcl.ts";
import { java } from "./java.ts";
import { javascript, tsx, typescript } from "./javascript.ts";
import { kotlin } from "./kotlin.ts";
import type { Language } from "./language.ts";
import { lua } from "./lua.ts";
import { markdown } from "./markdown.ts";
import { php } from "./php.ts";
import { python } from "./python.ts";
import { ruby } from "./ruby.ts";
import { rust } from "./rust.ts";
import { scala } from "./scala.ts";
import { sql } from "./sql.ts";
import { swift } from "./swift.ts";
import { zig } from "./zig.ts";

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
