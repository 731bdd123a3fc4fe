import { Database } from "bun:sqlite";
import { errorCode, LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";

const MAX_PAUSE_MS = 12;

/**
 * Runs `work`, which must not be async, while no other process or call holds the lock at `path`. The lock is SQLite's
 * on an empty file, so the kernel frees it when its holder dies, and nobody has to guess whether it is stale.
 */
export async function withFileLock<Result>(job: Job, path: string, work: () => Result): Promise<Result> {
  const db = new Database(path, { create: true });
  try {
    while (!tryToLock(db, path)) {
      if (job.overdue) throw new LensError(`another process has held ${path} for too long; try again`);
      await Bun.sleep(1 + Math.random() * MAX_PAUSE_MS);
      job.throwIfCancelled();
    }
    return work();
  } finally {
    // Closing rolls back, so the file stays empty and a full disk cannot stop the lock from being taken.
    db.close();
  }
}

function tryToLock(db: Database, path: string): boolean {
  try {
    db.run("PRAGMA journal_mode = MEMORY");
    db.run("BEGIN IMMEDIATE");
    return true;
  } catch (error) {
    const code = errorCode(error) ?? "";
    if (code === "SQLITE_NOTADB") throw new LensError(`the lock file ${path} should be empty; delete it`);
    if (code.startsWith("SQLITE_BUSY")) return false;
    throw error;
  }
}
