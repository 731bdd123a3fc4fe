import { useEffect, useRef } from "preact/hooks";

/** Calls the latest `act` after `milliseconds`, once for all the requests made meanwhile. */
export function useThrottled(act: () => void, milliseconds: number): () => void {
  const latest = useRef(act);
  latest.current = act;
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  return () => {
    timer.current ??= setTimeout(() => {
      timer.current = undefined;
      latest.current();
    }, milliseconds);
  };
}
