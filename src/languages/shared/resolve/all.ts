// Kept apart from the languages' records, which every process loads. The `resolve` folders belong to the graph's layer.
import { bash } from "../../bash/resolve/index.ts";
import { c } from "../../c/resolve/index.ts";
import { cpp } from "../../cpp/resolve/index.ts";
import { csharp } from "../../csharp/resolve/index.ts";
import { dart } from "../../dart/resolve/index.ts";
import { elixir } from "../../elixir/resolve/index.ts";
import { go } from "../../go/resolve/index.ts";
import { haskell } from "../../haskell/resolve/index.ts";
import { hcl } from "../../hcl/resolve/index.ts";
import type { LanguageId } from "../../ids.ts";
import { java } from "../../java/resolve/index.ts";
import { javascript } from "../../javascript/resolve/index.ts";
import { kotlin } from "../../kotlin/resolve/index.ts";
import { lua } from "../../lua/resolve/index.ts";
import { php } from "../../php/resolve/index.ts";
import { python } from "../../python/resolve/index.ts";
import { ruby } from "../../ruby/resolve/index.ts";
import { rust } from "../../rust/resolve/index.ts";
import { scala } from "../../scala/resolve/index.ts";
import { swift } from "../../swift/resolve/index.ts";
import { zig } from "../../zig/resolve/index.ts";
import { DEFAULTS, LOOSE, type Rules } from "./rules.ts";

/** A function, because hooks call back into the resolver, and so may not be loaded yet when this file is. */
const ownRules = (): Record<LanguageId, Partial<Rules>> => ({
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
  php,
  python,
  ruby,
  rust,
  scala,
  swift,
  zig,
  angular: javascript,
  astro: javascript,
  jupyter: { ...python, family: "python" },
  razor: { ...csharp, family: "csharp" },
  xaml: { ...csharp, family: "csharp" },
  protobuf: LOOSE,
  graphql: LOOSE,
  groovy: LOOSE,
  powershell: LOOSE,
  perl: LOOSE,
  r: LOOSE,
  julia: LOOSE,
  ocaml: LOOSE,
  solidity: LOOSE,
  objc: { ...LOOSE, family: "c", imports: c.imports },
  markdown: LOOSE,
  sql: LOOSE,
  svelte: javascript,
  tsx: javascript,
  typescript: javascript,
  vue: javascript,
});

const known = new Map<string | undefined, Rules & { family: string }>();

/** By a language's id. Text in no language is read loosely. */
export function rulesOf(language: string | undefined): Rules & { family: string } {
  return known.get(language) ?? known.getOrInsertComputed(language, withDefaults);
}

function withDefaults(language: string | undefined): Rules & { family: string } {
  return { ...DEFAULTS, family: language ?? "", ...(ownRules()[language as LanguageId] ?? LOOSE) };
}

/** Whether code in one language can call code in the other directly. */
export const areAkin = (a: string | undefined, b: string | undefined): boolean =>
  rulesOf(a).family === rulesOf(b).family;
