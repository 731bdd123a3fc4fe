import type { Job } from "../../base/job.ts";
import { pathsOf } from "../../files/snapshot.ts";
import { LINKS } from "../../index/analyses.ts";
import type { Change, ProjectIndex } from "../../index/project-index.ts";
import { wordHashes } from "../../index/words.ts";
import { languageById, languageOf } from "../../languages/index.ts";
import type { Import } from "../../languages/shared/facts.ts";
import type { Links } from "../../languages/shared/links.ts";
import { rulesOf } from "../../languages/shared/resolve/all.ts";
import type { Project } from "../../workspace/project.ts";
import type { ModuleFile } from "../modules/layout.ts";
import type { Modules, Resolution } from "../modules/modules.ts";
import type { FileLink, LinkKind } from "./link.ts";
import { Linker, type Package, type PackageImport, providersOf, type SeenPackage } from "./linker.ts";
import { offeredNames } from "./offered-names.ts";

const NO_LINKS: Links = { paths: [], mentions: [], mentionLines: [], isScript: false };
const FILES_A_BATCH = 256;
const MOST_TELLING: LinkKind[] = ["import", "submodule", "sibling"];

export const importsUnread = ({ label }: Project): string =>
  `${label}: time ran out before every file's imports were read. Call again to go on.`;

interface Outgoing {
  links: FileLink[];
  wholes: PackageImport[];
  /** The packages of which it is not yet known which files it uses. */
  pending: SeenPackage[];
}

interface Importers {
  wholes: PackageImport[];
  pending: Set<ModuleFile>;
}

/** What a walk has been given already. It needs only one way to each file, so a package is spelled out once. */
export type Given = Set<object>;

/**
 * The links from each file of one project, to its own files and to those of the projects it requires. They are worked out
 * as they are asked for, and a call that runs out of time leaves the rest to the next.
 */
export class ImportGraph {
  private readonly linker: Linker;
  private readonly outgoing = new Map<ModuleFile, Outgoing>();
  private readonly incoming = new Map<ModuleFile, FileLink[]>();
  private readonly importers = new Map<Package, Importers>();
  private readonly packagesWith = new Map<ModuleFile, Package[]>();
  private unread?: Set<string>;

  constructor(modules: Modules) {
    this.linker = new Linker(modules);
  }

  get modules(): Modules {
    return this.linker.modules;
  }

  /** Takes in edits that change no other file's links. The edited files' own are worked out again when asked for. */
  update(modules: Modules, edited: readonly string[]): void {
    this.linker.modules = modules;
    for (const from of modules.layout.located(edited)) {
      const { links = [], wholes = [], pending = [] } = this.outgoing.get(from) ?? {};
      const isOthers = (link: { from: ModuleFile }): boolean => link.from !== from;
      for (const { to } of links) this.incoming.set(to, this.incoming.get(to)?.filter(isOthers) ?? []);
      for (const importers of [...wholes, ...pending].map(({ files }) => this.importersOf(files))) {
        importers.wholes = importers.wholes.filter(isOthers);
        importers.pending.delete(from);
      }
      this.outgoing.delete(from);
      this.unread?.add(from.path);
    }
  }

  /** Works out all the links from some files. */
  async read(job: Job, files: readonly ModuleFile[]): Promise<void> {
    await this.readImports(job, files);
    await this.narrow(job, files, () => true);
  }

  /** For a file that was `read`: one link for each file depended on, the most telling where there are several. */
  linksFrom(from: ModuleFile, given?: Given): readonly FileLink[] {
    const { links = [], wholes = [] } = this.outgoing.get(from) ?? {};
    const best = bestBy("to", links);
    for (const { files, ...link } of wholes) {
      if (given?.has(files) && link.kind === "package") continue;
      given?.add(files);
      for (const to of files) if (to !== from) best.getOrInsert(to, { ...link, to });
    }
    return [...best.values()];
  }

  /** For each target in turn, one link from each file that depends on it. */
  async linksTo(job: Job, targets: readonly ModuleFile[], given?: Given): Promise<FileLink[]> {
    for (const { path } of targets) {
      const { family, imports } = rulesOf(languageOf(path)?.id);
      const extension = (imports && /\.(\w+)$/.exec(path)?.[1]) ?? "";
      await job.once(this, `${family} ${extension}`, () => this.readImports(job, this.mayImport(family, extension)));
    }
    const sought = new Set(targets.flatMap((to) => this.packagesWith.get(to) ?? []));
    const users = new Set([...sought].flatMap((files) => [...this.importersOf(files).pending]));
    await this.narrow(job, [...users], ({ files }) => sought.has(files));
    const links: FileLink[][] = [];
    for (const to of targets) {
      if (to !== targets[0] && job.isOutOfGrace) {
        job.omitUnfinished(importsUnread(this.modules.project));
        break;
      }
      links.push(this.knownLinksTo(to, given));
      await job.yieldIfDue();
    }
    return links.flat();
  }

