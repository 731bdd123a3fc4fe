import { typoDistance } from "../base/similarity.ts";
import { foldName, type Project } from "./project.ts";

const SEPARATORS = /[-_.\s]+/g;

/** A name as people remember it: without case or separators. */
function squash(text: string): string {
  return foldName(text).replace(SEPARATORS, "");
}

function wordsOf(query: string): string[] {
  return foldName(query)
    .split(/[-_.\s/\\]+/)
    .filter(Boolean);
}

/** The projects that `rank` scores, lowest first; equals keep their order. */
export function rankedBy(projects: readonly Project[], rank: (project: Project) => number | undefined): Project[] {
  return projects
    .map((project) => ({ project, score: rank(project) ?? Infinity }))
    .filter(({ score }) => score !== Infinity)
    .sort((a, b) => a.score - b.score)
    .map(({ project }) => project);
}

/** Equal names, then prefixes, then substrings. */
export function matchNames(query: string, projects: readonly Project[]): Project[] {
  const wanted = squash(query);
  if (wanted === "") return [];
  return rankedBy(projects, ({ name }) => {
    const squashed = squash(name);
    return squashed === wanted ? 0 : squashed.startsWith(wanted) ? 1 : squashed.includes(wanted) ? 2 : undefined;
  });
}

/** Keys that hold the query, then keys that hold each of its words. */
export function matchKeys(query: string, projects: readonly Project[]): Project[] {
  const [wanted, words] = [squash(query), wordsOf(query)];
  if (words.length === 0) return [];
  return rankedBy(projects, ({ key }) => {
    const squashed = squash(key);
    return squashed.includes(wanted) ? 0 : words.every((word) => squashed.includes(word)) ? 1 : undefined;
  });
}

/** 0 for an equal remote or package name, 1 for part of one, 2 when every word is in a name or a description. */
export function rankMetadata(
  query: string,
  project: Project,
  remote: string,
  identities: readonly { name: string; description: string }[],
): number | undefined {
  const [wanted, words] = [squash(query), wordsOf(query)];
  if (words.length === 0) return undefined;
  const remotePath = remote.replace(/(\.git)?\/?$/, "").split(/[/:\\]/);
  const names = [remotePath.at(-1) ?? "", ...identities.map(({ name }) => name)].map(squash);
  if (names.includes(wanted) || squash(remotePath.slice(-2).join("/")) === wanted) return 0;
  if (names.some((name) => name.includes(wanted))) return 1;
  const text = [project.key, ...names, ...identities.map(({ description }) => description)].map(squash).join(" ");
  return words.every((word) => text.includes(word)) ? 2 : undefined;
}

/** Names and keys, or one word of a name, that are a small typo away. */
export function matchTypos(query: string, projects: readonly Project[]): Project[] {
  const wanted = squash(query);
  const distanceTo = (text: string): number => typoDistance(wanted, squash(text)) ?? Infinity;
  return rankedBy(projects, ({ name, key }) =>
    Math.min(distanceTo(name), distanceTo(key), ...wordsOf(name).map((word) => distanceTo(word) + 0.5)),
  );
}

/** Suggestions for a name that resolved to nothing. Reads nothing from disk. */
export function closestProjects(text: string, projects: readonly Project[]): Project[] {
  const lastSegment = text.split(/[\\/]/).findLast(Boolean) ?? text;
  return [
    ...new Set([
      ...matchNames(lastSegment, projects),
      ...matchKeys(text, projects),
      ...matchTypos(lastSegment, projects),
    ]),
  ];
}
