import { pathFrom } from "../../../base/folders.ts";
import { folderOf } from "../../../base/paths.ts";
import { nearestEndingIn, upwardFrom } from "../../shared/resolve/by-path.ts";
import type { Resolver, Surroundings } from "../../shared/resolve/resolver.ts";
import { DEFAULTS, type Rules } from "../../shared/resolve/rules.ts";
import { constant } from "../../shared/resolve/values.ts";
import { library } from "./library.ts";
import { areDistinct, atNamespaceLevel, inNamespace, redeclarations, SOURCE_FILE } from "./linkage.ts";
import { expand } from "./macros.ts";
import { operate } from "./operators.ts";

/** Shims and test doubles borrow these names, but are not what the name usually means. */
const SYSTEM_HEADER =
  /^(?:sys\/.*|(?:assert|ctype|dirent|errno|fcntl|float|inttypes|limits|locale|math|poll|pthread|signal|std\w+|strings?|time|unistd|wchar|windows)\.h|\w+)$/;
const HEADER_FILE = /\.h(?:h|pp|xx)?$/;

/** The include path is set by a build script, which is not run; so the usual folders are tried, then any. */
const cResolver = ({ layout }: Surroundings): Resolver => ({
  resolve(from, source) {
    if (SYSTEM_HEADER.test(source))
      return layout.located(layout.first([pathFrom(folderOf(from), source)].filter((path) => path !== from)));
    const usual = layout.first(upwardFrom(from, ["", "include", "inc", "src"], source));
    return layout.located(usual ?? nearestEndingIn(layout, from, source.replace(/^(?:\.\.?\/)+/, "")));
  },
});

export const c: Partial<Rules> = {
  family: "c",
  imports: cResolver,
  isTyped: true,
  hasOutsideMembers: true,
  global: atNamespaceLevel,
  qualified: inNamespace,
  redeclarations,
  areDistinct,
  operate,
  expand,
  // A macro may stand for a type.
  fits: (declaration, space, isMember) =>
    DEFAULTS.fits(declaration, space, isMember) ||
    (declaration.kind === "variable" && declaration.values !== undefined && declaration.modifiers?.[0] === "macro"),
  readAttribute: (held, { isConst }, { modifiers }) => (isConst && !modifiers ? constant(held) : held),
  library,
  // A macro outside a header is its file's own.
  isLinkable: (path, { kind, exported }) => !SOURCE_FILE.test(path) || (exported && kind !== "macro"),
  isLesser: (path, { name }, namesakes) =>
    HEADER_FILE.test(path) &&
    namesakes.some((other) => SOURCE_FILE.test(other.path) && `.${other.definition.name}`.endsWith(`.${name}`)),
  // One for each platform.
  partKey: (path, { exported, kind, name, signature }) =>
    exported && kind === "function" && name !== "main"
      ? `${folderOf(folderOf(path))} ${signature.replaceAll(" ", "")}`
      : undefined,
};
