import { folderOf } from "../../base/paths.ts";
import type { ApiRules } from "../language.ts";
import { readPackage } from "./api-package.ts";

const NAMED = /^\s*[\p{L}_][\p{L}\d_]*\s+(?=\S)/u;

/** `a, b int` becomes `int, int`: no caller can tell the names of parameters and results. */
function withoutNames(list: string): string {
  const parameters = list.split(",").filter((each) => each.trim() !== "");
  if (!parameters.some((each) => NAMED.test(each) && !/^\s*chan\b/.test(each))) return list;
  let type = "";
  const types = parameters.reverse().map((each) => {
    if (NAMED.test(each)) type = each.replace(NAMED, "");
    return type;
  });
  return types.reverse().join(",");
}

export const api: ApiRules = {
  moduleOf: folderOf,
  hasNoOverloads: true,
  readModule: readPackage,
  isPrivate: (path, header) => header?.package === "main" || /(?:^|\/)internal\//.test(path),
  isPublic: ({ name }) => name.split(".").every((segment) => /^\p{Lu}/u.test(segment)),
  essenceOf(signature) {
    let text = signature.replace(/(?<!= )`.*/, "").replace(/\binterface ?\{ ?\}/g, "any");
    // From the innermost list out. One that is done loses its commas and brackets, so that it is one word of the next.
    while (/\([^()]*\)/.test(text))
      text = text.replace(
        /\(([^()]*)\)\s*/,
        (_, list: string) => `⟨${withoutNames(list).replaceAll(",", ";").replace(/\s/g, "")}⟩`,
      );
    // One result needs no brackets.
    return text.replace(/⟩⟨([^;⟨⟩]*(?:⟨[^⟨⟩]*⟩[^;⟨⟩]*)*)⟩/g, "⟩$1");
  },
};
