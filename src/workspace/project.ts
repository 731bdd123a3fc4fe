import { basename, sep } from "node:path";
import { joinRelative, relativeTo } from "../base/paths.ts";
import type { Root } from "./root.ts";

export type Vcs = "git" | "svn";

/** How the empty group is printed, and asked for. */
export const ROOT_GROUP = "(root)";

export interface Project {
  readonly name: string;
  /** The path between root and project, or `(root)`. */
  readonly group: string;
  /** Unique in the workspace. */
  readonly key: string;
  /** The shortest text that resolves to this project: what replies call it. */
  readonly label: string;
  /** Absolute, with links resolved: the project's identity. */
  readonly path: string;
  readonly root: Root;
  /** The path from the root; empty when the project is the root. */
  readonly pathInRoot: string;
  readonly vcs: Vcs | null;
  /** Set for the source of an installed dependency, which is read-only: the project that has it installed. */
  readonly host?: Project;
}

export interface Location {
  root: Root;
  path: string;
  vcs: Vcs | null;
}

/** Case and Unicode form are no part of a name: macOS stores accents decomposed, and people type them composed. */
export function foldName(text: string): string {
  return text.normalize("NFC").toLowerCase();
}

/** A project that is known by `key` alone. */
export function projectAt({ root, path, vcs }: Location, key?: string): Project {
  const pathInRoot = relativeTo(root.path, path);
  const name = basename(path) || path;
  const group = pathInRoot.includes("/") ? pathInRoot.slice(0, pathInRoot.lastIndexOf("/")) : ROOT_GROUP;
  const ownKey = key ?? (pathInRoot || name);
  return { name, group, key: ownKey, label: ownKey, path, root, pathInRoot, vcs };
}

/** Gives every project a key of its own, and a label that no other name, key or alias claims. */
export function nameProjects(locations: readonly Location[], aliases: readonly string[]): Project[] {
  const projects = withUniqueKeys(locations.map((location) => projectAt(location)));
  const claims = [...projects.flatMap(({ name, key }) => (name === key ? [name] : [name, key])), ...aliases];
  const claimants = Map.groupBy(claims, foldName);
  return projects.map((project) =>
    claimants.get(foldName(project.name))?.length === 1 ? { ...project, label: project.name } : project,
  );
}

/** Keys that clash take in the folder above them, which is their root's name, until none does. */
function withUniqueKeys(projects: Project[]): Project[] {
  const byKey = Map.groupBy(projects, ({ key }) => key);
  if (byKey.size === projects.length) return projects;
  return withUniqueKeys(
    projects.map((project) => {
      if (byKey.get(project.key)?.length === 1) return project;
      const parent = project.path.split(sep).at(-project.key.split("/").length - 1);
      const key = parent ? joinRelative(parent, project.key) : project.path;
      return { ...project, key, label: key };
    }),
  );
}
