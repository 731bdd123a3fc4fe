// The members that types have from their bases, in one state of a project.
import { isType } from "../../languages/shared/facts.ts";
import type { ParsedFile } from "../../symbols/in-file.ts";
import { originOf } from "./imports.ts";
import { type Export, keyOf, ownerOf } from "./surface.ts";

export class Inheritance {
  private readonly byKey: Map<string, Export[]>;
  private readonly types: Map<string, Export[]>;
  private readonly files: Map<string, ParsedFile>;
  private readonly bases = new Map<Export, Export[]>();

  constructor(all: Export[], files: ParsedFile[]) {
    this.byKey = Map.groupBy(all, keyOf);
    this.types = Map.groupBy(
      all.filter(({ definition }) => isType(definition)),
      ({ definition }) => definition.name,
    );
    this.files = new Map(files.map((file) => [file.path, file]));
  }

  /** What the type of `member`, which is of the other state, inherits here under that name. */
  find(member: Export): Export | undefined {
    const line = new Set(this.byKey.get(`${member.module} ${ownerOf(member)}`));
    const own = new Set(line);
    for (const type of line) {
      const named = own.has(type) ? undefined : this.byKey.get(`${keyOf(type)}.${member.definition.shortName}`);
      if (named) return named.find(({ key }) => key === member.key) ?? named[0];
      for (const base of this.bases.getOrInsertComputed(type, () => this.basesOf(type))) line.add(base);
    }
    return undefined;
  }

  private basesOf(type: Export): Export[] {
    const file = this.files.get(type.file) as ParsedFile;
    return type.bases.flatMap((written) => {
      const { name, isFrom } = originOf(file, written);
      const named = this.types.get(name)?.filter((other) => other !== type) ?? [];
      const near = named.find((other) => (isFrom ? isFrom(other.file) : other.module === type.module));
      return near ?? (named.length === 1 ? named : []);
    });
  }
}
