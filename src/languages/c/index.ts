import { cpp } from "../cpp/index.ts";
import type { Language } from "../language.ts";
import { cGrammar, MAIN_FUNCTION, TEST_FILES } from "./grammars.ts";
import { codeOnly } from "./preprocessor.ts";

const ONLY_IN_CPP =
  /^[ \t]*(?:template\s*<|namespace\b[\w: ]*\s*\{|using\s+\w|class\s+\w[^;=\n]*[\n{;]|(?:public|private|protected)\s*:)|\w::[\w~]/m;

export const c: Language = {
  id: "c",
  name: "C",
  extensions: [".c", ".h"],
  testFiles: TEST_FILES,
  grammar: cGrammar,
  dialect: (text) => (ONLY_IN_CPP.test(codeOnly(text)) ? cpp : c),
  // Objective-C has no record, and starts a program in the same way.
  main: { line: MAIN_FUNCTION, paths: /\.[cm]$/ },
};
