// Which classes may be parts of one object, going by the names in their lists of bases.
import type { Unit } from "../../../insight/unused/units.ts";
import type { Codebase } from "../../shared/unused/conventions.ts";

/** Every word in a class's list of bases. */
export const basesOf = ({ definition }: Unit): string[] =>
  definition.signature.replace(/^[^(]*/, "").match(/\w+/g) ?? [];

function withAll(links: Map<string, string[]>, names: Iterable<string>): Set<string> {
  const all = new Set(names);
  for (const name of all) for (const next of links.get(name) ?? []) all.add(next);
  return all;
}

export class Families {
  readonly classes: Unit[];
  private readonly bases = new Map<string, string[]>();
  private readonly subclasses = new Map<string, string[]>();
  private readonly families = new Map<string, Set<string>>();

  constructor({ paths, unitsIn }: Codebase) {
    this.classes = paths.flatMap(unitsIn).filter(({ definition }) => definition.kind === "class");
    for (const each of this.classes) {
      this.bases.getOrInsert(each.definition.shortName, []).push(...basesOf(each));
      for (const base of basesOf(each)) this.subclasses.getOrInsert(base, []).push(each.definition.shortName);
    }
  }

  withBases(names: Iterable<string>): Set<string> {
    return withAll(this.bases, names);
  }

  withSubclasses(names: Iterable<string>): Set<string> {
    return withAll(this.subclasses, names);
  }

  /** The classes whose methods an instance of this one may have: its subclasses, and the bases of all of those. */
  of(type: string): Set<string> {
    return this.families.getOrInsertComputed(type, () => this.withBases(this.withSubclasses([type])));
  }
}
