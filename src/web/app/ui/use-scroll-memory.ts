import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

/** Keeps a box's scroll position in the history entry, so that Back returns to the very place. */
export function useScrollMemory(box: RefObject<HTMLElement | null>, isReady = true): void {
  useLayoutEffect(() => {
    const element = box.current;
    if (!element || !isReady) return;
    const restore = (): void => {
      if (history.state?.href === location.hash) element.scrollTop = history.state.scrollTop;
    };
    const keep = (): void =>
      history.replaceState({ ...history.state, href: location.hash, scrollTop: element.scrollTop }, "");
    const mounted = new AbortController();
    restore();
    addEventListener("hashchange", restore, { signal: mounted.signal });
    element.addEventListener("scrollend", keep, { signal: mounted.signal });
    return () => mounted.abort();
  }, [isReady]);
}
