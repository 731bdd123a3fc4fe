import { Job } from "../../base/job.ts";
import { openIndex, type ProjectIndex } from "../../index/project-index.ts";
import { GoResolver } from "../../languages/go/imports.ts";
import { languageOf } from "../../languages/index.ts";
import { JavaScriptResolver } from "../../languages/javascript/imports.ts";
import { Tsconfigs } from "../../languages/javascript/tsconfig.ts";
import { PhpResolver } from "../../languages/php/imports.ts";
import { PythonResolver } from "../../languages/python/imports.ts";
import * as byPath from "../../languages/resolution/by-path.ts";
import { CSharpResolver, JvmResolver } from "../../languages/resolution/namespaced.ts";
import type { Dependency, Resolver, Surroundings } from "../../languages/resolution/resolver.ts";
import { RustResolver } from "../../languages/rust/imports.ts";
import type { Ecosystem } from "../../workspace/manifest-formats/manifest.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { sameItems } from "../derived.ts";
import { projectGraph } from "../packages/project-graph.ts";
import { ParsedFiles } from "../parsed-files.ts";
import { type Layout, Layouts, type ModuleFile } from "./layout.ts";
import { namespacesOf } from "./namespaces.ts";

type MakeResolver = (around: Surroundings) => Resolver;

const RESOLVERS: readonly [languages: string[], MakeResolver][] = [
  [["javascript", "typescript", "tsx", "vue", "svelte"], (around) => new JavaScriptResolver(around)],
  [["python"], (around) => new PythonResolver(around)],
  [["go"], (around) => new GoResolver(around)],
  [["rust"], (around) => new RustResolver(around)],
  [["java", "kotlin", "scala"], (around) => new JvmResolver(around)],
  [["csharp"], (around) => new CSharpResolver(around)],
  [["php"], (around) => new PhpResolver(around)],
  [["c", "cpp"], byPath.cResolver],
  [["ruby"], byPath.rubyResolver],
  [["dart"], byPath.dartResolver],
  [["lua"], byPath.luaResolver],
  [["haskell"], byPath.haskellResolver],
  [["bash"], byPath.shellResolver],
  [["zig"], byPath.zigResolver],
  [["hcl"], byPath.terraformResolver],
  [["elixir"], byPath.elixirResolver],
  [["swift"], byPath.swiftResolver],
];
const RESOLVER_OF = new Map(RESOLVERS.flatMap(([languages, make]) => languages.map((id) => [id, make] as const)));

const IMPORTS_NAME_DECLARATIONS: readonly Ecosystem[] = ["maven", "nuget"];

/** What the imports of one project mean. The same object serves until something that it rests on changes. */
export class Modules {
  private readonly resolvers = new Map<MakeResolver, Resolver>();
  private readonly resolved = new Map<string, Map<string, readonly ModuleFile[]>>();

  constructor(readonly around: Surroundings) {}

  get project(): Project {
    return this.around.layout.project;
  }

  get layout(): Layout {
    return this.around.layout;
  }

  /** The index as this job saw it; using it spares a second sweep of the disk. */
  get index(): ProjectIndex {
    return this.around.index;
  }

  /** The files that `source`, as written in `fromPath`, means: here or in a project that this one requires. */
  resolve(fromPath: string, source: string): readonly ModuleFile[] {
    const resolver = this.resolverFor(fromPath);
    if (!resolver || source === "") return [];
    return this.resolved
      .getOrInsertComputed(resolver.scopeOf?.(fromPath) ?? fromPath, () => new Map())
      .getOrInsertComputed(source, () => resolver.resolve(fromPath, source));
  }

  /** The other files that `path` sees without an import. */
  siblingsOf(path: string): readonly string[] {
    return (this.resolverFor(path)?.siblingsOf?.(path) ?? []).filter((other) => other !== path);
  }

  /** Whether the file is in a language whose imports are followed. */
  understands(path: string): boolean {
    return this.resolverFor(path) !== undefined;
  }

  /** A resolver for the same imports if a project, this one or a dependency, had the files of `layout`. */
  imagining(layout: Layout): Modules {
    const { around } = this;
    const swapped = (actual: Layout): Layout => (actual.project.path === layout.project.path ? layout : actual);
    return new Modules({
      ...around,
      layout: swapped(around.layout),
      dependenciesIn: (ecosystem) =>
        around.dependenciesIn(ecosystem).map((link) => ({ ...link, layout: swapped(link.layout) })),
    });
  }

