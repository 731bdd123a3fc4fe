import type { RefObject } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { useThrottled } from "./use-throttled.ts";

/** Writing the history is slow, and browsers refuse a page that does it on every frame. */
const KEEP_MS = 250;

/** The address, less the lines or the heading picked in it. */
function currentPlace(): string {
  return location.hash.replace(/:\d+(-\d+)?$|\?heading=.*/, "");
}

/** Keeps a box's scroll position in the history entry, so that Back returns to the very place. */
export function useScrollMemory(box: RefObject<HTMLElement | null>, isReady = true): void {
  // A box may stay on the page while the next place loads, and must leave that one's entry alone.
  const place = useMemo(currentPlace, []);
  const keepSoon = useThrottled(() => {
    if (place !== currentPlace() || !box.current) return;
    history.replaceState({ ...history.state, href: location.hash, scrollTop: box.current.scrollTop }, "");
  }, KEEP_MS);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element || !isReady) return;
    const restore = (): void => {
      if (place !== currentPlace() || history.state?.href !== location.hash) return;
      element.scrollTop = history.state.scrollTop;
    };
    const mounted = new AbortController();
    restore();
    addEventListener("hashchange", restore, { signal: mounted.signal });
    element.addEventListener("scroll", keepSoon, { signal: mounted.signal });
    return () => mounted.abort();
  }, [isReady]);
}
