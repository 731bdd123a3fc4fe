import { pathFrom } from "../../base/folders.ts";
import type { Job } from "../../base/job.ts";
import { Lru } from "../../base/lru.ts";
import { fileNameOf, folderOf, isInside } from "../../base/paths.ts";
import { pathsOf } from "../../files/snapshot.ts";
import { LINKS } from "../../index/analyses.ts";
import type { Content } from "../../index/content.ts";
import type { Change, ProjectIndex } from "../../index/project-index.ts";
import { wordHashes } from "../../index/words.ts";
import { languageById, languageOf } from "../../languages/index.ts";
import type { FileFacts, Import } from "../../languages/shared/facts.ts";
import type { Links, PathUse } from "../../languages/shared/links.ts";
import { rulesOf } from "../../languages/shared/resolve/all.ts";
import type { Dependency, Surroundings } from "../../languages/shared/resolve/resolver.ts";
import type { Project } from "../../workspace/project.ts";
import type { ModuleFile } from "../modules/layout.ts";
import type { Modules, Resolution } from "../modules/modules.ts";
import type { FileLink } from "./link.ts";
import { firstInEachFile, Offers, offeredNames, ownNames, withinReach } from "./offered-names.ts";

const NO_LINKS: Links = { paths: [], mentions: [], mentionLines: [], isScript: false };
const FILES_A_BATCH = 256;
/** Each folder costs a look at every unread file. For more of them, it is cheaper to read all. */
const FEW_FOLDERS = 64;
const OFFERS_KEPT = 150_000;

export const importsUnread = ({ label }: Project): string =>
  `${label}: time ran out before every file's imports were read. Call again to go on.`;

/** One file, while its links are being worked out. */
interface Reading extends Links {
  from: ModuleFile;
  facts: FileFacts;
  /** The names that it may take from an import. */
  taken: readonly string[];
  packages: PackageImport[];
}

/** An import of all of a package's files. It is kept as one, or N importers of N files would make N² links. */
interface PackageImport extends Omit<FileLink, "to"> {
  files: readonly ModuleFile[];
}

/** A generated file with more definitions is a table of constants. Its names would push all others out of memory. */
const GENERATED_TABLE = 200;

interface Outgoing {
  /** One for each file. */
  links: FileLink[];
  packages: PackageImport[];
}

/** What a walk has been given already. It needs only one way to each file, so a package is spelled out once. */
export type Given = Set<object>;

/** The links from each file of one project, to its own files and to those of the projects it requires. */
export class ImportGraph {
  private readonly outgoing = new Map<ModuleFile, Outgoing>();
  private readonly offers = new Lru<object, Offers>(OFFERS_KEPT);
  /** The links of the files read so far, by target. A call that runs out of time leaves the rest to the next. */
  private readonly incoming = new Map<ModuleFile, FileLink[]>();
  private readonly packageImports = new Map<readonly ModuleFile[], PackageImport[]>();
  private readonly packagesWith = new Map<ModuleFile, (readonly ModuleFile[])[]>();
  private unread?: Set<string>;
  private readonly foldersSought = new Set<string>();

  constructor(public modules: Modules) {}

  /** Takes in edits that change no other file's links. The edited files' own are worked out again when asked for. */
  update(modules: Modules, edited: readonly string[]): void {
    this.modules = modules;
    for (const from of modules.layout.located(edited)) {
      const drop = <Key, Link extends { from: ModuleFile }>(table: Map<Key, Link[]>, key: Key): unknown =>
        table.has(key) && table.set(key, table.get(key)?.filter((link) => link.from !== from) ?? []);
      for (const { to } of this.outgoing.get(from)?.links ?? []) drop(this.incoming, to);
      for (const { files } of this.outgoing.get(from)?.packages ?? []) drop(this.packageImports, files);
      this.outgoing.delete(from);
      this.unread?.add(from.path);
    }
  }

