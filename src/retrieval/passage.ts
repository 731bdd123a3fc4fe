import type { Content } from "../index/content.ts";
import type { Definition } from "../languages/shared/facts.ts";
import type { Project } from "../workspace/project.ts";
import type { Document } from "./documents.ts";

/** Some lines that answer a query, before they are read and fitted to the budget. */
export interface Passage {
  project: Project;
  path: string;
  /** Of the text that the lines refer to, when they come from the index. */
  hash?: string;
  start: number;
  end: number;
  /** The enclosing definition, or its index among those that the file's chunks follow. */
  owner?: Definition | { content: Content; index: number };
  /** A line that must be shown, whatever else is cut. */
  anchor?: number;
  /** Only passages near the best one's strength show their lines. Without any, a passage is as strong as can be. */
  strength?: number;
  /** The score, and what each signal gave. */
  explain?(): Record<string, number>;
}

export function chunkPassage({ project, path, content, postings }: Document, index: number): Passage {
  const { start, end, owner } = postings.chunk(index);
  return { project, path, hash: content.hash, start, end, owner: { content, index: owner } };
}

export function overlap(a: Passage, b: Passage): boolean {
  return a.project.path === b.project.path && a.path === b.path && a.start <= b.end && b.start <= a.end;
}

/** What a route found. */
export interface Found {
  /** Best first. Only those that are shown need be made. */
  passages: Iterable<Passage>;
  total: number;
}

export const foundOf = (passages: Passage[]): Found => ({ passages, total: passages.length });
