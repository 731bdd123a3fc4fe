import type { FileEntry } from "../../files/file-tree.ts";
import { positionAmong, type Snapshot } from "../../files/snapshot.ts";
import type { GramFile } from "./gram-file.ts";
import type { Requirement } from "./required.ts";

/** A gram file beside the files of one snapshot. */
export class Binding {
  /** The positions of the files that it has nothing current for. */
  readonly unknown = new Set<number>();
  private readonly positions: Int32Array;
  private version: number;

  constructor(
    private readonly file: GramFile,
    private readonly snapshot: Snapshot,
  ) {
    this.version = snapshot.version;
    this.positions = new Int32Array(file.count).fill(-1);
    snapshot.files.forEach((entry, position) => {
      const slot = file.slotOf(entry);
      // Two names of one file have one stamp, and may have one key.
      if (slot < 0 || this.positions[slot] !== -1) this.unknown.add(position);
      else this.positions[slot] = position;
    });
  }

  /** Takes in the changes that checks of its snapshot have found. False when there were too many to tell. */
  follow(): boolean {
    const { snapshot } = this;
    if (snapshot.version === this.version) return true;
    const changes = snapshot.changesSince(this.version);
    this.version = snapshot.version;
    for (const { path } of changes ?? []) this.unknown.add(positionAmong(snapshot.files, path));
    this.unknown.delete(-1);
    return changes !== undefined;
  }

  /** In the snapshot's order. */
  filesMeeting(required: Requirement): FileEntry[] {
    const found = this.file.signatures.slotsMeeting(required).map((slot) => this.positions[slot] as number);
    if (found.length + this.unknown.size === 0) return [];
    const positions = Int32Array.from(new Set([...found, ...this.unknown])).sort();
    return Array.from(
      positions.filter((position) => position >= 0),
      (position) => this.snapshot.files[position] as FileEntry,
    );
  }
}
