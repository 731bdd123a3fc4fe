import type { DefinitionKind } from "../languages/shared/facts.ts";
import { type FileRole, roleOf } from "../syntax/file-role.ts";

export const ROLE_ORDER: readonly FileRole[] = ["source", "config", "example", "test", "docs", "vendored"];

export const roleOrder = (path: string): number => ROLE_ORDER.indexOf(roleOf(path));

/** Each path once, and otherwise in order. */
export function sourceFirst(paths: readonly string[]): Set<string> {
  return new Set([...paths.filter((path) => roleOf(path) === "source"), ...paths]);
}

/** The first number that differs decides. */
export function compareKeys(a: readonly number[], b: readonly number[]): number {
  return a.reduce((order, value, index) => order || value - (b[index] as number), 0);
}

/** Lower comes first: what holds code, then what holds a value, then what only groups others. */
export const KIND_ORDER: Record<DefinitionKind, number> = {
  class: 0,
  interface: 0,
  enum: 0,
  type: 0,
  table: 0,
  function: 0,
  macro: 0,
  method: 1,
  constant: 2,
  variable: 2,
  field: 3,
  module: 4,
  heading: 5,
};