  private resolverFor(path: string): Resolver | undefined {
    const make = RESOLVER_OF.get(this.index.files.get(path)?.language ?? languageOf(path)?.id ?? "");
    return make && this.resolvers.getOrInsertComputed(make, () => make(this.around));
  }
}

/** One call's view of the disk: each project is checked once, however many others require it. */
interface CallView {
  /** Set when the call takes this index as it is, and sees no other project. */
  confinedTo?: ProjectIndex;
  layouts: Map<string, Promise<Layout>>;
  modules: Map<string, Promise<Modules>>;
}

class ModuleResolvers {
  /** Keyed weakly, so that a resolver is released with its project's index. */
  private readonly modules = new WeakMap<ProjectIndex, { inputs: unknown[]; modules: Modules }>();
  private readonly confinedModules: typeof this.modules = new WeakMap();
  private readonly views = new WeakMap<Job, CallView>();

  constructor(private readonly workspace: Workspace) {}

  of(job: Job, project: Project): Promise<Modules> {
    return this.viewOf(job).modules.getOrInsertComputed(project.path, () => this.load(job, project));
  }

  viewOf(job: Job): CallView {
    return this.views.getOrInsertComputed(job, () => ({ layouts: new Map(), modules: new Map() }));
  }

  private layoutOf(job: Job, project: Project, index?: ProjectIndex): Promise<Layout> {
    return this.viewOf(job).layouts.getOrInsertComputed(project.path, () =>
      this.workspace.use(Layouts).of(job, project, index),
    );
  }

  private async load(job: Job, project: Project): Promise<Modules> {
    const { confinedTo } = this.viewOf(job);
    const isConfined = confinedTo?.project.path === project.path;
    const kept = isConfined ? this.confinedModules : this.modules;
    const index = isConfined ? confinedTo : await openIndex(job, this.workspace, project);
    const namespaces = await namespacesOf(job, index);
    const known = kept.get(index);
    // Manifests are among an index's files, so they have not changed either.
    const layout = isConfined && known ? known.modules.layout : await this.layoutOf(job, project, index);
    const dependencies = isConfined ? [] : await this.dependenciesOf(job, project);
    const inputs = [layout, namespaces, ...dependencies.flatMap((link) => Object.values(link))];
    if (known && sameItems(known.inputs, inputs) && known.modules.around.tsconfigs.isCurrent) return known.modules;

    const byEcosystem = Map.groupBy(dependencies, ({ to }) => to.ecosystem);
    const tsconfigs = new Tsconfigs(this.workspace.use(ParsedFiles), layout);
    const dependenciesIn = (ecosystem: Ecosystem): Dependency[] => byEcosystem.get(ecosystem) ?? [];
    const modules = new Modules({ layout, index, namespaces, tsconfigs, dependenciesIn });
    kept.set(index, { inputs, modules });
    return modules;
  }

  private async dependenciesOf(job: Job, project: Project): Promise<Dependency[]> {
    const graph = await projectGraph(job, this.workspace, project);
    const dependencies: Dependency[] = [];
    for (const link of graph.linksFrom(project)) {
      const provider = link.to.project;
      const namespaces = IMPORTS_NAME_DECLARATIONS.includes(link.to.ecosystem)
        ? await namespacesOf(job, await openIndex(job, this.workspace, provider))
        : undefined;
      dependencies.push({ ...link, layout: await this.layoutOf(job, provider, namespaces?.index), namespaces });
    }
    return dependencies;
  }
}

/**
 * A side job for which imports resolve within an index that was just checked. It costs no sweep of the disk, and nothing
 * that grows with the workspace. What it skips is not reported to the caller.
 */
export function confinedTo(caller: Job, workspace: Workspace, index: ProjectIndex): Job {
  const job = new Job({ ...caller.limits, call_ms: caller.remainingMs }, caller.signal);
  job.selected = caller.selected;
  workspace.use(ModuleResolvers).viewOf(job).confinedTo = index;
  return job;
}

/** A project's resolver, checked against the disk once for each job. Ask again for a project that an import leads to. */
export function modulesOf(job: Job, workspace: Workspace, project: Project): Promise<Modules> {
  return workspace.use(ModuleResolvers).of(job, project);
}
