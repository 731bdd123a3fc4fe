import type { Stats } from "node:fs";
import { LensError, reasonOf } from "../../base/errors.ts";
import { readRegularFile, tryLstat } from "../../base/files.ts";
import type { Job } from "../../base/job.ts";
import { isUnchanged, type Stamp, stampOf } from "../../base/stamp.ts";
import { splitLines } from "../../base/text.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Modules } from "../modules/modules.ts";
import { type Document, decodeIndex, type Occurrence } from "./decode.ts";
import { fitsText, spellingOf } from "./spelling.ts";

const INDEX_FILE = "index.scip";
/** Files whose job is to pass on the names of others. */
const FORWARDING_FILE = /(?:^|\/)(?:index\.\w+|__init__\.pyi?|mod\.rs|lib\.rs)$/;

/** A name as it is written on a line. */
export interface Place {
  path: string;
  line: number;
  name: string;
}

/** What a compiler knew about a project, for one call. It answers undefined wherever that may no longer hold. */
export class CompilerIndex {
  private readonly unchanged = new Map<string, boolean>();
  private readonly linesByPath = new Map<string, string[] | undefined>();
  private readonly covered = new Map<string, boolean>();

  constructor(
    private readonly job: Job,
    private readonly workspace: Workspace,
    private readonly modules: Modules,
    private readonly documents: ReadonlyMap<string, Document>,
    private readonly written: Stats,
  ) {}

  /** Whether its answers about this file's names can be trusted. */
  covers(path: string): boolean {
    return this.covered.getOrInsertComputed(
      path,
      () => this.linesOf(path) !== undefined && this.reachesSameExports(path),
    );
  }

  /**
   * Where the thing that is named here is defined; empty when that is outside the project. Undefined when the compiler
   * did not bind the name, or a file has changed: then the caller's own judgement stands.
   */
  definitionsOf(use: Place): Place[] | undefined {
    const symbols = this.covers(use.path) ? this.occurrencesAt(use).filter(({ role }) => role !== "definition") : [];
    if (symbols.length === 0) return undefined;
    const definitions = symbols.flatMap(({ symbol }) => symbol.occurrences.filter(({ role }) => role === "definition"));
    const places = [...new Set(definitions)].map((definition) => this.placeOf(definition));
    return places.every((place) => place !== undefined) ? places : undefined;
  }

  /** The uses of a definition in the files that are covered, under any alias. Undefined when its own file changed. */
  async referencesTo(definition: Place): Promise<Place[] | undefined> {
    const defined = this.occurrencesAt(definition).filter(({ role }) => role === "definition");
    if (defined.length === 0) return undefined;
    const uses = [...new Set(defined.map(({ symbol }) => symbol))]
      .flatMap(({ occurrences }) => occurrences)
      .filter(({ role, document }) => role !== "definition" && this.documents.get(document.path) === document);
    const places: Place[] = [];
    for (const use of uses) {
      const place = this.covers(use.document.path) ? this.placeOf(use) : undefined;
      if (place) places.push(place);
      await this.job.yieldIfDue();
    }
    return places;
  }

  private occurrencesAt({ path, line, name }: Place): Occurrence[] {
    const onLine = this.documents.get(path)?.occurrences.filter((occurrence) => occurrence.line === line) ?? [];
    return onLine.filter((occurrence) => this.placeOf(occurrence)?.name === name);
  }

  private placeOf(occurrence: Occurrence): Place | undefined {
    const { document, line } = occurrence;
    const name = spellingOf(occurrence, this.linesOf(document.path) ?? []);
    return name === undefined ? undefined : { path: document.path, line, name };
  }

  /** The lines of a visible file that is as the indexer saw it. */
  private linesOf(path: string): string[] | undefined {
    return this.linesByPath.getOrInsertComputed(path, () => {
      const { project, index } = this.modules;
      const document = this.documents.get(path);
      if (!document || !index.factsOf(path)) return undefined;
      const lines = this.isUnchanged(path) ? splitLines(this.workspace.gate.readText(project, path)) : undefined;
      if (lines && fitsText(document, lines)) return lines;
      this.job.omit(`${project.label}: ${INDEX_FILE} was not used for files that changed after it was written.`);
      return undefined;
    });
  }

  private isUnchanged(path: string): boolean {
    return this.unchanged.getOrInsertComputed(path, () => {
      const stats = tryLstat(`${this.modules.project.path}/${path}`);
      return stats !== undefined && stats.mtimeMs <= this.written.mtimeMs && stats.ctimeMs <= this.written.ctimeMs;
    });
  }

  /** An edit to a barrel can send a name elsewhere, though the file that uses it is untouched. */
  private reachesSameExports(path: string): boolean {
    const { modules } = this;
    const forwards = (file: string): boolean =>
      FORWARDING_FILE.test(file) || modules.index.factsOf(file)?.definitions.length === 0;
    const reached = new Set([path]);
    for (const from of reached) {
      if (!this.isUnchanged(from)) return false;
      for (const { source } of modules.index.contentOf(from)?.imports ?? []) {
        const own = modules.resolve(from, source).filter(({ project }) => project === modules.project);
        for (const file of own) if (forwards(file.path)) reached.add(file.path);
      }
    }
    return true;
  }
}

/** Decoded indexes are large, so each is kept only while calls keep coming. */
class DecodedIndexes {
  private readonly known = new Map<string, { stamp: Stamp; documents: Map<string, Document> }>();
  private idle?: Timer;

  async of(job: Job, absolute: string, stats: Stats): Promise<Map<string, Document>> {
    clearTimeout(this.idle);
    this.idle = setTimeout(() => this.known.clear(), job.limits.idle_ms).unref();
    const known = this.known.get(absolute);
    if (known && isUnchanged(known.stamp, stats)) return known.documents;
    const stamp = stampOf(stats);
    const documents = await decodeIndex(job, readRegularFile(absolute, job.limits.read_bytes));
    if (documents.size === 0) throw new LensError("it holds no documents");
    this.known.set(absolute, { stamp, documents });
    return documents;
  }

  close(): void {
    clearTimeout(this.idle);
  }
}

/** The `index.scip` at a project's top, if it has one that can be read. */
export async function compilerIndexOf(
  job: Job,
  workspace: Workspace,
  modules: Modules,
): Promise<CompilerIndex | undefined> {
  const { project } = modules;
  const file = tryLstat(`${project.path}/${INDEX_FILE}`) && workspace.gate.find(project, INDEX_FILE);
  const stats = file && tryLstat(file.absolute);
  if (!file || !stats) return undefined;
  try {
    const documents = await workspace.use(DecodedIndexes).of(job, file.absolute, stats);
    return new CompilerIndex(job, workspace, modules, documents, stats);
  } catch (error) {
    job.throwIfCancelled();
    job.omit(`${project.label}: ${INDEX_FILE} could not be read (${reasonOf(error)}); write it again or delete it.`);
    return undefined;
  }
}
