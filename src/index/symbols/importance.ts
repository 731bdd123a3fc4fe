import type { DefinitionKind } from "../../syntax/facts.ts";
import type { FileRole } from "../../syntax/file-role.ts";

export const ROLE_ORDER: readonly FileRole[] = ["source", "config", "example", "test", "docs", "vendored"];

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
