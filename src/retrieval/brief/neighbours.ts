// What stands around the files that a task is about: the files one import away, and the tests.
import { fileNameOf } from "../../base/paths.ts";
import { clip } from "../../base/text.ts";
import { FileGraph } from "../../graph/files/file-graph.ts";
import { KIND_ORDER } from "../../index/importance.ts";
import { wordHashes } from "../../index/words.ts";
import type { Definition } from "../../languages/shared/facts.ts";
import type { Project } from "../../workspace/project.ts";
import type { Document } from "../documents.ts";
import { chunkPassage } from "../passage.ts";
import type { Ranked } from "../ranking/rank.ts";
import type { Search } from "../routes/search.ts";
import type { Section } from "./section.ts";

const MAX_SKELETONS = 6;
const SIGNATURES_PER_SKELETON = 6;
const SIGNATURE_LENGTH = 110;
const MAX_TESTS = 5;

/** A file that the task is about, with the names of its definitions that the brief shows. */
export interface Seed {
  document: Document;
  names: string[];
}

interface Link {
  seed: Seed;
  relation: "imports" | "imported by";
}

export class Neighbourhood {
  private constructor(
    private readonly search: Search,
    private readonly seeds: readonly Seed[],
    private readonly documents: readonly Document[],
    /** By path: how each neighbour is linked to the best seed that it is linked to. */
    private readonly links: ReadonlyMap<string, Link>,
    /** By path: the chunks that match the task, best first. */
    private readonly matches: ReadonlyMap<string, Ranked[]>,
  ) {}

  static async around(search: Search, project: Project, seeds: readonly Seed[]): Promise<Neighbourhood> {
    const { documents, indexed } = await search.corpus();
    const matches = Map.groupBy((await search.ranking()).chunks, ({ document }) => document.path);
    if (indexed.has(project))
      return new Neighbourhood(search, seeds, documents, await linksOf(search, project, seeds), matches);
    if (seeds.length > 0) search.job.omit("Imports were not followed, since the project is not indexed in full.");
    return new Neighbourhood(search, seeds, documents, new Map(), matches);
  }

  /** The main declarations of the neighbours that bear most on the task. */
  skeletons(): Section {
    const isSeed = (path: string): boolean => this.seeds.some(({ document }) => document.path === path);
    const rows = this.documents
      .filter(
        ({ path, role, content }) =>
          this.links.has(path) && !isSeed(path) && role === "source" && content.summary.definitionCount > 0,
      )
      .sort((a, b) => this.scoreOf(b) - this.scoreOf(a))
      .slice(0, MAX_SKELETONS)
      .map((document) => {
        const { seed, relation } = this.links.get(document.path) as Link;
        return [document.path, `${relation} ${seed.document.path}`, this.skeletonOf(document, seed)];
      });
    return { name: "skeletons", fields: ["file", "relation", "text"], rows };
  }

  /** Tests that are named after a seed or import it, those that mention its shown definitions first. */
  tests(): Section {
    const found = this.documents.flatMap((document) => {
      const reason = this.whyCovers(document);
      return reason ? [{ document, ...reason }] : [];
    });
    found.sort((a, b) => b.strength - a.strength || this.scoreOf(b.document) - this.scoreOf(a.document));
    const rows = found.slice(0, MAX_TESTS).map(({ document, evidence }) => {
      const isTest = (index: number): boolean => document.role === "test" || document.postings.isInTest(index);
      const index =
        this.matches.get(document.path)?.find((chunk) => isTest(chunk.index))?.index ?? firstInTest(document) ?? 0;
      const passage = chunkPassage(document, index);
      const owner = this.search.texts.ownerOf(passage);
      return [document.path, owner?.line ?? passage.start, owner?.name ?? null, evidence];
    });
    return { name: "tests", fields: ["file", "line", "symbol", "evidence"], rows };
  }

