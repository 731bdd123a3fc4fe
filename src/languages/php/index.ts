import wasm from "../../../assets/packed/grammars/php.wasm.gz" with { type: "file" };
import { isNotPrivate, type Language } from "../language.ts";
import query from "./definitions.scm" with { type: "text" };

/** The last string literal of a `require`, which is the file in `__DIR__ . '/a.php'`; or the name after `use`. */
function splitImport(written: string): string[] {
  if (/^[\p{L}\p{M}\p{N}_\\]+$/u.test(written)) return [written];
  return [/["']([^"']*)["'][\s)]*$/.exec(written)?.[1] ?? ""];
}

export const php: Language = {
  id: "php",
  name: "PHP",
  extensions: [".php", ".phtml"],
  shebangs: ["php"],
  testFiles: /Test\.php$/,
  grammar: {
    id: "php",
    wasm,
    query,
    comments: { line: ["//", "#"], block: ["/*", "*/"] },
    splitImport,
    isExported: isNotPrivate,
  },
};
