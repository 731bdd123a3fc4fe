import type { Language } from "../language.ts";
import { blanking } from "../shared/bare-code.ts";
import { scanned } from "../shared/scan.ts";

export const perl: Language = {
  id: "perl",
  name: "Perl",
  extensions: [".pl", ".pm"],
  claims: { extensions: [".t"], text: /^use (?:strict|Test)/m },
  shebangs: ["perl"],
  testFiles: /\.t$/,
  ...scanned(
    blanking(
      String.raw`(?<![^\n])=[a-z][^]*?(?:\n=cut|$(?![^]))`,
      String.raw`\n__(?:END|DATA)__\n[^]*`,
      String.raw`(?<![$\\])"(?:[^"\\\n]|\\.)*"`,
      String.raw`(?<![\w$\\])'(?:[^'\\\n]|\\.)*'`,
      String.raw`(?<![^\s;])#.*`,
      String.raw`\\[{}]`,
    ),
    [
      {
        pattern: /(?<![^\s;{}])package\s+(?<holder>(?:\w+::)*)(?<name>\w+)(?=\s*[;{v\d])/dg,
        kind: "module",
        isNamespace: true,
      },
      { pattern: /(?<![^\s;{}])sub\s+(?<holder>(?:\w+::)*)(?<name>\w+)(?=\s*[({:;])/dg, kind: "function" },
      { pattern: /\buse\s+constant\s+(?<name>\w+)/dg, kind: "constant" },
      { pattern: /\b(?<name>\w+)(?=\s*=>)(?<=use\s+constant\s*\{[^{}]{0,4000})/dg, kind: "constant" },
      { pattern: /^our\s+[$@%](?<name>\w+)/dgm, kind: "variable" },
    ],
  ),
};
