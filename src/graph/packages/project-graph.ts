import { Derived } from "../../base/derived.ts";
import { nearestTo } from "../../base/folders.ts";
import type { Job } from "../../base/job.ts";
import { isWithin } from "../../base/paths.ts";
import type { Requirement } from "../../workspace/manifest-formats/manifest.ts";
import type { Project } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { PackageFinder } from "./discovery.ts";
import { absoluteFolder, completeAcrossProjects } from "./inheritance.ts";
import { type Package, packageKey } from "./package.ts";

/** A requirement of one project that a package of another meets. */
export interface PackageLink {
  from: Package;
  requirement: Requirement;
  to: Package;
}

/** A requirement whose match was not plain, and what was decided. */
export interface Doubt {
  projects: Project[];
  sentence: string;
}

function distinct(projects: Project[]): Project[] {
  return [...new Map(projects.map((project) => [project.path, project])).values()];
}

/** Which projects require which, going by their manifests alone. */
export class ProjectGraph {
  readonly links: PackageLink[];
  readonly doubts: Doubt[] = [];
  private readonly byName: Map<string, Package[]>;
  private readonly byFolder: Map<string, Package[]>;
  private readonly outgoing: Map<string, PackageLink[]>;
  private readonly incoming: Map<string, PackageLink[]>;

  constructor(packages: readonly Package[]) {
    const named = packages.filter(({ name, ecosystem }) => name && ecosystem !== "other");
    this.byName = Map.groupBy(named, ({ ecosystem, name = "" }) => packageKey(ecosystem, name));
    this.byFolder = Map.groupBy(packages, (found) => `${found.ecosystem} ${absoluteFolder(found)}`);
    this.links = packages.flatMap((from) =>
      this.requirementsOf(from).flatMap((requirement) =>
        this.providersOf(from, requirement).map((to) => ({ from, requirement, to })),
      ),
    );
    this.outgoing = Map.groupBy(this.links, ({ from }) => from.project.path);
    this.incoming = Map.groupBy(this.links, ({ to }) => to.project.path);
  }

  linksFrom(project: Project): readonly PackageLink[] {
    return this.outgoing.get(project.path) ?? [];
  }

  linksTo(project: Project): readonly PackageLink[] {
    return this.incoming.get(project.path) ?? [];
  }

  /** The projects that this one requires directly, for development too. */
  dependenciesOf(project: Project): Project[] {
    return distinct(this.linksFrom(project).map(({ to }) => to.project));
  }

  dependentsOf(project: Project): Project[] {
    return distinct(this.linksTo(project).map(({ from }) => from.project));
  }

  /** A module of the same `go.work` is the one that is built, whatever is required, and can be imported without that. */
  private requirementsOf({ requires, workspaceFolders = [] }: Package): Requirement[] {
    const used = workspaceFolders.flatMap((path) =>
      (this.byFolder.get(`go ${path}`) ?? []).flatMap(({ name }) => (name ? [{ name, path }] : [])),
    );
    const isUsed = ({ name, alias = name }: Requirement): boolean => used.some((module) => module.name === alias);
    return [
      ...requires.filter((required) => !isUsed(required)),
      ...used.map(
        (module): Requirement => ({
          version: "",
          kind: "runtime",
          ...requires.find(({ name, alias = name }) => alias === module.name),
          ...module,
        }),
      ),
    ];
  }

  /** The packages of other projects that meet a requirement: by its path, else by its name. */
  private providersOf(from: Package, requirement: Requirement): Package[] {
    const isOwn = ({ project }: Package): boolean => project.path === from.project.path;
    const { path, name } = requirement;
    if (path) {
      const there = this.byFolder.get(`${from.ecosystem} ${path}`) ?? [];
      const provider = there.find((candidate) => candidate.name) ?? there[0];
      if (provider) return isOwn(provider) ? [] : [provider];
      if (isWithin(from.project.path, path)) return [];
    }
    const namesakes = this.byName.get(packageKey(from.ecosystem, name)) ?? [];
    if (namesakes.some(isOwn)) return [];
    // What a project has installed is what its code runs, and no other project's.
    const installed = namesakes.filter(({ project }) => project.host?.path === from.project.path);
    if (installed.length > 0) return installed.slice(0, 1);
    const published = namesakes.filter(
      (to) => !to.isAuxiliary && !to.project.host && this.canMeet(from, requirement, to),
    );
    return this.nearestClones(from, published);
  }

  /** A package that is never published is not what a registry gives for that name. An npm scope has one owner. */
  private canMeet(from: Package, { name, path, fromSource }: Requirement, to: Package): boolean {
    if (!to.isPrivate || path || fromSource || name.startsWith("@")) return true;
    this.doubts.push({
      projects: [from.project, to.project],
      sentence: `${from.project.label} asks a registry for ${name}; the package of that name in ${to.project.label} is private, so they are not linked.`,
    });
    return false;
  }

  private nearestClones(from: Package, candidates: Package[]): Package[] {
    const clones = [...Map.groupBy(candidates, ({ project }) => project.path).values()].flatMap((sameProject) =>
      sameProject.toSorted((a, b) => a.folder.length - b.folder.length).slice(0, 1),
    );
    const nearest = nearestTo(from.project.path, clones, ({ project }) => project.path);
    if (clones.length > 1) {
      const labels = (packages: Package[]): string => packages.map(({ project }) => project.label).join(", ");
      this.doubts.push({
        projects: [from, ...clones].map(({ project }) => project),
        sentence: `${labels(clones)} each publish ${clones[0]?.name}; ${from.project.label} is linked to the nearest by path: ${labels(nearest)}.`,
      });
    }
    return nearest;
  }
}

class ProjectGraphs extends Derived<ProjectGraph> {}

/**
 * The graph of the workspace as it is on disk now; the same object until a manifest changes.
 * `also` adds a project that the registry may not list, such as a linked worktree.
 */
export async function projectGraph(job: Job, workspace: Workspace, also?: Project): Promise<ProjectGraph> {
  const listed = await workspace.registry.all(job);
  const named = new Set([...workspace.registry.dependenciesNamed(job), ...(also ? [also] : [])]);
  const extra = [...named].filter((project) => !listed.some(({ path }) => path === project.path));
  return job.once(projectGraph, extra.map(({ path }) => path).join("\0"), () =>
    graphOf(job, workspace, [...listed, ...extra], extra.length > 0 ? "extended" : "listed"),
  );
}

async function graphOf(job: Job, workspace: Workspace, projects: Project[], key: string): Promise<ProjectGraph> {
  const packages: Package[][] = [];
  // A project on its own has nothing to be linked with.
  for (const project of projects.length > 1 ? projects : []) {
    if (job.overdue) {
      job.omitUnfinished(
        `Time ran out after reading the manifests of ${packages.length} projects. Call again to go on.`,
      );
      break;
    }
    packages.push(await workspace.use(PackageFinder).packagesOf(job, project));
    await job.yieldIfDue();
  }
  return workspace
    .use(ProjectGraphs)
    .get(key, packages, () => new ProjectGraph(completeAcrossProjects(packages.flat())));
}
