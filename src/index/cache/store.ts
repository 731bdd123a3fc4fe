import type { Database } from "bun:sqlite";
import { rmSync } from "node:fs";
import { isGone } from "../../base/files.ts";
import { inflate } from "../../base/packed-json.ts";
import type { Stamp } from "../../base/stamp.ts";
import type { Analysis } from "../analyses.ts";
import { Content } from "../content.ts";
import { numbersOf } from "../inverted/block-file.ts";
import { BUSY, Connection, DamagedIndex } from "./connection.ts";
import { gramFileIn, invertedIndexIn } from "./folder.ts";

/** What a file held when it had this stamp. */
export interface FileRecord {
  stamp: Stamp;
  content: Content;
}

type Write = (db: Database) => void;
type PackedRow = { checksum: number; packed: Uint8Array };
type FileRow = Omit<Stamp, "settled"> & PackedRow & { hash: string; settled: number };

/** Writes are committed together, after this long or this many. A killed process loses no more. */
const BATCH_MS = 250;
const BATCH_WRITES = 1000;
/** While another process keeps the lock, writes wait in memory; past this many, the file is given up. */
const MAX_WAITING_WRITES = 50_000;
/** Contents that no file holds now are kept for other branches: as many as there are files, and at least this many. */
const SPARE_CONTENTS = 500;

/** They lie among the analyses, so that loading a project does not read them. */
const POSTINGS = "postings";

const TREE = "(SELECT id FROM trees WHERE path = ?)";

export interface StoreOwner {
  /** Called before each use of the database. */
  touch(store: Store): void;
  grewBy(bytes: number): void;
}

/** The rows of one repository. A read that cannot be served is a miss, and a write never fails its caller. */
export class Store {
  readonly connection: Connection;
  private writes: Write[] = [];
  private readonly unwritten = new Map<string, { content: Content; postings?: Uint8Array }>();
  private timer: Timer | undefined;

  constructor(
    folder: string,
    repository: string,
    private readonly owner: StoreOwner,
  ) {
    this.connection = new Connection(folder, repository);
  }

  /** The records of some files of a worktree, in order, from one state of the database. */
  recordsOf(tree: string, paths: readonly string[]): (FileRecord | undefined)[] {
    if (paths.length === 0) return [];
    const sql = `SELECT hash, size, mtimeMs, ctimeMs, ino, settled, checksum, packed
      FROM files JOIN contents USING (hash) WHERE tree = ${TREE} AND path = ?`;
    const recordOf = (db: Database, path: string): FileRecord | undefined => {
      const row = db.query<FileRow, [string, string]>(sql).get(tree, path);
      if (!row) return undefined;
      const { hash, size, mtimeMs, ctimeMs, ino, settled } = row;
      const stamp = { size, mtimeMs, ctimeMs, ino, settled: settled === 1 };
      return { stamp, content: new Content(hash, verified(hash, row)) };
    };
    return this.read((db) => db.transaction(() => paths.map((path) => recordOf(db, path)))()) ?? [];
  }

  pathsOf(tree: string): string[] {
    const sql = `SELECT path FROM files WHERE tree = ${TREE}`;
    return this.read((db) => db.query(sql).values(tree).flat() as string[]) ?? [];
  }

  content(hash: string): Content | undefined {
    const stored = (db: Database): Content | undefined => {
      const row = db.query<PackedRow, [string]>("SELECT checksum, packed FROM contents WHERE hash = ?").get(hash);
      return row ? new Content(hash, verified(hash, row)) : undefined;
    };
    return this.unwritten.get(hash)?.content ?? this.read(stored);
  }

  postings(hash: string): Uint32Array | undefined {
    const deflated = this.unwritten.get(hash)?.postings ?? this.analysis(hash, { name: POSTINGS });
    return deflated && numbersOf(inflate(deflated));
  }

  analysis(hash: string, { name }: Pick<Analysis, "name">): Uint8Array | undefined {
    const sql = "SELECT checksum, packed FROM analyses WHERE hash = ? AND name = ?";
    return this.read((db) => {
      const row = db.query<PackedRow, [string, string]>(sql).get(hash, name);
      return row ? verified(hash, row) : undefined;
    });
  }

  hashesWith({ name }: Pick<Analysis, "name">): Set<string> {
    return new Set(
      this.read((db) => db.query("SELECT hash FROM analyses WHERE name = ?").values(name).flat() as string[]),
    );
  }

