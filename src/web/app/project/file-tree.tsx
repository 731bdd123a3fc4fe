import { ChevronRight } from "lucide-preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { ProjectEntry } from "../../protocol.ts";
import { amount, compact, folderOf, printable } from "../format.ts";
import { fileHref } from "../route.ts";
import { Bar, Dot } from "../ui/controls.tsx";
import { type RowProps, VirtualList } from "../ui/virtual-list.tsx";
import type { TreeNode } from "./tree.ts";

interface Row {
  node: TreeNode;
  /** Folders that hold only one folder share a row: `src/main/java`. */
  name: string;
  depth: number;
  parent?: Row;
  position: number;
  siblings: number;
  /** Its tokens beside those of the heaviest thing in its folder. */
  share: number;
}

function visibleRows(top: TreeNode, open: ReadonlySet<string>): Row[] {
  const rows: Row[] = [];
  const list = ({ children = [] }: TreeNode, parent?: Row): void => {
    const heaviest = children.reduce((most, { tokens }) => Math.max(most, tokens), 1);
    for (const [index, child] of children.entries()) {
      let node = child;
      while (node.children?.length === 1 && node.children[0]?.children) node = node.children[0];
      const name = child.name + node.path.slice(child.path.length);
      const depth = parent ? parent.depth + 1 : 0;
      const place = { depth, parent, position: index + 1, siblings: children.length };
      const row = { node, name, share: node.tokens / heaviest, ...place };
      rows.push(row);
      if (open.has(node.path)) list(node, row);
    }
  };
  list(top);
  return rows;
}

function withAncestors(path: string): string[] {
  return path === "" ? [] : [path, ...withAncestors(folderOf(path))];
}

interface Props {
  project: ProjectEntry;
  top: TreeNode;
  /** The file or folder that the page shows. */
  current: string;
}

export function FileTree({ project, top, current }: Props) {
  const [open, setOpen] = useState<ReadonlySet<string>>(() => new Set(withAncestors(current)));
  const [cursorPath, setCursorPath] = useState(current);
  useLayoutEffect(() => {
    setOpen((before) => new Set([...before, ...withAncestors(current)]));
    setCursorPath(current);
  }, [current]);
  const rows = useMemo(() => visibleRows(top, open), [top, open]);
  const cursor = useMemo(() => rows.findIndex(({ node }) => node.path === cursorPath), [rows, cursorPath]);
  const moveTo = (position: number): void => setCursorPath(rows[position]?.node.path ?? "");

  const toggle = (path: string): void => {
    setOpen(new Set(open.has(path) ? [...open].filter((other) => other !== path) : [...open, path]));
    setCursorPath(path);
  };
  const onKey = (key: string, { node, parent }: Row): boolean => {
    const isOpen = node.children && open.has(node.path);
    if ((key === "ArrowRight" && isOpen === false) || (key === "ArrowLeft" && isOpen)) toggle(node.path);
    else if (key === "ArrowRight" && isOpen) moveTo(cursor + 1);
    else if (key === "ArrowLeft" && parent) setCursorPath(parent.node.path);
    else return false;
    return true;
  };

  return (
    <VirtualList label="Files" role="tree" items={rows} cursor={cursor} onCursor={moveTo} onKey={onKey}>
      {(row, props) => {
        const { path, children } = row.node;
        const action = children
          ? { "aria-expanded": open.has(path), onClick: () => toggle(path) }
          : { href: fileHref(project, path) };
        return <TreeRow key={path} row={row} isCurrent={path === current} attributes={{ ...props, ...action }} />;
      }}
    </VirtualList>
  );
}

function TreeRow({ row, isCurrent, attributes }: { row: Row; isCurrent: boolean; attributes: RowProps }) {
  const { node, name, depth, share } = row;
  const item = {
    ...attributes,
    role: "treeitem",
    "aria-level": depth + 1,
    "aria-posinset": row.position,
    "aria-setsize": row.siblings,
    "aria-selected": isCurrent,
    title: printable(node.path) + (node.tokens > 0 ? ` · ${amount(node.tokens, "token")}` : ""),
  } as const;
  return (
    <a {...item} class="row" style={{ ...attributes.style, "--depth": depth }}>
      <span class="row-icon">{node.children ? <ChevronRight /> : <Dot colour={node.language.colour} />}</span>
      <span class="name">{printable(name)}</span>
      {node.tokens > 0 && (
        <>
          <span class="figure" aria-hidden="true">
            {compact(node.tokens)}
          </span>
          <Bar share={share} colour={node.children ? undefined : node.language.colour} />
        </>
      )}
    </a>
  );
}
