import { nearestTo, pathFrom } from "../../../base/folders.ts";
import { folderOf } from "../../../base/paths.ts";
import type { Layout } from "../../../graph/modules/layout.ts";
import type { Package } from "../../../graph/packages/package.ts";
import { upwardFrom } from "../../shared/resolve/by-path.ts";
import { names } from "../../shared/resolve/library.ts";
import { distinctFiles, firstFound, type Resolver, type Surroundings } from "../../shared/resolve/resolver.ts";
import type { Rules } from "../../shared/resolve/rules.ts";
import { external } from "../../shared/resolve/values.ts";
import { atTopLevel, inOpenModules, inReopened, inUnopened, membersNamed, partsOf } from "./constants.ts";
import { mayBeMixedIn, prependedTo } from "./mixins.ts";
import { STANDARD } from "./standard.ts";

const AUTOLOAD_ROOT = /(?:^|\/)app\/\w+\/(?:concerns\/)?$/;

const VISITING =
  names(`each each_value each_with_index each_with_object reverse_each map map! collect flat_map filter_map
  select select! reject reject! filter find detect any? all? none? count sum sort sort! sort_by min_by max_by group_by partition`);
const PAIRING = names("each each_pair map select reject inject reduce sort sort!");

/** Rails loads `Admin::UserMailer` from `app/<any>/admin/user_mailer.rb`, with no `require`. */
function autoloaded(layout: Layout, from: string, constant: string): string[] {
  const words = constant.replace(/^::/, "").replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, "_");
  for (const segments = words.toLowerCase().split("::"); segments.length > 0; segments.pop()) {
    const tail = `${segments.join("/")}.rb`;
    const found = layout.endingIn(tail).filter((path) => AUTOLOAD_ROOT.test(path.slice(0, -tail.length)));
    if (found.length > 0) return nearestTo(from, found, folderOf);
  }
  return [];
}

const rubyResolver = ({ layout, dependenciesIn }: Surroundings): Resolver => ({
  resolve(from, source) {
    if (/^(?:::)?[A-Z][\w:]*$/.test(source)) return layout.located(autoloaded(layout, from, source));
    const file = source.endsWith(".rb") ? source : `${source}.rb`;
    const inGem = (holder: Layout, { folder, sourceRoots = [] }: Package): string | undefined =>
      holder.first(sourceRoots.map((root) => pathFrom(folder, root.folder, file)));
    const beside = layout.first([pathFrom(folderOf(from), file)].filter((path) => path !== from));
    const onLoadPath = source.startsWith(".")
      ? undefined
      : (layout.first(upwardFrom(from, ["lib", "spec", "test"], file)) ??
        firstFound(layout.packagesIn("gem"), (gem) => inGem(layout, gem)));
    const own = beside ?? onLoadPath;
    if (own) return layout.located(own);
    return distinctFiles(dependenciesIn("gem").flatMap((link) => link.layout.located(inGem(link.layout, link.to))));
  },
});

export const ruby: Partial<Rules> = {
  imports: rubyResolver,
  fits: ({ kind, name }, space) => (kind === "function" ? space === "call" : space !== "call" || /^[A-Z]/.test(name)),
  assignmentDeclares: true,
  callsMethodsBare: true,
  separatesStatics: true,
  dispatchesWidely: true,
  includesNest: true,
  constructorName: "initialize",
  callMethod: "call",
  indexMethod: "[]",
  partsOf,
  mayBeMixedIn,
  prependedTo,
  membersNamed,
  nested: (lookup, scope) => (/^[A-Z]/.test(lookup.name) ? inOpenModules(lookup, scope) : []),
  extension: inReopened,
  unbound: atTopLevel,
  qualified: (source, lookup) => (/^[A-Z]/.test(source) ? inUnopened(source, lookup) : undefined),
  partKey: (_path, { kind }) => (kind === "class" || kind === "module" ? "" : undefined),
  library: {
    universal: names("dup clone freeze tap"),
    keeping: names(
      "dup clone freeze select reject filter compact sort sort_by reverse uniq to_a values merge take drop",
    ),
    yielding: names("first last find detect pop shift fetch delete sample min_by max_by"),
    visiting: VISITING,
    mapping: names("map map! collect filter_map"),
    folding: names("inject reduce"),
    collecting: names("Array"),
    respelling: names("to_s to_sym downcase upcase freeze"),
    standard: STANDARD,
    raising: names("raise fail"),
    itemsVisited(file, [, callee], position) {
      const named = file.expr(callee);
      if (named?.[0] !== "member") return undefined;
      // The second parameter is a hash's value, the thing that is folded in, or the other one of a comparison.
      const isItem = position === 0 ? VISITING.has(named[1]) : position === 1 && PAIRING.has(named[1]);
      return isItem ? named[4] : undefined;
    },
    callbackOf: ({ name, args }, method) =>
      name === "Hash" && VISITING.has(method)
        ? external("Func", ...args.slice(Number(method === "each_value")))
        : undefined,
    resultOf: ({ name, holder }) => (/^(?:dup|clone|freeze|tap)$/.test(name) ? { value: holder } : undefined),
  },
};
