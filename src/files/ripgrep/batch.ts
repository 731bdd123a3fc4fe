import { sep } from "node:path";
import type { Project } from "../../workspace/project.ts";
import type { FileEntry } from "../file-tree.ts";

export interface ProjectFile {
  project: Project;
  path: string;
  absolute: string;
}

/** A command line holds 32,767 characters on Windows, 1 MiB on macOS and 2 MiB on Linux. Each run compiles the regex anew. */
const MAX_LENGTH = process.platform === "win32" ? 20_000 : 500_000;
/** A smaller first batch gets ripgrep going while the rest is listed, and is often all that a common word needs. */
const FIRST_LENGTH = Math.min(MAX_LENGTH, 100_000);
/** A pointer and a terminator, or quotes and a space. */
const ARGUMENT_OVERHEAD = 9;

export function projectFile(project: Project, path: string): ProjectFile {
  return { project, path, absolute: `${project.path}${sep}${path}` };
}

/** The files of one ripgrep command line. Few of them match, so a file costs only its path until it is asked for. */
export class Batch {
  /** Absolute. */
  readonly paths: string[] = [];
  /** The size of the files when they were last checked. */
  bytes = 0;
  /** Each project, with the end of its stretch of `paths`. */
  private readonly owners: { project: Project; end: number }[] = [];
  private places: Map<string, number> | undefined;
  private room: number;

  constructor({ isFirst }: { isFirst: boolean }) {
    this.room = isFirst ? FIRST_LENGTH : MAX_LENGTH;
  }

  get isFull(): boolean {
    return this.room <= 0;
  }

  /** Takes the wanted entries from `from` on until it is full, and returns the place of the first that it left. */
  fill(project: Project, entries: readonly FileEntry[], from: number, isWanted: (entry: FileEntry) => boolean): number {
    const prefix = `${project.path}${sep}`;
    const overhead = Buffer.byteLength(prefix) + ARGUMENT_OVERHEAD;
    let next = from;
    while (next < entries.length && !this.isFull) {
      const entry = entries[next++] as FileEntry;
      if (!isWanted(entry)) continue;
      this.paths.push(prefix + entry.path);
      this.bytes += entry.stamp?.size ?? 0;
      this.room -= overhead + Buffer.byteLength(entry.path);
    }
    this.owners.push({ project, end: this.paths.length });
    return next;
  }

  fileAt(absolute: string): ProjectFile | undefined {
    this.places ??= new Map(this.paths.map((path, place) => [path, place]));
    const place = this.places.get(absolute);
    return place === undefined ? undefined : this.file(place);
  }

  get files(): ProjectFile[] {
    return this.paths.map((_, place) => this.file(place));
  }

  private file(place: number): ProjectFile {
    const { project } = this.owners.find(({ end }) => place < end) as { project: Project };
    const absolute = this.paths[place] as string;
    return { project, path: absolute.slice(project.path.length + sep.length), absolute };
  }
}
