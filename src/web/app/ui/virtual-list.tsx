import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { positionAfter } from "./keys.ts";
import { useSize } from "./use-size.ts";

const ROW_HEIGHT = 26;
const SPARE_ROWS = 12;

/** What a row spreads onto its element. */
export interface RowProps {
  id: string;
  style: { top: string };
  tabIndex: -1;
  "data-cursor": boolean;
}

interface Props<Item> {
  label: string;
  role: "tree" | "listbox";
  items: readonly Item[];
  /** The row that keys act on. It is kept in view. */
  cursor: number;
  onCursor(position: number): void;
  /** Keys that do not move the cursor. Returns whether it used the key. */
  onKey?(key: string, item: Item): boolean;
  children(item: Item, props: RowProps): ComponentChildren;
}

/** A list that draws only the rows in view, and is one stop for Tab however long it is. Enter clicks a row. */
export function VirtualList<Item>({ label, role, items, cursor, onCursor, onKey, children }: Props<Item>) {
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const { height } = useSize(box);
  const [topRow, setTopRow] = useState(0);
  const noteScroll = (): void => setTopRow(Math.floor((box.current?.scrollTop ?? 0) / ROW_HEIGHT));

  useLayoutEffect(() => {
    if (box.current && cursor >= 0) reveal(box.current, cursor * ROW_HEIGHT);
    noteScroll();
  }, [cursor, height]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const item = items[cursor];
    const moved = positionAfter(event.key, cursor, items.length, Math.floor(height / ROW_HEIGHT));
    if (moved !== undefined) onCursor(moved);
    else if (event.key === "Enter") document.getElementById(`${id}-${cursor}`)?.click();
    else if (item === undefined || !onKey?.(event.key, item)) return;
    event.preventDefault();
  };

  const first = Math.max(0, topRow - SPARE_ROWS);
  const shown = items.slice(first, topRow + Math.ceil(height / ROW_HEIGHT) + SPARE_ROWS);
  const list = {
    role,
    tabIndex: 0,
    "aria-label": label,
    "aria-activedescendant": cursor >= first && cursor < first + shown.length ? `${id}-${cursor}` : undefined,
    onKeyDown,
    onScroll: noteScroll,
    // A clicked row may scroll out of the document, and would take the focus with it.
    onFocusIn: () => box.current?.focus(),
  };
  return (
    <div ref={box} class="virtual-list" {...list}>
      <div role="presentation" style={{ height: `${items.length * ROW_HEIGHT}px` }}>
        {shown.map((item, offset) => {
          const at = first + offset;
          const style = { top: `${at * ROW_HEIGHT}px` };
          return children(item, { id: `${id}-${at}`, style, tabIndex: -1, "data-cursor": at === cursor });
        })}
      </div>
    </div>
  );
}

/** A row that is near scrolls just into view; one that is far comes to the middle. */
function reveal(box: HTMLElement, top: number): void {
  const nearest = Math.min(top, Math.max(box.scrollTop, top + ROW_HEIGHT - box.clientHeight));
  const isFar = Math.abs(nearest - box.scrollTop) > 3 * ROW_HEIGHT;
  box.scrollTop = isFar ? top - box.clientHeight / 2 : nearest;
}
