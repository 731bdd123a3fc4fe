import { Database } from "bun:sqlite";
import { errorCode, reasonOf } from "../../base/errors.ts";
import { tryLstat } from "../../base/files.ts";
import { claimFolder, databaseIn, removeFolder } from "./folder.ts";
import { FORMAT, SCHEMA } from "./schema.ts";

/** SQLite waits for a lock on this thread, so the wait is short and the work is tried again later. */
const BUSY_MS = 100;
const WAL_BYTES = 4 * 1024 * 1024;
/** Most rows take a kilobyte or two, and would leave a sixth of the usual 4 KB pages empty. */
const PAGE_BYTES = 1024;
const PAGE_CACHE_KIB = 1024;
/** A database that is damaged again and again is on a disk that is better left alone. */
const MAX_REBUILDS = 3;

/** The file is not a sound index of this format. */
export class DamagedIndex extends Error {}

export const BUSY = Symbol("busy");

/** One repository's database. A damaged one is made anew, and one that cannot be written is replaced by one in memory. */
export class Connection {
  /** Rises whenever rows that were stored may have been lost. */
  generation = 0;
  /** Why the index is kept in memory. */
  bypassed: string | undefined;
  private db: Database | undefined;
  private identity: string | undefined;
  private inode: number | undefined;
  private rebuilds = 0;

  constructor(
    readonly folder: string,
    private readonly repository: string,
  ) {}

  get exists(): boolean {
    return this.db !== undefined || tryLstat(databaseIn(this.folder)) !== undefined;
  }

  /** Runs `work`, again on a new database if the old one fails. `BUSY` when another process holds the lock. */
  use<Result>(work: (db: Database) => Result): Result | typeof BUSY {
    for (;;) {
      try {
        this.db ??= this.open();
        return work(this.db);
      } catch (error) {
        const code = errorCode(error) ?? "";
        if (/^SQLITE_(BUSY|LOCKED|PROTOCOL)/.test(code)) return BUSY;
        if (this.bypassed !== undefined) throw error;
        const isDiskAtFault = /^SQLITE_(FULL|READONLY|PERM|NOLFS)|^E(NOSPC|DQUOT|ROFS|ACCES|PERM)$/.test(code);
        if (isDiskAtFault || ++this.rebuilds > MAX_REBUILDS) this.bypass(reasonOf(error));
        else this.discard();
      }
    }
  }

  /** Notices that the file was deleted or replaced, as by `cache --clear` in another process. */
  checkFile(): void {
    if (this.bypassed !== undefined || this.identity === undefined) return;
    if (tryLstat(databaseIn(this.folder))?.ino === this.inode) return;
    this.close();
    this.identity = undefined;
    this.generation++;
  }

  /** Throws away all that is stored. */
  discard(): void {
    this.close();
    this.identity = undefined;
    this.generation++;
    try {
      removeFolder(this.folder);
    } catch (error) {
      this.bypass(reasonOf(error));
    }
  }

  bypass(reason: string): void {
    this.close();
    this.bypassed = reason;
    this.identity = undefined;
    this.generation++;
  }

  /** The next use opens it again. */
  close(): void {
    if (this.db && this.bypassed !== undefined) this.generation++;
    this.db?.close();
    this.db = undefined;
  }

  private open(): Database {
    if (this.bypassed !== undefined) return prepared(new Database(":memory:", { strict: true }));
    claimFolder(this.folder, this.repository);
    const db = new Database(databaseIn(this.folder), { create: true, strict: true });
    try {
      const row = prepared(db).query<{ id: string }, []>("SELECT id FROM identity").get();
      if (!row) throw new DamagedIndex("it has no identity");
      if (this.identity !== undefined && this.identity !== row.id) this.generation++;
      this.identity = row.id;
    } catch (error) {
      db.close();
      throw error;
    }
    this.inode = tryLstat(databaseIn(this.folder))?.ino;
    return db;
  }
}

function prepared(db: Database): Database {
  // Without syncing, a killed process still loses nothing. A power cut may damage the file, which is then rebuilt.
  db.run(`PRAGMA busy_timeout = ${BUSY_MS}; PRAGMA synchronous = OFF`);
  if (formatOf(db) === 0) createSchema(db);
  if (formatOf(db) !== FORMAT) throw new DamagedIndex("another version made it");
  db.run(`PRAGMA cache_size = -${PAGE_CACHE_KIB}; PRAGMA journal_size_limit = ${WAL_BYTES}`);
  return db;
}

function formatOf(db: Database): number | undefined {
  return db.query<{ user_version: number }, []>("PRAGMA user_version").get()?.user_version;
}

/** This first write also shows whether the file system can hold a WAL. */
function createSchema(db: Database): void {
  db.run(`PRAGMA page_size = ${PAGE_BYTES}; PRAGMA auto_vacuum = INCREMENTAL`);
  db.query("PRAGMA journal_mode = WAL").get();
  db.transaction(() => {
    if (formatOf(db) === 0) db.run(`${SCHEMA}; PRAGMA user_version = ${FORMAT}`);
  }).immediate();
}
