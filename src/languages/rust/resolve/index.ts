import type { ModuleFile } from "../../../graph/modules/layout.ts";
import type { Modules } from "../../../graph/modules/modules.ts";
import { valueless } from "../../../graph/trace/resolve/names.ts";
import { isValue, type Rules } from "../../shared/resolve/rules.ts";
import { isCrateRoot, RustResolver } from "./imports.ts";
import { library } from "./library.ts";
import { associatedType, fromTraits } from "./traits.ts";

function longestModule(modules: Modules, from: string, path: string): readonly ModuleFile[] {
  for (const segments = path.split("::"); segments.length > 0; segments.pop()) {
    const found = modules.resolve(from, segments.join("::"));
    if (found.length > 0) return found;
  }
  return [];
}

export const rust: Partial<Rules> = {
  imports: (around) => new RustResolver(around),
  resolvePath: longestModule,
  startsAt: (layout, path) => (isCrateRoot(layout, path) ? "a crate's root" : undefined),
  // `mod spawn;` beside `fn spawn`.
  isLesser: (_path, { kind }) => kind === "module",
  fits(declaration, space, isMember) {
    const { kind, isStatic } = declaration;
    if (space === "type") return !isValue(declaration);
    if (isMember && space === "call") return kind !== "variable" || isStatic === true;
    return kind !== "module";
  },
  isTyped: true,
  reexports: true,
  isolatesModules: true,
  macroSuffix: "!",
  unbound({ name, space, from }) {
    // An unknown first segment may be a crate.
    if (space !== "call" && from.modules.resolve(from.path, name).length > 0)
      return valueless({ kind: "package", from, source: name });
    // A variable that a macro declares.
    return space === "value" && /^[a-z_]/.test(name) ? [] : undefined;
  },
  overloads: "own",
  // Only the impls of a trait overload; other functions of one name are twins under `cfg`.
  areOverloads: (functions) => functions.some(({ file, scope }) => file.scope(scope)?.interfaces?.length),
  hasOutsideMembers: true,
  hasTraits: true,
  indexMethod: "index",
  extension: fromTraits,
  associatedType,
  library,
};
