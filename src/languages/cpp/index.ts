import { cppGrammar, MAIN_FUNCTION, TEST_FILES } from "../c/grammars.ts";
import type { Language } from "../language.ts";

export const cpp: Language = {
  id: "cpp",
  name: "C++",
  extensions: [
    ".cpp",
    ".cc",
    ".cxx",
    ".c++",
    ".hpp",
    ".hh",
    ".hxx",
    ".h++",
    ".ipp",
    ".inl",
    ".tpp",
    ".tcc",
    ".txx",
    ".cppm",
    ".ixx",
    ".ino",
    ".cu",
    ".cuh",
  ],
  lexicon: { isTypeFirst: true, joinsLiterals: true },
  testFiles: TEST_FILES,
  grammar: cppGrammar,
  main: { line: MAIN_FUNCTION, paths: /\.(?:cc|cpp|cxx)$/ },
};
