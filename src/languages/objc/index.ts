import wasm from "../../../assets/packed/grammars/objc.wasm.gz" with { type: "file" };
import { cGrammar, MAIN_FUNCTION, TEST_FILES } from "../c/grammars.ts";
import { flattenConditionals } from "../c/preprocessor.ts";
import type { Language } from "../language.ts";
import { blank } from "../shared/source-text.ts";
import query from "./definitions.scm" with { type: "text" };

export const OBJECTIVE_C = /^[ \t]*(?:@(?:interface|implementation|protocol|import)\b|#\s*import\s*["<].*\.h[">])/m;

/** `typedef NS_ENUM(NSInteger, Kind)` is `enum Kind`, and the type of a block is read as that of a function. */
const prepare = (text: string): string =>
  flattenConditionals(text)
    .replace(/^(typedef\b[^(;\n]*\(\s*)\^/gm, "$1*")
    .replace(
      /typedef\s+NS_(?:\w+_)?(?:ENUM|OPTIONS)\s*\([^,()]*,(\s*\w+\s*)\)/g,
      (whole, name) => `enum${blank(whole.slice(4, -name.length - 1))}${name} `,
    );

export const objc: Language = {
  id: "objc",
  name: "Objective-C",
  extensions: [".mm"],
  // MATLAB has the same extension.
  claims: { extensions: [".m"], text: /^[ \t]*(?:@(?:interface|implementation|import)\b|#\s*(?:import|include)\b)/m },
  testFiles: TEST_FILES,
  grammar: {
    ...cGrammar,
    wasm,
    query: query + cGrammar.query,
    usage: undefined,
    prepare,
    flatBlock: { open: /^@(?:interface|implementation|protocol)\b[^;]*$/, close: /^@end\b/ },
    // The macros with which Apple's headers annotate declarations.
    unsupported:
      /\b(?:NS_(?!ENUM|OPTIONS)|(?:[A-Z]+_)?API_(?=[A-Z])|UI_APPEARANCE|DEPRECATED_|FOUNDATION_EX)[A-Z_]*(?:\((?:[^()]|\([^()]*\))*\))?/g,
  },
  main: { line: MAIN_FUNCTION, paths: /\.mm?$/ },
};
