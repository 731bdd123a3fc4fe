import { pathFrom } from "../../base/folders.ts";
import type { Job } from "../../base/job.ts";
import { folderOf } from "../../base/paths.ts";
import { pathsOf } from "../../files/snapshot.ts";
import { LINKS } from "../../index/analyses.ts";
import type { Content } from "../../index/content.ts";
import type { Change, ProjectIndex } from "../../index/project-index.ts";
import { languageById } from "../../languages/index.ts";
import type { FileFacts, Import } from "../../languages/shared/facts.ts";
import type { Links, PathUse } from "../../languages/shared/links.ts";
import { rulesOf } from "../../languages/shared/resolve/all.ts";
import type { Dependency, Surroundings } from "../../languages/shared/resolve/resolver.ts";
import type { Project } from "../../workspace/project.ts";
import type { ModuleFile } from "../modules/layout.ts";
import type { Modules, Resolution } from "../modules/modules.ts";
import type { FileLink } from "./link.ts";
import { type Offer, offeredNames, ownNames, withinReach } from "./offered-names.ts";

const NO_LINKS: Links = { paths: [], mentions: [], isScript: false };

export const importsUnread = ({ label }: Project): string =>
  `${label}: time ran out before every file's imports were read. Call again to go on.`;

/** One file, while its links are being worked out. */
interface Reading {
  from: ModuleFile;
  facts: FileFacts;
  paths: PathUse[];
  mentions: Map<string, number>;
}

/** The links from each file of one project, to its own files and to those of the projects it requires. */
export class ImportGraph {
  private readonly outgoing = new Map<ModuleFile, FileLink[]>();
  private readonly offered = new Map<ModuleFile, Offer[] | undefined>();
  /** The links of the files read so far, by target. A call that runs out of time leaves the rest to the next. */
  private readonly incoming = new Map<ModuleFile, FileLink[]>();
  private unread?: string[];

  constructor(
    public modules: Modules,
    private readonly analysed: Map<string, Links>,
  ) {}

  /** Takes in edits that change no other file's links. The edited files' own are worked out again when asked for. */
  update(modules: Modules, edited: readonly string[], analysed: ReadonlyMap<string, Links>): void {
    this.modules = modules;
    for (const [path, links] of analysed) this.analysed.set(path, links);
    for (const from of modules.layout.located(edited)) {
      for (const { to } of this.outgoing.get(from) ?? [])
        this.incoming.set(to, this.incoming.get(to)?.filter((link) => link.from !== from) ?? []);
      this.outgoing.delete(from);
      if (!this.unread?.includes(from.path)) this.unread?.push(from.path);
    }
  }

  /** One link for each file depended on: the most telling, where there are several. */
  linksFrom(from: ModuleFile): readonly FileLink[] {
    return this.outgoing.getOrInsertComputed(from, () => {
      const facts = this.modules.index.factsOf(from.path);
      if (!facts) return [];
      const { paths, mentions } = this.analysed.get(from.path) ?? NO_LINKS;
      const reading = { from, facts, paths, mentions: new Map(mentions) };
      const found = [...this.imported(reading), ...this.spelledOut(reading), ...this.usedSiblings(reading)];
      const best = new Map<ModuleFile, FileLink>();
      for (const link of found) {
        if (link.to !== from && (best.get(link.to)?.kind ?? "package") === "package") best.set(link.to, link);
      }
      return [...best.values()];
    });
  }

