import type { ApiRules } from "../language.ts";

const PIECES = /\bLiteral\[[^\]]*\]|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|->|[\s\S]/g;

/** An annotation means the same with and without quotes. A default value and a `Literal` do not. */
function withBareAnnotations(signature: string): string {
  const listDepth = /^(?:async )?def /.test(signature) ? 1 : 0;
  let [depth, isAnnotation, isValue] = [0, false, false];
  return signature.replace(PIECES, (piece) => {
    if (/^["']./.test(piece)) return isAnnotation ? piece.slice(1, -1) : piece;
    if ("([{".includes(piece)) depth++;
    else if (")]}".includes(piece)) depth--;
    else if (piece === "->") isAnnotation = true;
    else if (depth === listDepth && piece === ":") isAnnotation = !isValue;
    else if (depth === listDepth && (piece === "=" || (piece === "," && depth > 0)))
      [isAnnotation, isValue] = [false, piece === "="];
    return piece;
  });
}

export const api: ApiRules = {
  // What a private module defines is offered by its package, if at all. `src` is no part of an import.
  moduleOf: (path) => path.replace(/^src\/|(?:\/_[^/]*)?\.py[iw]?$/g, ""),
  hasNoOverloads: true,
  hasOneValuePerName: true,
  isPublic: ({ shortName }) => !/^__(?:all|slots)__$/.test(shortName),
  essenceOf: (signature) => {
    // The commas of a result's annotation part no parameters.
    const [head = "", ...result] = signature.split(/\) ?->/);
    if (result.length === 0) return withBareAnnotations(head);
    return `${withBareAnnotations(head)})${withBareAnnotations(`->${result.join(")->")}`)}`;
  },
};
