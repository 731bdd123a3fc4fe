// How the exported definitions differ between two states of a project.
import { isInside } from "../../base/paths.ts";
import { compareCodePoints } from "../../base/text.ts";
import { displayPath } from "../../git/paths.ts";
import type { Versions } from "../versions.ts";
import { namesImportedBy, stemOf } from "./imports.ts";
import { Inheritance } from "./inheritance.ts";
import { type ApiRequest, readSides } from "./sides.ts";
import { type Export, keyOf, ownerOf, rulesOf, surfacesOf } from "./surface.ts";

export interface ApiChange {
  change: "added" | "removed" | "changed";
  before?: Export;
  after?: Export;
  /** Only this overload was removed, and the name remains. */
  isOverload?: boolean;
}

export const subjectOf = ({ before, after }: ApiChange): Export => (after ?? before) as Export;

/** Breaking changes come first. A type that came or went stands for its members. */
export async function apiChanges(versions: Versions, request: ApiRequest): Promise<ApiChange[]> {
  const sides = await readSides(versions, request);
  const [before, after] = surfacesOf(sides.before, sides.after);
  const imported = new Map<string, Set<string>>();
  for (const file of sides.after)
    imported.set(stemOf(file.path), namesImportedBy(file).union(imported.get(stemOf(file.path)) ?? new Set()));
  const now = withReexports(before, after, imported);
  const [was, is] = [new Inheritance(before, sides.before), new Inheritance(now, sides.after)];
  const overriding = new Set(sides.after.filter((file) => rulesOf(file)?.hasNoOverloads).map(({ path }) => path));
  const isPublic = (each: Export): boolean => each.isPublic;
  const changes = compare(before.filter(isPublic), now.filter(isPublic)).flatMap((each) => {
    const member = subjectOf(each);
    if (each.change === "changed" || ownerOf(member) === "") return each;
    return withInherited(
      each,
      each.before ? is.find(member) : overriding.has(member.file) ? was.find(member) : undefined,
    );
  });
  const scope = displayPath(versions.history.scope);
  return inOrder(withoutMembers(changes).filter((each) => isInside(scope, subjectOf(each).file)));
}

/** A definition that moved away, and that its old file (or the folder made of it) now imports, is still where its users look for it. */
function withReexports(before: Export[], after: Export[], imported: Map<string, Set<string>>): Export[] {
  const [had, has] = [new Set(before.map(keyOf)), new Set(after.map(keyOf))];
  const outermost = ({ definition }: Export): string => definition.name.split(".")[0] as string;
  const oldModules = new Map(
    before
      .filter(
        (old) =>
          old.definition.name === outermost(old) &&
          !has.has(keyOf(old)) &&
          imported.get(stemOf(old.file))?.has(outermost(old)),
      )
      .map((old) => [outermost(old), old.module]),
  );
  return after.map((now) =>
    had.has(keyOf(now)) ? now : { ...now, module: oldModules.get(outermost(now)) ?? now.module },
  );
}

function compare(before: Export[], after: Export[]): ApiChange[] {
  const [was, is] = [Map.groupBy(before, keyOf), Map.groupBy(after, keyOf)];
  // A name may have a twin in another file, for another platform or build tag.
  const isKept = ({ key, file }: Export, others: Export[]): boolean => {
    const inFile = others.filter((other) => other.file === file);
    return (inFile.length > 0 ? inFile : others).some((other) => other.key === key);
  };
  const lacking = (own: Export[] = [], others: Export[] = []): Export[] => [
    ...new Map(own.filter((each) => !isKept(each, others)).map((each) => [each.key, each])).values(),
  ];
  return [...new Set([...was.keys(), ...is.keys()])].flatMap((name) => {
    const [gone, come] = [lacking(was.get(name), is.get(name)), lacking(is.get(name), was.get(name))];
    return Array.from(
      { length: Math.max(gone.length, come.length) },
      (_, at): ApiChange => ({
        change: gone[at] ? (come[at] ? "changed" : "removed") : "added",
        before: gone[at],
        after: come[at],
        isOverload: !come[at] && is.has(name),
      }),
    );
  });
}

/** A member that moved up into a base class is still there, and one that overrides was there before. */
function withInherited(change: ApiChange, inherited: Export | undefined): ApiChange[] {
  if (!inherited) return [change];
  const member = subjectOf(change);
  if (inherited.key === member.key) return [];
  const other = { ...member, signature: inherited.signature };
  return [{ change: "changed", before: change.before ?? other, after: change.after ?? other }];
}

function withoutMembers(changes: ApiChange[]): ApiChange[] {
  const whole = new Set(changes.map((each) => `${each.change} ${keyOf(subjectOf(each))}`));
  return changes.filter((each) => {
    const [{ module }, owner] = [subjectOf(each), ownerOf(subjectOf(each))];
    return each.change === "changed" || owner === "" || !whole.has(`${each.change} ${module} ${owner}`);
  });
}

function inOrder(changes: ApiChange[]): ApiChange[] {
  const rank = ({ change }: ApiChange): number => ["removed", "changed", "added"].indexOf(change);
  return changes.sort(
    (a, b) =>
      rank(a) - rank(b) ||
      compareCodePoints(subjectOf(a).file, subjectOf(b).file) ||
      subjectOf(a).definition.line - subjectOf(b).definition.line,
  );
}
