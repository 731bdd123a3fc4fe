// Works out one file's links. Those into a package need the names that its files offer, which is most of the cost, so
// they are left for when that package is asked about.
import { sameItems } from "../../base/derived.ts";
import { pathFrom } from "../../base/folders.ts";
import { Lru } from "../../base/lru.ts";
import { folderOf } from "../../base/paths.ts";
import type { Content } from "../../index/content.ts";
import type { ProjectIndex } from "../../index/project-index.ts";
import { languageById } from "../../languages/index.ts";
import type { FileFacts } from "../../languages/shared/facts.ts";
import type { Links, PathUse } from "../../languages/shared/links.ts";
import { rulesOf } from "../../languages/shared/resolve/all.ts";
import type { Dependency, Surroundings } from "../../languages/shared/resolve/resolver.ts";
import type { ModuleFile } from "../modules/layout.ts";
import type { Modules } from "../modules/modules.ts";
import type { FileLink } from "./link.ts";
import { firstInEachFile, Offers, ownNames, withinReach } from "./offered-names.ts";

const OFFERS_KEPT = 50_000;
/** A generated file with more definitions is a table of constants. Its names would push all others out of memory. */
const GENERATED_TABLE = 200;

/** The same files are always the same object. */
export type Package = readonly ModuleFile[];

/** A package that a file imports on a line, or, with no line, belongs to. */
export interface SeenPackage {
  from: ModuleFile;
  files: Package;
  line?: number;
}

/** An import of all of a package's files. It is kept as one, or N importers of N files would make N² links. */
export interface PackageImport extends Omit<FileLink, "to"> {
  files: Package;
}

export class Linker {
  private readonly offers = new Lru<Package, Offers>(OFFERS_KEPT);
  private readonly packages = new WeakMap<object, Package>();
  private readonly byFirstFile = new Map<ModuleFile | undefined, Package[]>();

  constructor(public modules: Modules) {}

  /** The links that a file's imports and full names give by themselves, and the packages that it sees. */
  read(from: ModuleFile, paths: readonly PathUse[]): { links: FileLink[]; seen: SeenPackage[] } {
    const { modules } = this;
    const content = modules.index.contentOf(from.path);
    const [links, seen]: [FileLink[], SeenPackage[]] = [[], []];
    if (!content || content.summary.skipped) return { links, seen };
    const { language } = content.summary;
    const seesSiblings = languageById(language)?.links?.seesSiblings;
    for (const { source, line, members = [] } of rulesOf(language).resolvePath ? [] : content.imports) {
      // `from a import b` means the module `a.b` if there is one, and otherwise something in `a`.
      const named = members.map((path) => modules.resolve(from.path, path));
      const needsWhole = named.length === 0 || named.some((files) => files.length === 0);
      const whole = needsWhole ? modules.resolve(from.path, source) : [];
      const files = named.length > 0 ? [...named.flat(), ...whole] : whole;
      if (seesSiblings && whole.length > 1) seen.push({ from, files: this.packageOf(files, () => files), line });
      else for (const to of files) links.push({ from, to, kind: "import", line });
    }
    for (const { path, file, line, declares } of paths) {
      const targets = file
        ? modules.layout.located(pathFrom(folderOf(from.path), file))
        : this.resolvePath(from, language, path);
      for (const to of targets) links.push({ from, to, kind: declares ? "submodule" : "import", line });
    }
    const siblings = seesSiblings ? modules.siblingsOf(from.path) : undefined;
    if (siblings?.size)
      seen.push({ from, files: this.packageOf(siblings, () => modules.layout.located([...siblings])) });
    return { links, seen };
  }

  /** Tells the files of each package that one file uses from those that only come with it. */
  narrow(from: ModuleFile, seen: readonly SeenPackage[], read: Links): { links: FileLink[]; wholes: PackageImport[] } {
    const isWhole = rulesOf(this.modules.index.fileAt(from.path)?.language).compilesPackagesWhole;
    const taken = isWhole ? afterDots(read.mentions) : read.mentions;
    const wholes: PackageImport[] = [];
    const links = seen.flatMap(({ files, line }): FileLink[] => {
      if (line === undefined) return this.usedSiblings(from, files, read);
      const offers = this.offersOf(files);
      const mentioned = offers.matching(taken);
      const used = firstInEachFile(isWhole ? [...withinReach(mentioned)] : mentioned);
      const isUnused = used.length + offers.unknown.length === 0;
      // Unless a package is compiled whole, its namespace is only a way to shorten names.
      if (isWhole || isUnused) wholes.push({ from, files, line, kind: isWhole && isUnused ? "import" : "package" });
      return [
        ...used.map(
          ({ file: to, mention }): FileLink => ({ from, to, kind: "import", line, name: mention.replace(".", "") }),
        ),
        ...offers.unknown.map((to): FileLink => ({ from, to, kind: "import", line })),
      ];
    });
    return { links, wholes };
  }

  resolvePath({ path: from }: ModuleFile, language: string | undefined, path: string): readonly ModuleFile[] {
    return rulesOf(language).resolvePath?.(this.modules, from, path) ?? this.modules.resolve(from, path);
  }

  private usedSiblings(from: ModuleFile, siblings: Package, { mentions, mentionLines }: Links): FileLink[] {
    const offered = mentions.length > 0 ? this.offersOf(siblings).matching(mentions) : [];
    const facts = offered.some(({ file }) => file !== from) ? this.modules.index.factsOf(from.path) : undefined;
    if (!facts) return [];
    const [own, mentioned] = [ownNames(facts), new Set(mentions)];
    const used = offered.filter(({ mention, owner }) => !own.has(mention) && (!owner || mentioned.has(owner)));
    return firstInEachFile(used).map(({ file: to, mention }) => ({
      from,
      to,
      kind: "sibling",
      line: mentionLines[mentions.indexOf(mention)] ?? 1,
      name: mention.replace(".", ""),
    }));
  }

  private packageOf(key: object, list: () => readonly ModuleFile[]): Package {
    return this.packages.getOrInsertComputed(key, () => {
      const files = list();
      const alike = this.byFirstFile.getOrInsert(files[0], []);
      const known = alike.find((other) => sameItems(other, files));
      if (!known) alike.push(files);
      return known ?? files;
    });
  }

  private offersOf(files: Package): Offers {
    const known = this.offers.get(files);
    if (known) return known;
    const offers = new Offers(files, (file) => offeringFacts(this.indexOf(file)?.contentOf(file.path)));
    this.offers.set(files, offers, Math.min(offers.count + 1, OFFERS_KEPT / 2));
    return offers;
  }

  private indexOf({ project }: ModuleFile): ProjectIndex | undefined {
    if (project === this.modules.project) return this.modules.index;
    return providersOf(this.modules.around).find(({ layout }) => layout.project === project)?.namespaces?.index;
  }
}

function offeringFacts(content: Content | undefined): FileFacts | undefined {
  return content?.summary.isGenerated && content.summary.definitionCount > GENERATED_TABLE ? undefined : content?.facts;
}

/** What follows a dot is a method, or a name in a package. */
function afterDots(mentions: readonly string[]): string[] {
  const dotted = mentions.filter((name) => name.startsWith("."));
  return dotted.concat(dotted.map((name) => name.slice(1)));
}

/** The dependencies whose indexes say what their files offer. */
export function providersOf({ dependenciesIn }: Surroundings): Dependency[] {
  return [...dependenciesIn("maven"), ...dependenciesIn("nuget")];
}
