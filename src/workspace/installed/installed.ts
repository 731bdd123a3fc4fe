// The packages that a project has installed, each of which can be read as a project of its own: `app::p-limit`.

import { basename, join } from "node:path";
import { LensError, NotFoundError } from "../../base/errors.ts";
import type { Job } from "../../base/job.ts";
import { isWithin, joinRelative, relativeTo, resolveLinks } from "../../base/paths.ts";
import { didYouMean } from "../../base/similarity.ts";
import { firstFew, quoted } from "../../base/text.ts";
import type { Config } from "../config.ts";
import { isSkippedFolder } from "../discovery.ts";
import type { Project } from "../project.ts";
import { Root } from "../root.ts";
import { isVcsInternal } from "../secret-names.ts";
import { FINDERS, SHARED_FINDERS } from "./finders.ts";
import { Folder, type Installed } from "./folder.ts";

/** How far below a project its own packages may lie, as in `packages/web/node_modules`. */
const PACKAGE_DEPTH = 2;
/** A package says what it likes of itself, and a reply repeats only a name and a version. */
const PLAIN_RELEASE = /^[\w@/.~-]{1,200}@[\w.+!-]{1,80}$/;
const PACKAGES_NAMED = 5;
const INSTALL_FOLDER = /^(?:vendor|venv|env|target|dist|build)$/;

/** As registries compare names, but for Go's paths, which differ in more than case anyway. */
export const foldPackageName = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, "-");

const mayUseSharedCaches = ({ settings }: Config): boolean => settings.package_sources && settings.access === "all";

/** Says why a project's dependencies are not read, if they lie in a cache that projects share. */
export function unreadCaches(job: Job, config: Config, host: Project): string | undefined {
  if (mayUseSharedCaches(config) || !["go.mod", "Cargo.lock"].some((name) => job.disk.tryLstat(join(host.path, name))))
    return undefined;
  const reason =
    config.settings.access === "all"
      ? 'count only with "package_sources" in the config'
      : "are not read in a locked-down mode";
  return `Go's module cache and Cargo's registry ${reason}.`;
}

/** Those nearest the top come first. A name may be there twice, at different versions. */
export function installedIn(job: Job, config: Config, host: Project): Installed[] {
  return job.once(installedIn, host.path, () => {
    const finders = mayUseSharedCaches(config) ? [...FINDERS, ...SHARED_FINDERS] : FINDERS;
    const found: Installed[] = [];
    let level = [new Folder(job, host.path, (path) => isReadable(config, host, path))];
    for (let depth = 0; depth <= PACKAGE_DEPTH; depth++) {
      for (const folder of level) for (const find of finders) found.push(...find(folder, config));
      if (depth < PACKAGE_DEPTH)
        level = level.flatMap((folder) =>
          folder.subfolders().filter(({ name }) => !isSkippedFolder(name) && !INSTALL_FOLDER.test(name)),
        );
    }
    return found;
  });
}

/** A link in a repository may lead anywhere, so what it leads to must be readable in its own right. */
function isReadable({ access, roots }: Config, host: Project, path: string): boolean {
  const real = resolveLinks(path);
  if (access !== "all") return real === path && !host.root.excludes(relativeTo(host.root.path, real));
  const around = roots.filter((root) => isWithin(root.path, real));
  return (
    around.length > 0 &&
    around.every((root) => !root.excludes(relativeTo(root.path, real))) &&
    // The package becomes a project, whose own paths no longer show that they lie in such a folder.
    (isWithin(host.path, real)
      ? !isVcsInternal(relativeTo(host.path, real))
      : !isDotted(relativeTo((around[0] as Root).path, real)))
  );
}

const isDotted = (path: string): boolean => /(?:^|\/)\.(?!pnpm\/|bun\/)/.test(path);

/** Undefined when its folder may not be read. */
export function projectOf(
  config: Config,
  host: Project,
  installed: Installed,
  name = installed.name,
): Project | undefined {
  if (!installed.isShared && !isReadable(config, host, installed.path)) return undefined;
  const path = resolveLinks(installed.path);
  const outer = config.roots.find((root) => isWithin(root.path, path));
  const isOwn = (inner: string): boolean => installed.only?.includes(inner.split("/")[0] as string) ?? true;
  const matches = (inner: string): boolean =>
    inner !== "" && (!isOwn(inner) || (outer?.excludes(joinRelative(relativeTo(outer.path, path), inner)) ?? false));
  const root = new Root(path, [{ written: "", matches }]);
  const label = `${host.label}::${name}`;
  // A shared cache has the version in each folder's name.
  const shortName = installed.isShared ? (installed.aliases?.[0] ?? installed.name) : basename(path);
  return { name: shortName, group: host.group, key: label, label, path, root, pathInRoot: "", vcs: null, host };
}

function answersTo({ name, aliases = [], version }: Installed, wanted: string): boolean {
  return [name, ...aliases].some(
    (known) =>
      foldPackageName(known) === foldPackageName(wanted) ||
      (wanted.startsWith(`${known}@`) && wanted === `${known}@${version()}`),
  );
}

/** The addresses of the readable packages that have a name, or a path that ends in it. */
export async function addressesOf(
  job: Job,
  config: Config,
  hosts: readonly Project[],
  wanted: string,
): Promise<string[]> {
  const addresses: string[] = [];
  for (const host of hosts) {
    if (job.isHalfSpent) break;
    const found = installedIn(job, config, host).find(
      (each) => answersTo(each, wanted) || each.name.endsWith(`/${wanted}`),
    );
    const project = found && projectOf(config, host, found);
    if (project) addresses.push(project.label);
    await job.yieldIfDue();
  }
  return addresses;
}

/** `wanted` is a package's name, or that and `@version`. */
export function resolveInstalled(job: Job, config: Config, host: Project, wanted: string): Project {
  const all = installedIn(job, config, host);
  const found = all.find(({ name }) => name === wanted) ?? all.find((installed) => answersTo(installed, wanted));
  const project = found && projectOf(config, host, found, wanted.includes("@", 1) ? wanted : found.name);
  if (project) {
    const release = `${found.name}@${found.version()}`;
    if (PLAIN_RELEASE.test(release)) job.packages.add(release);
    return project;
  }
  if (found)
    throw new LensError(
      `${host.label} has ${quoted(wanted)} installed in a folder that is excluded, or outside the roots.`,
    );
  const names = [...new Set(all.map(({ name }) => name))];
  const advice =
    unreadCaches(job, config, host) ??
    (names.length > 0 ? `Installed: ${firstFew(names, PACKAGES_NAMED)}.` : "No package is.");
  throw new NotFoundError(
    `Project not found: ${quoted(wanted)} is not installed in ${host.label}.${didYouMean(wanted, names)} ${advice}`,
  );
}
