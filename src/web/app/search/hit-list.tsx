import { useMemo } from "preact/hooks";
import type { ProjectEntry } from "../../protocol.ts";
import { amount, baseName, folderOf, printable } from "../format.ts";
import { LineText } from "../highlight/line-text.tsx";
import { type Runs, useHighlights } from "../highlight/use-highlights.ts";
import { fileHref } from "../route.ts";
import { useExplorer } from "../session.ts";
import type { Found, Hit } from "./requests.ts";

interface Props {
  found: Found;
  /** Hits in this project need not name it. */
  within?: ProjectEntry;
  /** For a side panel: no costs and no indentation. */
  isCompact?: boolean;
}

/** Positions of hits, in runs that share a file. The order of the hits is kept, since it may be a ranking. */
function runsByFile(hits: Hit[]): number[][] {
  const groups: number[][] = [];
  for (const [at, { project, file }] of hits.entries()) {
    if (hits[at - 1]?.project === project && hits[at - 1]?.file === file) groups.at(-1)?.push(at);
    else groups.push([at]);
  }
  return groups;
}

export function HitList({ found: { hits, terms }, within, isCompact = false }: Props) {
  const { projectCalled } = useExplorer();
  const sources = useMemo(
    () =>
      hits.map(({ text, file }) => ({
        text: text.includes("\n") ? text.trimEnd() : text.trim(),
        grammar: /\.(\w+)$/.exec(file)?.[1],
        terms,
      })),
    [hits],
  );
  const highlights = useHighlights(sources);
  return (
    <ol class="hits" data-compact={isCompact} aria-label="Results">
      {runsByFile(hits).map((positions) => {
        const { project: label, file, start } = hits[positions[0] as number] as Hit;
        const project = projectCalled(label);
        const hrefTo = (line: number, end?: number) => project && fileHref(project, file, line, end);
        return (
          <li key={positions[0]} class="card">
            <a class="card-head" href={hrefTo(start)} tabIndex={-1}>
              {project?.key !== within?.key && <span class="tag">{printable(label)}</span>}
              <strong>{printable(baseName(file))}</strong>
              <span class="name muted">{printable(folderOf(file))}</span>
            </a>
            {positions.map((at) => {
              const hit = hits[at] as Hit;
              const lines = sources[at]?.text.split("\n") ?? [];
              return (
                <Snippet key={at} hit={hit} lines={lines} runs={highlights?.[at]} href={hrefTo(hit.start, hit.end)} />
              );
            })}
          </li>
        );
      })}
    </ol>
  );
}

function Snippet({ hit, lines, runs, href }: { hit: Hit; lines: string[]; runs?: Runs[]; href?: string }) {
  return (
    <a class="snippet" href={href} data-tall={lines.length > 1}>
      <span class="snippet-lines">
        {lines.map((text, offset) => (
          <span key={hit.start + offset} class="line">
            <span class="number">{hit.start + offset}</span>
            <span class="text">
              <LineText text={text} runs={runs?.[offset]} />
            </span>
          </span>
        ))}
      </span>
      <span class="snippet-facts">
        {hit.symbol && <span class="name">{printable(hit.symbol)}</span>}
        {hit.doubt && <span class="tag warning">{hit.doubt === "name" ? "by name" : hit.doubt}</span>}
        <span class="cost">{amount(hit.tokens, "token")}</span>
      </span>
    </a>
  );
}
