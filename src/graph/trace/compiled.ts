// A project's `index.scip` overrules the resolver, in the files that have not changed since it was written.
import type { Mention } from "../../languages/shared/usage-form.ts";
import type { Project } from "../../workspace/project.ts";
import { modulesOf } from "../modules/modules.ts";
import { type CompilerIndex, compilerIndexOf, type Place } from "../scip/compiler-index.ts";
import type { Link, Target, Tracing } from "./link.ts";
import type { Match } from "./reach.ts";
import type { SourceFile } from "./resolve/source-file.ts";
import { definitionAt } from "./targets.ts";
import type { Finding } from "./uses.ts";

export function compilerOf(
  { job, workspace, compilers }: Tracing,
  project: Project,
): Promise<CompilerIndex | undefined> {
  return compilers.getOrInsertComputed(project.path, async () =>
    compilerIndexOf(job, workspace, await modulesOf(job, workspace, project)),
  );
}

function placeOf(file: SourceFile, id: number): Place {
  const [, name, line] = file.expr(id) as Mention;
  return { path: file.path, line, name };
}

const keyOf = ({ path, line, name }: Place): string => `${path}:${line} ${name}`;

/** What the compiler says about the uses of one symbol. */
export class CompiledUses {
  private readonly keys: Set<string>;

  private constructor(
    private readonly compiler: CompilerIndex,
    private readonly target: Target,
    private readonly places: Place[],
  ) {
    this.keys = new Set(places.map(keyOf));
  }

  static async of(tracing: Tracing, target: Target): Promise<CompiledUses | undefined> {
    const { project, path, definitions } = target;
    const compiler = await compilerOf(tracing, project);
    if (!compiler) return undefined;
    const uses = await Promise.all(
      definitions.map(({ line, shortName: name }) => compiler.referencesTo({ path, line, name })),
    );
    const places = uses.flatMap((found) => found ?? []);
    return uses.some(Boolean) ? new CompiledUses(compiler, target, places) : undefined;
  }

  /** Among them may be names that the resolver did not connect with the symbol. */
  matches({ job, program }: Tracing): Promise<Match[]> {
    return program.settle(job, this.places, ({ path, name }) =>
      program.filesAt(this.target.project, [path]).map((file) => ({ file, name })),
    );
  }

  /** A call by way of a variable or an overridden method is bound to that, and yet reaches the symbol: it stands. */
  correct(finding: Finding): Finding {
    const { file, id, through } = finding;
    if (file.project.path !== this.target.project.path) return finding;
    const place = placeOf(file, id);
    if (this.keys.has(keyOf(place))) return { file, id, confidence: "exact", isBound: true };
    const isDoubtful = finding.confidence !== "exact" && !through;
    const isBoundElsewhere = this.compiler
      .definitionsOf(place)
      ?.every((other) => isDoubtful || this.isOtherFunction(file, other));
    return isBoundElsewhere && !through ? { file, id } : finding;
  }

  private isOtherFunction({ modules }: SourceFile, { path, line, name }: Place): boolean {
    const found = definitionAt(modules.index, path, line, name);
    return found?.shortName === name && found.kind === this.target.definitions[0].kind;
  }
}

/** The definitions that the compiler bound a call to, or else what the resolver found. */
export function compiledCallees(
  compiler: CompilerIndex | undefined,
  file: SourceFile,
  id: number,
  resolved: Link[],
): Link[] {
  const { project, modules } = file;
  const places = compiler?.definitionsOf(placeOf(file, id));
  if (!places) return resolved;
  if (places.length === 0) return resolved.filter((link) => link.project.path !== project.path);
  const defined = places.findLast(
    ({ path, line, name }) => definitionAt(modules.index, path, line, name)?.shortName === name,
  );
  return defined ? [{ project, ...defined, confidence: "exact" }] : resolved;
}
