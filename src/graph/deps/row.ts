import type { Step } from "../files/file-graph.ts";
import { describeLink, type FileLink, nameFrom } from "../files/link.ts";
import type { ModuleFile } from "../modules/layout.ts";

/** An arrow of a diagram. */
export interface Arrow {
  from: string;
  to: string;
  label?: string;
  isDashed?: boolean;
}

export interface DependencyRow {
  file: ModuleFile;
  depth: number;
  via: string;
  /** The link that the row stands for, if it stands for one. */
  arrow?: Arrow;
}

export function nodeOf({ project, path }: ModuleFile): string {
  return `${project.label}:${path}`;
}

export function arrowOf({ from, to, kind }: FileLink): Arrow {
  return { from: nodeOf(from), to: nodeOf(to), isDashed: kind === "package" };
}

/** An importer's row says what it does; an imported file's row says where it is asked for. */
export function rowOf({ file, depth, link }: Step): DependencyRow {
  const detail = link.kind === "package" ? " (its package)" : link.name ? ` (${link.name})` : "";
  const via = file === link.from ? describeLink(link) : `${nameFrom(file, link.from)}:${link.line}${detail}`;
  return { file, depth, via, arrow: arrowOf(link) };
}
