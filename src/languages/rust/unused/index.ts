import { fileNameOf } from "../../../base/paths.ts";
import type { Codebase, Conventions } from "../../shared/unused/conventions.ts";

export function rustConventions(_: Codebase, usual: Conventions): Partial<Conventions> {
  return {
    isPublic: (unit) => usual.isPublic(unit) || (unit.definition.exported && fileNameOf(unit.path) === "lib.rs"),
  };
}
