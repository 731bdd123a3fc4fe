import { fileNameOf } from "../../base/paths.ts";
import { statementsIn } from "../javascript/angular-markup.ts";
import { typescriptGrammar } from "../javascript/grammars.ts";
import type { Language, Reading } from "../language.ts";
import { Translation } from "../shared/translation.ts";

/** Its names are members of the component in the script of the same name. */
function read(text: string, path: string): Reading {
  const code = new Translation(text);
  code.put(0, `(()=>{with(import(${JSON.stringify(`./${fileNameOf(path).replace(/\.html$/, "")}`)})){`);
  for (const [offset, statement] of statementsIn(text)) code.put(offset, statement);
  code.put(text.length, "}});");
  return { grammar: typescriptGrammar, text: code.toString(), isTranslated: true };
}

export const angular: Language = {
  id: "angular",
  name: "Angular template",
  extensions: [],
  claims: {
    extensions: [".html"],
    name: /\.component\.html$/,
    text: /\s(?:\([\w.]+\)|\*ng[A-Z]\w*|\[\(?[\w.]+\)?\])="|^[ \t]*@(?:if|for) \(/m,
  },
  isNamedByFile: true,
  grammar: typescriptGrammar,
  read,
};
