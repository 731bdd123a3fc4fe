import type { Reply } from "../api/client.ts";
import { LineText } from "../highlight/line-text.tsx";
import { Omissions } from "./states.tsx";

export const PATCH_TOKENS = 40_000;

export type DiffText = Reply<{ text: string; truncated: boolean }>;

export function Diff({ reply }: { reply: DiffText }) {
  const scrollable = { tabIndex: 0 };
  return (
    <section class="diff" aria-label="Change" {...scrollable}>
      <Omissions of={reply} />
      {reply.text.split(/\r?\n/).map((line, at) => (
        <div key={at} data-sign={/^(\+\+\+|---) /.test(line) ? "d" : line[0]}>
          <LineText text={line} />
        </div>
      ))}
      {reply.truncated && <span class="cut">The rest is too long to show</span>}
    </section>
  );
}
