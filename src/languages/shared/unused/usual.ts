// The conventions that many languages share. A language's `unused/index.ts` gives the part that differs.
import { LOADED_BY_PLACE } from "../../../graph/deps/roots.ts";
import { roleOf } from "../../../syntax/file-role.ts";
import { isCallable } from "../facts.ts";
import { rulesOf } from "../resolve/all.ts";
import type { Codebase, Conventions } from "./conventions.ts";

/** Tools read what these files define, whatever it is called. */
const SETTINGS = /(?:^|\/)(?:settings|conf|config|setup|middleware)(?:\/[^/]+)?\.\w+$/;
/** A language or its standard library calls these on any object that has them. */
const CALLED_IMPLICITLY =
  /^__\w+__$|^__[a-z]\w*$|^operator|^~|^\[|^(?:constructor|init|deinit|initialize|subscript|toString|toJSON|valueOf|then|next|render|equals|hashCode|invoke|apply|call|each|to_\w+|method_missing|respond_to_missing\?|Dispose(?:Async)?|GetEnumerator|readObject|writeObject|readResolve|\W+)$/;
const PLAIN_BASE = /^(?:Enum|\w*(?:Error|Exception|Warning))$/;

export function usualConventions({ modules: { layout, index }, paths, unitsIn, isImported }: Codebase): Conventions {
  const hasMain = paths.some(
    (path) =>
      roleOf(path) === "source" && unitsIn(path).some(({ definition }) => /^[mM]ain$/.test(definition.shortName)),
  );
  return {
    // A project with no `main` is a library, and so is one of several packages.
    isPublic: ({ path, definition }) =>
      definition.exported && (!hasMain || /(?:^|\/)lib\//.test(path) || layout.packages.length > 1),
    isLoadedByPlace: (path) => LOADED_BY_PLACE.test(path),
    isReadByTools: ({ path, definition }) =>
      SETTINGS.test(path) &&
      (!isImported(path) || (!rulesOf(index.fileAt(path)?.language).isTyped && !isCallable(definition))),
    isCalledImplicitly: ({ definition: { shortName, signature } }) =>
      CALLED_IMPLICITLY.test(shortName) || /\boverride\b/.test(signature),
    baseMayUse: ({ name }) => !PLAIN_BASE.test(name),
  };
}
