// Finds the user's git, without running it: its build decides where the system config and attributes are.
import { posix, win32 } from "node:path";
import type { Job } from "../../base/job.ts";
import { resolveLinks } from "../../base/paths.ts";

export interface Installation {
  /** What `%(prefix)` stands for. */
  prefix: string;
  /** The folder of `gitconfig` and `gitattributes`. */
  etc: string;
}

/** The parts of the system that the search looks at. */
export interface Host {
  platform: string;
  env: Record<string, string | undefined>;
  exists(path: string): boolean;
  realPath(path: string): string;
}

const THIS_HOST: Omit<Host, "exists"> = {
  platform: process.platform,
  env: process.env,
  realPath: (path) => resolveLinks(path),
};

/** Git for Windows keeps its prefix in one of these folders, and `etc` beside it. */
const WINDOWS_TOOLCHAINS = ["mingw64", "clangarm64", "ucrt64", "mingw32"];

function windowsInstallations({ env, exists }: Host): Installation[] {
  const { join, dirname, basename, isAbsolute } = win32;
  const onPath = (env.PATH ?? "")
    .split(";")
    .filter((folder) => isAbsolute(folder) && exists(join(folder, "git.exe")))
    .map((folder) => dirname(folder))
    .flatMap((above) => [
      WINDOWS_TOOLCHAINS.includes(basename(above).toLowerCase()) ? dirname(above) : above,
      // Scoop puts only a shim on the PATH.
      join(above, "apps", "git", "current"),
    ]);
  const usual = [
    env.CONDA_PREFIX && join(env.CONDA_PREFIX, "Library"),
    join(env.ProgramFiles ?? "C:\\Program Files", "Git"),
    env.LOCALAPPDATA && join(env.LOCALAPPDATA, "Programs", "Git"),
  ];
  return [...onPath, ...usual.filter((top): top is string => Boolean(top))].map((top) => ({
    prefix: WINDOWS_TOOLCHAINS.map((name) => join(top, name)).find(exists) ?? top,
    etc: join(top, "etc"),
  }));
}

function unixInstallations({ env, exists, realPath }: Host): Installation[] {
  const { join, dirname, isAbsolute } = posix;
  // MCP clients often start a server with a bare PATH, so the usual places follow it.
  const usual = [env.CONDA_PREFIX, "/opt/homebrew", "/usr/local"].flatMap((prefix) => (prefix ? `${prefix}/bin` : []));
  return [...(env.PATH ?? "").split(":"), ...usual]
    .filter((folder) => isAbsolute(folder) && exists(join(folder, "git")))
    .map((folder) => dirname(dirname(realPath(join(folder, "git")))))
    .map((prefix) => ({
      prefix,
      // Homebrew and Nix build git to read its config from outside its own versioned folder.
      etc: /^\/usr$|^\/nix\/store\//.test(prefix) ? "/etc" : join(prefix.replace(/\/Cellar\/git\/[^/]+$/, ""), "etc"),
    }));
}

/** The first git on the PATH or in a usual place. A wrapper script is passed over, as it has none of git's files. */
export function findInstallation(host: Host): Installation {
  const onWindows = host.platform === "win32";
  const { join } = onWindows ? win32 : posix;
  const candidates = onWindows ? windowsInstallations(host) : unixInstallations(host);
  const hasFiles = ({ prefix, etc }: Installation): boolean =>
    [join(etc, "gitconfig"), join(etc, "gitattributes"), join(prefix, "share", "git-core")].some(host.exists);
  return candidates.find(hasFiles) ?? (onWindows ? candidates.at(-1) : undefined) ?? { prefix: "/usr", etc: "/etc" };
}

export function installationOf(job: Job): Installation {
  return job.once(THIS_HOST, "", () =>
    findInstallation({ ...THIS_HOST, exists: (path) => Boolean(job.disk.observedBy(undefined).tryStat(path)) }),
  );
}
