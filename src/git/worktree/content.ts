import { closeSync, readlinkSync, type Stats } from "node:fs";
import type { ByteString } from "../../base/byte-string.ts";
import { openRegularFile, readAt, readRegularFile } from "../../base/files.ts";
import type { Job } from "../../base/job.ts";
import { isUnchanged, stampOf } from "../../base/stamp.ts";
import { quoted } from "../../base/text.ts";
import { FilterError, throwIfOverdue, throwIfTooLarge } from "../errors.ts";
import { diskPath } from "../paths.ts";
import type { Repository } from "../repository.ts";
import { hashObject, type Oid, objectHasher } from "../storage/format.ts";
import type { IndexEntry } from "../storage/index-entry.ts";
import { findEntry } from "../storage/index-file.ts";
import { Attributes } from "./attributes.ts";
import { type Conversion, changesNothing, conversionOf, convertToGit } from "./conversion.ts";

const CHUNK_BYTES = 1024 * 1024;
const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\noid sha256:[0-9a-f]{64}\nsize \d+\n$/;

function neverRun(filter: string): FilterError {
  return new FilterError(
    `A file goes through the git filter ${quoted(filter)}, which is never run; "git status" can tell.`,
  );
}

/** Reads files of the work tree as git would stage them. Callers make sure that no parent folder is a link. */
export class WorkTreeContent {
  private loadedAttributes: Attributes | undefined;

  constructor(
    private readonly job: Job,
    private readonly repo: Repository,
  ) {}

  get attributes(): Attributes {
    this.loadedAttributes ??= new Attributes(this.job, this.repo);
    return this.loadedAttributes;
  }

  /** Throws for a file that goes through a filter. */
  read(path: ByteString, maxBytes: number): Buffer {
    const onDisk = diskPath(this.repo.workTree, path) as string;
    const stats = this.repo.files.disk.tryLstat(onDisk);
    if (stats?.isSymbolicLink()) return readlinkSync(onDisk, "buffer");
    throwIfTooLarge(stats?.size ?? 0, maxBytes);
    const conversion = this.conversionOf(path);
    if (conversion.filter) throw neverRun(conversion.filter);
    return convertToGit(readRegularFile(onDisk, maxBytes), conversion, () => this.staged(path));
  }

  /** The name that the entry's file would have as a blob. */
  async hash(entry: IndexEntry, stats: Stats): Promise<Oid> {
    const conversion = this.conversionOf(entry.path);
    const key = `${conversion.filter} ${conversion.encoding} ${conversion.lineEnds} ${conversion.ident}`;
    if (entry.hashed?.conversion === key && isUnchanged(entry.hashed.stamp, stats)) return entry.hashed.oid;
    const stamp = stampOf(stats);
    const oid = await this.hashAfresh(entry.path, stats, conversion);
    entry.hashed = { stamp, conversion: key, oid };
    return oid;
  }

  private async hashAfresh(path: ByteString, stats: Stats, conversion: Conversion): Promise<Oid> {
    const { hash } = this.repo;
    if (stats.isFile() && conversion.filter === "lfs")
      return hashObject(hash, "blob", await this.lfsPointerOf(path, stats));
    if (stats.size > CHUNK_BYTES && changesNothing(conversion))
      return this.digest(path, objectHasher(hash, "blob", stats.size));
    return hashObject(hash, "blob", this.read(path, this.job.limits.read_bytes));
  }

  /** Git LFS stores a pointer made of the file's SHA-256 and size, which takes no program to work out. */
  private async lfsPointerOf(path: ByteString, { size }: Stats): Promise<Buffer> {
    const staged = this.staged(path);
    if (!LFS_POINTER.test(staged.toString("latin1"))) throw neverRun("lfs");
    const onDisk = diskPath(this.repo.workTree, path) as string;
    if (size === staged.length && readRegularFile(onDisk, size).equals(staged)) return staged;
    const digest = await this.digest(path, new Bun.CryptoHasher("sha256"));
    return Buffer.from(`version https://git-lfs.github.com/spec/v1\noid sha256:${digest}\nsize ${size}\n`);
  }

  private async digest(path: ByteString, hasher: Bun.CryptoHasher): Promise<string> {
    const { fd, stats } = openRegularFile(diskPath(this.repo.workTree, path) as string);
    try {
      for (let at = 0; at < stats.size; at += CHUNK_BYTES) {
        hasher.update(readAt(fd, at, Math.min(CHUNK_BYTES, stats.size - at)));
        await this.job.yieldIfDue();
        throwIfOverdue(this.job);
      }
      return hasher.digest("hex");
    } finally {
      closeSync(fd);
    }
  }

  private conversionOf(path: ByteString): Conversion {
    return conversionOf(this.attributes.of(path), this.repo.config);
  }

  private staged(path: ByteString): Buffer {
    const entry = findEntry(this.repo.index.entries, path);
    return entry && !entry.has("intentToAdd") ? this.repo.objects.read(entry.oid, "blob").content : Buffer.alloc(0);
  }
}
