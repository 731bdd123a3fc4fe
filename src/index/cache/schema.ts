import { hashExtractors } from "./source-hash.ts";

export const SCHEMA = `
  -- One row, which tells this database from one that was made later under the same name.
  CREATE TABLE identity (id TEXT NOT NULL);
  INSERT INTO identity VALUES (hex(randomblob(8)));

  -- The repository's worktrees, by absolute path.
  CREATE TABLE trees (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE);

  -- What each file held when it had this stamp.
  CREATE TABLE files (
    tree INTEGER NOT NULL, path TEXT NOT NULL, hash TEXT NOT NULL,
    size INTEGER NOT NULL, mtimeMs REAL NOT NULL, ctimeMs REAL NOT NULL, ino REAL NOT NULL, settled INTEGER NOT NULL,
    PRIMARY KEY (tree, path)
  ) WITHOUT ROWID;

  -- SQLite does not notice damage inside a value, hence the checksums.
  CREATE TABLE contents (
    id INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, checksum INTEGER NOT NULL, packed BLOB NOT NULL
  );
  CREATE TABLE analyses (
    hash TEXT NOT NULL, name TEXT NOT NULL, checksum INTEGER NOT NULL, packed BLOB NOT NULL,
    UNIQUE (hash, name)
  );
  CREATE TRIGGER content_removed AFTER DELETE ON contents BEGIN
    DELETE FROM analyses WHERE hash = old.hash;
  END;
`;

/** The build defines it as the result of `hashExtractors`, since the executable has no sources to read. */
declare const EXTRACTORS_HASH: number | undefined;

/** Differs between any two builds that could disagree about a row. It fits `PRAGMA user_version`, and is never 0. */
export const FORMAT = ((typeof EXTRACTORS_HASH === "number" ? EXTRACTORS_HASH : hashExtractors()) >>> 1) | 1;
