import type { FileRow } from "../../protocol.ts";
import { baseName, folderOf } from "../format.ts";
import { type Language, languageOf, OTHER } from "../languages.ts";

/** A file, or a folder with the sums of all below it. */
export interface TreeNode {
  path: string;
  name: string;
  tokens: number;
  fileCount: number;
  language: Language;
  /** Only a folder has them: folders first, each kind in the server's order. */
  children?: TreeNode[];
}

/** Every node by its path. The top folder's is empty. */
export type Nodes = ReadonlyMap<string, TreeNode>;

export function buildTree(rows: readonly FileRow[]): Nodes {
  const nodes = new Map<string, TreeNode>();
  const add = (node: TreeNode): TreeNode => {
    nodes.set(node.path, node);
    if (node.path !== "") folderAt(folderOf(node.path)).children?.push(node);
    return node;
  };
  const folderAt = (path: string): TreeNode =>
    nodes.get(path) ?? add({ path, name: baseName(path), tokens: 0, fileCount: 0, language: OTHER, children: [] });

  const top = folderAt("");
  for (const [path, format, tokens] of rows) {
    add({ path, name: baseName(path), tokens: tokens ?? 0, fileCount: 1, language: languageOf(format) });
  }
  sumUp(top);
  return nodes;
}

function sumUp(folder: TreeNode): void {
  const children = folder.children ?? [];
  for (const child of children) {
    if (child.children) sumUp(child);
    folder.tokens += child.tokens;
    folder.fileCount += child.fileCount;
  }
  children.sort((a, b) => Number(!a.children) - Number(!b.children));
  folder.language = heaviestLanguage(children);
}

export interface Share {
  language: Language;
  tokens: number;
}

/** Tokens by language, most first. */
export function sharesOf(nodes: readonly TreeNode[]): Share[] {
  const totals = new Map<Language, number>();
  for (const { language, tokens } of nodes) totals.set(language, (totals.get(language) ?? 0) + tokens);
  return [...totals]
    .map(([language, tokens]) => ({ language, tokens }))
    .filter(({ tokens }) => tokens > 0)
    .sort((a, b) => b.tokens - a.tokens);
}

export function heaviestLanguage(nodes: readonly TreeNode[]): Language {
  return sharesOf(nodes)[0]?.language ?? OTHER;
}

export function filesIn(node: TreeNode): TreeNode[] {
  return node.children?.flatMap(filesIn) ?? [node];
}
