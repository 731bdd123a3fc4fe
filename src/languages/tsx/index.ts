import { tsxGrammar } from "../javascript/grammars.ts";
import { TEST_FILES } from "../javascript/index.ts";
import type { Language } from "../language.ts";

export const tsx: Language = {
  id: "tsx",
  name: "TSX",
  extensions: [".tsx"],
  testFiles: TEST_FILES,
  grammar: tsxGrammar,
};
