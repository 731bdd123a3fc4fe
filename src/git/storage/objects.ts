import { join, resolve } from "node:path";
import type { Job } from "../../base/job.ts";
import { splitLines } from "../../base/text.ts";
import { corrupt, MissingObjectError, throwIfTooLarge } from "../errors.ts";
import { type CommitGraph, readCommitGraph } from "./commit-graph.ts";
import { type GitFiles, OutsideRootsError } from "./files.ts";
import { type HashKind, hashObject, isOid, type Oid } from "./format.ts";
import { readLooseHeader, readLooseObject } from "./loose-object.ts";
import { cacheObject, type GitObject, type ObjectCache, type ObjectType, Pack } from "./pack.ts";
import { PackIndex } from "./pack-index.ts";
import { PAGE_BYTES, PagedFile, type PagePool } from "./paged-file.ts";

const MAX_OBJECT_DIRECTORIES = 64;
const RECENT_COMMITS = 256;
const RECENT_COMMIT_BYTES = 16 * 1024;

export interface ObjectSource {
  directory: string;
  /** Whether the directory is outside the roots, where no repository of the workspace can have written it. */
  trusted: boolean;
  files: GitFiles;
  hash: HashKind;
  pages: PagePool;
  cache: ObjectCache;
  /** From `refs/replace/`: objects to be read in place of others. */
  replacements: Map<Oid, Oid>;
  isPartialClone: () => boolean;
}

/** A repository's objects: loose, packed, and borrowed through alternates. Each is checked against its name. */
export class ObjectStore {
  private readonly files: GitFiles;
  private readonly directories: string[] = [];
  private packs: Pack[] = [];
  /** Why an object may be out of reach: a damaged pack, or an alternate that is not followed. */
  private obstacle: unknown;
  private hasRescanned = false;
  /** A walk reads a commit when it meets a child, and again for its text. This spares it the second search. */
  private readonly recentCommits = new Map<Oid, GitObject>();

  constructor(
    private readonly job: Job,
    private readonly source: ObjectSource,
  ) {
    this.files = source.trusted ? source.files.allowing() : source.files;
    this.addDirectory(source.directory);
    this.scanPacks();
  }

  /** The object of that name, which must have that type if one is given. */
  read(name: Oid, type?: ObjectType, maxBytes: number = this.job.limits.git_object_bytes): GitObject {
    const oid = this.source.replacements.get(name) ?? name;
    const object = this.find(oid, maxBytes) ?? this.findAfterRepack(oid, maxBytes);
    throwIfTooLarge(object.content.length, maxBytes);
    object.oid ??= hashObject(this.source.hash, object.type, object.content);
    if (object.oid !== oid) throw corrupt(`object ${oid}`, "its content does not match its name");
    if (type && object.type !== type) throw corrupt(`object ${oid}`, `it is a ${object.type}, not a ${type}`);
    return object;
  }

  readCommit(name: Oid): GitObject {
    let object = this.recentCommits.get(name);
    if (object) return object;
    object = this.read(name, "commit");
    if (this.recentCommits.size >= RECENT_COMMITS) this.recentCommits.clear();
    if (object.content.length <= RECENT_COMMIT_BYTES) this.recentCommits.set(name, object);
    return object;
  }

  /** The size of an object's content, which a pack can tell without rebuilding it. */
  sizeOf(name: Oid): number {
    const oid = this.source.replacements.get(name) ?? name;
    for (const pack of this.packs) {
      const offset = pack.index.offsetOf(oid);
      if (offset !== undefined) return pack.sizeAt(this.job, offset);
    }
    const loose = this.locateLoose(oid);
    return loose ? readLooseHeader(loose.realPath, oid).size : this.read(name).content.length;
  }

  readCommitGraph(): CommitGraph | undefined {
    return readCommitGraph(this.files, this.directories, this.source.hash, this.job.limits.commit_graph_bytes);
  }

