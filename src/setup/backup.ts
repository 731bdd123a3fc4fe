import { readFileSync } from "node:fs";
import { tryLstat, tryStat, writeAtomically } from "../base/files.ts";
import { resolveLinks } from "../base/paths.ts";

/** Writes a file of the user's in one step, through any link, and returns the path of a copy of what it held. */
export function replaceKeepingBackup(path: string, content: string | Uint8Array): string | undefined {
  const existing = tryStat(path);
  // These files often hold other servers' keys, so a new one is private and a copy is no more open than its original.
  const mode = existing ? existing.mode & 0o777 : 0o600;
  let backup: string | undefined;
  if (existing) {
    backup = `${path}.bak`;
    for (let n = 2; tryLstat(backup); n++) backup = `${path}.${n}.bak`;
    writeAtomically(backup, readFileSync(path), mode);
  }
  writeAtomically(resolveLinks(path), content, mode);
  return backup;
}
