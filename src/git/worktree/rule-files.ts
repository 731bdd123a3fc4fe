import { resolve } from "node:path";
import type { ByteString } from "../../base/byte-string.ts";
import { isWithin } from "../../base/paths.ts";
import { diskPath } from "../paths.ts";
import type { Repository } from "../repository.ts";
import { expandPath, userFile } from "../storage/config.ts";
import type { FileFormat } from "../storage/files.ts";
import type { IndexEntry } from "../storage/index-entry.ts";
import { isRegular } from "../storage/modes.ts";

const OPTIONAL = ":(optional)";

/** The file that a config value names. Undefined when it is marked optional and is missing. */
export function configuredPath(repo: Repository, value: string): string | undefined {
  const isOptional = value.startsWith(OPTIONAL);
  const path = resolve(repo.workTree, expandPath(value.slice(isOptional ? OPTIONAL.length : 0), repo.installation));
  return isOptional && !repo.files.disk.tryStat(path) ? undefined : path;
}

/** A file that the user or the system chose, which may therefore lie outside the roots. */
export function loadTrustedFile<Value>(repo: Repository, path: string, format: FileFormat<Value>): Value | undefined {
  return repo.files.allowing().load(path, format);
}

/** The file at `path`, which `key` names. It may lie outside the roots only if the user's own config names it too. */
export function loadNamedFile<Value>(
  repo: Repository,
  key: string,
  path: string,
  format: FileFormat<Value>,
): Value | undefined {
  const isUsersOwn =
    !isWithin(repo.workTree, path) &&
    repo.config.settings.some(
      (setting) => setting.trusted && setting.key === key && configuredPath(repo, setting.value ?? "") === path,
    );
  return isUsersOwn ? loadTrustedFile(repo, path, format) : repo.files.load(path, format);
}

/** The file that `key` names, else the user's default one, if the key has a default. */
export function loadConfiguredFile<Value>(
  repo: Repository,
  key: string,
  defaultName: string | undefined,
  format: FileFormat<Value>,
): Value | undefined {
  const setting = repo.config.last(key);
  // Naming nothing, or the null device, is how people turn the user's file off.
  if (setting && (!setting.value || setting.value === "/dev/null")) return undefined;
  const defaultPath = defaultName && userFile(defaultName);
  const path = (setting?.value && configuredPath(repo, setting.value)) || defaultPath;
  if (!path) return undefined;
  return path === defaultPath ? loadTrustedFile(repo, path, format) : loadNamedFile(repo, key, path, format);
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
