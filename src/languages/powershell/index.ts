import type { Language } from "../language.ts";
import { blanking } from "../shared/bare-code.ts";
import { scanned } from "../shared/scan.ts";

export const powershell: Language = {
  id: "powershell",
  name: "PowerShell",
  extensions: [".ps1", ".psm1"],
  shebangs: ["pwsh"],
  testFiles: /\.Tests\.ps1$/i,
  ...scanned(blanking("<#[^]*?#>", String.raw`@["']\n[^]*?\n["']@`, '"(?:[^"`]|`[^])*"', "'[^']*'", "#.*"), [
    {
      pattern:
        /(?<![\w$-])(?:function|filter|workflow)\s+(?:(?:global|script|local|private):)?(?<name>[\w.-]+)(?=\s*[({])/dgi,
      kind: "function",
    },
    { pattern: /^[ \t]*class\s+(?<name>\w+)/dgim, kind: "class" },
    { pattern: /^[ \t]*(?:\[\w+\(\)\] *)?enum\s+(?<name>\w+)/dgim, kind: "enum" },
    {
      pattern: /(?:\[[\w.[\]]+\] *)?(?<![\w$.:[])(?<name>\w+)(?= *\([^\n]*\)\s*[{:])/dg,
      kind: "method",
      within: ["class"],
    },
    { pattern: /(?:\[[\w.[\]]+\] *)?\$(?<name>\w+)(?= *(?:[=;]|$))/dgm, kind: "field", within: ["class"] },
    { pattern: /\b(?<name>[A-Za-z_]\w*)/dg, kind: "constant", within: ["enum"] },
    { pattern: /^\$(?:\w+:)?(?<name>\w+)(?= *=)/dgm, kind: "variable" },
  ]),
};
