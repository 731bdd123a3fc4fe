import { DOLLAR_INTERPOLATION, type Language } from "../language.ts";
import { blanking, COMMENT, STRING, TRIPLE_QUOTED } from "../shared/bare-code.ts";
import { scanned } from "../shared/scan.ts";

export const groovy: Language = {
  id: "groovy",
  name: "Groovy",
  extensions: [".groovy", ".gvy"],
  platform: "jvm",
  lexicon: { interpolation: DOLLAR_INTERPOLATION },
  fileNames: ["Jenkinsfile"],
  shebangs: ["groovy"],
  testFiles: /(?:Tests?|Spec)\.groovy$/,
  ...scanned(blanking(COMMENT, TRIPLE_QUOTED, "'''[^]*?'''", STRING, String.raw`'(?:[^'\\\n]|\\.)*'`), [
    { pattern: /^[ \t]*(?:@?\w+ +)*(?:class|record) +(?<name>\w+)/dgm, kind: "class" },
    { pattern: /^[ \t]*(?:@?\w+ +)*@?(?:interface|trait) +(?<name>\w+)/dgm, kind: "interface" },
    { pattern: /^[ \t]*(?:@?\w+ +)*enum +(?<name>\w+)/dgm, kind: "enum" },
    {
      pattern:
        /^[ \t]*(?:[\w.<>[\],?]+ +)*(?:def|void|static|private|protected|public|int|long|boolean|double|[A-Z][\w.]*(?:<.*>)?(?:\[\])?) +(?<name>\w+)(?= *\()(?<!\b(?:new|return|throw|assert|else) .*)/dgm,
      kind: "function",
    },
    { pattern: /^[ \t]*(?<name>[A-Z]\w*)(?= *\(.*\) *\{)/dgm, kind: "method", within: ["class", "enum"] },
    {
      pattern: /^[ \t]*(?:[\w.<>[\],?]+ +)+(?<name>\w+)(?= *(?:=|;|$))/dgm,
      kind: "field",
      within: ["class", "interface"],
    },
    { pattern: /(?<=[{,]\s*)(?<name>[A-Z][A-Z\d_]*)\b/dg, kind: "constant", within: ["enum"] },
  ]),
};
