import { Maximize2 } from "lucide-preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { ProjectEntry } from "../../protocol.ts";
import { amount, percent, printable } from "../format.ts";
import { fileHref, folderHref } from "../route.ts";
import { useSearchHref } from "../search/modes.ts";
import { Dot } from "../ui/controls.tsx";
import { positionAfter } from "../ui/keys.ts";
import { type Size, useSize } from "../ui/use-size.ts";
import type { TreeNode } from "./tree.ts";
import { type Box, type Frame, layOut, type Tile } from "./treemap-layout.ts";

const SIDEWAYS: Record<string, string> = { ArrowRight: "ArrowDown", ArrowLeft: "ArrowUp" };

function placed({ left, top, width, height }: Box): Record<string, string> {
  return { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` };
}

/** Arrow keys go from link to link, so that thousands of tiles are one stop for Tab. */
function moveFocus(event: KeyboardEvent): void {
  const links = [...(event.currentTarget as HTMLElement).querySelectorAll("a")];
  const from = links.indexOf(event.target as HTMLAnchorElement);
  const to = event.altKey ? undefined : positionAfter(SIDEWAYS[event.key] ?? event.key, from, links.length);
  if (to === undefined) return;
  event.preventDefault();
  links[to]?.focus();
}

type Pointed = Tile | Frame | undefined;

export function Treemap({ project, folder }: { project: ProjectEntry; folder: TreeNode }) {
  const box = useRef<HTMLElement>(null);
  const size = useSize(box);
  const [pointed, setPointed] = useState<Pointed>();
  // Kept between renders, so that pointing redraws only the tooltip.
  const drawing = useMemo(
    () => <Drawing project={project} {...layOut(folder, size)} onPoint={setPointed} />,
    [project, folder, size.width, size.height],
  );
  const clear = (): void => setPointed(undefined);
  return (
    <nav ref={box} class="treemap" aria-label="Treemap" onKeyDown={moveFocus} onMouseLeave={clear} onFocusOut={clear}>
      {drawing}
      {pointed && <Tooltip item={pointed} total={folder.tokens} within={size} />}
    </nav>
  );
}

interface DrawingProps {
  project: ProjectEntry;
  tiles: Tile[];
  frames: Frame[];
  onPoint(item: Pointed): void;
}

function Drawing({ project, tiles, frames, onPoint }: DrawingProps) {
  const searchHref = useSearchHref();
  const pointing = (item: Pointed) => ({ onMouseEnter: () => onPoint(item), onFocus: () => onPoint(item) });
  const drawTile = (tile: Tile, at: number) => {
    const { path, name, tokens, language } = tile.node;
    return (
      <a
        key={`${tile.isFile}${path}`}
        class="tile"
        href={tile.isFile ? fileHref(project, path) : searchHref({ project, folder: path })}
        aria-label={`${printable(tile.isFile ? path : `${name} in ${path}/`)}, ${amount(tokens, "token")}`}
        data-merged={!tile.isFile}
        tabIndex={at === 0 ? 0 : -1}
        style={{ ...placed(tile), "--colour": language.colour, "--shade": tile.shade }}
        {...pointing(tile)}
      >
        {tile.hasRoomForName && <span>{printable(name)}</span>}
      </a>
    );
  };
  const drawFrame = (frame: Frame) => {
    const { label, node, name } = frame;
    const [search, shown] = [searchHref({ project, folder: node.path }), printable(node.path)];
    return (
      <div key={node.path} class="frame" data-depth={frame.depth} style={placed(frame)}>
        {label && (
          <span class="frame-label" style={{ left: `${label.left - frame.left}px`, "--room": `${frame.width}px` }}>
            <a href={search} aria-label={`Search in ${shown}`} tabIndex={-1} {...pointing(frame)}>
              {printable(name)}
            </a>
            <a href={folderHref(project, node.path)} aria-label={`Zoom into ${shown}`} title="Zoom in" tabIndex={-1}>
              <Maximize2 />
            </a>
          </span>
        )}
      </div>
    );
  };
  return [...tiles.map(drawTile), ...frames.map(drawFrame)];
}

function Tooltip({ item, total, within }: { item: Tile | Frame; total: number; within: Size }) {
  const { path, tokens, fileCount, language, children } = item.node;
  const anchor = ("label" in item && item.label) || item;
  const [x, y] = [anchor.left + anchor.width / 2, anchor.top + anchor.height / 2];
  const position = {
    ...(x < within.width / 2 ? { left: `${x + 10}px` } : { right: `${within.width - x + 10}px` }),
    ...(y < within.height / 2 ? { top: `${y + 12}px` } : { bottom: `${within.height - y + 12}px` }),
  };
  return (
    <div class="tooltip" role="tooltip" style={position}>
      <strong>{printable(children ? `${path}/` : path)}</strong>
      <span>
        {amount(tokens, "token")} · {percent(tokens, total)}
      </span>
      <span class="muted">
        <Dot colour={language.colour} />
        {children ? `${amount(fileCount, "file")} · click to search here` : language.name}
      </span>
    </div>
  );
}
