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
  /** In any order. `prefix` ends in a slash. */
  names(prefix: string): string[];
  /** Newest first. */
  reflog(name: string): ReflogEntry[];
}

/** Git's rules for a ref's name. They also keep it from leaving the git directory. */
export function isRefName(name: string): boolean {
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

  /** The full names below `prefix`, sorted. */
  names(prefix: string): string[] {
    return this.storeOf(prefix).names(prefix).filter(isRefName).sort(compareCodePoints);
  }

  reflog(name: string): ReflogEntry[] {
    return isRefName(name) ? this.storeOf(name).reflog(name) : [];
  }

  private storeOf(name: string): RefStore {
    return /^refs\/(?!bisect\/|worktree\/|rewritten\/)/.test(name) ? this.shared : this.own;
  }
}
