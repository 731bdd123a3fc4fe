import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

/** The address, less the lines picked in it. */
function currentPlace(): string {
  return location.hash.replace(/:\d+(-\d+)?$/, "");
}

/** Keeps a box's scroll position in the history entry, so that Back returns to the very place. */
export function useScrollMemory(box: RefObject<HTMLElement | null>, isReady = true): void {
  useLayoutEffect(() => {
    const element = box.current;
    if (!element || !isReady) return;
    // A box may stay on the page while the next place loads, and must leave that one's entry alone.
    const place = currentPlace();
    const restore = (): void => {
      if (place === currentPlace() && history.state?.href === location.hash)
        element.scrollTop = history.state.scrollTop;
    };
    const keep = (): void => {
      if (place !== currentPlace()) return;
      history.replaceState({ ...history.state, href: location.hash, scrollTop: element.scrollTop }, "");
    };
    const mounted = new AbortController();
    restore();
    addEventListener("hashchange", restore, { signal: mounted.signal });
    element.addEventListener("scrollend", keep, { signal: mounted.signal });
    return () => mounted.abort();
  }, [isReady]);
}
