import type { ByteString } from "../../base/byte-string.ts";
import { LensError } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import { displayPath } from "../paths.ts";
import type { Repository } from "../repository.ts";
import { PathKey } from "../storage/commit-graph.ts";
import type { Oid } from "../storage/format.ts";
import { Mode } from "../storage/modes.ts";
import type { Commit } from "./commit.ts";
import { entryIn, isSameVersion, type StoredVersion } from "./tree.ts";

const MAX_REMEMBERED = 4096;

/** Finds one path in many trees. Neighbouring commits share most folders, so each is read once. */
export class PathLookup {
  /** For each name in the path, where the rest of it led from the folders that were read; null for nowhere. */
  private readonly levels: { name: ByteString; found: Map<Oid, StoredVersion | null> }[];
  private key: PathKey | undefined;

  constructor(
    private readonly repo: Repository,
    private readonly path: ByteString,
  ) {
    this.levels = path === "" ? [] : path.split("/").map((name) => ({ name, found: new Map() }));
  }

  in(tree: Oid): StoredVersion | undefined {
    return this.below(0, { mode: Mode.tree, oid: tree });
  }

  private below(depth: number, version: StoredVersion | undefined): StoredVersion | undefined {
    const level = this.levels[depth];
    if (!level) return version;
    if (version?.mode !== Mode.tree) return undefined;
    const { name, found } = level;
    const known = found.get(version.oid);
    if (known !== undefined) return known ?? undefined;
    const result = this.below(depth + 1, entryIn(this.repo, version.oid, name));
    if (found.size > MAX_REMEMBERED) found.clear();
    found.set(version.oid, result ?? null);
    return result;
  }

  /** Whether a commit has the path as this parent had it. A changed-path filter often tells without reading a tree. */
  isSameIn(commit: Commit, parent: Commit): boolean {
    this.key ??= new PathKey(this.path);
    if (parent.oid === commit.parents[0] && this.repo.commitGraph?.mayHaveChanged(commit, this.key) === false)
      return true;
    return isSameVersion(this.in(commit.tree), this.in(parent.tree));
  }
}

/** The lookups of a walk whose file changes its name. */
export class PathLookups {
  private readonly lookups = new Map<ByteString, PathLookup>();

  constructor(private readonly repo: Repository) {}

  of(path: ByteString): PathLookup {
    return this.lookups.get(path) ?? this.lookups.getOrInsert(path, new PathLookup(this.repo, path));
  }
}

/** The file or link at `path` in a commit. Throws when there is none. */
export function fileAt(repo: Repository, commit: Commit, path: ByteString): StoredVersion {
  const version = new PathLookup(repo, path).in(commit.tree);
  if (version && version.mode !== Mode.tree && version.mode !== Mode.submodule) return version;
  const [name, where] = [quoted(displayPath(path)), `commit ${commit.oid.slice(0, 12)}`];
  if (version) throw new LensError(`${name} is a folder in ${where}; name a file.`);
  throw new LensError(
    `File not found: ${name} does not exist in ${where}; "log" with this path lists the commits that touched it.`,
  );
}
