import type { Language } from "../language.ts";
import { blanking, STRING, TRIPLE_QUOTED } from "../shared/bare-code.ts";
import { scanned } from "../shared/scan.ts";

export const graphql: Language = {
  id: "graphql",
  name: "GraphQL",
  extensions: [".graphql", ".graphqls", ".gql"],
  ...scanned(blanking(TRIPLE_QUOTED, STRING, "#.*"), [
    { pattern: /^[ \t]*(?:extend +)?(?:type|input) +(?<name>\w+)/dgm, kind: "class" },
    { pattern: /^[ \t]*(?:extend +)?interface +(?<name>\w+)/dgm, kind: "interface" },
    { pattern: /^[ \t]*(?:extend +)?enum +(?<name>\w+)/dgm, kind: "enum" },
    { pattern: /^[ \t]*(?:union +|scalar +|directive +@)(?<name>\w+)/dgm, kind: "type" },
    { pattern: /^[ \t]*(?:query|mutation|subscription|fragment) +(?<name>\w+)/dgm, kind: "function" },
    { pattern: /(?<![\w@$])(?<name>\w+)(?=\s*[(:])(?![^(){}]*\))/dg, kind: "field", within: ["class", "interface"] },
    { pattern: /(?<![\w@])(?<name>[A-Za-z_]\w*)(?![^(){}]*\))/dg, kind: "constant", within: ["enum"] },
  ]),
};
