import type { ApiRules, Declaration } from "../language.ts";

const DEFAULT_EXPORT = /^export (?:default\b|\{[^}]*\bdefault *[,}])/;

const defaultLineOf = ([first]: Declaration[]): number =>
  first?.lines.findIndex((line) => DEFAULT_EXPORT.test(line)) ?? -1;

export const api: ApiRules = {
  // `export default value` defines nothing, yet its importers break when it goes.
  readModule(own, other) {
    const [[first], line] = [own, defaultLineOf(own) + 1];
    const isDefined = own.some(({ definition }) => definition.line === line);
    if (!first || line === 0 || isDefined || other.length === 0 || defaultLineOf(other) >= 0) return own;
    const signature = (first.lines[line - 1] as string).trim();
    const definition = {
      name: "default",
      shortName: "default",
      kind: "constant",
      line,
      start: line,
      end: line,
      signature,
      parent: -1,
      exported: true,
    } as const;
    return [...own, { ...first, definition, signature, head: signature, bases: [], isPublic: true }];
  },
};
