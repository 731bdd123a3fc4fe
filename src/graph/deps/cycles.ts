import type { Project } from "../../workspace/project.ts";
import { compareFiles, type FileGraph } from "../files/file-graph.ts";
import { describeLink, type FileLink } from "../files/link.ts";
import type { ModuleFile } from "../modules/layout.ts";
import { arrowOf, type DependencyRow } from "./row.ts";

/** The nodes in the order in which a depth-first search leaves them. A loop, since chains may outgrow the stack. */
function finishingOrder<Node>(nodes: readonly Node[], next: (node: Node) => readonly Node[]): Node[] {
  const seen = new Set<Node>();
  const finished: Node[] = [];
  const stack: { node?: Node; rest: Iterator<Node> }[] = [{ rest: nodes.values() }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const { done, value } = top.rest.next();
    if (done) {
      stack.pop();
      if (top.node !== undefined) finished.push(top.node);
    } else if (!seen.has(value)) {
      seen.add(value);
      stack.push({ node: value, rest: next(value).values() });
    }
  }
  return finished;
}

/** The groups of two or more nodes that can all reach each other, by Kosaraju's algorithm. */
export function tangles<Node>(links: readonly { from: Node; to: Node }[]): Node[][] {
  const outgoing = Map.groupBy(links, ({ from }) => from);
  const incoming = Map.groupBy(links, ({ to }) => to);
  const order = finishingOrder([...outgoing.keys()], (node) => (outgoing.get(node) ?? []).map(({ to }) => to));
  const placed = new Set<Node>();
  const groups: Node[][] = [];
  for (const root of order.reverse()) {
    if (placed.has(root)) continue;
    placed.add(root);
    const group = [root];
    for (const member of group) {
      for (const { from } of incoming.get(member) ?? []) {
        if (!placed.has(from)) group.push(from);
        placed.add(from);
      }
    }
    if (group.length > 1) groups.push(group);
  }
  return groups;
}

/** Gives each member its next step on a shortest way back to the first, and that way's length. */
function waysBack(members: ModuleFile[], incoming: Map<ModuleFile, FileLink[]>): { link: FileLink; depth: number }[] {
  const inGroup = new Set(members);
  const ways = new Map<ModuleFile, { link: FileLink; depth: number }>();
  const queue = members.slice(0, 1).map((file) => ({ file, depth: 0 }));
  for (const { file, depth } of queue) {
    for (const link of incoming.get(file) ?? []) {
      if (!inGroup.has(link.from) || ways.has(link.from)) continue;
      ways.set(link.from, { link, depth: depth + 1 });
      queue.push({ file: link.from, depth: depth + 1 });
    }
  }
  // The shortest cycle through the first member comes first, in its own order.
  const cycle = new Set<{ link: FileLink; depth: number }>();
  for (let way = ways.get(members[0] as ModuleFile); way && !cycle.has(way); way = ways.get(way.link.to))
    cycle.add(way);
  return [...new Set([...cycle, ...ways.values()])];
}

/** The import cycles of a project that touch `wanted`, smallest first. Files of one package may use each other freely. */
export async function cycles(graph: FileGraph, project: Project, wanted: Set<ModuleFile>): Promise<DependencyRow[]> {
  const modules = await graph.modulesOf(project);
  const files = modules.layout.located(modules.layout.paths.filter((path) => modules.understands(path)));
  const links = (await graph.linksFrom(files)).filter(({ kind }) => kind === "import");
  const incoming = Map.groupBy(links, ({ to }) => to);
  return tangles(links)
    .filter((members) => members.some((file) => wanted.has(file)))
    .map((members) => members.sort((a, b) => Number(wanted.has(b)) - Number(wanted.has(a)) || compareFiles(a, b)))
    .sort((a, b) => a.length - b.length || compareFiles(a[0] as ModuleFile, b[0] as ModuleFile))
    .flatMap((members, index) =>
      waysBack(members, incoming).map(({ link, depth }) => ({
        file: link.from,
        depth,
        via: `cycle ${index + 1}: ${describeLink(link)}`,
        arrow: arrowOf(link),
      })),
    );
}
