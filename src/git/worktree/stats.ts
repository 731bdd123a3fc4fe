import type { Stats } from "node:fs";
import { lstat } from "node:fs/promises";
import type { ByteString } from "../../base/byte-string.ts";
import { errorCode } from "../../base/errors.ts";
import { folderOf } from "../../base/paths.ts";
import { diskPath } from "../paths.ts";
import type { Repository } from "../repository.ts";
import { canonicalMode, isRegular, Mode } from "../storage/modes.ts";

/** Looks at paths of the work tree without ever passing through a link. */
export class WorkTreeStats {
  private readonly directories = new Map<ByteString, Stats | undefined>();
  private readonly fetched = new Map<ByteString, Stats>();
  private readonly trustsModes: boolean;
  private readonly hasLinks: boolean;

  constructor(private readonly repo: Repository) {
    this.trustsModes = repo.config.flag("core.filemode") ?? true;
    this.hasLinks = repo.config.flag("core.symlinks") ?? true;
    repo.files.disk.enter(repo.workTree);
  }

  of(path: ByteString): Stats | undefined {
    const fetched = this.fetched.get(path);
    if (fetched) {
      this.fetched.delete(path);
      return this.noted(fetched);
    }
    if (!this.isDirectory(folderOf(path))) return undefined;
    try {
      return this.noted(this.repo.files.disk.lstat(diskPath(this.repo.workTree, path) as string));
    } catch (error) {
      if (errorCode(error) === "ENAMETOOLONG") return undefined;
      throw error;
    }
  }

  /** Has other threads look at these paths meanwhile. Whatever fails there is left for `of` to meet. */
  async fetch(paths: readonly ByteString[]): Promise<void> {
    await Promise.allSettled(
      paths.map(async (path) => {
        if (this.isDirectory(folderOf(path))) this.fetched.set(path, await lstat(diskPath(this.repo.workTree, path)));
      }),
    );
  }

  /** The mode that git would record for a file, where the file system may not hold links or the executable bit. */
  modeOf(stats: Stats, staged: number): number {
    if (stats.isSymbolicLink()) return Mode.link;
    if (staged === Mode.link && !this.hasLinks) return Mode.link;
    if (!this.trustsModes) return isRegular(staged) ? staged : Mode.file;
    return canonicalMode(Mode.file | (stats.mode & 0o100));
  }

  isDirectory(path: ByteString): boolean {
    return path === "" || (this.ofDirectory(path)?.isDirectory() ?? false);
  }

  /** Looks once, however often it is asked. */
  ofDirectory(path: ByteString): Stats | undefined {
    return this.directories.getOrInsertComputed(path, () => {
      if (this.isDirectory(folderOf(path))) this.repo.files.disk.enter(diskPath(this.repo.workTree, path) as string);
      return this.of(path);
    });
  }

  /** A write through a file's other name is reported to that name's folder alone. */
  private noted(stats: Stats | undefined): Stats | undefined {
    if (stats?.isFile() && stats.nlink > 1) this.repo.files.disk.observer?.distrust();
    return stats;
  }
}
