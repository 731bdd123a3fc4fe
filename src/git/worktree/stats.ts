import { lstatSync, type Stats } from "node:fs";
import { errorCode, isMissing } from "../../base/errors.ts";
import type { ByteString } from "../../workspace/wildmatch.ts";
import { diskPath, parentOf } from "../paths.ts";
import type { Repository } from "../repository.ts";
import { canonicalMode, isRegular, Mode } from "../storage/modes.ts";

/** Looks at paths of the work tree without ever passing through a link. */
export class WorkTreeStats {
  private readonly directories = new Map<ByteString, boolean>([["", true]]);
  private readonly trustsModes: boolean;
  private readonly hasLinks: boolean;

  constructor(private readonly repo: Repository) {
    this.trustsModes = repo.config.flag("core.filemode") ?? true;
    this.hasLinks = repo.config.flag("core.symlinks") ?? true;
  }

  of(path: ByteString): Stats | undefined {
    if (!this.isDirectory(parentOf(path))) return undefined;
    try {
      return lstatSync(diskPath(this.repo.workTree, path), { throwIfNoEntry: false });
    } catch (error) {
      if (isMissing(error) || errorCode(error) === "ENAMETOOLONG") return undefined;
      throw error;
    }
  }

  /** The mode that git would record for a file, where the file system may not hold links or the executable bit. */
  modeOf(stats: Stats, staged: number): number {
    if (stats.isSymbolicLink()) return Mode.link;
    if (staged === Mode.link && !this.hasLinks) return Mode.link;
    if (!this.trustsModes) return isRegular(staged) ? staged : Mode.file;
    return canonicalMode(Mode.file | (stats.mode & 0o100));
  }

  isDirectory(path: ByteString): boolean {
    let known = this.directories.get(path);
    if (known === undefined) {
      known = this.of(path)?.isDirectory() ?? false;
      this.directories.set(path, known);
    }
    return known;
  }
}
