import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import { foldCase, toByteString } from "../../base/byte-string.ts";
import { LensError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { resolveLinks } from "../../base/paths.ts";
import { quoted } from "../../base/text.ts";
import { compileWildmatch } from "../../workspace/wildmatch.ts";
import { type ConfigEntry, readConfigFile } from "./config-file.ts";
import { type GitFiles, OutsideRootsError } from "./files.ts";
import { type Installation, installationOf } from "./installation.ts";
import type { Layout } from "./layout.ts";

const MAX_INCLUDE_DEPTH = 10;
const MAX_INCLUDES = 200;

interface Setting extends ConfigEntry {
  /** Whether the user wrote it, rather than the repository. */
  trusted?: boolean;
}

function parseBoolean(value: string | null): boolean | undefined {
  if (value === null || /^(true|yes|on)$/i.test(value)) return true;
  if (/^(false|no|off|)$/i.test(value)) return false;
  return /^[-+]?\d+[kmg]?$/i.test(value) ? Number.parseInt(value, 10) !== 0 : undefined;
}

/** Settings, lowest precedence first. Ask with the section and the name in lower case. */
export class Config {
  constructor(readonly settings: readonly Setting[]) {}

  last(key: string): Setting | undefined {
    return this.settings.findLast((setting) => setting.key === key);
  }

  text(key: string): string | undefined {
    return this.last(key)?.value ?? undefined;
  }

  all(key: string): string[] {
    return this.settings.flatMap((setting) => (setting.key === key && setting.value !== null ? [setting.value] : []));
  }

  /** Undefined when it is not set, or is set to a word that is no boolean, such as `input`. */
  flag(key: string): boolean | undefined {
    const setting = this.last(key);
    return setting && parseBoolean(setting.value);
  }
}

function home(): string {
  return process.env.HOME || homedir();
}

/** Expands the `~/` or `%(prefix)/` that a path in a config may start with. */
export function expandPath(path: string, { prefix }: Installation): string {
  return path.replace(/^~(?=\/|$)|^%\(prefix\)(?=\/)/, (start) => (start === "~" ? home() : prefix));
}

/** One of the user's files in `$XDG_CONFIG_HOME/git`. */
export function userFile(name: string): string {
  return join(process.env.XDG_CONFIG_HOME || join(home(), ".config"), "git", name);
}

function isTurnedOn(variable: string): boolean {
  return parseBoolean(process.env[variable] ?? "") === true;
}

export function systemAttributesPath({ etc }: Installation): string | undefined {
  return isTurnedOn("GIT_ATTR_NOSYSTEM") ? undefined : join(etc, "gitattributes");
}

function userConfigPaths(job: Job): string[] {
  const { etc } = installationOf(job);
  const { GIT_CONFIG_SYSTEM = join(etc, "gitconfig"), GIT_CONFIG_GLOBAL } = process.env;
  return [
    ...(isTurnedOn("GIT_CONFIG_NOSYSTEM") ? [] : [GIT_CONFIG_SYSTEM]),
    ...(GIT_CONFIG_GLOBAL === undefined ? [userFile("config"), join(home(), ".gitconfig")] : [GIT_CONFIG_GLOBAL]),
  ].filter((path) => job.disk.tryStat(path)?.isFile());
}

/** The settings in `GIT_CONFIG_KEY_<n>` and `GIT_CONFIG_VALUE_<n>`, which override every file. */
function environmentEntries(): ConfigEntry[] {
  const count = process.env.GIT_CONFIG_COUNT ?? "";
  if (!/^\s*\d*$/.test(count)) throw new LensError("GIT_CONFIG_COUNT is not a number; correct or unset it.");
  const entries: ConfigEntry[] = [];
  for (let nth = 0; nth < Number(count); nth++) {
    const [key, value] = [process.env[`GIT_CONFIG_KEY_${nth}`], process.env[`GIT_CONFIG_VALUE_${nth}`]];
    if (!key || value === undefined) {
      throw new LensError(`GIT_CONFIG_COUNT calls for GIT_CONFIG_KEY_${nth} and GIT_CONFIG_VALUE_${nth}; set both.`);
    }
    entries.push({ key: key.replace(/^[^.]*|[^.]*$/g, (part) => part.toLowerCase()), value });
  }
  return entries;
}

/** What the environment adds to every repository's settings, or where it has them read from. */
export function userSources(job: Job): unknown {
  const variables = Object.entries(process.env).filter(([name]) => name.startsWith("GIT_CONFIG_"));
  return [userConfigPaths(job), variables.sort(), home(), userFile(""), installationOf(job).prefix];
}

const withSlashes = (path: string): string => path.replaceAll(sep, "/");

/** A glob that matches this path alone. */
const literalGlob = (path: string): string => withSlashes(path).replace(/[*?[\\]/g, "\\$&");

/** In a condition on a path or a branch, a final slash takes in everything below. */
const withEverythingBelow = (glob: string): string => (glob.endsWith("/") ? `${glob}**` : glob);

function globMatches(glob: string, text: string, ignoreCase = false): boolean {
  const bytes = toByteString(text);
  const matches = compileWildmatch(toByteString(glob), ignoreCase);
  return matches(ignoreCase ? foldCase(bytes) : bytes);
}

export interface ConfigSource {
  layout: Layout;
  files: GitFiles;
  /** The repository's own config files. */
  paths: string[];
  branch: () => string | undefined;
}

class ConfigLoader {
  private readonly settings: Setting[] = [];
  private readonly anywhere: GitFiles;
  private includes = 0;

  constructor(
    private readonly job: Job,
    private readonly source: ConfigSource,
  ) {
    this.anywhere = source.files.allowing();
  }

  load(): Config {
    for (const path of userConfigPaths(this.job)) this.addFile(path, true, 0);
    for (const path of this.source.paths) this.addFile(path, false, 0);
    // The environment has no folder, so git takes only absolute includes from it.
    this.addEntries(environmentEntries(), sep, true, 0);
    return new Config(this.settings);
  }

  private read(path: string, trusted: boolean): ConfigEntry[] {
    return readConfigFile(trusted ? this.anywhere : this.source.files, path, this.job.limits.metadata_bytes);
  }

  private addFile(path: string, trusted: boolean, depth: number): void {
    this.addEntries(this.read(path, trusted), path, trusted, depth);
  }

  private addEntries(entries: ConfigEntry[], path: string, trusted: boolean, depth: number): void {
    for (const entry of entries) {
      this.settings.push(trusted ? { ...entry, trusted } : entry);
      if (!entry.value || !entry.key.startsWith("include") || !this.isActiveInclude(entry.key, path)) continue;
      this.include(resolve(dirname(path), expandPath(entry.value, installationOf(this.job))), trusted, depth + 1);
    }
  }

  private include(path: string, trusted: boolean, depth: number): void {
    if (depth > MAX_INCLUDE_DEPTH || ++this.includes > MAX_INCLUDES) {
      throw new LensError("Git's config includes itself, or too many files; remove the include.");
    }
    try {
      this.addFile(path, trusted, depth);
    } catch (error) {
      if (!(error instanceof OutsideRootsError)) throw error;
      this.job.omit(
        `The git config of ${quoted(this.source.layout.workTree)} includes a file outside the roots, which was not read.`,
      );
    }
  }

  private isActiveInclude(key: string, from: string): boolean {
    const [, condition, glob = ""] =
      /^includeif\.((?:gitdir|worktree)(?:\/i)?|onbranch|hasconfig:remote\.\*\.url):(.*)\.path$/.exec(key) ?? [];
    if (!condition) return key === "include.path";
    if (/^(?:gitdir|worktree)/.test(condition)) return this.locationMatches(condition, glob, from);
    if (condition === "onbranch") {
      const branch = this.source.branch();
      return branch !== undefined && globMatches(withEverythingBelow(glob), branch);
    }
    return [...this.settings, ...this.source.paths.flatMap((path) => this.read(path, false))].some(
      (entry) => /^remote\..+\.url$/.test(entry.key) && globMatches(glob, entry.value ?? ""),
    );
  }

  private locationMatches(condition: string, pattern: string, from: string): boolean {
    const { gitDir, workTree } = this.source.layout;
    const matches = (glob: string, path: string): boolean =>
      globMatches(withEverythingBelow(glob), withSlashes(path), condition.endsWith("/i"));
    const glob = this.absoluteGlob(pattern, from);
    if (condition.startsWith("worktree")) return matches(glob, workTree);
    // Git also tries the path by which the user came. Only real paths are known here, so the pattern's links are resolved.
    const [, literal, rest = ""] = /^([^*?[\\]+)((?:\/.*)?)$/s.exec(withEverythingBelow(glob)) ?? [];
    const real = literal && isAbsolute(literal) && literalGlob(resolveLinks(literal));
    return matches(glob, gitDir) || (!!real && matches(real + rest, gitDir));
  }

  private absoluteGlob(pattern: string, from: string): string {
    if (pattern.startsWith("./")) return literalGlob(dirname(resolveLinks(from))) + pattern.slice(1);
    if (pattern.startsWith("~/")) return withSlashes(resolveLinks(home()) + pattern.slice(1));
    const expanded = withSlashes(expandPath(pattern, installationOf(this.job)));
    return isAbsolute(expanded) ? expanded : `**/${expanded}`;
  }
}

/** The system's, the user's, the repository's and the environment's settings, with their includes. */
export function loadConfig(job: Job, source: ConfigSource): Config {
  return new ConfigLoader(job, source).load();
}
