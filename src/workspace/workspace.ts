import { Job } from "../base/job.ts";
import { isWithin, resolveLinks } from "../base/paths.ts";
import { CallPriority } from "./call-priority.ts";
import { type ChangeSource, polling } from "./changes/change-source.ts";
import { Feed } from "./changes/feed.ts";
import type { Config } from "./config.ts";
import { Gate } from "./gate.ts";
import { Registry } from "./registry.ts";

/** An engine's state for the life of the process: caches, open files, workers. */
type Service = object & { close?(): void | Promise<void> };
type ServiceClass<Instance extends Service> = new (workspace: Workspace) => Instance;

function whyPolling({ settings, isServer, access }: Config): string | undefined {
  if (settings.changes === "poll") return "the config says so";
  if (!isServer) return "this is no server";
  // A file is refused there once it has a second name, of which inotify says nothing.
  if (access !== "all") return "the server is locked down";
  return process.platform === "linux" ? undefined : "only Linux has a dependable feed";
}

/** What one process knows about the machine. It is passed to whatever needs it; nothing is global. */
export class Workspace {
  readonly registry: Registry;
  readonly gate: Gate;
  readonly callPriority = new CallPriority();
  readonly changes: ChangeSource;
  private readonly services = new Map<ServiceClass<Service>, Service>();

  constructor(readonly config: Config) {
    const problem = whyPolling(config);
    this.changes = problem ? polling(problem) : new Feed(config.limits, this.callPriority);
    this.registry = new Registry(config, this.changes);
    this.gate = new Gate(config);
  }

  newJob(signal?: AbortSignal): Job {
    this.changes.drain();
    return new Job(this.config.limits, signal);
  }

  isInsideRoots(realPath: string): boolean {
    const { access, roots, aliases } = this.config;
    const reach =
      access === "all" ? roots.map(({ path }) => path) : [...aliases.values()].map((path) => resolveLinks(path));
    return reach.some((directory) => isWithin(directory, realPath));
  }

  /** An absolute path for a reply; null when locked down. */
  shownPath(path: string): string | null {
    return this.config.access === "all" ? path : null;
  }

  /** The one instance of a service, made on first use, so that this layer need not know the layers above it. */
  use<Instance extends Service>(service: ServiceClass<Instance>): Instance {
    if (!this.services.has(service)) this.services.set(service, new service(this));
    return this.services.get(service) as Instance;
  }

  /** Stops children and workers, and closes files. */
  async close(): Promise<void> {
    const services = [...this.services.values()].reverse();
    this.services.clear();
    this.changes.close();
    for (const service of services) await service.close?.();
  }
}
