import { GoResolver } from "../go/imports.ts";
import type { LanguageId } from "../ids.ts";
import { JavaScriptResolver } from "../javascript/imports.ts";
import { PhpResolver } from "../php/imports.ts";
import { PythonResolver } from "../python/imports.ts";
import { RustResolver } from "../rust/imports.ts";
import * as byPath from "./by-path.ts";
import { CSharpResolver, JvmResolver } from "./namespaced.ts";
import type { MakeResolver } from "./resolver.ts";

const javascript: MakeResolver = (around) => new JavaScriptResolver(around);
const jvm: MakeResolver = (around) => new JvmResolver(around);

/** Kept out of the languages' records, which every process loads. */
export const RESOLVERS: Record<LanguageId, MakeResolver | undefined> = {
  bash: byPath.shellResolver,
  c: byPath.cResolver,
  cpp: byPath.cResolver,
  csharp: (around) => new CSharpResolver(around),
  dart: byPath.dartResolver,
  elixir: byPath.elixirResolver,
  go: (around) => new GoResolver(around),
  haskell: byPath.haskellResolver,
  hcl: byPath.terraformResolver,
  java: jvm,
  javascript,
  kotlin: jvm,
  lua: byPath.luaResolver,
  markdown: undefined,
  php: (around) => new PhpResolver(around),
  python: (around) => new PythonResolver(around),
  ruby: byPath.rubyResolver,
  rust: (around) => new RustResolver(around),
  scala: jvm,
  sql: undefined,
  svelte: javascript,
  swift: byPath.swiftResolver,
  tsx: javascript,
  typescript: javascript,
  vue: javascript,
  zig: byPath.zigResolver,
};
