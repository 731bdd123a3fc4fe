import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import { foldCase, toByteString } from "../../base/byte-string.ts";
import { LensError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { quoted } from "../../base/text.ts";
import { compileWildmatch } from "../../workspace/wildmatch.ts";
import { type ConfigEntry, readConfigFile } from "./config-file.ts";
import { type GitFiles, OutsideRootsError } from "./files.ts";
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

export function expandHome(path: string): string {
  return path === "~" || path.startsWith("~/") ? home() + path.slice(1) : path;
}

/** One of the user's files in `$XDG_CONFIG_HOME/git`. */
export function userFile(name: string): string {
  return join(process.env.XDG_CONFIG_HOME || join(home(), ".config"), "git", name);
}

/** Git's build decides where the system file is; these are the places that the usual installers choose. */
function systemConfigPaths(): string[] {
  const { GIT_CONFIG_NOSYSTEM, GIT_CONFIG_SYSTEM, ProgramFiles = "C:\\Program Files" } = process.env;
  if (parseBoolean(GIT_CONFIG_NOSYSTEM ?? "")) return [];
  if (GIT_CONFIG_SYSTEM !== undefined) return [GIT_CONFIG_SYSTEM];
  if (process.platform === "win32") return [join(ProgramFiles, "Git", "etc", "gitconfig")];
  return [
    "/etc/gitconfig",
    ...(process.platform === "darwin" ? ["/usr/local/etc/gitconfig", "/opt/homebrew/etc/gitconfig"] : []),
  ];
}

function userConfigPaths({ disk }: Job): string[] {
  const global = process.env.GIT_CONFIG_GLOBAL;
  const paths = global === undefined ? [userFile("config"), join(home(), ".gitconfig")] : [global];
  return [...systemConfigPaths(), ...paths].filter((path) => disk.tryStat(path)?.isFile());
}

function globMatches(glob: string, text: string, ignoreCase = false): boolean {
  const bytes = toByteString(text);
  const matches = compileWildmatch(toByteString(glob.endsWith("/") ? `${glob}**` : glob), ignoreCase);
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
    return new Config(this.settings);
  }

  private read(path: string, trusted: boolean): ConfigEntry[] {
    return readConfigFile(trusted ? this.anywhere : this.source.files, path, this.job.limits.metadata_bytes);
  }

  private addFile(path: string, trusted: boolean, depth: number): void {
    for (const entry of this.read(path, trusted)) {
      this.settings.push(trusted ? { ...entry, trusted } : entry);
      if (!entry.value || !entry.key.startsWith("include") || !this.isActiveInclude(entry.key, path)) continue;
      this.include(resolve(dirname(path), expandHome(entry.value)), trusted, depth + 1);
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
      /^includeif\.(gitdir|gitdir\/i|onbranch|hasconfig:remote\.\*\.url):(.*)\.path$/.exec(key) ?? [];
    if (!condition) return key === "include.path";
    if (condition.startsWith("gitdir")) return this.gitDirMatches(glob, from, condition === "gitdir/i");
    if (condition === "onbranch") {
      const branch = this.source.branch();
      return branch !== undefined && globMatches(glob, branch);
    }
    return [...this.settings, ...this.source.paths.flatMap((path) => this.read(path, false))].some(
      (entry) => /^remote\..+\.url$/.test(entry.key) && globMatches(glob, entry.value ?? ""),
    );
  }

  private gitDirMatches(pattern: string, from: string, ignoreCase: boolean): boolean {
    const real = (path: string): string => this.anywhere.locate(path)?.realPath ?? path;
    let glob = pattern;
    if (pattern.startsWith("~/")) glob = real(home()) + pattern.slice(1);
    else if (pattern.startsWith("./")) glob = dirname(real(from)) + pattern.slice(1);
    else if (!isAbsolute(pattern)) glob = `**/${pattern}`;
    return globMatches(glob.replaceAll(sep, "/"), this.source.layout.gitDir.replaceAll(sep, "/"), ignoreCase);
  }
}

/** The system's, the user's and the repository's settings, with their includes. */
export function loadConfig(job: Job, source: ConfigSource): Config {
  return new ConfigLoader(job, source).load();
}
