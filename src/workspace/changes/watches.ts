// Which folders are watched, and for whom. A watch follows a folder and not its path, so the folders above it are
// watched too: when one of those is moved or replaced, everything below is given up.
import { readlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { tick } from "../../base/clock.ts";
import { tryLstat } from "../../base/files.ts";
import type { Observer } from "../../base/stat-cache.ts";
import type { Listener } from "./change-source.ts";
import { IN, type Inotify, isOnLocalDisk } from "./inotify.ts";

const NAME_EVENTS = IN.create | IN.delete | IN.movedFrom | IN.movedTo | IN.isDirectory;
const GONE = IN.deleteSelf | IN.moveSelf | IN.unmount | IN.ignored;
const MAX_LINKS = 40;

interface Interest {
  isWhole: boolean;
  names?: Set<string>;
}

interface Folder {
  path: string;
  parent: Folder | undefined;
  /** The watch's number, or why there is none. A folder that only lies above the ones in use can do without. */
  watch: number | string;
  quietSince: number;
  children?: Set<Folder>;
  interests: Map<Watcher, Interest>;
}

export class Watches {
  private readonly byPath = new Map<string, Folder>();
  private readonly byWatch = new Map<number, Folder>();

  constructor(
    private readonly inotify: Inotify,
    private readonly budget: number,
  ) {}

  drain(): void {
    this.inotify.drain(this.take);
  }

  /** The folder at a path, through any links. Undefined if there is none, and then `watcher` hears when one appears. */
  reach(path: string, watcher: Watcher, links = 0): Folder | undefined {
    const known = this.byPath.get(path);
    if (known) return known;
    if (path === "/") return this.open(path, undefined);
    const parent = this.reach(dirname(path), watcher, links);
    if (!parent) return undefined;
    const real = join(parent.path, basename(path));
    const folder = this.byPath.get(real) ?? this.open(real, parent);
    if (folder) return folder;
    watcher.follow(parent, basename(path));
    const target = links < MAX_LINKS ? linkTarget(real) : undefined;
    return target === undefined ? undefined : this.reach(resolve(parent.path, target), watcher, links + 1);
  }

  quietSince(path: string): number {
    return this.byPath.get(path)?.quietSince ?? 0;
  }

  /** Ends the watches that nobody needs any more, from this folder up. */
  prune(from: Folder): void {
    for (let folder: Folder | undefined = from; folder; folder = folder.parent) {
      if (folder.interests.size > 0 || folder.children?.size) return;
      this.close(folder);
    }
  }

  private open(path: string, parent: Folder | undefined): Folder | undefined {
    const isAllowed = this.byWatch.size < this.budget;
    let watch: Folder["watch"] = isAllowed ? this.inotify.add(path) : -1;
    if (watch < 0) {
      if (!tryLstat(path)?.isDirectory()) return undefined;
      watch = isAllowed ? "the system refused a watch" : "its folders need more watches than are left";
    } else if (this.byWatch.has(watch)) watch = "a folder is watched under another path";
    else if (!isOnLocalDisk(path)) {
      this.inotify.remove(watch);
      watch = "its file system is not known to be local";
    }
    const folder: Folder = { path, parent, watch, quietSince: tick(), interests: new Map() };
    this.byPath.set(path, folder);
    if (typeof watch === "number") this.byWatch.set(watch, folder);
    if (parent) parent.children = (parent.children ?? new Set()).add(folder);
    return folder;
  }

  private close(folder: Folder): void {
    if (this.byPath.get(folder.path) !== folder) return;
    this.byPath.delete(folder.path);
    folder.parent?.children?.delete(folder);
    if (typeof folder.watch === "number" && this.byWatch.delete(folder.watch)) this.inotify.remove(folder.watch);
  }

  private lose(folder: Folder | undefined): void {
    if (!folder) return;
    for (const child of folder.children ?? []) this.lose(child);
    for (const watcher of folder.interests.keys()) watcher.lose(folder);
    this.close(folder);
  }

  private readonly take = (watch: number, mask: number, name: string): void => {
    const folder = mask & IN.overflow ? this.byPath.get("/") : this.byWatch.get(watch);
    if (mask & (GONE | IN.overflow)) this.lose(folder);
    else if (folder && name !== "") {
      const [path, changesNames] = [join(folder.path, name), (mask & NAME_EVENTS) !== 0];
      folder.quietSince = tick();
      if (changesNames) this.lose(this.byPath.get(path));
      for (const [{ listener }, { isWhole, names }] of folder.interests) {
        if (isWhole) listener.onEntry?.(path);
        if (isWhole && changesNames) listener.onEntry?.(folder.path);
        if (names?.has(name) || (isWhole && (changesNames || listener.readsFiles))) listener.onChange();
      }
    }
  };
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** What one listener has looked at. */
export class Watcher implements Observer {
  /** Why something that it needs cannot be watched. It then has no watches, until this is cleared. */
  problem: string | undefined;
  private readonly folders = new Set<Folder>();

  constructor(
    private readonly watches: Watches,
    readonly listener: Listener,
  ) {}

  watchEntry(path: string): number {
    const folder = this.reach(path, dirname);
    if (!folder) return 0;
    this.follow(folder, basename(path));
    return Math.max(folder.quietSince, this.watches.quietSince(path));
  }

  watchFolder(path: string): void {
    const folder = this.reach(path, resolve);
    if (folder) this.follow(folder);
  }

  distrust(): void {
    this.listener.onChange();
  }

  /** One name in a folder, or with none, all of them. */
  follow(folder: Folder, name?: string): void {
    if (this.problem) return;
    const interest = folder.interests.getOrInsertComputed(this, () => ({ isWhole: false }));
    this.folders.add(folder);
    if (typeof folder.watch === "string") this.release(folder.watch);
    else if (name === undefined) interest.isWhole = true;
    else if (!(interest.isWhole && this.listener.readsFiles)) interest.names = (interest.names ?? new Set()).add(name);
  }

  lose(folder?: Folder): void {
    if (folder) this.folders.delete(folder);
    this.listener.onEntry?.(undefined);
    this.listener.onChange();
  }

  release(problem?: string): void {
    this.problem = problem;
    for (const folder of this.folders) {
      folder.interests.delete(this);
      this.watches.prune(folder);
    }
    this.folders.clear();
    this.lose();
  }

  private reach(path: string, folderOf: (path: string) => string): Folder | undefined {
    // Git's paths are bytes when they are not UTF-8.
    if (typeof path !== "string") this.release("a path is not UTF-8");
    return this.problem ? undefined : this.watches.reach(folderOf(path), this);
  }
}
