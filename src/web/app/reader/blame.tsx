import type { ProjectEntry } from "../../protocol.ts";
import { callPages, PAGE_ROWS } from "../api/client.ts";
import { type Loaded, useLoad } from "../api/use-load.ts";
import { ago, printable } from "../format.ts";
import type { Commit } from "./history.tsx";
import { LINE_HEIGHT } from "./line-geometry.ts";

export interface Span extends Commit {
  start: number;
  end: number;
}

export function useBlame(
  project: ProjectEntry,
  path: string,
  isOn: boolean,
): Loaded<{ rows: Span[]; partial?: string[] } | undefined> {
  return useLoad([project.key, path, isOn], async (signal) =>
    isOn
      ? callPages<Span>("git", { project: project.key, action: "blame", relative_path: path, limit: PAGE_ROWS }, signal)
      : undefined,
  );
}

/** Who last changed each run of lines. Lines that are in no commit have no sha. */
export function BlameGutter({ spans, onOpen }: { spans: Span[]; onOpen(commit: Commit): void }) {
  return (
    <div class="blame">
      {spans.map((span) => {
        const isCommitted = /[1-9a-f]/.test(span.sha ?? "");
        return (
          <button
            key={span.start}
            type="button"
            disabled={!isCommitted}
            title={printable(span.subject ?? "")}
            style={{
              top: `${(span.start - 1) * LINE_HEIGHT}px`,
              height: `${(span.end - span.start + 1) * LINE_HEIGHT}px`,
            }}
            onClick={() => onOpen(span)}
          >
            {isCommitted ? `${printable(span.author)} · ${ago(span.date)}` : "Not committed"}
          </button>
        );
      })}
    </div>
  );
}
