import { isBuiltin } from "node:module";
import { extname } from "node:path";
import { nearestTo, pathFrom } from "../../../base/folders.ts";
import { folderOf, isInside } from "../../../base/paths.ts";
import type { ModuleFile } from "../../../graph/modules/layout.ts";
import type { Package } from "../../../graph/packages/package.ts";
import { tableAt, textsOf } from "../../../workspace/manifest-formats/manifest.ts";
import { distinctFiles, firstFound, type Resolver, type Surroundings } from "../../shared/resolve/resolver.ts";
import { mappedTargets, matchPattern, packageEntry, scriptAt, sourceBehind } from "./npm-entries.ts";
import { Tsconfigs } from "./tsconfig.ts";

/** Aliases that frameworks set in a config which is a program, or is generated. No package can have these names. */
const CONVENTIONAL_ALIASES: Record<string, string[]> = {
  "@/*": ["src/*", "*", "app/*"],
  "~/*": ["src/*", "app/*", "*"],
  $lib: ["src/lib"],
  "$lib/*": ["src/lib/*"],
};

export class JavaScriptResolver implements Resolver {
  private readonly members: Map<string | undefined, Package[]>;

  constructor(private readonly around: Surroundings) {
    this.members = Map.groupBy(around.layout.packagesIn("npm"), ({ name }) => name);
  }

  resolve(from: string, written: string): ModuleFile[] {
    const { layout } = this.around;
    const source = written.replace(/\?.*/s, "");
    if (/^[./].*\*/.test(source)) {
      const root = source.startsWith("/") ? layout.packagesAround(folderOf(from), "npm")[0]?.folder : folderOf(from);
      const glob = new Bun.Glob(pathFrom(root ?? "", source.replace(/^\//, "")));
      return layout.located(layout.paths.filter((path) => path !== from && glob.match(path)));
    }
    if (/^\.\.?(?:\/|$)/.test(source)) return layout.located(this.relative(from, source));
    const aliased = this.aliased(from, source);
    return aliased === undefined ? this.inPackage(from, source) : layout.located(aliased);
  }

  scopeOf(path: string): string {
    const config = this.around.tsconfigs.governing(folderOf(path), path);
    return `${folderOf(path)}\0${config.path}\0${extname(path)}`;
  }

  private fileAt(from: string, path: string): string | undefined {
    const { layout, tsconfigs } = this.around;
    const script = scriptAt(layout, path, /\.[cm]?tsx?$/.test(from));
    const folder = pathFrom("", path);
    if (!layout.has(pathFrom(folder, "package.json")) || (script && !isInside(folder, script))) return script;
    const [found] = layout.packagesAround(folder, "npm");
    const config = tsconfigs.governing(folder);
    return (found?.folder === folder ? packageEntry(layout, found, ".", config) : undefined) ?? script;
  }

  private relative(from: string, source: string): string | undefined {
    const path = pathFrom(folderOf(from), source);
    const found = this.fileAt(from, /(?:^|\/)\.{0,2}$/.test(source) ? `${path}/` : path);
    if (found !== undefined) return found;
    const { rootDirs = [] } = this.around.tsconfigs.governing(folderOf(from), from);
    const root = rootDirs.find((folder) => isInside(folder, path));
    if (root === undefined) return undefined;
    return firstFound(rootDirs, (other) => this.fileAt(from, pathFrom(other, path.slice(root.length))));
  }

  /** By `paths`, `baseUrl`, the package's `imports`, or convention. */
  private aliased(from: string, source: string): string | undefined {
    const { layout, tsconfigs } = this.around;
    const config = tsconfigs.governing(folderOf(from), from);
    const [own] = layout.packagesAround(folderOf(from), "npm");
    const match = matchPattern(config.paths?.patterns ?? {}, source);
    const candidates = [
      ...textsOf(match?.value).map((target) => Tsconfigs.target(config, target.split("*").join(match?.star))),
      ...(config.baseUrl === undefined ? [] : [pathFrom(config.baseUrl, source)]),
      ...(match ? [] : mappedTargets(CONVENTIONAL_ALIASES, source).map((path) => pathFrom(own?.folder ?? "", path))),
    ];
    const imported = mappedTargets(tableAt(own?.imports), source).filter((target) => target.startsWith("."));
    return (
      firstFound(candidates, (path) => this.fileAt(from, path)) ??
      firstFound(imported, (target) => sourceBehind(layout, own?.folder ?? "", target, config))
    );
  }

  private inPackage(from: string, source: string): ModuleFile[] {
    const { layout, tsconfigs, dependenciesIn } = this.around;
    const [, name = "", rest = ""] = /^((?:@[^/]+\/)?[^/]+)(.*)/.exec(source) ?? [];
    const requirement = layout
      .packagesAround(folderOf(from), "npm")
      .flatMap(({ requires }) => requires)
      .find((required) => (required.alias ?? required.name) === name);
    if (!requirement && isBuiltin(source)) return [];

    const isOtherRelease = requirement?.alias !== undefined && !requirement.fromSource;
    const members = (isOtherRelease ? [] : (this.members.get(requirement?.name ?? name) ?? [])).filter(
      // A fixture may borrow any name, so it counts only where it is asked for by source.
      ({ isAuxiliary, folder }) => !isAuxiliary || requirement?.fromSource || isInside(folder, from),
    );
    const [member] = nearestTo(from, members, ({ folder }) => folder);
    if (member) return layout.located(packageEntry(layout, member, `.${rest}`, tsconfigs.governing(member.folder)));

    return distinctFiles(
      dependenciesIn("npm")
        .filter((link) => (link.requirement.alias ?? link.requirement.name) === name)
        .flatMap((link) => link.layout.located(packageEntry(link.layout, link.to, `.${rest}`))),
    );
  }
}
