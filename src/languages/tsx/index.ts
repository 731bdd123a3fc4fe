import { tsxGrammar } from "../javascript/grammars.ts";
import { ECMASCRIPT } from "../javascript/index.ts";
import type { Language } from "../language.ts";

export const tsx: Language = {
  ...ECMASCRIPT,
  id: "tsx",
  name: "TSX",
  extensions: [".tsx"],
  platform: "ecmascript",
  grammar: tsxGrammar,
};