  /** The imports of a file that lead to no file on this machine. */
  unresolvedIn(from: ModuleFile): string[] {
    const content = this.modules.index.contentOf(from.path);
    const language = content?.summary.language;
    const linkedLines = new Set(this.linksFrom(from).map(({ line }) => line));
    const leadsNowhere = ({ source, line }: Import): boolean =>
      !linkedLines.has(line) &&
      !(rulesOf(language).isolatesModules && /^(?:crate|self|super)\b/.test(source)) &&
      this.linker.resolvePath(from, language, source).length === 0;
    return [...new Set(content?.imports.filter(leadsNowhere).map(({ source }) => source))];
  }

  private knownLinksTo(to: ModuleFile, given?: Given): FileLink[] {
    const best = bestBy("from", this.incoming.get(to) ?? []);
    for (const files of this.packagesWith.get(to) ?? []) {
      const importers = this.importersOf(files);
      if (given?.has(importers)) continue;
      given?.add(importers);
      for (const { from, kind, line } of importers.wholes)
        if (from !== to) best.getOrInsert(from, { from, to, kind, line });
    }
    return [...best.values()];
  }

  /** A file in another family of languages can only import one by its whole name. With no extension, any file may. */
  private mayImport(family: string, extension: string): ModuleFile[] {
    const { layout, index } = this.modules;
    this.unread ??= new Set(layout.paths);
    const hashes = wordHashes(extension);
    const paths = [...this.unread].filter((path) => {
      const content = index.contentOf(path);
      return !content || rulesOf(content.summary.language).family === family || content.mayMention(hashes);
    });
    return layout.located(paths);
  }

  private async readImports(job: Job, files: readonly ModuleFile[]): Promise<void> {
    const { index } = this.modules;
    const due: ModuleFile[] = [];
    for (const file of files) this.outgoing.has(file) ? this.unread?.delete(file.path) : due.push(file);
    const namesPaths = ({ path }: ModuleFile): boolean => {
      const file = index.fileAt(path);
      return !file?.skipped && languageById(file?.language)?.links?.paths !== undefined;
    };
    await this.withLinks(job, due, namesPaths, (from, { paths }) => {
      if (this.outgoing.has(from)) return;
      const { links, seen } = this.linker.read(from, paths);
      const outgoing: Outgoing = { links: [], wholes: [], pending: seen };
      this.outgoing.set(from, outgoing);
      this.unread?.delete(from.path);
      this.add(outgoing, links);
      for (const { files } of seen) this.importersOf(files).pending.add(from);
    });
  }

  private async narrow(
    job: Job,
    files: readonly ModuleFile[],
    isWanted: (seen: SeenPackage) => boolean,
  ): Promise<void> {
    const due = files.filter((file) => this.outgoing.get(file)?.pending.some(isWanted));
    await this.withLinks(job, due, Boolean, (from, read) => {
      const outgoing = this.outgoing.get(from);
      if (!outgoing) return;
      const wanted = outgoing.pending.filter(isWanted);
      const { links, wholes } = this.linker.narrow(from, wanted, read);
      outgoing.pending = outgoing.pending.filter((seen) => !isWanted(seen));
      for (const { files } of wanted) this.importersOf(files).pending.delete(from);
      this.add(outgoing, links);
      outgoing.wholes.push(...wholes);
      for (const whole of wholes) this.importersOf(whole.files).wholes.push(whole);
    });
  }

  /** Goes through files a batch at a time, so that only links stay in memory. */
  private async withLinks(
    job: Job,
    files: readonly ModuleFile[],
    needsLinks: (file: ModuleFile) => boolean,
    visit: (file: ModuleFile, links: Links) => void,
  ): Promise<void> {
    for (let at = 0; at < files.length; at += FILES_A_BATCH) {
      const [batch, { index }] = [files.slice(at, at + FILES_A_BATCH), this.modules];
      const analysed = await index.analyse(job, LINKS, pathsOf(batch.filter(needsLinks)), { isKept: false });
      for (const file of batch) {
        if (file !== files[0] && job.overdue) return job.omitUnfinished(importsUnread(this.modules.project));
        const links = needsLinks(file) ? analysed.get(file.path) : NO_LINKS;
        // A later call may have brought an edit meanwhile.
        if (links && this.modules.index.contentOf(file.path)?.hash === index.contentOf(file.path)?.hash)
          visit(file, links);
        await job.yieldIfDue();
      }
    }
  }

  private add(outgoing: Outgoing, links: readonly FileLink[]): void {
    for (const link of bestBy("to", links).values()) {
      if (link.to === link.from) continue;
      outgoing.links.push(link);
      this.incoming.getOrInsert(link.to, []).push(link);
    }
  }

  private importersOf(files: Package): Importers {
    return this.importers.getOrInsertComputed(files, () => {
      for (const file of files) this.packagesWith.getOrInsert(file, []).push(files);
      return { wholes: [], pending: new Set() };
    });
  }
}

/** The most telling link for each file at one end, whatever the order in which they were found. */
function bestBy(end: "from" | "to", links: readonly FileLink[]): Map<ModuleFile, FileLink> {
  const best = new Map<ModuleFile, FileLink>();
  for (const link of links) {
    const { kind, line } = best.getOrInsert(link[end], link);
    if ((MOST_TELLING.indexOf(link.kind) - MOST_TELLING.indexOf(kind) || link.line - line) < 0)
      best.set(link[end], link);
  }
  return best;
}

const known = new WeakMap<Resolution, { graph: ImportGraph; providers: ProjectIndex[] }>();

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
