// The mentions that have a method's name and cannot mean it, because of what they are taken from.
import type { Unit } from "../../../insight/unused/units.ts";
import type { Codebase, Mention } from "../../shared/unused/conventions.ts";
import type { Families } from "./families.ts";

/** A library may call a method of one word on anything that reaches it, as it does `write` on `sys.stdout`. */
const COMPOUND = /[a-z\d](?:_[a-z]|[A-Z])/;
const MAKES_CLASSES = /\b(?:type|new_class)\([^()]*,\s*(?:\(|tuple\b|\w*bases\b)|\.__(?:bases|class)__ \+?= /;
/** A class that is renamed, returned or assigned, or a base of a class in a function, may have kin that no list of bases shows. */
const AS_VALUE =
  /\b(\w+) as \w|(?:\breturn|\belse| =) (?:\w+\.)*(\w+)(?![\w.(])|^[ \t]+class \w+\((.*)\)|^class \w+\((.*\(.*)\)/gm;
const TEMPLATE_TAG = /\{[{%]/;
const FORWARDS = /^__getattr(?:ibute)?__$/;

export function canBeMeantIn(
  { paths, text, unitsIn }: Codebase,
  families: Families,
): (unit: Unit, mention: Mention) => boolean {
  const own = new Set(paths);
  const methods = Map.groupBy(paths.flatMap(unitsIn), ({ definition }) => definition.shortName);
  const makesClasses = paths.some((path) => MAKES_CLASSES.test(text(path)));
  const asValues = paths.flatMap((path) =>
    [...text(path).matchAll(AS_VALUE)].flatMap(([, ...lists]) => lists.join().split(/\W+/)),
  );
  const loose = new Set([
    ...new Set(asValues).intersection(new Set(families.classes.map(({ definition }) => definition.shortName))),
    ...paths
      .flatMap(unitsIn)
      .flatMap(({ owner, definition }) =>
        owner && FORWARDS.test(definition.shortName) ? owner.definition.shortName : [],
      ),
  ]);
  const isKnown = (type: string): boolean => !makesClasses && families.of(type).isDisjointFrom(loose);

  return ({ path: home, owner, definition: { kind, shortName } }, { path, line, isMember, isOnSelf }) => {
    if (!owner || kind !== "method") return true;
    // A page's script may call a method through a bridge, but shares its plain words with any object.
    if (!own.has(path)) return COMPOUND.test(shortName) || TEMPLATE_TAG.test(text(path));
    if (!COMPOUND.test(shortName)) return true;
    // Only its class's body sees it bare, as in `property(get_size)`.
    if (!isMember) return path === home && owner.definition.start <= line && line <= owner.definition.end;
    if (!isOnSelf) return true;
    const holder = unitsIn(path).findLast(({ definition }) => definition.start <= line && line <= definition.end);
    const [type, ownType] = [holder?.owner?.definition.shortName, owner.definition.shortName];
    if (type === undefined || families.of(type).has(ownType) || !isKnown(type) || !isKnown(ownType)) return true;
    // A class that has nothing of that name counts on being mixed with one that has.
    const isMethod = methods
      .get(shortName)
      ?.some((each) => families.of(type).has(each.owner?.definition.shortName ?? ""));
    return !isMethod && !text(path).includes(`self.${shortName} = `);
  };
}
