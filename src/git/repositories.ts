import type { Job } from "../base/job.ts";
import { LatestVersions } from "../base/latest-versions.ts";
import { Lru } from "../base/lru.ts";
import { type Caches, Repository } from "./repository.ts";
import { FileCache, GitFiles } from "./storage/files.ts";
import { PagePool } from "./storage/paged-file.ts";

export type { Repository };

/** About 30 bytes a directory. */
const PACKED_LISTINGS_BYTES = 8 * 1024 * 1024;

/** A process's way into git repositories, and the home of the caches that they share. */
export class Repositories {
  private caches: Caches | undefined;

  constructor(private readonly workspace: { isInsideRoots(realPath: string): boolean }) {}

  /** A view for this job alone: open it again for the next call. Throws when it cannot be read as a repository. */
  open(job: Job, workTree: string): Repository {
    const budget = job.limits.git_cache_bytes;
    this.caches ??= {
      files: new FileCache(),
      pages: new PagePool(budget / 8),
      packedListings: new LatestVersions(PACKED_LISTINGS_BYTES),
      objects: new Lru((budget * 7) / 8),
    };
    const roots = new GitFiles(this.caches.files, (realPath) => this.workspace.isInsideRoots(realPath), job.disk);
    return new Repository(job, this.caches, roots, workTree);
  }

  /** Closes every file and frees the caches. `open` still works afterwards. */
  close(): void {
    this.caches?.pages.close();
    this.caches = undefined;
  }
}
