import { version } from "../../../package.json";
import { LANGUAGES } from "../../languages/index.ts";
import { EXTRACTOR_VERSION } from "../../languages/shared/facts.ts";
import { POSTINGS_VERSION } from "../postings.ts";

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
    hash TEXT NOT NULL, name TEXT NOT NULL, version INTEGER NOT NULL, checksum INTEGER NOT NULL, packed BLOB NOT NULL,
    UNIQUE (hash, name)
  );
  CREATE TRIGGER content_removed AFTER DELETE ON contents BEGIN
    DELETE FROM analyses WHERE hash = old.hash;
  END;
`;

const queries = LANGUAGES.map(({ id, grammar }) => id + (grammar?.query ?? ""));

/** Differs between any two builds that could disagree about a row. It fits `PRAGMA user_version`, and is never 0. */
export const FORMAT =
  (Bun.hash.crc32([version, EXTRACTOR_VERSION, POSTINGS_VERSION, SCHEMA, ...queries].join("\0")) >>> 1) | 1;