  private whyCovers(document: Document): { strength: number; evidence: string } | undefined {
    if (document.role !== "test") {
      const holdsTests =
        this.seeds.some((seed) => seed.document.path === document.path) && firstInTest(document) !== undefined;
      return holdsTests ? { strength: 3, evidence: "tests in the same file" } : undefined;
    }
    // Among the tests, a file of the very same name may be a fixture, so it must also bear on the task.
    const namesake = this.seeds.find(
      ({ document: { subject, role, path } }) =>
        subject === document.subject &&
        role !== "test" &&
        (fileNameOf(path) !== fileNameOf(document.path) || this.matches.has(document.path)),
    );
    const link = this.links.get(document.path);
    const importee = link?.relation === "imports" ? link.seed : undefined;
    const mentioned = this.seeds
      .flatMap(({ names, document: { role } }) => (role === "test" ? [] : names))
      .filter((name) => document.content.mayMention(wordHashes(name)));
    // Tests often import only a package's front door, so a telling name is evidence by itself.
    const telling = namesake || importee ? mentioned : mentioned.filter((name) => /[a-z][A-Z]|[a-z]_[a-z]/.test(name));
    const evidence = [
      namesake ? `named after ${namesake.document.path}` : importee && `imports ${importee.document.path}`,
      telling.length > 0 && `mentions ${[...new Set(telling)].slice(0, 3).join(", ")}`,
    ].filter(Boolean);
    const strength = (namesake ? 2 : 0) + (importee ? 1 : 0) + Math.min(2, telling.length);
    return strength > 0 && document.content.summary.language !== "text"
      ? { strength, evidence: evidence.join("; ") }
      : undefined;
  }

  private scoreOf({ path }: Document): number {
    return this.matches.get(path)?.[0]?.score ?? 0;
  }

  /** Of a file's declarations, those that match the task or that the seed mentions come first. */
  private skeletonOf(document: Document, seed: Seed): string {
    const definitions = document.content.facts?.definitions ?? [];
    const matching = (this.matches.get(document.path) ?? [])
      .slice(0, 3)
      .map(({ index }) => definitions[document.postings.chunk(index).owner]);
    const worthOf = (definition: Definition): number =>
      (matching.includes(definition) ? 4 : 0) +
      (seed.document.content.mayMention(wordHashes(definition.shortName)) ? 3 : 0) +
      (definition.exported ? 1.5 : 0) -
      KIND_ORDER[definition.kind];
    const isLocal = ({ parent }: Definition): boolean => /^(?:function|method)$/.test(definitions[parent]?.kind ?? "");
    const offered = definitions.filter((definition) => !isLocal(definition));
    const shown = offered
      .sort((a, b) => worthOf(b) - worthOf(a))
      .slice(0, SIGNATURES_PER_SKELETON)
      .sort((a, b) => a.line - b.line);
    const lines = shown.map((definition) => `${definition.line} ${clip(labelOf(definition), SIGNATURE_LENGTH)}`);
    return [...lines, ...(offered.length > shown.length ? [`… ${offered.length - shown.length} more`] : [])].join("\n");
  }
}

async function linksOf(
  { job, workspace }: Search,
  project: Project,
  seeds: readonly Seed[],
): Promise<Map<string, Link>> {
  const graph = new FileGraph(job, workspace);
  const [imports, { layout }] = [await graph.importsOf(project), await graph.modulesOf(project)];
  const links = new Map<string, Link>();
  for (const seed of seeds) {
    for (const file of layout.located([seed.document.path])) {
      await imports.read(job, [file]);
      for (const { to } of imports.linksFrom(file)) {
        if (to.project.path === project.path) links.getOrInsert(to.path, { seed, relation: "imported by" });
      }
      for (const { from } of await imports.linksTo(job, [file]))
        links.getOrInsert(from.path, { seed, relation: "imports" });
    }
  }
  return links;
}

/** A member's signature seldom says whose it is. */
function labelOf({ name, shortName, signature }: Definition): string {
  const container = name.slice(0, -shortName.length - 1);
  return container && !signature.includes(container) ? `${container}: ${signature}` : signature;
}

function firstInTest({ postings }: Document): number | undefined {
  for (let index = 0; index < postings.chunkCount; index++) if (postings.isInTest(index)) return index;
  return undefined;
}
