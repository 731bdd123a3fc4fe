import { lstatSync, readlinkSync, type Stats, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { tick } from "./clock.ts";
import { isMissing } from "./errors.ts";
import { resolveLinks } from "./paths.ts";

/** A sweep of a large workspace meets each path once anyway, and keeping all its results would only fill memory. */
const MAX_PATHS = 8192;

/** Is told of each path before it is looked at, and has it watched from then on. */
export interface Observer {
  /** Gives the `tick` since which the path has been watched with no change. An older look at it does not count. */
  watchEntry(path: string): number;
  watchFolder(path: string): void;
  /** The result under way depends on something that cannot be watched. */
  distrust(): void;
}

/** One call's `lstat` results. Its caches check the same paths, and this way the disk is asked about each once. */
export class StatCache {
  constructor(
    readonly observer?: Observer,
    private readonly known = new Map<string, { stats: Stats | undefined; at: number }>(),
  ) {}

  observedBy(observer: Observer | undefined): StatCache {
    return new StatCache(observer, this.known);
  }

  /** Call it before looking at a folder whose entries will be relied on. */
  enter(folder: string): void {
    this.observer?.watchFolder(folder);
  }

  /** Undefined when nothing is there. Any other failure is thrown. */
  lstat(path: string): Stats | undefined {
    const quietSince = this.observer?.watchEntry(path) ?? 0;
    const known = this.known.get(path);
    if (known && known.at > quietSince) return known.stats;
    const stats = unlessMissing(lstatSync, path);
    if (known || this.known.size < MAX_PATHS) this.known.set(path, { stats, at: tick() });
    return stats;
  }

  /** The same, following a link. */
  stat(path: string): Stats | undefined {
    const stats = this.lstat(path);
    if (!stats?.isSymbolicLink()) return stats;
    if (this.observer) for (const step of [...linksFrom(path), resolveLinks(path)]) this.observer.watchEntry(step);
    return unlessMissing(statSync, path);
  }

  /** Also undefined when the path cannot be reached. */
  tryLstat(path: string, look: "lstat" | "stat" = "lstat"): Stats | undefined {
    try {
      return this[look](path);
    } catch {
      return undefined;
    }
  }

  tryStat(path: string): Stats | undefined {
    return this.tryLstat(path, "stat");
  }
}

/** Where a link leads, and each link after it: any of them may be pointed elsewhere. */
function linksFrom(link: string): Set<string> {
  const steps = new Set([link]);
  for (const step of steps) {
    try {
      steps.add(resolve(resolveLinks(dirname(step)), readlinkSync(step)));
    } catch {
      // It is no link, so the chain ends here.
    }
  }
  return steps;
}

function unlessMissing(look: typeof lstatSync, path: string): Stats | undefined {
  try {
    return look(path, { throwIfNoEntry: false });
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}