  /** Works out the links of some files, a batch at a time, so that only links stay in memory. */
  async read(job: Job, files: readonly ModuleFile[]): Promise<void> {
    const due = files.filter((file) => !this.outgoing.has(file));
    for (let at = 0; at < due.length; at += FILES_A_BATCH) {
      const [batch, { index }] = [due.slice(at, at + FILES_A_BATCH), this.modules];
      const needsLinks = ({ path }: ModuleFile): boolean => hasLinks(index.contentOf(path));
      const analysed = await index.analyse(job, LINKS, pathsOf(batch.filter(needsLinks)), { isKept: false });
      for (const file of batch) {
        if (file !== due[0] && job.overdue) return job.omitUnfinished(importsUnread(this.modules.project));
        const links = needsLinks(file) ? analysed.get(file.path) : NO_LINKS;
        // A later call may have brought an edit meanwhile.
        const isCurrent = this.modules.index.contentOf(file.path)?.hash === index.contentOf(file.path)?.hash;
        if (links && isCurrent) this.outgoing.getOrInsertComputed(file, () => this.outgoingOf(file, links));
        await job.yieldIfDue();
      }
    }
  }

  /** For a file that was `read`: one link for each file depended on, the most telling where there are several. */
  linksFrom(from: ModuleFile, given?: Given): readonly FileLink[] {
    const { links, packages = [] } = this.outgoing.get(from) ?? {};
    const best = new Map(links?.map((link) => [link.to, link]));
    for (const { files, ...link } of packages) {
      if (given?.has(files) && link.kind === "package") continue;
      given?.add(files);
      for (const to of files) if (to !== from) best.getOrInsert(to, { ...link, to });
    }
    return [...best.values()];
  }

  async linksTo(job: Job, to: ModuleFile, given?: Given): Promise<readonly FileLink[]> {
    const { family, imports, importsNameFolders } = rulesOf(languageOf(to.path)?.id);
    const extension = (imports && /\.(\w+)$/.exec(to.path)?.[1]) ?? "";
    const { layout } = this.modules;
    // The folder of a manifest is imported by the name that it declares.
    const isSpelledOut =
      importsNameFolders &&
      to.project === layout.project &&
      !layout.packages.some(({ folder }) => folder === folderOf(to.path));
    if (isSpelledOut) this.foldersSought.add(folderOf(to.path));
    const folder = isSpelledOut && this.foldersSought.size <= FEW_FOLDERS ? folderOf(to.path) : "";
    await job.once(this, `${family} ${extension} ${folder}`, () => this.readImporters(job, family, extension, folder));
    const best = new Map(this.incoming.get(to)?.map((link) => [link.from, link]));
    for (const files of this.packagesWith.get(to) ?? []) {
      const imports = this.packageImports.get(files) ?? [];
      if (given?.has(imports)) continue;
      given?.add(imports);
      for (const { from, kind, line } of imports) if (from !== to) best.getOrInsert(from, { from, to, kind, line });
    }
    return [...best.values()];
  }

  /**
   * A file in another family of languages can only import one by its whole name. With no extension, any file may. Files
   * outside `folder` must also have its name.
   */
  private async readImporters(job: Job, family: string, extension: string, folder: string): Promise<void> {
    const { layout, index } = this.modules;
    this.unread ??= new Set(layout.paths);
    const [hashes, folderHashes] = [wordHashes(extension), wordHashes(fileNameOf(folder))];
    const mayImport = (path: string): boolean => {
      const content = index.contentOf(path);
      if (!content) return true;
      if (rulesOf(content.summary.language).family !== family) return content.mayMention(hashes);
      return content.mayMention(folderHashes) || isInside(folder, path);
    };
    const files = layout.located([...this.unread].filter(mayImport));
    await this.read(job, files);
    for (const file of files) {
      const outgoing = this.outgoing.get(file);
      if (outgoing && this.unread.delete(file.path)) this.addIncoming(outgoing);
    }
  }

