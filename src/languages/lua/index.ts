import wasm from "../../../assets/packed/grammars/lua.wasm.gz" with { type: "file" };
import type { Language } from "../language.ts";
import { unquote } from "../shared/names.ts";
import branches from "./branches.scm" with { type: "text" };
import query from "./definitions.scm" with { type: "text" };

export const lua: Language = {
  id: "lua",
  name: "Lua",
  extensions: [".lua"],
  shebangs: ["lua", "luajit"],
  testFiles: /_(?:spec|test)\.lua$|^test_/,
  grammar: {
    wasm,
    query,
    usage: async () => (await import("./usage.ts")).luaReaders,
    branches,
    comments: { line: ["--"], block: ["--[[", "]]"] },
    wrappers: ["variable_declaration"],
    splitName: (written) => (written.match(/"[^"]*"|'[^']*'|[^\s.:[\]]+/g) ?? []).map(unquote),
    isExported: ({ head }) => !head.startsWith("local"),
  },
};
