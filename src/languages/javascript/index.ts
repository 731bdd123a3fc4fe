import type { Language } from "../language.ts";
import { javascriptGrammar, tsxGrammar } from "./grammars.ts";

export const TEST_FILES = /[._-](?:test|spec|cy|bench)(?:-d)?\.\w+$|^test\.\w+$/;
const FLOW = /^\W*@flow\b|^(?:import|export) type [\w{]/m;

export const javascript: Language = {
  id: "javascript",
  name: "JavaScript",
  extensions: [".js", ".jsx", ".mjs", ".cjs"],
  shebangs: ["node", "nodejs"],
  testFiles: TEST_FILES,
  grammar: javascriptGrammar,
  // Flow's annotations are close enough to TypeScript's.
  read: (text) => ({ grammar: FLOW.test(text) ? tsxGrammar : javascriptGrammar, text }),
};
