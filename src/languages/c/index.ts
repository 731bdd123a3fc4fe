import { cpp } from "../cpp/index.ts";
import type { Language } from "../language.ts";
import { OBJECTIVE_C, objc } from "../objc/index.ts";
import { cGrammar, MAIN_FUNCTION, TEST_FILES } from "./grammars.ts";
import { codeOnly } from "./preprocessor.ts";

const ONLY_IN_CPP =
  /^[ \t]*(?:template\s*<|namespace\b[\w: ]*\s*\{|using\s+\w|class\s+\w[^;=\n]*[\n{;]|(?:public|private|protected)\s*:|(?:virtual|explicit) +[\w~].*\()|\w::[\w~]|\) const\s*[{;]/m;

export const c: Language = {
  id: "c",
  name: "C",
  extensions: [".c", ".h"],
  lexicon: { isTypeFirst: true, joinsLiterals: true },
  testFiles: TEST_FILES,
  grammar: cGrammar,
  dialect: (text) => (OBJECTIVE_C.test(text) ? objc : ONLY_IN_CPP.test(codeOnly(text)) ? cpp : c),
  main: { line: MAIN_FUNCTION, paths: /\.c$/ },
};
