// The commits that changed one definition. Each line of history keeps its own idea of where the definition is.
import { type ByteString, toByteString } from "../base/byte-string.ts";
import { LensError, NotFoundError } from "../base/errors.ts";
import { quoted } from "../base/text.ts";
import { fingerprintOf, LEAST_SIMILARITY, similarityOf } from "../git/diff/similarity.ts";
import { type Commit, readCommit } from "../git/history/commit.ts";
import type { Edit } from "../git/history/gist.ts";
import { PathLookups } from "../git/history/path-lookup.ts";
import { collectChanges, diffTrees } from "../git/history/tree.ts";
import type { Trail } from "../git/history/walk.ts";
import { displayPath } from "../git/paths.ts";
import type { Oid } from "../git/storage/format.ts";
import { languageOf } from "../languages/index.ts";
import type { Definition } from "../languages/shared/facts.ts";
import { definitionsMeant, type ParsedFile } from "../symbols/in-file.ts";
import type { Versions } from "./versions.ts";

interface Tracked extends Pick<Definition, "name" | "shortName"> {
  path: ByteString;
  /** With its overloads. */
  text: string;
  /** The same with the lines of code above and below it. A version that holds this has the same definition. */
  context: string;
}

function trackedIn({ path, text, content }: ParsedFile, wanted: string): Tracked | undefined {
  const same = content.facts?.definitions.filter(({ name }) => name === wanted) ?? [];
  const [first] = same;
  if (!first) return undefined;
  const lines = text.split("\n");
  let [above, below] = [first.start - 2, Math.max(...same.map(({ end }) => end))];
  while (lines[above]?.trim() === "") above--;
  while (lines[below]?.trim() === "") below++;
  return {
    path: toByteString(path),
    name: wanted,
    shortName: first.shortName,
    text: same.flatMap(({ start, end }) => lines.slice(start - 1, end)).join("\n"),
    context: `${above < 0 ? "\0" : "\n"}${lines.slice(Math.max(0, above), below + 1).join("\n")}${below < lines.length ? "\n" : "\0"}`,
  };
}

/** The history's scope is the file that defines `symbol` at the tips. */
export async function definitionTrail(versions: Versions, tips: readonly Oid[], symbol: string): Promise<Trail> {
  const { repo, scope } = versions.history;
  const lookups = new PathLookups(repo);
  const tracked = new Map<Oid, Tracked>();
  for (const tip of tips) {
    const file = await versions.parse(scope, lookups.of(scope).in(readCommit(repo, tip).tree));
    const advice = "`changed` finds the commits that added or removed a name.";
    if (!file)
      throw new NotFoundError(`File not found: ${quoted(displayPath(scope))} is no file of that commit. ${advice}`);
    try {
      tracked.set(
        tip,
        trackedIn(file, (definitionsMeant(versions.project, file, symbol)[0] as Definition).name) as Tracked,
      );
    } catch (error) {
      throw error instanceof LensError ? new LensError(`${error.message} ${advice}`) : error;
    }
  }

  const inPlace = async (own: Tracked, commit: Commit, parent: Commit): Promise<Tracked | undefined> => {
    const lookup = lookups.of(own.path);
    if (lookup.isSameIn(commit, parent)) return own;
    const version = lookup.in(parent.tree);
    if (`\0${versions.textOf(own.path, version)}\0`.includes(own.context)) return own;
    const file = await versions.parse(own.path, version);
    if (file?.content.summary.skipped)
      throw new LensError(`An older ${file.path} could not be parsed (${file.content.summary.skipped}).`);
    return file && trackedIn(file, own.name);
  };

  return async (commit, parents) => {
    const own = tracked.get(commit.oid) as Tracked;
    tracked.delete(commit.oid);
    const earlier: (Tracked | undefined)[] = [];
    for (const parent of parents) {
      const found = await inPlace(own, commit, parent);
      if (found?.text === own.text) {
        tracked.getOrInsert(parent.oid, found);
        return { commit, shown: false, next: [parent] };
      }
      earlier.push(found);
    }
    for (const [at, parent] of parents.entries()) earlier[at] ??= await predecessorOf(versions, own, commit, parent);
    const next = parents.filter(({ oid }, at) => earlier[at] && tracked.getOrInsert(oid, earlier[at]));
    const moved = earlier.find((found) => found && (found.path !== own.path || found.name !== own.name));
    const edit: Edit = [earlier.flatMap((found) => found?.text.split("\n") ?? []), own.text.split("\n")];
    return { commit, shown: true, next, edit, origin: moved && `${displayPath(moved.path)}:${moved.name}` };
  };
}

/** Of the definitions that a commit removed, the one of the same name, or else the most similar. */
async function predecessorOf(
  versions: Versions,
  own: Tracked,
  commit: Commit,
  parent: Commit,
): Promise<Tracked | undefined> {
  const { job, history } = versions;
  const fingerprint = ({ text, shortName }: Tracked) =>
    fingerprintOf(Buffer.from(`${text.replaceAll(shortName, "").replace(/^\s+/gm, "")}\n`));
  const wanted = fingerprint(own);
  const telling = own.text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => /\w{3}.*\w{3}/.test(line));
  const familyOf = (path: ByteString): unknown => languageOf(path)?.id.replace(/^(?:tsx|typescript)$/, "javascript");
  let best: { found?: Tracked; score: number } = { score: LEAST_SIMILARITY };
  for (const { path, before, after } of collectChanges(job, diffTrees(job, history.repo, [parent.tree, commit.tree]))) {
    const text =
      familyOf(path) === familyOf(own.path) && history.shows(path) ? versions.textOf(path, before) : undefined;
    if (text === undefined) continue;
    const isPromising =
      path === own.path ||
      text.includes(own.shortName) ||
      telling.filter((line) => text.includes(line)).length * 3 > telling.length;
    if (!isPromising) continue;
    const [was, is] = await Promise.all([versions.parse(path, before), versions.parse(path, after)]);
    const kept = new Set(is?.content.facts?.definitions.map(({ name }) => name));
    for (const name of new Set(was?.content.facts?.definitions.map((each) => each.name)).difference(kept)) {
      const found = trackedIn(was as ParsedFile, name) as Tracked;
      const bonus = name === own.name ? LEAST_SIMILARITY : found.shortName === own.shortName ? LEAST_SIMILARITY / 2 : 0;
      const score = similarityOf(fingerprint(found), wanted) + bonus;
      if (score >= best.score) best = { found, score };
    }
  }
  return best.found;
}
