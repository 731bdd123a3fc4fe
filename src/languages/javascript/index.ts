import type { Language } from "../language.ts";
import type { DeclarationSites } from "../shared/declaration-sites.ts";
import { api } from "./api.ts";
import { javascriptGrammar, tsxGrammar } from "./grammars.ts";
import { stackFrames } from "./stack-frames.ts";

const declarationSites: DeclarationSites = {
  sites: [
    {
      before:
        /\b(?:function[\s*]*|(?:class|interface|type|enum|const|let|var|using)\s+|(?:namespace|module)\s+["']?[\w.]*)$/,
    },
    {
      before:
        /(?:\b(?:abstract|accessor|async|declare|export|[gs]et|override|private|protected|public|readonly|static)|@[\w.]+)\s+#?$/,
    },
    { after: /^["'`]?\]?\s*[?!]?\s*(?::|=(?![=>]))|^["'`]?\]\s*\??[(<]|^["']\s*\??[(<{;]/ },
    { before: /(?:^|[\n{,;}*)])\s*[#"']?$/, after: /^["']?(?:\s*\??\s*[(<,;}]|[ \t]*(?:$|\r?\n|\/\/))/ },
  ],
  imports: /^import\s[\w\s,{}*$]+\bfrom\b/gm,
  nameCharacter: /[\w$]/,
};

/** What JavaScript, TypeScript and TSX have in common. */
export const ECMASCRIPT: Partial<Language> = {
  testFiles: /[._-](?:test|spec|cy|bench)(?:-d)?\.\w+$|^test\.\w+$/,
  api,
  declarationSites,
  impliedNames: new Map([["default", "module.exports"]]),
};

const FLOW = /^\W*@flow\b|^(?:import|export) type [\w{]/m;

export const javascript: Language = {
  ...ECMASCRIPT,
  id: "javascript",
  name: "JavaScript",
  stackFrames,
  extensions: [".js", ".jsx", ".mjs", ".cjs"],
  platform: "ecmascript",
  shebangs: ["node", "nodejs"],
  grammar: javascriptGrammar,
  // Flow's annotations are close enough to TypeScript's.
  read: (text) => ({ grammar: FLOW.test(text) ? tsxGrammar : javascriptGrammar, text }),
};
