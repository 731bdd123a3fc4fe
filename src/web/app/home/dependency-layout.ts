import { Graph, layout } from "@dagrejs/dagre";
import type { Link } from "../../protocol.ts";

export const NODE_HEIGHT = 30;
/** The labels are in a monospaced font, so their width is known without measuring. */
const CHARACTER_WIDTH = 7.2;
const NODE_PADDING = 26;
const MAX_LABEL_LENGTH = 32;

interface Point {
  x: number;
  y: number;
}

export interface Picture {
  width: number;
  height: number;
  /** `x` and `y` are the centre. */
  nodes: (Point & { label: string; text: string; width: number })[];
  edges: { from: string; to: string; path: string }[];
}

/** Sets of links that share no project, largest first. Each is drawn alone, so that they can wrap like words. */
export function clustersOf(links: readonly Link[]): Link[][] {
  const leaders = new Map<string, string>();
  const leaderOf = (label: string): string => (leaders.has(label) ? leaderOf(leaders.get(label) as string) : label);
  for (const [from, to] of links) if (leaderOf(from) !== leaderOf(to)) leaders.set(leaderOf(from), leaderOf(to));
  return [...Map.groupBy(links, ([from]) => leaderOf(from)).values()].sort((a, b) => b.length - a.length);
}

/** Dependents on the left, and what they require on the right. */
export function pictureOf(links: readonly Link[], textOf: (label: string) => string): Picture {
  const graph = new Graph();
  graph.setGraph({ rankdir: "LR", nodesep: 12, ranksep: 56, edgesep: 8, marginx: 4, marginy: 4 });
  // Numbered, because the library keeps its nodes in plain objects and a project may be called `__proto__`.
  const labels = [...new Set(links.flat())];
  const idOf = (label: string): string => String(labels.indexOf(label));
  for (const label of labels) {
    const whole = textOf(label);
    const text = whole.length > MAX_LABEL_LENGTH ? `…${whole.slice(1 - MAX_LABEL_LENGTH)}` : whole;
    graph.setNode(idOf(label), {
      label,
      text,
      width: text.length * CHARACTER_WIDTH + NODE_PADDING,
      height: NODE_HEIGHT,
    });
  }
  for (const [from, to] of links) graph.setEdge(idOf(from), idOf(to), {});
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  const edges = links.map(([from, to]) => {
    const [source, target] = [graph.node(idOf(from)), graph.node(idOf(to))];
    const side = Math.sign(target.x - source.x) / 2;
    const bends: Point[] = graph.edge(idOf(from), idOf(to)).points.slice(2, -2);
    const [start, end] = [source.x + source.width * side, target.x - target.width * side];
    return { from, to, path: curveThrough([{ x: start, y: source.y }, ...bends, { x: end, y: target.y }]) };
  });
  return { width, height, edges, nodes: labels.map((label) => graph.node(idOf(label))) };
}

function curveThrough(points: Point[]): string {
  return points
    .map(({ x, y }, at) => {
      const before = points[at - 1];
      return before ? `C${(before.x + x) / 2},${before.y} ${(before.x + x) / 2},${y} ${x},${y}` : `M${x},${y}`;
    })
    .join("");
}