  /** The names that start with `prefix`, which has two or more hexadecimal digits. */
  namesStartingWith(prefix: string): Oid[] {
    const folder = prefix.slice(0, 2);
    const loose = this.directories
      .flatMap((directory) => this.files.list(join(directory, folder)).map(({ name }) => folder + name))
      .filter((name) => name.startsWith(prefix) && isOid(name, this.source.hash));
    return [...new Set([...loose, ...this.packs.flatMap(({ index }) => [...index.namesStartingWith(prefix)])])].sort();
  }

  private find(oid: Oid, maxBytes: number): GitObject | undefined {
    for (const pack of this.packs) {
      const offset = pack.index.offsetOf(oid);
      if (offset !== undefined) return pack.read(this.job, offset, maxBytes);
    }
    const found = this.locateLoose(oid);
    if (!found) return undefined;
    const key = `${found.realPath}:${found.stats.ctimeMs}:${found.stats.size}`;
    return (
      this.source.cache.get(key) ?? cacheObject(this.source.cache, key, readLooseObject(found.realPath, oid, maxBytes))
    );
  }

  private locateLoose(oid: Oid): ReturnType<GitFiles["locate"]> {
    for (const directory of this.directories) {
      const found = this.files.locate(`${directory}/${oid.slice(0, 2)}/${oid.slice(2)}`);
      if (found) return found;
    }
    return undefined;
  }

  /** Git may have packed a loose object since the packs were listed. */
  private findAfterRepack(oid: Oid, maxBytes: number): GitObject {
    // A partial clone lacks objects by the thousand, and listing the packs for each would take the whole call.
    if (!this.hasRescanned || !this.source.isPartialClone()) this.scanPacks();
    this.hasRescanned = true;
    const object = this.find(oid, maxBytes);
    if (object) return object;
    if (this.obstacle) throw this.obstacle;
    throw new MissingObjectError(
      this.source.isPartialClone()
        ? `Object ${oid} is not in this partial clone, and nothing is ever fetched; "git cat-file -e ${oid}" fetches it.`
        : `Git's object ${oid} is missing. Run "git fsck" in the repository.`,
    );
  }

  private addDirectory(path: string): void {
    const directory = this.files.locate(path)?.realPath;
    if (!directory || this.directories.includes(directory) || this.directories.length >= MAX_OBJECT_DIRECTORIES) return;
    this.directories.push(directory);
    const alternates = this.files.text(join(directory, "info", "alternates"), this.job.limits.metadata_bytes) ?? "";
    for (const line of splitLines(alternates).filter((text) => text !== "" && !text.startsWith("#"))) {
      try {
        this.addDirectory(resolve(directory, line.replace(/^"(.*)"$/, "$1")));
      } catch (error) {
        if (!(error instanceof OutsideRootsError)) throw error;
        this.obstacle = new OutsideRootsError(
          "It borrows git objects from outside the workspace roots; add the repository that it borrows from as a root.",
        );
      }
    }
  }

  private scanPacks(): void {
    this.packs = this.directories.flatMap((directory) =>
      this.files
        .list(join(directory, "pack"))
        .filter(({ name }) => name.endsWith(".idx"))
        .flatMap(({ name }) => this.openPack(join(directory, "pack", name.slice(0, -".idx".length))) ?? []),
    );
  }

  /** A pack that cannot be opened fails only the reads that need it. */
  private openPack(stem: string): Pack | undefined {
    const { hash, cache } = this.source;
    try {
      const index = this.openPaged(`${stem}.idx`, PAGE_BYTES.index);
      const data = this.openPaged(`${stem}.pack`, PAGE_BYTES.pack);
      return index && data && new Pack(new PackIndex(index, hash), data, hash, cache);
    } catch (error) {
      this.obstacle = error;
      return undefined;
    }
  }

  private openPaged(path: string, pageBytes: number): PagedFile | undefined {
    const found = this.files.locate(path);
    if (!found) return undefined;
    const { realPath, stats } = found;
    return this.files.cache.get(
      `paged:${realPath}`,
      stats,
      0,
      () => new PagedFile(this.source.pages, realPath, stats, pageBytes),
    );
  }
}
