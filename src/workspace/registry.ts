import { LensError } from "../base/errors.ts";
import type { Job } from "../base/job.ts";
import { didYouMean } from "../base/similarity.ts";
import { compareCodePoints, counted, quoted } from "../base/text.ts";
import type { ChangeSource } from "./changes/change-source.ts";
import { Remembered } from "./changes/remembered.ts";
import type { Config } from "./config.ts";
import { RootWalker } from "./discovery.ts";
import { ExposedProjects } from "./lockdown.ts";
import { foldName, type Location, nameProjects, type Project, ROOT_GROUP } from "./project.ts";
import { resolveProject } from "./resolve.ts";

export interface Selector {
  project?: string;
  group?: string;
  scope?: "all";
}

interface Scan {
  projects: Project[];
  unreadable: string[];
}

/** The direct parents of projects, sorted. */
export function groupsOf(projects: readonly Project[]): string[] {
  const groups = new Set(projects.map(({ group }) => group));
  groups.delete(ROOT_GROUP);
  return [...groups].sort(compareCodePoints);
}

/** The projects of the workspace, checked against the disk on every call. */
export class Registry {
  private walkers: RootWalker[] = [];
  private known: { locations: Location[]; projects: Project[]; paths: Set<string> } = {
    locations: [],
    projects: [],
    paths: new Set(),
  };

  private readonly dependencies = new Map<string, Project>();
  private readonly exposed: ExposedProjects;

  private latestScan: Remembered<Scan> | undefined;

  constructor(
    private readonly config: Config,
    private readonly changes: ChangeSource,
  ) {
    this.exposed = new ExposedProjects(config);
    this.forget();
  }

  forget(): void {
    this.latestScan?.onChange();
    this.walkers = this.config.roots.map((root) => new RootWalker(root, this.config.settings.nested));
  }

  /** Every project that the caller may read, sorted by key, ignoring case. */
  async all(job: Job): Promise<Project[]> {
    return this.readable(job, await this.named(job));
  }

  /** Every project, selected or not: for replies that show names and read nothing. */
  async named(job: Job): Promise<Project[]> {
    const { projects, unreadable } = await this.scan(job);
    if (unreadable.length > 0) {
      job.omit(
        `Could not look for projects in ${counted(unreadable.length, "folder")}: ${unreadable.slice(0, 3).join(", ")}.`,
      );
    }
    return projects;
  }

  /** The project that a name, key, alias or absolute path means. */
  async resolve(job: Job, text: string): Promise<Project> {
    const { projects } = await this.scan(job);
    const mark = projects.some(({ key }) => key === text) ? -1 : text.indexOf("::");
    if (mark > 0)
      return this.resolveDependency(job, await this.resolve(job, text.slice(0, mark)), text.slice(mark + 2));
    const project = resolveProject(text, projects, this.config);
    if (this.mayRead(job, project)) return project;
    throw new LensError(
      `Project ${quoted(project.label)} is not selected, or its selection expired; call access with action "select".`,
    );
  }

  private async resolveDependency(job: Job, host: Project, name: string): Promise<Project> {
    const { resolveInstalled } = await import("./installed/installed.ts");
    const found = resolveInstalled(job, this.config, host, name);
    const known = this.dependencies.get(found.label);
    // Caches go by a project's identity, so the same object stands for it while it is the same folder.
    const project = known?.path === found.path && known.host === host ? known : found;
    this.dependencies.set(project.label, project);
    this.dependenciesNamed(job).add(project);
    return project;
  }

  /** The installed dependencies that this call has named. No listing has them. */
  dependenciesNamed(job: Job): Set<Project> {
    return job.once(this, "dependencies", () => new Set());
  }

  mayRead(job: Job, project: Project): boolean {
    return this.config.access !== "select" || job.selected.has((project.host ?? project).label);
  }

  private readable(job: Job, projects: Project[]): Project[] {
    if (this.config.access !== "select") return projects;
    const readable = projects.filter((project) => this.mayRead(job, project));
    const left = projects.length - readable.length;
    if (left > 0) job.omit(`Left out ${counted(left, "project")} not selected; see the access tool.`);
    return readable;
  }

  /** The projects that a selector names; all of them when it is empty. */
  async select(job: Job, { project, group, scope }: Selector): Promise<Project[]> {
    if ([project, group, scope].filter((given) => given !== undefined).length > 1) {
      throw new LensError('Exactly one of project, group or scope: "all" may be given.');
    }
    if (project !== undefined) return [await this.resolve(job, project)];
    const projects = await this.all(job);
    return inGroup(projects, group);
  }

  /** Whether the latest scan found a project at exactly this absolute path. */
  hasProjectAt(path: string): boolean {
    return this.known.paths.has(path);
  }

  private scan(job: Job): Promise<Scan> {
    job.once(this, "roots", () => this.refreshRoots(job));
    this.latestScan ??= new Remembered(this.changes, (job) => this.walk(job));
    const { latestScan } = this;
    return job.once(this.walkers, "", async () => latestScan.get(job));
  }

  private refreshRoots({ disk }: Job): void {
    for (const root of this.config.roots) {
      const { version } = root;
      root.refresh(disk);
      if (root.version === version) continue;
      this.forget();
      this.dependencies.clear();
    }
  }

  private async walk(job: Job): Promise<Scan> {
    if (this.config.access !== "all") return { projects: this.exposed.current(), unreadable: [] };
    const found = new Map<string, Location>();
    const unreadable: string[] = [];
    for (const walker of this.walkers) {
      const discovery = await walker.discover(job);
      // Where roots overlap, a project belongs to the first that finds it.
      for (const location of discovery.locations) if (!found.has(location.path)) found.set(location.path, location);
      unreadable.push(...discovery.unreadable);
      if (!discovery.complete) {
        job.omitUnfinished(
          `Still looking for projects: ${found.size} found in ${discovery.foldersWalked} folders. Call again for more.`,
        );
      }
    }
    return { projects: this.projectsAt([...found.values()]), unreadable };
  }

  private projectsAt(locations: Location[]): Project[] {
    const before = this.known.locations;
    const same = (location: Location, index: number): boolean =>
      location.path === before[index]?.path && location.vcs === before[index].vcs;
    if (locations.length !== before.length || !locations.every(same)) {
      const projects = nameProjects(locations, [...this.config.aliases.keys()])
        .map((project) => ({ project, folded: project.key.toLowerCase() }))
        .sort((a, b) => compareCodePoints(a.folded, b.folded) || compareCodePoints(a.project.key, b.project.key))
        .map(({ project }) => project);
      this.known = { locations, projects, paths: new Set(locations.map(({ path }) => path)) };
    }
    return this.known.projects;
  }
}

export function inGroup(projects: Project[], group: string | undefined): Project[] {
  if (group === undefined) return projects;
  const wanted = foldName(group).replace(/^\/+|\/+$/g, "");
  const members = projects.filter((project) => `${foldName(project.group)}/`.startsWith(`${wanted}/`));
  if (members.length > 0 || wanted === ROOT_GROUP) return members;
  throw new LensError(
    `Unknown group: ${quoted(group)}.${didYouMean(group, groupsOf(projects))} list_groups has them all.`,
  );
}
