import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errorCode, LensError, reasonOf } from "../base/errors.ts";
import { tryLstat } from "../base/files.ts";
import { joinRelative, pathAndAncestors, resolveLinks } from "../base/paths.ts";
import { quoted } from "../base/text.ts";
import { isSkippedFolder, vcsAt } from "./discovery.ts";
import { ROOT_GROUP } from "./project.ts";
import type { Root } from "./root.ts";
import type { Workspace } from "./workspace.ts";

export interface Scaffold {
  group: string;
  name: string;
  /** File name to content. */
  files: Record<string, string>;
}

/** Makes a repository with no commit, and returns its absolute path. */
export function scaffoldRepository(workspace: Workspace, { group, name, files }: Scaffold): string {
  const segments = group === ROOT_GROUP ? [] : group.split("/");
  for (const segment of segments) checkSegment("group", segment, group);
  checkSegment("name", name, name);
  const { roots } = workspace.config;
  const [root, groupPath] =
    [
      ...roots.map((root) => [root, segments.join("/")] as const),
      ...roots.map((root) => [root, inAnyCase(root, segments)] as const),
    ].find(([root, path]) => holdsGroup(root, path)) ?? [];
  if (!root || groupPath === undefined)
    throw new LensError(`The group ${quoted(group)} does not exist in any root; list_groups has those that do.`);
  checkDiscoverable(workspace, root, joinRelative(groupPath, name).split("/"));

  const target = join(root.path, groupPath, name);
  try {
    mkdirSync(target);
  } catch (error) {
    const problem =
      errorCode(error) === "EEXIST" ? "already exists; choose another name" : `cannot be made: ${reasonOf(error)}`;
    throw new LensError(`${quoted(joinRelative(groupPath, name))} ${problem}.`);
  }
  try {
    initRepository(target);
    for (const [file, content] of Object.entries(files)) writeFileSync(join(target, file), content);
  } catch (error) {
    rmSync(target, { recursive: true, force: true });
    throw new LensError(`${quoted(name)} cannot be made: ${reasonOf(error)}.`);
  }
  return target;
}

function checkSegment(what: string, segment: string, given: string): void {
  if (/^[A-Za-z0-9._-]+$/.test(segment) && segment !== "." && segment !== "..") return;
  throw new LensError(
    `Invalid ${what} ${quoted(given)}: a segment has only letters, digits, ".", "_" and "-", and is not "." or "..".`,
  );
}

/** The path of a group as this root spells it. */
function inAnyCase(root: Root, segments: string[]): string {
  return segments.reduce((above, segment) => {
    const names = holdsGroup(root, above) ? readdirSync(join(root.path, above)) : [];
    return joinRelative(above, names.find((name) => name.toLowerCase() === segment.toLowerCase()) ?? segment);
  }, "");
}

function holdsGroup(root: Root, groupPath: string): boolean {
  const path = join(root.path, groupPath);
  return resolveLinks(path) === path && tryLstat(path)?.isDirectory() === true && !root.excludes(groupPath);
}

/** A project made where discovery does not look could never be named again. */
function checkDiscoverable(workspace: Workspace, root: Root, segments: string[]): void {
  const path = segments.join("/");
  if (segments.some(isSkippedFolder) || root.excludes(path)) {
    throw new LensError(
      `Invalid place ${quoted(path)}: dot-folders, node_modules and excluded folders hold no projects.`,
    );
  }
  const parents = pathAndAncestors(path).slice(0, -1);
  if (!workspace.config.settings.nested && parents.some((parent) => vcsAt(join(root.path, parent)))) {
    throw new LensError(`Invalid place ${quoted(path)}: it lies inside a project, so that group does not exist.`);
  }
}

/** The least that gitrepository-layout(5) asks for. */
function initRepository(workTree: string): void {
  const gitDir = join(workTree, ".git");
  for (const folder of ["objects/info", "objects/pack", "refs/heads", "refs/tags"]) {
    mkdirSync(join(gitDir, folder), { recursive: true });
  }
  const settings = ["repositoryformatversion = 0", `filemode = ${process.platform !== "win32"}`, "bare = false"];
  writeFileSync(join(gitDir, "config"), `[core]\n${settings.map((setting) => `\t${setting}\n`).join("")}`);
  writeFileSync(join(gitDir, "HEAD"), "ref: refs/heads/main\n");
}
