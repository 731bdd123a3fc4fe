import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { Unreachable } from "./client.ts";

/** Rises whenever the disk may have changed behind the page, which makes every view ask again. */
export const Revision = createContext(0);

export interface Loaded<Data> {
  data?: Data;
  error?: unknown;
  retry(): void;
}

/** `show` puts an early result on the page while the load goes on. */
type Load<Data> = (signal: AbortSignal, show: (early: Data) => void) => Promise<Data>;

/**
 * Loads what `key` names. What is on the page stays while the same key is loaded again, also if the server is
 * down, and never shows under another.
 * `key` must hold everything that `load` depends on.
 */
export function useLoad<Data>(key: readonly unknown[], load: Load<Data>): Loaded<Data> {
  const id = JSON.stringify(key);
  const revision = useContext(Revision);
  const [attempt, setAttempt] = useState(0);
  const [state, setState] = useState<{ id: string; data?: Data; error?: unknown }>();

  useEffect(() => {
    const loading = new AbortController();
    const settle = (outcome: { data?: Data; error?: unknown }): void => {
      if (!loading.signal.aborted)
        setState((before) => ({
          id,
          data: outcome.error instanceof Unreachable && before?.id === id ? before.data : undefined,
          ...outcome,
        }));
    };
    load(loading.signal, (data) => settle({ data })).then(
      (data) => settle({ data }),
      (error) => settle({ error }),
    );
    return () => loading.abort();
  }, [id, revision, attempt]);

  const { data, error } = state?.id === id ? state : {};
  return { data, error, retry: () => setAttempt((count) => count + 1) };
}

/** Waits between two polls. After an abort the next call fails at once, which ends the loop. */
export function pause(milliseconds: number): Promise<void> {
  return new Promise((resume) => setTimeout(resume, milliseconds));
}
