import { useEffect, useState } from "preact/hooks";

export interface Pattern {
  source: string;
  flags: string;
}

export interface Source {
  text: string;
  /** A name or an extension that highlight.js knows. */
  grammar: string | undefined;
  /** Search terms to mark. */
  terms?: Pattern;
}

/** One line, as lengths and highlight.js scopes. No markup ever crosses from the highlighter. */
export type Runs = [length: number, scope: string, isMarked?: boolean][];

/** Past either, the text stays plain. */
const MAX_LENGTH = 4_000_000;
const MAX_MS = 20_000;

/** A worker that has finished, kept so that the next file need not wait for one to start. */
let spare: Worker | undefined;

/** The runs of each line of each source, once they are ready. `sources` must keep its identity between renders. */
export function useHighlights(sources: readonly Source[]): Runs[][] | undefined {
  const [done, setDone] = useState<{ sources: readonly Source[]; runs: Runs[][] }>();
  useEffect(() => {
    if (!sources.some(({ grammar, terms }) => grammar || terms) || sources.some(({ text }) => text.length > MAX_LENGTH))
      return;
    let worker: Worker | undefined = spare ?? new Worker("/highlighter.js", { type: "module" });
    spare = undefined;
    const abandon = (): void => {
      clearTimeout(timer);
      worker?.terminate();
    };
    const timer = setTimeout(abandon, MAX_MS);
    worker.onmessage = ({ data }) => {
      // The older spare, if there is one, is what `abandon` now ends.
      [spare, worker] = [worker, spare];
      abandon();
      setDone({ sources, runs: JSON.parse(data) });
    };
    worker.postMessage(sources);
    return abandon;
  }, [sources]);
  return done?.sources === sources ? done.runs : undefined;
}
