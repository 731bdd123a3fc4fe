// What is known of a standard library's types: what each extends, and what its members give.
import { MAP } from "./library.ts";
import { type External, external, type Value } from "./values.ts";

const words = (list: string): string[] => list.split(/\s+/).filter(Boolean);

export class LibraryTypes {
  private readonly bases = new Map<string, string[]>();
  private readonly members = new Map<string, string>();

  /**
   * `hierarchy` lists each type's direct subtypes. A type that it names has no supertype there but those that it gives.
   * `members` lists `member:Result` for each type, where a result is `Name` or `Container<Name>`.
   */
  constructor(hierarchy: Record<string, string>, members: Record<string, string>) {
    for (const [base, subtypes] of Object.entries(hierarchy)) {
      this.bases.getOrInsert(base, []);
      for (const subtype of words(subtypes)) this.bases.getOrInsert(subtype, []).push(base);
    }
    for (const [type, list] of Object.entries(members)) {
      for (const [name, result = ""] of words(list).map((entry) => entry.split(":")))
        this.members.set(`${type}.${name}`, result);
    }
  }

  has(name: string): boolean {
    return this.bases.has(name);
  }

  /** The nearest first. A collection's supertypes hold what it holds. */
  supertypesOf({ name, args }: External): Value[] {
    const line = new Set(this.bases.get(name));
    for (const base of line) for (const further of this.bases.get(base) ?? []) line.add(further);
    return [...line].map((base) => external(base, ...(MAP.test(base) === MAP.test(name) ? args : [])));
  }

  resultOf(holder: External, member: string): Value | undefined {
    for (const type of [holder, ...this.supertypesOf(holder)] as External[]) {
      const [outer, inner] = this.members.get(`${type.name}.${member}`)?.split(/[<>]/) ?? [];
      if (outer) return inner ? external(outer, external(inner)) : external(outer);
    }
    return undefined;
  }
}
