import { resolve } from "node:path";
import type { ByteString } from "../../base/byte-string.ts";
import { isWithin } from "../../base/paths.ts";
import { diskPath } from "../paths.ts";
import type { Repository } from "../repository.ts";
import { expandHome, userFile } from "../storage/config.ts";
import type { FileFormat } from "../storage/files.ts";
import type { IndexEntry } from "../storage/index-entry.ts";
import { isRegular } from "../storage/modes.ts";

/**
 * The file that `key` names, else the user's default one, if the key has a default. A repository may name no file
 * outside the roots but the user's own.
 */
export function loadConfiguredFile<Value>(
  repo: Repository,
  key: string,
  defaultName: string | undefined,
  format: FileFormat<Value>,
): Value | undefined {
  const pathOf = (value: string | null): string => resolve(repo.workTree, expandHome(value ?? ""));
  const setting = repo.config.last(key);
  const defaultPath = defaultName && userFile(defaultName);
  const path = setting ? pathOf(setting.value) : defaultPath;
  if (!path) return undefined;
  // Naming nothing, or the null device, is how people turn the user's file off.
  if (setting && (!setting.value || setting.value === "/dev/null")) return undefined;
  const isUsersOwn =
    path === defaultPath ||
    repo.config.settings.some(
      (other) => other.trusted && other.key === key && pathOf(other.value) === path && !isWithin(repo.workTree, path),
    );
  return (isUsersOwn ? repo.files.allowing() : repo.files).load(path, format);
}

/** A `.gitignore` or the like from the work tree. As in git, a link is not followed. */
export function loadWorkTreeFile<Value>(
  repo: Repository,
  path: ByteString,
  format: FileFormat<Value>,
): Value | undefined {
  const onDisk = diskPath(repo.workTree, path);
  const stats = repo.files.disk.tryLstat(onDisk as string);
  return stats?.isFile() ? repo.files.cache.load(onDisk, stats, format) : undefined;
}

/** The staged content of a rule file, which git falls back on when the work tree lacks it. */
export function stagedContent(repo: Repository, entry: IndexEntry | undefined, maxBytes: number): Buffer | undefined {
  return entry && isRegular(entry.mode) ? repo.objects.read(entry.oid, "blob", maxBytes).content : undefined;
}
