import type { Language } from "../language.ts";
import { blanking, COMMENT, STRING } from "../shared/bare-code.ts";
import { scanned } from "../shared/scan.ts";

export const protobuf: Language = {
  id: "protobuf",
  name: "Protobuf",
  extensions: [".proto"],
  ...scanned(blanking(COMMENT, STRING), [
    { pattern: /\bmessage\s+(?<name>\w+)(?=\s*\{)/dg, kind: "class" },
    { pattern: /\benum\s+(?<name>\w+)(?=\s*\{)/dg, kind: "enum" },
    { pattern: /\bservice\s+(?<name>\w+)(?=\s*\{)/dg, kind: "interface" },
    { pattern: /\brpc\s+(?<name>\w+)(?=\s*\()/dg, kind: "method" },
    { pattern: /\b(?<name>\w+)(?=\s*=\s*-?\d)(?<!option \w+)/dg, kind: "constant", within: ["enum"] },
    {
      pattern:
        /(?<![\w.])(?!option\b)(?:(?:repeated|optional|required) +)?(?:map *<[^>\n]*>|[\w.]+) +(?<name>\w+)(?=\s*=\s*\d)/dg,
      kind: "field",
    },
  ]),
};
