import { join } from "node:path";
import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import type { LatestVersions } from "../base/latest-versions.ts";
import { splitLines } from "../base/text.ts";
import type { CommitGraph } from "./storage/commit-graph.ts";
import { Config, loadConfig } from "./storage/config.ts";
import { readConfigFile } from "./storage/config-file.ts";
import type { FileCache, GitFiles } from "./storage/files.ts";
import { type HashKind, isOid, type Oid, type RepositoryFormat, readFormat } from "./storage/format.ts";
import { type Index, readIndex } from "./storage/index-file.ts";
import { type Installation, installationOf } from "./storage/installation.ts";
import { type Layout, locateRepository } from "./storage/layout.ts";
import { ObjectStore } from "./storage/objects.ts";
import type { ObjectCache } from "./storage/pack.ts";
import type { PagePool } from "./storage/paged-file.ts";
import { RefFiles } from "./storage/ref-files.ts";
import { Refs } from "./storage/refs.ts";
import { Reftable } from "./storage/reftable.ts";

export interface Caches {
  files: FileCache;
  pages: PagePool;
  objects: ObjectCache;
  packedListings: LatestVersions<Uint8Array>;
}

/** One job's view of a repository. Each part is checked against the disk when the job first uses it. */
export class Repository implements Layout {
  readonly workTree: string;
  readonly gitDir: string;
  readonly commonDir: string;
  readonly files: GitFiles;
  readonly hash: HashKind;
  readonly refs: Refs;
  /** How many commits the job has asked for. */
  commitsRead = 0;
  private readonly format: RepositoryFormat;
  private readonly loaded: {
    config?: Config;
    objects?: ObjectStore;
    index?: Index;
    grafts?: Map<Oid, Oid[]>;
    replacements?: Map<Oid, Oid>;
    commitGraph?: { value: CommitGraph | undefined };
  } = {};

  constructor(
    private readonly job: Job,
    private readonly caches: Caches,
    /** Reads only inside the workspace roots. */
    private readonly roots: GitFiles,
    path: string,
  ) {
    const { layout, files } = locateRepository(roots, path, job.limits);
    this.workTree = layout.workTree;
    this.gitDir = layout.gitDir;
    this.commonDir = layout.commonDir;
    this.files = files;
    if (!job.disk.tryLstat(join(this.gitDir, "HEAD"))) {
      throw new LensError('Its .git has no readable HEAD, so it is not a git repository; run "git init" or remove it.');
    }
    this.format = readFormat(
      new Config(readConfigFile(files, join(this.commonDir, "config"), job.limits.metadata_bytes)),
    );
    this.hash = this.format.hash;
    const storeIn = (directory: string, Store = this.format.reftable ? Reftable : RefFiles) =>
      new Store(files, directory, this.hash, job.limits.read_bytes);
    const shared = storeIn(this.commonDir);
    this.refs = new Refs(
      this.gitDir === this.commonDir ? shared : storeIn(this.gitDir),
      shared,
      storeIn(this.gitDir, RefFiles),
    );
  }

  get packedListings(): Caches["packedListings"] {
    return this.caches.packedListings;
  }

  get installation(): Installation {
    return installationOf(this.job);
  }

  get config(): Config {
    this.loaded.config ??= loadConfig(this.job, {
      layout: this,
      files: this.files,
      paths: [
        join(this.commonDir, "config"),
        ...(this.format.worktreeConfig ? [join(this.gitDir, "config.worktree")] : []),
      ],
      branch: () => this.refs.head().branch,
    });
    return this.loaded.config;
  }

  get objects(): ObjectStore {
    this.loaded.objects ??= new ObjectStore(this.job, {
      directory: join(this.commonDir, "objects"),
      trusted: !this.roots.mayRead(this.commonDir),
      files: this.files,
      hash: this.hash,
      pages: this.caches.pages,
      cache: this.caches.objects,
      replacements: this.replacements,
      isPartialClone: () =>
        this.config.settings.some(({ key }) => /^remote\..*\.promisor$|^extensions\.partialclone$/.test(key)),
    });
    return this.loaded.objects;
  }

  get index(): Index {
    this.loaded.index ??= readIndex(this.files, this.gitDir, this.hash, this.job.limits.read_bytes);
    return this.loaded.index;
  }

  /** Commits whose parents are overridden. Those at the boundary of a shallow clone have none. */
  get grafts(): Map<Oid, Oid[]> {
    this.loaded.grafts ??= new Map(
      ["info/grafts", "shallow"]
        .flatMap((name) => splitLines(this.files.text(join(this.commonDir, name), this.job.limits.read_bytes) ?? ""))
        .map((line) => line.trim().split(" "))
        .filter((oids) => oids.every((oid) => isOid(oid, this.hash)))
        .map(([oid = "", ...parents]) => [oid, parents]),
    );
    return this.loaded.grafts;
  }

  get isShallow(): boolean {
    return this.job.disk.tryLstat(join(this.commonDir, "shallow")) !== undefined;
  }

  /** Objects that `git replace` has put in the place of others. */
  get replacements(): Map<Oid, Oid> {
    const prefix = "refs/replace/";
    const read = () =>
      this.config.flag("core.usereplacerefs") === false
        ? []
        : this.refs.list(prefix, (reason) => this.job.omit(reason));
    this.loaded.replacements ??= new Map(read().map(({ name, oid }) => [name.slice(prefix.length), oid]));
    return this.loaded.replacements;
  }

  /** As in git, it is not used once grafts or replacements have changed the shape of the history. */
  get commitGraph(): CommitGraph | undefined {
    if (!this.loaded.commitGraph) {
      const isOff =
        this.grafts.size > 0 || this.replacements.size > 0 || this.config.flag("core.commitgraph") === false;
      this.loaded.commitGraph = { value: isOff ? undefined : this.objects.readCommitGraph() };
    }
    return this.loaded.commitGraph.value;
  }

  /** Another repository, such as a submodule, for the same job. */
  openOther(workTree: string): Repository {
    return new Repository(this.job, this.caches, this.roots, workTree);
  }
}