  /** `postings` are deflated. */
  saveContent(content: Content, postings?: Uint8Array): void {
    const { hash, packed } = content;
    const sql = `INSERT INTO contents (hash, checksum, packed) VALUES (?, ?, ?)
      ON CONFLICT (hash) DO UPDATE SET checksum = excluded.checksum, packed = excluded.packed`;
    this.unwritten.set(hash, { content, postings });
    this.owner.grewBy(packed.length + (postings?.byteLength ?? 0));
    // As one write, so that no batch commits a content without its postings.
    this.write((db) => {
      db.query(sql).run(hash, checksumOf(hash, packed), packed);
      if (postings) insertAnalysis(db, hash, POSTINGS, postings);
    });
  }

  saveAnalysis(hash: string, { name }: Pick<Analysis, "name">, packed: Uint8Array): void {
    this.owner.grewBy(packed.length);
    this.write((db) => insertAnalysis(db, hash, name, packed));
  }

  saveFile(tree: string, path: string, { stamp, content }: FileRecord): void {
    const sql = `INSERT OR REPLACE INTO files VALUES (${TREE}, ?, ?, ?, ?, ?, ?, ?)`;
    const { size, mtimeMs, ctimeMs, ino, settled } = stamp;
    this.write((db) => {
      db.query("INSERT OR IGNORE INTO trees (path) VALUES (?)").run(tree);
      db.query(sql).run(tree, path, content.hash, size, mtimeMs, ctimeMs, ino, Number(settled));
    });
  }

  removeFile(tree: string, path: string): void {
    this.write((db) => db.query(`DELETE FROM files WHERE tree = ${TREE} AND path = ?`).run(tree, path));
  }

  /** Drops worktrees that are gone and the oldest contents that no file holds, and gives the space back. */
  collectGarbage(): void {
    this.write((db) => {
      for (const { id, path } of db.query<{ id: number; path: string }, []>("SELECT id, path FROM trees").all()) {
        if (!isGone(path)) continue;
        db.query("DELETE FROM files WHERE tree = ?").run(id);
        db.query("DELETE FROM trees WHERE id = ?").run(id);
        for (const fileIn of [invertedIndexIn, gramFileIn])
          rmSync(fileIn(this.connection.folder, path), { force: true });
      }
      db.run(`DELETE FROM contents WHERE id IN (
        SELECT id FROM contents WHERE hash NOT IN (SELECT hash FROM files)
        ORDER BY id DESC LIMIT -1 OFFSET (SELECT max(count(*), ${SPARE_CONTENTS}) FROM files))`);
      db.query("PRAGMA incremental_vacuum").all();
    });
  }

  /** Commits the waiting writes in one transaction. False when another process holds the lock; they stay waiting. */
  flush(): boolean {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.writes.length === 0) return true;
    this.owner.touch(this);
    this.connection.checkFile();
    const applyAll = (db: Database): void => {
      for (const write of this.writes) write(db);
    };
    if (this.connection.use((db) => db.transaction(applyAll).immediate(db)) === BUSY) {
      if (this.writes.length > MAX_WAITING_WRITES) this.connection.bypass("another process keeps it locked");
      this.flushSoon();
      return false;
    }
    this.dropWrites();
    return true;
  }

  /** Throws away all that is stored or waiting. */
  discard(): void {
    this.dropWrites();
    this.connection.discard();
  }

  /** Gives up writes that still wait: the next process to need them will parse those files again. */
  close(): void {
    this.dropWrites();
    this.connection.close();
  }

  private dropWrites(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.writes = [];
    this.unwritten.clear();
  }

  private read<Result>(work: (db: Database) => Result): Result | undefined {
    if (!this.connection.exists) return undefined;
    this.owner.touch(this);
    const result = this.connection.use(work);
    return result === BUSY ? undefined : result;
  }

  private write(write: Write): void {
    if (this.writes.push(write) % BATCH_WRITES === 0) this.flush();
    else this.flushSoon();
  }

  private flushSoon(): void {
    this.timer ??= setTimeout(() => this.flush(), BATCH_MS).unref();
  }
}

function insertAnalysis(db: Database, hash: string, name: string, packed: Uint8Array): void {
  db.query("INSERT OR REPLACE INTO analyses VALUES (?, ?, ?, ?)").run(hash, name, checksumOf(hash, packed), packed);
}

function checksumOf(hash: string, packed: Uint8Array): number {
  return Bun.hash.crc32(packed, Bun.hash.crc32(hash));
}

function verified(hash: string, { checksum, packed }: PackedRow): Uint8Array {
  if (checksum !== checksumOf(hash, packed)) throw new DamagedIndex("a row does not match its checksum");
  return packed;
}
