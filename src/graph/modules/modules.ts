// What a project's imports mean. `modulesOf` joins its index to a `Resolution`, which outlasts edits that move no module.
import { sameItems } from "../../base/derived.ts";
import type { Job } from "../../base/job.ts";
import { Lru } from "../../base/lru.ts";
import { ParsedFiles } from "../../files/parsed-files.ts";
import { openIndex } from "../../index/open-index.ts";
import type { Change, ProjectIndex } from "../../index/project-index.ts";
import { languageById, languageOf } from "../../languages/index.ts";
import { Tsconfigs } from "../../languages/javascript/resolve/tsconfig.ts";
import { rulesOf } from "../../languages/shared/resolve/all.ts";
import type { Dependency, MakeResolver, Resolver, Surroundings } from "../../languages/shared/resolve/resolver.ts";
import type { Ecosystem } from "../../workspace/manifest-formats/manifest.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { projectGraph } from "../packages/project-graph.ts";
import { type Layout, Layouts, type ModuleFile } from "./layout.ts";
import { namespacesOf } from "./namespaces.ts";

const IMPORTS_NAME_DECLARATIONS: readonly Ecosystem[] = ["maven", "nuget"];
const NO_SIBLINGS: ReadonlySet<string> = new Set();

const FILES_REMEMBERED = 4000;

type Answers = Map<string, readonly ModuleFile[]>;

/** The resolvers of one project, and their answers so far. */
export class Resolution {
  readonly resolvers = new Map<MakeResolver, Resolver>();
  readonly siblings = new Map<string, ReadonlySet<string>>();
  private readonly byScope = new Map<string, Answers>();
  private readonly byFile = new Lru<string, Answers>(FILES_REMEMBERED);

  constructor(readonly around: Surroundings) {}

  /** Those of a scope are shared by its files, and stay the same objects. */
  answersFor(path: string, scope: string | undefined): Answers {
    if (scope !== undefined) return this.byScope.getOrInsertComputed(scope, () => new Map());
    const answers = this.byFile.get(path) ?? new Map();
    if (answers.size === 0) this.byFile.set(path, answers, 1);
    return answers;
  }
}

export class Modules {
  constructor(
    readonly index: ProjectIndex,
    readonly resolution: Resolution,
  ) {}

  get around(): Surroundings {
    return this.resolution.around;
  }

  get project(): Project {
    return this.layout.project;
  }

  get layout(): Layout {
    return this.around.layout;
  }

  /** The files that `source`, as written in `fromPath`, means: here or in a project that this one requires. */
  resolve(fromPath: string, source: string): readonly ModuleFile[] {
    const resolver = this.resolverFor(fromPath);
    if (!resolver || source === "") return [];
    return this.resolution
      .answersFor(fromPath, resolver.scopeOf?.(fromPath))
      .getOrInsertComputed(source, () => resolver.resolve(fromPath, source));
  }

  /** The files that `path` sees without an import, itself perhaps among them. Those of one package share the set. */
  siblingsOf(path: string): ReadonlySet<string> {
    const resolver = this.resolverFor(path);
    if (!resolver?.siblingsOf) return NO_SIBLINGS;
    const key = resolver.siblingScopeOf?.(path) ?? resolver.scopeOf?.(path) ?? path;
    return this.resolution.siblings.getOrInsertComputed(key, () => new Set(resolver.siblingsOf?.(path)));
  }

  /** Whether the file is in a language whose imports are followed. */
  understands(path: string): boolean {
    return this.resolverFor(path) !== undefined;
  }

  /** A resolver for the same imports if a project, this one or a dependency, had the files of `layout`. */
  imagining(layout: Layout): Modules {
    const { around } = this;
    const swapped = (actual: Layout): Layout => (actual.project.path === layout.project.path ? layout : actual);
    const dependenciesIn = (ecosystem: Ecosystem): Dependency[] =>
      around.dependenciesIn(ecosystem).map((link) => ({ ...link, layout: swapped(link.layout) }));
    return new Modules(this.index, new Resolution({ ...around, layout: swapped(around.layout), dependenciesIn }));
  }

