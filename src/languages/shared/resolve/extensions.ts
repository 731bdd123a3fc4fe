// Extensions that are declared apart from the type which they extend, and are called like its members.
import { boundOf } from "../../../graph/trace/resolve/ancestry.ts";
import { valueAt } from "../../../graph/trace/resolve/evaluate.ts";
import { isNameless, lineOf } from "../../../graph/trace/resolve/fit.ts";
import { filesDefining } from "../../../graph/trace/resolve/members.ts";
import { type Lookup, meaningsOf } from "../../../graph/trace/resolve/names.ts";
import { type Entity, isMember, type SourceFile } from "../../../graph/trace/resolve/source-file.ts";
import { FILE_SCOPE, NONE } from "../usage-form.ts";
import { identityOf, isNull, type Maybe, type Meaning, unify, type Value } from "./values.ts";

/** Library types that so many others extend that their names say nothing of which do. */
const ROOT_TYPE = /^(?:Any|Object|dynamic)$/;
const COLLECTION = /^(?:Mutable)?(?:Iterable|Collection|Seq)$/;

function importedBy(from: SourceFile, { name, space }: Lookup): Entity[] {
  return from
    .declaredIn(FILE_SCOPE, name)
    .flatMap(({ kind, values }) => (kind === "import" ? meaningsOf(from, values?.[0] ?? NONE, space) : []))
    .flatMap(({ entities }) => entities);
}

function openFiles({ modules, path, usage }: SourceFile): Set<string> {
  const wildcards = usage.scopes.flatMap((scope) => scope.wildcards ?? []);
  const sourceOf = (id: number): string => {
    const expr = usage.exprs.at(id);
    return expr?.[0] === "member" ? `${sourceOf(expr[4])}.${expr[1]}` : expr?.[0] === "module" ? expr[1] : "";
  };
  return new Set([path, ...wildcards.flatMap((id) => modules.resolve(path, sourceOf(id))).map((file) => file.path)]);
}

/** How far up a receiver's line of types the extended one is; undefined if it is not there. */
function distanceTo(extended: Maybe, line: Value[], depth = 0): number | undefined {
  if (!extended || depth > 2) return undefined;
  if (extended.kind === "generic") {
    const fits = boundOf(extended.parameter).every((bound) => distanceTo(bound, line, depth + 1) !== undefined);
    return fits ? line.length + 1 : undefined;
  }
  const at = line.findIndex((type) => identityOf(type) === identityOf(extended));
  if (at >= 0 || extended.kind !== "external") return at >= 0 ? at : undefined;
  // Subtypes are mostly named after their base: an ArrayList is a List.
  const isBelow = (type: Value): boolean =>
    type.kind === "external" &&
    (type.name.toLowerCase().endsWith(extended.name.toLowerCase()) ||
      (COLLECTION.test(extended.name) && /list|set/i.test(type.name)));
  return ROOT_TYPE.test(extended.name) || line.some(isBelow) ? line.length : undefined;
}

/** Those in sight that fit a receiver, the nearest first. */
export function extensionsOf(receiver: Value, lookup: Lookup): Meaning | undefined {
  const { name, space, from } = lookup;
  if (space === "type" || isNull(receiver)) return undefined;
  const [open, siblings] = [from.program.once(openFiles, from), from.modules.siblingsOf(from.path)];
  const declared = [from, ...filesDefining(name, [from], () => true)].flatMap((file) =>
    file
      .named(name)
      .filter(
        (entity) =>
          file === from || (!entity.isPrivate && (open.has(file.path) || siblings.has(file.path) || isMember(entity))),
      ),
  );
  const imported = importedBy(from, lookup);
  const all = [...new Set([...declared, ...imported])].filter(
    (entity) => entity.receiver !== undefined && entity.file.rules.fits(entity, space, true),
  );
  if (all.length === 0) return undefined;
  const line = lineOf(receiver, from.rules.library);
  // A library's function or property may give any type, and what is imported by name is then the likeliest.
  const isUnknown = isNameless(receiver);
  const fitting = all
    .map((entity) => ({ entity, extended: valueAt(entity.file, entity.receiver) }))
    .map((each) => ({ ...each, distance: isUnknown ? 0 : distanceTo(each.extended, line) }))
    .filter(({ distance }) => distance !== undefined)
    .sort((a, b) => (a.distance as number) - (b.distance as number));
  const [nearest] = fitting;
  if (!nearest) return undefined;
  const generics = new Map<Entity, Maybe>();
  if (nearest.entity.kind !== "function")
    unify(nearest.extended, line[nearest.distance as number] ?? receiver, generics);
  const entities = fitting.map(({ entity }) => entity);
  const isGuess =
    isUnknown || (isMember(nearest.entity) && nearest.entity.file !== from && !imported.includes(nearest.entity));
  return { entities: nearest.entity.kind === "function" ? entities : [nearest.entity], receiver, generics, isGuess };
}
