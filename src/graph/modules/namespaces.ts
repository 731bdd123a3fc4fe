import type { Job } from "../../base/job.ts";
import type { Content } from "../../index/content.ts";
import type { Change, ProjectIndex } from "../../index/project-index.ts";
import type { Definition } from "../../languages/shared/facts.ts";
import { rulesOf } from "../../languages/shared/resolve/all.ts";

/** The full names of the namespaces that a file defines things in. */
function namespaceBlocks(definitions: readonly Definition[]): string[] {
  const names: string[] = [];
  for (const { kind, name, shortName, parent } of definitions) {
    const outer = names[parent];
    const own = outer && name.startsWith(`${definitions[parent]?.name}.`) ? shortName : name;
    names.push(kind !== "module" ? "" : (outer ? `${outer}.${own}` : own).replaceAll("\\", "."));
  }
  // `namespace A;` has no children, and takes in all that follows it.
  const parents = new Set(definitions.map(({ parent }) => parent));
  const hasOnlyBlocks = names.every((name, index) => name === "" || parents.has(index));
  const hasGlobals = hasOnlyBlocks && definitions.some(({ kind, parent }) => kind !== "module" && parent < 0);
  return [...new Set(names.filter(Boolean)), ...(hasGlobals ? [""] : [])];
}

/** Which files of a project declare which package or namespace. Names are dotted; the global namespace is empty. */
export class Namespaces {
  private readonly byFile = new Map<string, string[]>();
  private readonly byName = new Map<string, string[]>();
  private readonly asked = new Set<string>();
  private readonly members = new Map<string, Map<string, string[]>>();

  private constructor(public index: ProjectIndex) {}

  static async of(job: Job, index: ProjectIndex): Promise<Namespaces> {
    const namespaces = new Namespaces(index);
    for (const [path, { summary }] of index.entries()) {
      const { language, header } = summary;
      const { family, importsName } = rulesOf(language);
      if (!importsName) continue;
      const clause = header?.package;
      const blocks = clause === undefined ? namespaceBlocks(index.factsOf(path)?.definitions ?? []) : [clause];
      const names = blocks.length > 0 ? blocks : [""];
      namespaces.byFile.set(path, names);
      for (const name of names) namespaces.byName.getOrInsertComputed(`${family} ${name}`, () => []).push(path);
      await job.yieldIfDue();
    }
    return namespaces;
  }

  declaredBy(path: string): readonly string[] {
    return this.byFile.get(path) ?? [];
  }

  filesOf(family: string, namespace: string): readonly string[] {
    return this.byName.get(`${family} ${namespace}`) ?? [];
  }

  /** The files that define a top-level name in a namespace. */
  definersOf(family: string, namespace: string, name: string): readonly string[] {
    this.asked.add(name);
    const members = this.members.getOrInsertComputed(`${family} ${namespace}`, () => {
      const definers = new Map<string, string[]>();
      for (const path of this.filesOf(family, namespace)) {
        const topLevel = this.index
          .factsOf(path)
          ?.definitions.filter(({ kind, name }) => kind !== "module" && !name.includes("."));
        for (const name of new Set(topLevel?.map(({ name }) => name)))
          definers.getOrInsertComputed(name, () => []).push(path);
      }
      return definers;
    });
    return members.get(name) ?? [];
  }

  /** Moves on to a later index, unless that would change an answer which it has given. */
  follow(index: ProjectIndex): boolean {
    const changes = index.changesSince(this.index);
    const isSame = ({ before, after }: Change): boolean =>
      Bun.deepEquals(declarationsOf(before, this.asked), declarationsOf(after, this.asked));
    if (!changes.every(isSame)) return false;
    for (const { path, after } of changes)
      for (const name of this.declaredBy(path))
        this.members.delete(`${rulesOf(after?.summary.language).family} ${name}`);
    this.index = index;
    return true;
  }
}

/** All that resolving an import may read of a file, but for its path. */
function declarationsOf(content: Content | undefined, asked: ReadonlySet<string>): unknown {
  if (!content) return undefined;
  const { language, skipped, header } = content.summary;
  const { importsName } = rulesOf(language);
  const isRelevant = ({ kind, name }: Definition): boolean =>
    kind === "module" || (importsName === "definitions" && asked.has(name));
  const definitions = content.facts?.definitions ?? [];
  const names = definitions.filter(isRelevant).map(({ name }) => name);
  return [language, skipped, header, names, importsName && namespaceBlocks(definitions)];
}

const known = new WeakMap<object, Namespaces>();

/** The same object until an edit changes what some file declares. */
export async function namespacesOf(job: Job, index: ProjectIndex): Promise<Namespaces> {
  const kept = known.get(index.owner);
  const namespaces = kept?.follow(index) ? kept : await Namespaces.of(job, index);
  known.set(index.owner, namespaces);
  return namespaces;
}
