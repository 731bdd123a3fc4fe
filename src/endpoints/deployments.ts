// Which services the workspace's deployment files run, in whatever project each lives. That gives a service the values of
// its variables, and says which projects are one system.
import type { ProjectIndex } from "../index/project-index.ts";
import type { Project } from "../workspace/project.ts";
import type { DeploymentFiles, Service, Variable, Workload } from "./deployment-files.ts";
import { type SitesByProject, withoutNamesakes } from "./namesakes.ts";
import { plain } from "./services.ts";
import type { Site } from "./site.ts";

/** What deployment files give to one project's code. */
export interface DeployedValues {
  byService: [service: string, variables: Variable[]][];
  /** From other projects, and for no workload in particular. */
  common: Variable[];
  /** What a config server in another project holds for each service. */
  configs: [service: string, entries: Variable[]][];
}

/** A project's workloads that run one service. */
export interface Run {
  deployer: DeploymentFiles;
  service: Service;
  variables: Variable[];
}

function runsAmong(deployer: DeploymentFiles, workloads: Workload[], services: Map<string, Service[]>): Run[] {
  const pairs = workloads.flatMap((workload) =>
    [...new Set(workload.names.map(plain))]
      .flatMap((name) => services.get(name) ?? [])
      .map((service) => ({ service, workload })),
  );
  return [...Map.groupBy(pairs, ({ service }) => service)].map(([service, own]) => ({
    deployer,
    service,
    variables: own.flatMap(({ workload }) => workload.variables),
  }));
}

const byName = (services: Service[]): Map<string, Service[]> => Map.groupBy(services, ({ name }) => plain(name));

export class Deployments {
  private readonly runs: Map<ProjectIndex, Run[]>;
  /** By a project's path, those of the projects that it is deployed with, and its own. */
  private readonly systems = new Map<string, Set<string>>();

  /** Sites tell namesakes apart best, but they can only be read once the values are known. */
  constructor(
    private readonly all: readonly DeploymentFiles[],
    sites?: SitesByProject,
  ) {
    const own = new Map(all.map((files) => [files, runsAmong(files, files.workloads, byName(files.services))]));
    // A project that runs several services of its own is a whole system, and a name alone does not put them in another.
    const free = byName(
      all.flatMap((files) =>
        files.services.filter(({ name }) => (own.get(files)?.length ?? 0) < 2 || name === files.index.project.name),
      ),
    );
    const foreign = all.flatMap((files) => {
      const home = byName(files.services);
      const configured = files.configs.map(({ name }) => ({ names: [name], variables: [] }));
      const open = [...files.workloads, ...configured].filter(
        ({ names }) => !names.some((name) => home.has(plain(name))),
      );
      return withoutNamesakes(runsAmong(files, open, free), sites);
    });
    const runs = [...[...own.values()].flat(), ...foreign];
    this.runs = Map.groupBy(runs, ({ service }) => service.index);
    for (const [deployer, its] of Map.groupBy(runs, (run) => run.deployer)) {
      // One name in common is chance.
      if (its.length < 2) continue;
      const members = [deployer, ...its.map(({ service }) => service)].map(({ index }) => index.project.path);
      const system = new Set(members);
      for (const member of system) this.systems.set(member, this.systems.get(member)?.union(system) ?? system);
    }
  }

  /** The paths of the projects that are deployed with one, itself among them. Undefined if it is in no system. */
  systemOf({ path }: Project): ReadonlySet<string> | undefined {
    return this.systems.get(path);
  }

  areTogether(a: Project, b: Project): boolean {
    return a.path === b.path || this.systemOf(a)?.has(b.path) === true;
  }

  knowing(sites: readonly Site[]): Deployments {
    return new Deployments(
      this.all,
      Map.groupBy(sites, ({ project }) => project.path),
    );
  }

  valuesFor(index: ProjectIndex): DeployedValues {
    const runs = this.runs.get(index) ?? [];
    const deployers = new Set(runs.map(({ deployer }) => deployer).filter((deployer) => deployer.index !== index));
    const names = new Set(this.all.find((files) => files.index === index)?.services.map(({ name }) => name));
    const holders = this.all.filter(
      ({ index: { project } }) =>
        project.path !== index.project.path &&
        (this.areTogether(index.project, project) || !(this.systemOf(project) || this.systemOf(index.project))),
    );
    return {
      configs: holders
        .flatMap(({ configs }) => configs.filter(({ name }) => names.has(name)))
        .map(({ name, entries }) => [name, entries]),
      byService: runs.map(({ service, variables }) => [service.name, variables]),
      common: [...deployers].flatMap(({ common }) => common),
    };
  }
}
