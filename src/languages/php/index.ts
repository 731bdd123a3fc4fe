import wasm from "../../../assets/packed/grammars/php.wasm.gz" with { type: "file" };
import { isNotPrivate, type Language } from "../language.ts";
import { blanking, COMMENT, SINGLE_QUOTED, STRING } from "../shared/bare-code.ts";
import branches from "./branches.scm" with { type: "text" };
import query from "./definitions.scm" with { type: "text" };
import { stackFrames } from "./stack-frames.ts";

/** The last string literal of a `require`, which is the file in `__DIR__ . '/a.php'`; or the name after `use`. */
function splitImport(written: string): string[] {
  if (/^[\p{L}\p{M}\p{N}_\\]+$/u.test(written)) return [written];
  return [/["']([^"']*)["'][\s)]*$/.exec(written)?.[1] ?? ""];
}

export const php: Language = {
  id: "php",
  name: "PHP",
  stackFrames,
  extensions: [".php", ".phtml", ".php3", ".php4", ".php5", ".php7", ".php8"],
  lexicon: { joinsWithDot: true, isTypeFirst: true, interpolation: /\{(\$[^{}]*)\}|(\$[A-Za-z_]\w*(?:->\w+)?)/g },
  claims: { extensions: [".inc", ".module", ".install", ".theme", ".profile", ".engine"], text: /^\s*<\?php\b/ },
  shebangs: ["php"],
  testFiles: /Test\.php$/,
  grammar: {
    wasm,
    query,
    branches,
    usage: async () => (await import("./usage.ts")).phpReaders,
    comments: { line: ["//", "#"], block: ["/*", "*/"] },
    openingTag: /^<\?php\b/,
    splitImport,
    isExported: isNotPrivate,
  },
  bareCode: blanking(COMMENT, String.raw`#(?!\[).*`, STRING, SINGLE_QUOTED),
  links: { seesSiblings: true },
};
