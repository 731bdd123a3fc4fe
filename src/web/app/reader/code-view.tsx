// The whole file is in the page, so the browser's own find and selection work. Blocks are dressed as they come near.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { printable } from "../format.ts";
import { LineText, MAX_LINE_LENGTH } from "../highlight/line-text.tsx";
import { type Runs, useHighlights } from "../highlight/use-highlights.ts";
import { languageOf } from "../languages.ts";
import type { LineRange } from "../route.ts";
import { useStrayFocus } from "../ui/keys.ts";
import { useScrollMemory } from "../ui/use-scroll-memory.ts";
import { useSize } from "../ui/use-size.ts";
import { useThrottled } from "../ui/use-throttled.ts";
import { holds, LINE_HEIGHT, linesInView } from "./line-geometry.ts";
import { pointAt } from "./selection.ts";
import { useLinePicking } from "./use-line-picking.ts";
import type { Position } from "./use-position.ts";

const BLOCK_LINES = 50;
/** How many lines below the top edge the reader's eye is taken to be. */
const READING_OFFSET = 3;
/** Redrawing the outline on every frame of a scroll costs as much as the scroll itself. */
const FOLLOW_MS = 150;
const IDENTIFIER = /[\p{L}_$][\p{L}\p{N}_$]*/gu;

interface Props {
  lines: readonly string[];
  format: string;
  position: Position;
  /** A name was double-clicked; or, with `isJump`, clicked with Ctrl or Cmd. */
  onWord(word: string, line: number, isJump: boolean): void;
  /** Drawn to the left of the line numbers. */
  gutter?: ComponentChildren;
}

function blocksNear({ start, end }: LineRange): number[] {
  const [first, last] = [Math.floor(start / BLOCK_LINES - 0.5), Math.floor(end / BLOCK_LINES + 0.5)];
  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
}

export function CodeView({ lines, format, position: { picked, jumps, pick, setReading }, onWord, gutter }: Props) {
  const box = useRef<HTMLElement>(null);
  const { height } = useSize(box);
  const sources = useMemo(() => [{ text: lines.join("\n"), grammar: languageOf(format).grammar }], [lines]);
  const runs = useHighlights(sources)?.[0];
  const [dressed, setDressed] = useState<ReadonlySet<number>>(new Set());
  const { head, ...picking } = useLinePicking(lines.length, picked, pick);

  const dressNear = (): void => {
    const near = blocksNear(linesInView(box.current as HTMLElement));
    // Each dressed block slows every frame, but undressing one would undo a selection in it.
    // A caret counts too, since Shift and a click make a selection from it.
    const { isCollapsed, anchorNode, anchorOffset = 0 } = getSelection() ?? {};
    const caret = anchorNode && pointAt(anchorNode, anchorOffset);
    const isHeld = (block: number): boolean =>
      isCollapsed === false || block === Math.floor(((caret?.line ?? 0) - 1) / BLOCK_LINES);
    setDressed((before) =>
      near.every((block) => before.has(block)) ? before : new Set([...[...before].filter(isHeld), ...near]),
    );
  };
  const noteReading = (): void => {
    if (!box.current) return;
    const view = linesInView(box.current);
    setReading(
      picked && holds(view, picked.start) ? picked.start : view.start + Math.min(READING_OFFSET, view.start - 1),
    );
  };
  const noteReadingSoon = useThrottled(noteReading, FOLLOW_MS);
  const onScroll = (): void => {
    dressNear();
    noteReadingSoon();
  };
  useLayoutEffect(() => {
    const element = box.current as HTMLElement;
    if (head && !holds(linesInView(element), head)) element.scrollTop = head * LINE_HEIGHT - element.clientHeight / 3;
  }, [head, jumps]);
  useScrollMemory(box);
  useStrayFocus(box);
  useLayoutEffect(dressNear, [picked?.start, jumps, height]);
  useLayoutEffect(noteReading, [picked?.start, jumps, height]);

  const askAtCaret = (isJump: boolean): void => {
    const { anchorNode, anchorOffset = 0 } = getSelection() ?? {};
    const { line = 0, column = 0 } = (anchorNode && pointAt(anchorNode, anchorOffset)) || {};
    const word = [...(lines[line - 1] ?? "").matchAll(IDENTIFIER)].find(
      ({ 0: text, index }) => index <= column && column <= index + text.length,
    );
    if (word) onWord(word[0], line, isJump);
  };
  const onClick = ({ ctrlKey, metaKey }: MouseEvent): void => void ((ctrlKey || metaKey) && askAtCaret(true));
  const behaviour = { tabIndex: 0, onScroll, onClick, onDblClick: () => askAtCaret(false), ...picking };
  const columns = useMemo(
    () =>
      lines.reduce((most, line) => Math.max(most, line.slice(0, MAX_LINE_LENGTH).replaceAll("\t", "    ").length), 0),
    [lines],
  );
  const blocks = useMemo(() => blocksOf(lines, runs, dressed), [lines, runs, dressed]);
  return (
    <section ref={box} class="code" aria-label="Source" {...behaviour}>
      <div
        class="sheet"
        data-blame={Boolean(gutter)}
        style={{ "--digits": String(lines.length).length, "--columns": String(columns) }}
      >
        {gutter}
        {blocks}
        {picked && picked.start <= lines.length && <Picked range={picked} count={lines.length} />}
      </div>
    </section>
  );
}

function Picked({ range: { start, end }, count }: { range: LineRange; count: number }) {
  const [top, bottom] = [(start - 1) * LINE_HEIGHT, Math.min(end, count) * LINE_HEIGHT];
  return <div class="picked-lines" style={{ top: `${top}px`, height: `${bottom - top}px` }} />;
}

function blocksOf(lines: readonly string[], runs: Runs[] | undefined, dressed: ReadonlySet<number>) {
  return Array.from({ length: Math.ceil(lines.length / BLOCK_LINES) }, (_, block) => {
    const first = block * BLOCK_LINES;
    const isDressed = dressed.has(block);
    return <Block key={first} first={first} lines={lines} isDressed={isDressed} runs={isDressed ? runs : undefined} />;
  });
}

interface BlockProps {
  lines: readonly string[];
  first: number;
  isDressed: boolean;
  runs: Runs[] | undefined;
}

function Block({ lines, first, isDressed, runs }: BlockProps) {
  return useMemo(() => {
    const own = lines.slice(first, first + BLOCK_LINES);
    const dress = (text: string, index: number) => (
      <div key={index} class="line" data-line={index + 1}>
        <span class="number" data-number={index + 1} />
        <LineText text={text} runs={runs?.[index]} />
        <br />
      </div>
    );
    return (
      <div
        class={isDressed ? "block" : "block plain"}
        data-first={first + 1}
        style={{ height: `${own.length * LINE_HEIGHT}px` }}
      >
        {isDressed
          ? own.map((text, offset) => dress(text, first + offset))
          : own.map((text) => `${printable(text.slice(0, MAX_LINE_LENGTH))}\n`).join("")}
      </div>
    );
  }, [lines, runs, isDressed]);
}
