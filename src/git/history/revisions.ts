import { LensError } from "../../base/errors.ts";
import { typoDistance } from "../../base/similarity.ts";
import { counted, quoted } from "../../base/text.ts";
import { corrupt } from "../errors.ts";
import type { Repository } from "../repository.ts";
import { isOid, type Oid } from "../storage/format.ts";
import { shortRefName } from "../storage/refs.ts";
import { describeCommit, readCommit } from "./commit.ts";
import { upstreamOf } from "./upstream.ts";

const MAX_CANDIDATES = 5;
const MAX_TAG_DEPTH = 16;
const STEP = /~(\d*)|\^\{(?:commit)?\}|\^(\d*)/y;

/** One commit, or `from..to`, or `from...to`. */
export type Range = { from?: undefined; to: Oid } | { from: Oid; to: Oid; symmetric: boolean };

function unknown(text: string, why: string): LensError {
  return new LensError(`Unknown revision ${quoted(text)}: ${why}`);
}

function ambiguous(text: string, candidates: string[]): LensError {
  return new LensError(
    `The revision ${quoted(text)} is ambiguous; use one of: ${candidates.slice(0, 2 * MAX_CANDIDATES).join(", ")}.`,
  );
}

/** The commit that an object is or tags. A blob or a tree is no revision: its hash would get round the gate. */
export function peel(repo: Repository, start: Oid): Oid | undefined {
  let oid = start;
  for (let depth = 0; depth < MAX_TAG_DEPTH; depth++) {
    const { type, content } = repo.objects.read(oid);
    if (type !== "tag") return type === "commit" ? oid : undefined;
    const target = /^object (\w+)\n/.exec(content.toString("latin1", 0, 80))?.[1] ?? "";
    if (!isOid(target, repo.hash)) throw corrupt(`tag ${oid}`, "it names no object");
    oid = target;
  }
  return undefined;
}

/** The ref that a short name means. Git would pick one of several that differ, with a warning; we ask. */
function findRef(repo: Repository, name: string): { name: string; oid: Oid } | undefined {
  // A full name wins over any that it is short for.
  const exact = repo.refs.follow(name).oid;
  if (exact) return { name, oid: exact };
  const found = ["refs/", "refs/tags/", "refs/heads/", "refs/remotes/"]
    .map((prefix) => prefix + name)
    .concat(`refs/remotes/${name}/HEAD`)
    .map((full) => ({ name: full, oid: repo.refs.follow(full).oid }))
    .filter((ref): ref is { name: string; oid: Oid } => ref.oid !== undefined);
  if (found.length > 1 && new Set(found.map(({ oid }) => peel(repo, oid))).size > 1) {
    throw ambiguous(
      name,
      found.map((ref) => ref.name),
    );
  }
  return found[0];
}

/** A hash, whole or short, alone or at the end of what `git describe` prints. */
function findByHash(repo: Repository, name: string): Oid | undefined {
  const prefix = /(?:^|-g)([0-9a-f]{4,64})$/i.exec(name)?.[1]?.toLowerCase();
  const objects = prefix && prefix.length <= repo.hash.bytes * 2 ? repo.objects.namesStartingWith(prefix) : [];
  const commits = objects.length > 1 ? [...new Set(objects.flatMap((oid) => peel(repo, oid) ?? []))] : [];
  if (commits.length <= 1) return commits[0] ?? objects[0];
  throw ambiguous(
    name,
    commits.map(
      (oid) => `${oid.slice(0, Math.max(12, name.length + 4))} (${describeCommit(repo, oid).date.slice(0, 10)})`,
    ),
  );
}

/** Small typos first, then names that hold the typed one, then the usual names of a default branch for each other. */
function closestNames(typed: string, known: string[]): string[] {
  const wanted = typed.toLowerCase();
  const isTrunk = (name: string): boolean => /^(main|master|trunk)$/.test(name);
  const distanceTo = (name: string): number =>
    typoDistance(wanted, name) ?? (name.includes(wanted) || (isTrunk(name) && isTrunk(wanted)) ? 3 : Infinity);
  return known
    .map((name) => ({ name, distance: distanceTo(name.toLowerCase()) }))
    .filter(({ distance }) => distance < Infinity)
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MAX_CANDIDATES)
    .map(({ name }) => name);
}

function resolveName(repo: Repository, name: string): Oid {
  const oid = (isOid(name, repo.hash) ? undefined : findRef(repo, name)?.oid) ?? findByHash(repo, name);
  if (oid) return oid;
  if (name === "HEAD") throw unknown(name, "the branch has no commits yet.");
  const namesIn = (prefix: string): string[] => repo.refs.list(prefix).map((ref) => shortRefName(ref.name));
  const near = closestNames(name, ["HEAD", ...namesIn("refs/")]);
  const some = ["HEAD", ...namesIn("refs/heads/").slice(0, MAX_CANDIDATES)];
  const hint = near.length > 0 ? `Closest matches: ${near.join(", ")}.` : `Try ${some.join(", ")}; "refs" lists all.`;
  const shallow = repo.isShallow ? " The clone is shallow, so it may lie beyond its history." : "";
  throw unknown(name, `no branch, tag or commit has that name.${shallow} ${hint}`);
}

