import { type Lookup, meaningsOf } from "../../../graph/trace/resolve/names.ts";
import { names } from "../../shared/resolve/library.ts";
import { declarationsOf } from "../../shared/resolve/project-wide.ts";
import { isValue, type Rules } from "../../shared/resolve/rules.ts";
import type { Meaning } from "../../shared/resolve/values.ts";
import { NONE } from "../../shared/usage-form.ts";
import { GLOBAL_OBJECT } from "../grammars.ts";
import { JavaScriptResolver } from "./imports.ts";

/** What a script assigns to the global object. */
function published({ name, from }: Lookup): Meaning[] | undefined {
  const entities = declarationsOf(
    from,
    name,
    (definition) => definition.name === name && /^(?:window|globalThis)\./.test(definition.signature),
  );
  return entities.length > 0 ? [{ entities, isGuess: entities.length > 1 }] : undefined;
}

/** The component that an element's name is the selector of. Which modules declare and import it is not looked at. */
function selected({ name, from }: Lookup): Meaning[] | undefined {
  const { program, project, modules } = from;
  const paths = program
    .pathsMentioning(project, name)
    .filter((path) => modules.index.fileAt(path)?.language === "typescript");
  const found = program
    .filesAt(project, paths)
    .flatMap((file) => file.declaredIn(file.usage.exports, name))
    .flatMap(({ file, values }) => meaningsOf(file, values?.[0] ?? NONE));
  return found.length > 0 ? found : undefined;
}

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
  unbound: (lookup) => (lookup.name.includes("-") ? selected(lookup) : published(lookup)),
  qualified: (source, lookup) => (source === GLOBAL_OBJECT ? published(lookup) : undefined),
  hasOutsideMembers: true,
  mergesTypes: true,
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
