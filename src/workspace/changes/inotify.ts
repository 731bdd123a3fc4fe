// Linux's inotify. The kernel queues an event before the write returns, so reading the queue to its end is a barrier:
// `fs.watch` gives no such moment.
import { readFileSync, statfsSync } from "node:fs";
import { O_CLOEXEC, openLibc } from "../../base/libc.ts";

export const IN = {
  modify: 0x2,
  attrib: 0x4,
  closeWrite: 0x8,
  movedFrom: 0x40,
  movedTo: 0x80,
  create: 0x100,
  delete: 0x200,
  deleteSelf: 0x400,
  moveSelf: 0x800,
  unmount: 0x2000,
  overflow: 0x4000,
  ignored: 0x8000,
  isDirectory: 0x40000000,
};
const ONLY_REAL_FOLDERS = 0x1000000 | 0x2000000;
const EVERY_CHANGE = 0xfce;
const O_NONBLOCK = 0o4000;
const EVENT_BYTES = 16;

/** By `statfs` type: ext2 to 4, XFS, Btrfs, F2FS, ZFS, bcachefs, tmpfs, ramfs and overlayfs. Others may change unseen. */
const LOCAL_FILE_SYSTEMS = new Set([
  0xef53, 0x58465342, 0x9123683e, 0xf2f52010, 0x2fc12fc1, 0xca451a4e, 0x01021994, 0x858458f6, 0x794c7630,
]);

export function isOnLocalDisk(folder: string): boolean {
  try {
    return LOCAL_FILE_SYSTEMS.has(statfsSync(folder).type >>> 0);
  } catch {
    return false;
  }
}

export class Inotify {
  /** How many watches the user has, in all processes. */
  readonly limit = Number(readFileSync("/proc/sys/fs/inotify/max_user_watches", "utf8"));
  private readonly libc = openLibc({
    inotify_init1: { args: ["i32"], returns: "i32" },
    inotify_add_watch: { args: ["i32", "ptr", "u32"], returns: "i32" },
    inotify_rm_watch: { args: ["i32", "i32"], returns: "i32" },
    read: { args: ["i32", "ptr", "usize"], returns: "i32" },
    close: { args: ["i32"], returns: "i32" },
  });
  private readonly fd = this.libc.inotify_init1(O_NONBLOCK | O_CLOEXEC);
  private readonly buffer = Buffer.alloc(64 * 1024);

  /** Throws where the system has no inotify to give. */
  constructor() {
    if (this.fd < 0) throw new Error("no inotify instance is left");
  }

  /** The watch's number; negative if the path is no folder or cannot be watched. */
  add(folder: string): number {
    return this.libc.inotify_add_watch(this.fd, Buffer.from(`${folder}\0`), EVERY_CHANGE | ONLY_REAL_FOLDERS);
  }

  remove(watch: number): void {
    this.libc.inotify_rm_watch(this.fd, watch);
  }

  /** `name` is empty for an event on the watched folder itself. */
  drain(onEvent: (watch: number, mask: number, name: string) => void): void {
    const { buffer } = this;
    for (;;) {
      const length = this.libc.read(this.fd, buffer, buffer.length);
      for (let at = 0; at < length; ) {
        const [start, padded] = [at + EVENT_BYTES, buffer.readUInt32LE(at + 12)];
        const name = padded > 0 ? buffer.toString("utf8", start, buffer.indexOf(0, start)) : "";
        onEvent(buffer.readInt32LE(at), buffer.readUInt32LE(at + 4), name);
        at = start + padded;
      }
      // A read that left room for another event emptied the queue. Reading on would never end beside a busy writer.
      if (length < buffer.length - 512) return;
    }
  }

  close(): void {
    this.libc.close(this.fd);
  }
}