  async linksTo(job: Job, to: ModuleFile): Promise<readonly FileLink[]> {
    const { layout, project } = this.modules;
    this.unread ??= layout.paths.toReversed();
    while (this.unread.length > 0 && !job.overdue) {
      for (const file of layout.located(this.unread.pop())) {
        for (const link of this.linksFrom(file)) this.incoming.getOrInsert(link.to, []).push(link);
      }
      await job.yieldIfDue();
    }
    if (this.unread.length > 0) job.omitUnfinished(importsUnread(project));
    return this.incoming.get(to) ?? [];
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
      const links = [...named.flat(), ...whole].map((to): FileLink => ({ from, to, kind: "import", line }));
      return languageById(facts.language)?.links?.seesSiblings && whole.length > 1
        ? this.narrowed(reading, links)
        : links;
    });
  }

  /** Tells the files of an imported package that are used from those that only come with it. */
  private narrowed({ facts, mentions }: Reading, links: FileLink[]): FileLink[] {
    const isWhole = rulesOf(facts.language).compilesPackagesWhole;
    const isMentioned = (name: string): boolean => mentions.has(isWhole && !name.startsWith(".") ? `.${name}` : name);
    const mentioned = links.flatMap(
      ({ to }) => this.offeredBy(to)?.filter(({ mention }) => isMentioned(mention)) ?? [],
    );
    const used = isWhole ? withinReach(mentioned) : new Set(mentioned);
    const judged = links.map((link): FileLink => {
      const offered = this.offeredBy(link.to);
      const name = offered?.find((offer) => used.has(offer))?.mention;
      return name ? { ...link, name: name.replace(".", "") } : offered ? { ...link, kind: "package" } : link;
    });
    if (judged.every(({ kind }) => kind === "package")) return isWhole ? links : judged;
    // Unless a package is compiled whole, its namespace is only a way to shorten names.
    return isWhole ? judged : judged.filter(({ kind }) => kind !== "package");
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

  private usedSiblings({ from, facts, mentions }: Reading): FileLink[] {
    if (mentions.size === 0) return [];
    const own = ownNames(facts);
    const isUsed = ({ mention, owner }: Offer): boolean =>
      mentions.has(mention) && !own.has(mention) && (owner === undefined || mentions.has(owner));
    const links: FileLink[] = [];
    for (const to of this.modules.layout.located(this.modules.siblingsOf(from.path))) {
      const name = this.offeredBy(to)?.find(isUsed)?.mention;
      if (name) links.push({ from, to, kind: "sibling", line: mentions.get(name) ?? 1, name: name.replace(".", "") });
    }
    return links;
  }

  /** Undefined for a file of a project whose index was not needed to resolve imports. */
  private offeredBy(file: ModuleFile): Offer[] | undefined {
    return this.offered.getOrInsertComputed(file, () => {
      const facts = this.indexOf(file)?.factsOf(file.path);
      return facts && offeredNames(facts);
    });
  }

  private indexOf({ project }: ModuleFile): ProjectIndex | undefined {
    if (project === this.modules.project) return this.modules.index;
    return providersOf(this.modules.around).find(({ layout }) => layout.project === project)?.namespaces?.index;
  }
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

export async function importGraphOf(job: Job, modules: Modules): Promise<ImportGraph> {
  const { index, resolution, around } = modules;
  const providers = providersOf(around).flatMap(({ namespaces }) => namespaces?.index ?? []);
  const before = known.get(resolution);
  const changes = before ? index.changesSince(before.graph.modules.index) : [];
  const elsewhere = before?.providers.flatMap((older, at) => providers[at]?.changesSince(older) ?? []) ?? [];
  const kept = [...changes, ...elsewhere].every(offersTheSame) ? before?.graph : undefined;
  const paths = pathsOf(kept ? changes.filter(({ after }) => hasLinks(after)) : index.filesWhere(hasLinks));
  const analysed = await index.analyse(job, LINKS, paths);
  kept?.update(modules, pathsOf(changes), analysed);
  const graph = kept ?? new ImportGraph(modules, analysed);
  // Files that time did not allow for are read by the next call.
  if (analysed.size === paths.length) known.set(resolution, { graph, providers });
  else known.delete(resolution);
  return graph;
}

/** The dependencies whose indexes say what their files offer. */
function providersOf({ dependenciesIn }: Surroundings): Dependency[] {
  return [...dependenciesIn("maven"), ...dependenciesIn("nuget")];
}