  private resolverFor(path: string): Resolver | undefined {
    const language = languageById(this.index.fileAt(path)?.language) ?? languageOf(path);
    const make = rulesOf(language?.id).imports;
    return make && this.resolution.resolvers.getOrInsertComputed(make, () => make(this.around));
  }
}

type Kept = WeakMap<object, { inputs: unknown[]; modules: Modules }>;

/** By each index's `owner`, so that they are released with it. */
const [withDependencies, withoutDependencies]: [Kept, Kept] = [new WeakMap(), new WeakMap()];

async function assemble(
  job: Job,
  workspace: Workspace,
  index: ProjectIndex,
  dependencies: Dependency[],
  kept: Kept,
): Promise<Modules> {
  const namespaces = await namespacesOf(job, index);
  const layout = await workspace.use(Layouts).of(job, index.project);
  const inputs = [layout, namespaces, ...dependencies.flatMap((link) => Object.values(link))];
  const known = kept.get(index.owner);
  const isCurrent = known && sameItems(known.inputs, inputs) && known.modules.around.tsconfigs.isCurrent(job);
  if (isCurrent && known.modules.index === index) return known.modules;

  const byEcosystem = Map.groupBy(dependencies, ({ to }) => to.ecosystem);
  const tsconfigs = new Tsconfigs(workspace.use(ParsedFiles), layout);
  const dependenciesIn = (ecosystem: Ecosystem): Dependency[] => byEcosystem.get(ecosystem) ?? [];
  const resolution = isCurrent
    ? known.modules.resolution
    : new Resolution({ layout, namespaces, tsconfigs, dependenciesIn });
  const modules = new Modules(index, resolution);
  kept.set(index.owner, { inputs, modules });
  return modules;
}

async function dependenciesOf(job: Job, workspace: Workspace, project: Project): Promise<Dependency[]> {
  const graph = await projectGraph(job, workspace, project);
  const dependencies: Dependency[] = [];
  for (const link of graph.linksFrom(project)) {
    const provider = link.to.project;
    const namespaces = IMPORTS_NAME_DECLARATIONS.includes(link.to.ecosystem)
      ? await namespacesOf(job, await openIndex(job, workspace, provider))
      : undefined;
    dependencies.push({ ...link, layout: await workspace.use(Layouts).of(job, provider), namespaces });
  }
  return dependencies;
}

/** A project's modules, checked against the disk once for each job. Ask again for a project that an import leads to. */
export function modulesOf(job: Job, workspace: Workspace, project: Project): Promise<Modules> {
  return job.once(modulesOf, project.path, async () => {
    const index = await openIndex(job, workspace, project);
    return assemble(job, workspace, index, await dependenciesOf(job, workspace, project), withDependencies);
  });
}

/** Modules that resolve within one project, and so cost nothing that grows with the workspace. */
export function localModules(job: Job, workspace: Workspace, index: ProjectIndex): Promise<Modules> {
  return job.once(index, "", () => assemble(job, workspace, index, [], withoutDependencies));
}

/** Keeps what is worked out from a project's modules, for as long as each edit to the project leaves it true. */
export class ModulesCache<Value> {
  private readonly known = new WeakMap<Resolution, { index: ProjectIndex; value: Value }>();

  constructor(private readonly survives: (change: Change) => boolean) {}

  async of({ index, resolution }: Modules, make: () => Promise<Value>): Promise<Value> {
    const known = this.known.get(resolution);
    const value = known && index.changesSince(known.index).every(this.survives) ? known.value : await make();
    this.known.set(resolution, { index, value });
    return value;
  }
}

/** Whether a file imports what it did. */
export function keepsImports({ before, after }: Change): boolean {
  const [was = [], is = []] = [before, after].map((content) => content?.imports.map(({ source }) => source));
  return sameItems(was, is);
}
