import { nearestTo, pathFrom } from "../../../base/folders.ts";
import { folderOf } from "../../../base/paths.ts";
import type { Layout } from "../../../graph/modules/layout.ts";
import type { Package } from "../../../graph/packages/package.ts";
import { upwardFrom } from "../../shared/resolve/by-path.ts";
import { names } from "../../shared/resolve/library.ts";
import { distinctFiles, firstFound, type Resolver, type Surroundings } from "../../shared/resolve/resolver.ts";
import type { Rules } from "../../shared/resolve/rules.ts";
import { atTopLevel, inOpenModules, inReopened, inUnopened, membersNamed, partsOf } from "./constants.ts";

const AUTOLOAD_ROOT = /(?:^|\/)app\/\w+\/(?:concerns\/)?$/;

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
  membersNamed,
  nested: (lookup, scope) => (/^[A-Z]/.test(lookup.name) ? inOpenModules(lookup, scope) : []),
  extension: inReopened,
  unbound: atTopLevel,
  qualified: (source, lookup) => (/^[A-Z]/.test(source) ? inUnopened(source, lookup) : undefined),
  partKey: (_path, { kind }) => (kind === "class" || kind === "module" ? "" : undefined),
  library: {
    universal: names("dup clone freeze tap"),
    keeping: names("dup clone freeze select reject filter compact sort sort_by reverse uniq to_a"),
    yielding: names("first last find detect pop shift fetch sample min_by max_by"),
    visiting: names(
      "each each_with_index map flat_map select reject filter find detect any? all? none? sort_by group_by",
    ),
    resultOf: ({ name, holder }) => (/^(?:dup|clone|freeze|tap)$/.test(name) ? { value: holder } : undefined),
  },
};
