import { LensError } from "../../base/errors.ts";
import { compareCodePoints, quoted } from "../../base/text.ts";
import { corrupt } from "../errors.ts";
import type { Oid } from "./format.ts";

const MAX_SYMBOLIC_DEPTH = 5;

export type RefValue = { oid: Oid } | { target: string };

export interface ReflogEntry {
  oid: Oid;
  message: string;
}

/** The refs kept in one git directory, as files or as a reftable. */
export interface RefStore {
  read(name: string): RefValue | undefined;
  /** In any order; `prefix` ends in a slash. A value is given where it is known without reading more. */
  list(prefix: string): Map<string, RefValue | undefined>;
  /** Newest first. */
  reflog(name: string): ReflogEntry[];
}

/** Git's rules for a ref's name. They also keep it from leaving the git directory. */
function isRefName(name: string): boolean {
  if (!name.startsWith("refs/")) return /^[A-Z_]*HEAD$/.test(name);
  return !/[^!-~\u0080-\uffff]|[~^:?*[\\]|\.\.|@\{|\/[./]|\.lock(\/|$)|[./]$/.test(name);
}

export function shortRefName(name: string): string {
  return name.replace(/^refs\/(heads\/|tags\/|remotes\/)?/, "");
}

export class Refs {
  constructor(
    private readonly own: RefStore,
    private readonly shared: RefStore,
    /** FETCH_HEAD and MERGE_HEAD are files whatever holds the other refs. */
    private readonly ownFiles: RefStore,
  ) {}

  /** Follows symbolic refs to the last name, whose `oid` is undefined when no such ref exists. */
  follow(start: string): { name: string; oid: Oid | undefined } {
    let name = start;
    for (let depth = 0; depth <= MAX_SYMBOLIC_DEPTH; depth++) {
      const value = isRefName(name) ? this.storeOf(name).read(name) : undefined;
      if (!value || "oid" in value) return { name, oid: value?.oid };
      if (!isRefName(value.target)) throw corrupt(`ref ${quoted(name)}`, "it points to an invalid name");
      name = value.target;
    }
    throw corrupt(`ref ${quoted(start)}`, "it points to itself");
  }

  /** The checked-out branch's short name, if any, and its commit, if it has one yet. */
  head(): { branch: string | undefined; oid: Oid | undefined } {
    const { name, oid } = this.follow("HEAD");
    if (name !== "HEAD") return { branch: shortRefName(name), oid };
    if (!oid) throw corrupt("HEAD", "it is missing");
    return { branch: undefined, oid };
  }

  /** The refs below `prefix`, sorted by name. As in git, a broken one is passed over; `onBroken` hears why. */
  list(prefix: string, onBroken?: (reason: string) => void): { name: string; oid: Oid }[] {
    const refs: { name: string; oid: Oid }[] = [];
    for (const [name, value] of this.storeOf(prefix).list(prefix)) {
      try {
        const oid = value && "oid" in value ? value.oid : this.follow(name).oid;
        if (oid && isRefName(name)) refs.push({ name, oid });
      } catch (error) {
        if (!(error instanceof LensError)) throw error;
        onBroken?.(error.message);
      }
    }
    return refs.sort((a, b) => compareCodePoints(a.name, b.name));
  }

  reflog(name: string): ReflogEntry[] {
    return isRefName(name) ? this.storeOf(name).reflog(name) : [];
  }

  private storeOf(name: string): RefStore {
    if (name === "FETCH_HEAD" || name === "MERGE_HEAD") return this.ownFiles;
    return /^refs\/(?!bisect\/|worktree\/|rewritten\/)/.test(name) ? this.shared : this.own;
  }
}
