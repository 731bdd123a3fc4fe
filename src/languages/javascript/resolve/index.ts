import { names } from "../../shared/resolve/library.ts";
import { isValue, type Rules } from "../../shared/resolve/rules.ts";
import { JavaScriptResolver } from "./imports.ts";

export const javascript: Partial<Rules> = {
  family: "javascript",
  imports: (around) => new JavaScriptResolver(around),
  runsNoMain: true,
  fits(declaration, space) {
    const { kind, isAbstract } = declaration;
    if (space === "type") return !isValue(declaration);
    return kind !== "alias" && kind !== "generic" && !(kind === "type" && isAbstract);
  },
  reexports: true,
  hasDefaultExports: true,
  hasGlobals: true,
  hasOutsideMembers: true,
  mergesTypes: "scope",
  constructorName: "constructor",
  library: {
    wrappers: names("Promise PromiseLike Awaitable"),
    keeping: names("filter reverse toReversed sort toSorted slice concat toArray take clone"),
    yielding: names("get at pop shift find findLast next first last peek"),
    visiting: names("forEach map flatMap filter find findIndex findLast some every sort toSorted then"),
    mapping: names("map"),
    flatMapping: names("flatMap"),
    keys: names("keys"),
    values: names("values"),
    entries: names("entries"),
    collecting: names("from"),
    passing: names("freeze memoize useCallback"),
  },
};
