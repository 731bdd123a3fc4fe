import { type HierarchyRectangularNode, hierarchy, treemap, treemapSquarify } from "d3-hierarchy";
import { amount } from "../format.ts";
import type { Size } from "../ui/use-size.ts";
import { heaviestLanguage, type TreeNode } from "./tree.ts";

/** In square pixels. What would be smaller cannot be pointed at, and shares one tile with its small neighbours. */
const MIN_TILE_AREA = 160;
/** In pixels, with margins. A character's width is a generous mean, since nothing is measured. */
const LABEL = { height: 24, padding: 19, character: 6.8 };
/** Inner folders are labelled only when they are large, or labels would hide the map. */
const MIN_LABELLED_AREA = { outer: 2400, inner: 9000 };
const MIN_NAMED_TILE = { width: 52, height: 22 };
const SHADES = 4;

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface Tile extends Box {
  /** A file, or several things too small to draw, under their folder's path. */
  node: TreeNode;
  isFile: boolean;
  hasRoomForName: boolean;
  /** Neighbouring folders of one language get different shades of its colour. */
  shade: number;
}

export interface Frame extends Box {
  node: TreeNode;
  name: string;
  depth: number;
  /** Absent when there is no room. */
  label?: Box;
}

function drawnChildren(folder: TreeNode, minTokens: number): TreeNode[] | undefined {
  if (!folder.children?.length) return undefined;
  const drawn = folder.children.filter(({ tokens }) => tokens >= minTokens);
  const small = folder.children.filter(({ tokens }) => tokens > 0 && tokens < minTokens);
  if (small.length === 0 || (small.length === 1 && !small[0]?.children)) return [...drawn, ...small];
  const sum = (field: "tokens" | "fileCount"): number => small.reduce((total, node) => total + node[field], 0);
  const rest = { tokens: sum("tokens"), fileCount: sum("fileCount"), language: heaviestLanguage(small) };
  return [...drawn, { ...rest, path: folder.path, name: amount(rest.fileCount, "small file"), children: [] }];
}

function boxOf({ x0, y0, x1, y1 }: HierarchyRectangularNode<TreeNode>): Box {
  return { left: x0, top: y0, width: x1 - x0, height: y1 - y0 };
}

/** There is no padding or rounding, which would take area from the tiles: borders and labels are drawn over them. */
export function layOut(folder: TreeNode, { width, height }: Size): { tiles: Tile[]; frames: Frame[] } {
  if (width * height === 0) return { tiles: [], frames: [] };
  const minTokens = (folder.tokens * MIN_TILE_AREA) / (width * height);
  const weighed = hierarchy(folder, (node) => drawnChildren(node, minTokens))
    .sum((node) => (node.children?.length ? 0 : node.tokens))
    .sort((a, b) => b.data.tokens - a.data.tokens);
  const root = treemap<TreeNode>().tile(treemapSquarify.ratio(1.4)).size([width, height])(weighed);
  const frames = framesIn(root, []);
  const labels = frames.flatMap(({ label }) => label ?? []);
  const shades = new Map(
    root
      .descendants()
      .filter(({ children }) => children)
      .map((node, at) => [node, at % SHADES]),
  );
  const tiles = root.leaves().map((leaf) => {
    const box = boxOf(leaf);
    const shade = shades.get(leaf.parent ?? root) ?? 0;
    return { ...box, node: leaf.data, isFile: !leaf.data.children, hasRoomForName: hasRoomForName(box, labels), shade };
  });
  return { tiles, frames };
}

function framesIn(parent: HierarchyRectangularNode<TreeNode>, outer: Frame[]): Frame[] {
  return (parent.children ?? []).flatMap((child) => {
    if (!child.children) return [];
    let folder = child;
    while (folder.children?.length === 1 && folder.children[0]?.children) folder = folder.children[0];
    const name = child.data.name + folder.data.path.slice(child.data.path.length);
    const box = boxOf(folder);
    const frame = { ...box, node: folder.data, name, depth: outer.length, label: labelOf(box, name, outer) };
    return [frame, ...framesIn(folder, [...outer, frame])];
  });
}

function overlap(a: Box, b: Box): boolean {
  return a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height && b.top < a.top + a.height;
}

/** In the folder's corner, after the labels of outer folders that share it, so that they read as a path. */
function labelOf(folder: Box, name: string, outer: Frame[]): Box | undefined {
  const isOutermost = outer.length === 0;
  if (folder.width * folder.height < MIN_LABELLED_AREA[isOutermost ? "outer" : "inner"]) return undefined;
  const wanted = LABEL.padding + name.length * LABEL.character;
  const box = { ...folder, width: isOutermost ? Math.min(wanted, folder.width) : wanted, height: LABEL.height };
  for (const { label } of outer) if (label && overlap(label, box)) box.left = label.left + label.width;
  const fits = box.left + box.width <= folder.left + folder.width && box.height < folder.height;
  return fits && box.width > wanted / 2 ? box : undefined;
}

/** A file's name goes along the bottom of its tile. */
function hasRoomForName(tile: Box, labels: Box[]): boolean {
  if (tile.width < MIN_NAMED_TILE.width || tile.height < MIN_NAMED_TILE.height) return false;
  const strip = { ...tile, top: tile.top + tile.height - MIN_NAMED_TILE.height, height: MIN_NAMED_TILE.height };
  return !labels.some((label) => overlap(label, strip));
}
