import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import { LensError, NotFoundError } from "../base/errors.ts";
import { expandUserPath, isWithin, pathAndAncestors, relativeTo, resolveLinks } from "../base/paths.ts";
import { quoted } from "../base/text.ts";
import type { Config } from "./config.ts";
import { closestProjects } from "./name-match.ts";
import { foldName, type Project, projectAt } from "./project.ts";
import type { Root } from "./root.ts";
import { defaultWorktrees, isLinkedWorktree } from "./worktrees.ts";

/** Exact key; then name, key or alias in any case; or an absolute path inside a project. */
export function resolveProject(text: string, projects: readonly Project[], config: Config): Project {
  const exact = projects.find(({ key }) => key === text);
  if (exact) return exact;
  const path = expandUserPath(text);
  // Even to resolve a path would tell a remote model where the projects are.
  if (isAbsolute(path) && config.access !== "all" && config.servesModel) {
    throw new LensError("Project not found: paths are not accepted here. Try `find_project` first.");
  }
  const matches = isAbsolute(path)
    ? projectsHolding(path, projects, config.roots)
    : projectsCalled(text, projects, config);
  const [first, second] = matches;
  if (second) {
    const keys = matches.map(({ key }) => key).join(", ");
    throw new LensError(`Project ${quoted(text)} is ambiguous; use one of: ${keys}`);
  }
  if (first) return first;
  const closest = closestProjects(text, projects).slice(0, 5);
  const advice =
    closest.length > 0 ? `Closest matches: ${closest.map(({ key }) => key).join(", ")}` : "Try `find_project` first.";
  const why = isAbsolute(path) ? " is inside no project under the roots" : "";
  throw new NotFoundError(`Project not found: ${quoted(text)}${why}. ${advice}`);
}

function projectsCalled(text: string, projects: readonly Project[], config: Config): Project[] {
  const wanted = foldName(text).replace(/\/+$/, "");
  const named = projects.filter(({ name, key }) => foldName(name) === wanted || foldName(key) === wanted);
  if (config.access !== "all") return named;
  const targets = aliasedProjects(text, projects, config);
  if (named.length + targets.length === 0 && [...config.aliases.keys()].map(foldName).includes(wanted)) {
    throw new LensError(
      `Project not found: the alias ${quoted(text)} leads to no project under the roots; fix it in ${config.file}.`,
    );
  }
  if (named.length + targets.length === 0) return inBareCloneCalled(wanted, projects);
  return [...new Map([...named, ...targets].map((project) => [project.path, project])).values()];
}

/** A bare clone with worktrees inside is not listed, but its name and key still lead to them. */
function inBareCloneCalled(wanted: string, projects: readonly Project[]): Project[] {
  const folders = projects
    .flatMap(({ root, pathInRoot }) => ["", ...pathAndAncestors(pathInRoot)].map((step) => join(root.path, step)))
    .filter((folder) => foldName(folder.replaceAll(sep, "/")).endsWith(`/${wanted}`));
  return [...new Set(folders)].flatMap((folder) => defaultWorktrees(folder, projects));
}

/** The projects that aliases of this name, in any case, lead to. */
export function aliasedProjects(text: string, projects: readonly Project[], config: Config): Project[] {
  return [...config.aliases]
    .filter(([alias]) => foldName(alias) === foldName(text))
    .flatMap(([, path]) => projectsHolding(path, projects, config.roots));
}

/** The innermost project or linked worktree around a path, if there is one. */
function projectsHolding(given: string, projects: readonly Project[], roots: readonly Root[]): Project[] {
  if (given.includes("\0")) return [];
  const path = resolveLinks(resolve(given));
  const root = roots.find((root) => isWithin(root.path, path) && !root.excludes(relativeTo(root.path, path)));
  for (let directory = path; root && isWithin(root.path, directory); directory = dirname(directory)) {
    const project = projects.find((project) => project.path === directory);
    if (project) return [project];
    // Discovery does not list it, so its path is the only text that resolves to it.
    if (isLinkedWorktree(directory)) return [projectAt({ root, path: directory, vcs: "git" }, directory)];
    const worktrees = defaultWorktrees(directory, projects);
    if (worktrees.length > 0) return worktrees;
    if (dirname(directory) === directory) break;
  }
  return [];
}
