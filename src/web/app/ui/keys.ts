import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

export const MOD_KEY = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

function chordOf(event: KeyboardEvent): string {
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return event.key;
  return `Mod+${event.shiftKey ? "Shift+" : ""}${event.key.toUpperCase()}`;
}

/** `Mod` is Ctrl or Cmd. A chord without it is left to whatever field is being typed in. */
export function useShortcut(chord: string, act: () => void): void {
  const latest = useRef(act);
  latest.current = act;
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      if (chordOf(event) !== chord || document.querySelector("dialog[open]")) return;
      if (!chord.startsWith("Mod+") && (event.target as Element).matches("input, textarea, select")) return;
      event.preventDefault();
      latest.current();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, [chord]);
}

/** Takes the focus when nothing has it, as after following a link that has gone, so that keys scroll the box at once. */
export function useStrayFocus(box: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    if (document.activeElement === document.body) box.current?.focus({ preventScroll: true, focusVisible: false });
  }, []);
}

/** Where a key moves the cursor in a list of `count` items; undefined for any other key. */
export function positionAfter(key: string, position: number, count: number, page = 10): number | undefined {
  const steps: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: page,
    PageUp: -page,
    End: Infinity,
    Home: -Infinity,
  };
  const step = steps[key];
  return step === undefined ? undefined : Math.max(0, Math.min(count - 1, position + step));
}