  private addIncoming({ links, packages }: Outgoing): void {
    for (const link of links) this.incoming.getOrInsert(link.to, []).push(link);
    for (const whole of packages) {
      if (!this.packageImports.has(whole.files))
        for (const file of whole.files) this.packagesWith.getOrInsert(file, []).push(whole.files);
      this.packageImports.getOrInsert(whole.files, []).push(whole);
    }
  }

  private outgoingOf(from: ModuleFile, read: Links): Outgoing {
    const links = new Map<ModuleFile, FileLink>();
    const facts = this.modules.index.factsOf(from.path);
    if (!facts) return { links: [], packages: [] };
    const taken = rulesOf(facts.language).compilesPackagesWhole ? afterDots(read.mentions) : read.mentions;
    const reading: Reading = { ...read, from, facts, taken, packages: [] };
    for (const link of [...this.imported(reading), ...this.spelledOut(reading), ...this.usedSiblings(reading)])
      if (link.to !== from) links.getOrInsert(link.to, link);
    return { links: [...links.values()], packages: reading.packages };
  }

  /** The imports of a file that lead to no file on this machine. */
  unresolvedIn(from: ModuleFile): string[] {
    const { imports = [], language } = this.modules.index.factsOf(from.path) ?? {};
    const linkedLines = new Set(this.linksFrom(from).map(({ line }) => line));
    const leadsNowhere = ({ source, line }: Import): boolean =>
      !linkedLines.has(line) &&
      !(rulesOf(language).isolatesModules && /^(?:crate|self|super)\b/.test(source)) &&
      this.resolvePath(from, language, source).length === 0;
    return [...new Set(imports.filter(leadsNowhere).map(({ source }) => source))];
  }

  private imported(reading: Reading): FileLink[] {
    const { from, facts } = reading;
    if (rulesOf(facts.language).resolvePath) return [];
    return facts.imports.flatMap(({ source, line, members = [] }) => {
      // `from a import b` means the module `a.b` if there is one, and otherwise something in `a`.
      const named = members.map((path) => this.modules.resolve(from.path, path));
      const needsWhole = named.length === 0 || named.some((files) => files.length === 0);
      const whole = needsWhole ? this.modules.resolve(from.path, source) : [];
      const files = named.length > 0 ? [...named.flat(), ...whole] : whole;
      if (languageById(facts.language)?.links?.seesSiblings && whole.length > 1)
        return this.narrowed(reading, files, line);
      return files.map((to): FileLink => ({ from, to, kind: "import", line }));
    });
  }

  /** Tells the files of an imported package that are used from those that only come with it. */
  private narrowed({ from, facts, taken, packages }: Reading, files: readonly ModuleFile[], line: number): FileLink[] {
    const isWhole = rulesOf(facts.language).compilesPackagesWhole;
    const offers = this.offersOf(files, () => files);
    const mentioned = offers.matching(taken);
    const used = firstInEachFile(isWhole ? [...withinReach(mentioned)] : mentioned);
    const links = [
      ...used.map(
        ({ file: to, mention }): FileLink => ({ from, to, kind: "import", line, name: mention.replace(".", "") }),
      ),
      ...offers.unknown.map((to): FileLink => ({ from, to, kind: "import", line })),
    ];
    // Unless a package is compiled whole, its namespace is only a way to shorten names.
    if (isWhole || links.length === 0)
      packages.push({ from, files, line, kind: isWhole && links.length === 0 ? "import" : "package" });
    return links;
  }

  /** Declared submodules, and full names in the middle of code. Uses come first, being the more telling. */
  private spelledOut({ from, facts, paths }: Reading): FileLink[] {
    const targetsOf = ({ path, file }: PathUse): readonly ModuleFile[] => {
      if (file) return this.modules.layout.located(pathFrom(folderOf(from.path), file));
      return this.resolvePath(from, facts.language, path);
    };
    return paths
      .toSorted((a, b) => Number(a.declares ?? false) - Number(b.declares ?? false))
      .flatMap((use) =>
        targetsOf(use).map(
          (to): FileLink => ({ from, to, kind: use.declares ? "submodule" : "import", line: use.line }),
        ),
      );
  }