function resolveUpstream(repo: Repository, name: string, text: string): Oid {
  const branch = name === "HEAD" ? repo.refs.head().branch : shortRefName(name);
  const upstream = branch && upstreamOf(repo, branch);
  const oid = upstream && repo.refs.follow(upstream).oid;
  if (oid) return oid;
  throw unknown(
    text,
    upstream
      ? `the upstream ${quoted(shortRefName(upstream))} is gone.`
      : "there is no upstream branch; name the branch to compare with.",
  );
}

/** `@{-1}` is the branch checked out before this one. */
function previousCheckout(repo: Repository, steps: number, text: string): Oid {
  const left = repo.refs
    .reflog("HEAD")
    .flatMap(({ message }) => /^checkout: moving from (\S+) to /.exec(message)?.[1] ?? []);
  const name = left[steps - 1];
  if (!name) throw unknown(text, `the reflog has ${counted(left.length, "checkout")}.`);
  return resolveName(repo, name);
}

function resolveBase(repo: Repository, text: string): Oid {
  const [, given = text, selector] = /^(.*)@\{([^{}]*)\}$/s.exec(text) ?? [];
  const name = given === "" || given === "@" ? "HEAD" : given;
  if (selector === undefined) return resolveName(repo, name);
  if (/^u(pstream)?$/i.test(selector)) return resolveUpstream(repo, name, text);
  if (given === "" && /^-\d+$/.test(selector)) return previousCheckout(repo, -Number(selector), text);
  if (!/^\d+$/.test(selector)) throw unknown(text, 'after "@", use {upstream} or a number; for a date, use "since".');
  const entries = repo.refs.reflog(given === "" ? repo.refs.follow("HEAD").name : (findRef(repo, name)?.name ?? ""));
  const entry = entries[Number(selector)];
  if (!entry) throw unknown(text, `its reflog has ${counted(entries.length, "entry", "entries")}.`);
  return entry.oid;
}

function parentOf(repo: Repository, oid: Oid, nth: number, text: string): Oid {
  const { parents } = readCommit(repo, oid);
  const parent = parents[nth - 1];
  if (parent) return parent;
  const why = repo.grafts.has(oid) ? "is where this shallow clone ends" : `has ${counted(parents.length, "parent")}`;
  throw unknown(text, `commit ${oid.slice(0, 12)} ${why}.`);
}

/** The commit that a revision such as `main`, `1a2b3c`, `v1.2^`, `HEAD~3` or `@{upstream}` names. */
export function resolveCommit(repo: Repository, text: string): Oid {
  const baseLength = text.search(/[~^]|$/);
  if (baseLength === 0) throw unknown(text, 'it must start with a name or a hash; write a range as "a..b".');
  let oid = peel(repo, resolveBase(repo, text.slice(0, baseLength)));
  if (!oid) throw unknown(text, "it is not a commit; name a file with relative_path.");
  for (let at = baseLength; at < text.length; ) {
    STEP.lastIndex = at;
    const [step, generations, nth] = STEP.exec(text) ?? [];
    if (!step) throw unknown(text, 'after a name, only "~n", "^n" and "^{}" are understood.');
    at += step.length;
    if (nth !== undefined && Number(nth || 1) > 0) oid = parentOf(repo, oid, Number(nth || 1), text);
    for (let left = Number(generations === "" ? 1 : (generations ?? 0)); left > 0; left--)
      oid = parentOf(repo, oid, 1, text);
  }
  return oid;
}

/** A revision or a range. An end that is left out is HEAD. */
export function resolveRange(repo: Repository, text: string): Range {
  const trimmed = text.trim();
  const dots = /\.\.\.?/.exec(trimmed);
  if (!dots) return { to: resolveCommit(repo, trimmed) };
  const end = (name: string): Oid => resolveCommit(repo, name.trim() || "HEAD");
  return {
    from: end(trimmed.slice(0, dots.index)),
    to: end(trimmed.slice(dots.index + dots[0].length)),
    symmetric: dots[0] === "...",
  };
}

/** For an action that takes no range. */
export function resolveSingle(repo: Repository, text: string): Oid {
  const { from, to } = resolveRange(repo, text);
  if (from) throw new LensError(`The revision ${quoted(text)} is a range; name one commit, or use "log" or "diff".`);
  return to;
}
