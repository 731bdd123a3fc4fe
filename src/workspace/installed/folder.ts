import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { readRegularFile } from "../../base/files.ts";
import type { Job } from "../../base/job.ts";
import { decodeText } from "../../base/text.ts";
import type { Ecosystem } from "../manifest-formats/manifest.ts";

export interface Installed {
  name: string;
  /** Other names that lead to it, such as the one that code imports. */
  aliases?: string[];
  ecosystem: Ecosystem;
  /** Read on demand, since it may take a file for each of a thousand packages. */
  version(): string;
  /** Absolute. */
  path: string;
  /** The names in that folder that are its own, when it shares the folder with other packages. */
  only?: string[];
  /** It lies in a cache that all of the user's projects share. */
  isShared?: boolean;
}

/** A folder in which packages may be installed. What is missing, unreadable or not allowed reads as empty. */
export class Folder {
  private entries: { name: string; isFolder: boolean }[] | undefined;

  constructor(
    private readonly job: Job,
    readonly path: string,
    private readonly isAllowed: (path: string) => boolean,
  ) {}

  get name(): string {
    return basename(this.path);
  }

  get names(): string[] {
    return this.list().map(({ name }) => name);
  }

  at(...names: string[]): Folder {
    return new Folder(this.job, join(this.path, ...names), this.isAllowed);
  }

  /** One that the user's config admits, wherever it is. */
  shared(path: string): Folder {
    return new Folder(this.job, path, () => true);
  }

  /** Without links. */
  subfolders(): Folder[] {
    return this.list().flatMap(({ name, isFolder }) => (isFolder ? [this.at(name)] : []));
  }

  get exists(): boolean {
    return this.job.disk.tryStat(this.path)?.isDirectory() === true;
  }

  text(name: string): string {
    const path = join(this.path, name);
    if (!this.job.disk.tryLstat(path) || !this.isAllowed(path)) return "";
    try {
      return decodeText(readRegularFile(path, this.job.limits.metadata_bytes));
    } catch {
      return "";
    }
  }

  private list(): { name: string; isFolder: boolean }[] {
    try {
      this.entries ??= this.isAllowed(this.path)
        ? readdirSync(this.path, { withFileTypes: true }).map((entry) => ({
            name: entry.name,
            isFolder: entry.isDirectory(),
          }))
        : [];
    } catch {
      this.entries = [];
    }
    return this.entries;
  }
}