  private resolvePath({ path: from }: ModuleFile, language: string | undefined, path: string): readonly ModuleFile[] {
    return rulesOf(language).resolvePath?.(this.modules, from, path) ?? this.modules.resolve(from, path);
  }

  private usedSiblings({ from, facts, mentions, mentionLines }: Reading): FileLink[] {
    if (mentions.length === 0) return [];
    const [own, mentioned] = [ownNames(facts), new Set(mentions)];
    const siblings = this.modules.siblingsOf(from.path);
    const used = this.offersOf(siblings, () => this.modules.layout.located([...siblings]))
      .matching(mentions.filter((name) => !own.has(name)))
      .filter(({ owner }) => owner === undefined || mentioned.has(owner));
    return firstInEachFile(used).map(({ file: to, mention }) => ({
      from,
      to,
      kind: "sibling",
      line: mentionLines[mentions.indexOf(mention)] ?? 1,
      name: mention.replace(".", ""),
    }));
  }

  private offersOf(key: object, files: () => readonly ModuleFile[]): Offers {
    const factsOf = (file: ModuleFile): FileFacts | undefined => {
      const content = this.indexOf(file)?.contentOf(file.path);
      return content?.summary.isGenerated && content.summary.definitionCount > GENERATED_TABLE
        ? undefined
        : content?.facts;
    };
    const known = this.offers.get(key);
    if (known) return known;
    const offers = new Offers(files(), factsOf);
    this.offers.set(key, offers, Math.min(offers.count + 1, OFFERS_KEPT / 2));
    return offers;
  }

  private indexOf({ project }: ModuleFile): ProjectIndex | undefined {
    if (project === this.modules.project) return this.modules.index;
    return providersOf(this.modules.around).find(({ layout }) => layout.project === project)?.namespaces?.index;
  }
}

/** What follows a dot is a method, or a name in a package. */
function afterDots(mentions: readonly string[]): string[] {
  const dotted = mentions.filter((name) => name.startsWith("."));
  return dotted.concat(dotted.map((name) => name.slice(1)));
}

const known = new WeakMap<Resolution, { graph: ImportGraph; providers: ProjectIndex[] }>();

const hasLinks = (content: Content | undefined): boolean =>
  content !== undefined && !content.summary.skipped && languageById(content.summary.language)?.links !== undefined;

/** Other files link to one by the names that it offers. */
function offersTheSame({ before, after }: Change): boolean {
  const [was, is] = [before, after].map((content) => {
    const facts = languageById(content?.summary.language)?.links?.seesSiblings ? content?.facts : undefined;
    return facts && offeredNames(facts);
  });
  return Bun.deepEquals(was, is);
}

export function importGraphOf(modules: Modules): ImportGraph {
  const { index, resolution, around } = modules;
  const providers = providersOf(around).flatMap(({ namespaces }) => namespaces?.index ?? []);
  const before = known.get(resolution);
  const changes = before ? index.changesSince(before.graph.modules.index) : [];
  const elsewhere = before?.providers.flatMap((older, at) => providers[at]?.changesSince(older) ?? []) ?? [];
  const kept = [...changes, ...elsewhere].every(offersTheSame) ? before?.graph : undefined;
  kept?.update(modules, pathsOf(changes));
  const graph = kept ?? new ImportGraph(modules);
  known.set(resolution, { graph, providers });
  return graph;
}

/** The dependencies whose indexes say what their files offer. */
function providersOf({ dependenciesIn }: Surroundings): Dependency[] {
  return [...dependenciesIn("maven"), ...dependenciesIn("nuget")];
}
