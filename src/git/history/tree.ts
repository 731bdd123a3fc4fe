import type { ByteString } from "../../base/byte-string.ts";
import { LensError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { isInside, joinRelative } from "../../base/paths.ts";
import { corrupt, throwIfOverdue } from "../errors.ts";
import { MAX_PATH_BYTES, overlaps } from "../paths.ts";
import type { Repository } from "../repository.ts";
import type { Oid } from "../storage/format.ts";
import { canonicalMode, Mode } from "../storage/modes.ts";

const NO_ENTRIES = Buffer.alloc(0);
/** Git knows the empty tree without storing it. */
const EMPTY_TREES = new Set([
  "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
  "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
]);

/** What is at a path in a tree, the index or the work tree. */
export interface Version {
  mode: number;
  /** Undefined for a file of the work tree that has not been hashed. */
  oid: Oid | undefined;
  /** Whether the content is in the work tree and not among the objects. */
  onDisk?: boolean;
  /** Whether it is a submodule with changes of its own. */
  isDirty?: boolean;
}

export interface StoredVersion extends Version {
  oid: Oid;
}

export interface Change {
  path: ByteString;
  before: Version | undefined;
  after: Version | undefined;
  /** Set on a rename, with the percentage of the content that stayed. */
  renamed?: { from: ByteString; similarity: number };
}

/** Steps through a tree's entries in place, and makes strings only of those that are asked about. */
export class TreeCursor {
  mode = 0;
  done = false;
  private readonly bytes: Buffer;
  private start = 0;
  private nameStart = 0;
  private nameEnd = 0;
  private end = 0;

  constructor(
    private readonly repo: Repository,
    private readonly tree: Oid | undefined,
  ) {
    this.bytes = tree === undefined || EMPTY_TREES.has(tree) ? NO_ENTRIES : repo.objects.read(tree, "tree").content;
    this.next();
  }

  next(): void {
    const { bytes } = this;
    let at = this.end;
    this.start = at;
    this.done = at >= bytes.length;
    if (this.done) return;
    let mode = 0;
    for (; at < bytes.length && bytes[at] !== 0x20; at++) mode = (mode << 3) | ((bytes[at] as number) & 7);
    this.nameStart = ++at;
    while (at < bytes.length && bytes[at] !== 0 && bytes[at] !== 0x2f) at++;
    this.mode = canonicalMode(mode);
    this.nameEnd = at;
    this.end = at + 1 + this.repo.hash.bytes;
    if (this.end > bytes.length || bytes[at] !== 0 || at === this.nameStart) {
      throw corrupt(`tree ${this.tree}`, "an entry is malformed");
    }
  }

  get name(): ByteString {
    return this.bytes.toString("latin1", this.nameStart, this.nameEnd);
  }

  /** Entries sort as if a directory's name ended in a slash. */
  get sortKey(): ByteString {
    return this.mode === Mode.tree ? `${this.name}/` : this.name;
  }

  get version(): StoredVersion {
    return { mode: this.mode, oid: this.bytes.toString("hex", this.nameEnd + 1, this.end) };
  }

  /** One search of the bytes, which spares stepping through a tree that lacks the name. */
  mayHold(name: ByteString): boolean {
    return this.bytes.includes(name, 0, "latin1");
  }

  isNamed(name: ByteString): boolean {
    if (this.nameEnd - this.nameStart !== name.length) return false;
    for (let i = 0; i < name.length; i++) if (this.bytes[this.nameStart + i] !== name.charCodeAt(i)) return false;
    return true;
  }

  isSameEntry(other: TreeCursor): boolean {
    const length = this.end - this.start;
    if (this.done || other.done || other.end - other.start !== length) return false;
    for (let i = 0; i < length; i++) if (this.bytes[this.start + i] !== other.bytes[other.start + i]) return false;
    return true;
  }
}

export function entryIn(repo: Repository, tree: Oid, name: ByteString): StoredVersion | undefined {
  const cursor = new TreeCursor(repo, tree);
  if (!cursor.mayHold(name)) return undefined;
  for (; !cursor.done; cursor.next()) {
    if (cursor.isNamed(name)) return cursor.version;
  }
  return undefined;
}

export function isSameVersion(a: Version | undefined, b: Version | undefined): boolean {
  return a?.mode === b?.mode && a?.oid === b?.oid && a?.isDirty === b?.isDirty;
}

/** Stops a walk that a tree of hostile depth or breadth would keep going. */
export function throwIfEndless(job: Job, directory: ByteString): void {
  throwIfOverdue(job);
  if (directory.length > MAX_PATH_BYTES)
    throw new LensError(`A path in git's history is over ${MAX_PATH_BYTES} bytes long.`);
}

/** The files within `scope` that differ between two trees at `directory`, in path order. Undefined is the empty tree. */
export function* diffTrees(
  job: Job,
  repo: Repository,
  trees: [before: Oid | undefined, after: Oid | undefined],
  scope: ByteString = "",
  directory: ByteString = "",
): Generator<Change> {
  if (trees[0] === trees[1] || !overlaps(directory, scope)) return;
  throwIfEndless(job, directory);
  const [left, right] = [new TreeCursor(repo, trees[0]), new TreeCursor(repo, trees[1])];
  while (!left.done || !right.done) {
    if (left.isSameEntry(right)) {
      left.next();
      right.next();
      continue;
    }
    const takesLeft = !left.done && (right.done || left.sortKey <= right.sortKey);
    const takesRight = !right.done && (left.done || right.sortKey <= left.sortKey);
    const { name, mode } = takesLeft ? left : right;
    const path = joinRelative(directory, name);
    const [before, after] = [takesLeft ? left.version : undefined, takesRight ? right.version : undefined];
    if (mode === Mode.tree) yield* diffTrees(job, repo, [before?.oid, after?.oid], scope, path);
    else if (isInside(scope, path) && !isSameVersion(before, after)) yield { path, before, after };
    if (takesLeft) left.next();
    if (takesRight) right.next();
  }
}

/** A few small trees can spell billions of paths, so a list of changes has a limit. */
export function collectChanges(job: Job, changes: Iterable<Change>): Change[] {
  const all: Change[] = [];
  for (const change of changes) {
    if (all.push(change) > job.limits.diff_files)
      throw new LensError(`Over ${job.limits.diff_files} files differ; narrow it with relative_path.`);
  }
  return all;
}
