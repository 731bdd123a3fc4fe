// The source around a search's hits, so that reading it takes no second call.
import { LensError } from "../../base/errors.ts";
import { clip, counted, splitLines } from "../../base/text.ts";
import { estimateTokens } from "../../base/tokens.ts";
import { readText } from "../../files/read-text.ts";
import type { ProjectFile } from "../../files/ripgrep/batch.ts";
import { type Definition, isCallable } from "../../languages/shared/facts.ts";
import { isCodeFile, isProse } from "../../syntax/file-role.ts";
import type { Call } from "../framework/define.ts";
import type { Body } from "./render.ts";

/** On either side of a hit that is in no definition short enough to show. */
const LINES_AROUND = { before: 12, after: 8 };

/** The lines around an import say nothing of it. */
const IMPORT = /^(?:import|from|using|use|require|#\s*include)\b/;

export interface PlacedHit {
  file: ProjectFile;
  line: number;
  definitions: readonly Definition[];
}

/** The outermost function that fits, else the innermost definition if it does, else the lines around. */
function rangeAround(
  { line, definitions }: PlacedHit,
  isImport: boolean,
  maxLines: number,
): { start: number; end: number } {
  const around = definitions.filter(({ start, end }) => start <= line && line <= end);
  const fits = ({ start, end }: Definition): boolean => end - start < maxLines;
  const innermost = around.at(-1);
  const whole = around.find((found) => isCallable(found) && fits(found)) ?? (innermost && fits(innermost) && innermost);
  if (whole) return whole;
  if (!innermost && isImport) return { start: line, end: line };
  return {
    start: Math.max(innermost?.start ?? 1, line - LINES_AROUND.before),
    end: Math.min(innermost?.end ?? Infinity, line + LINES_AROUND.after),
  };
}

/** For the first hits, until the budget is used. */
export async function bodiesAround({ job, workspace }: Call, hits: readonly PlacedHit[]): Promise<Body[]> {
  const bodies: Body[] = [];
  const hasCode = hits.some(({ file }) => isCodeFile(file.path));
  let [tokens, bare] = [job.limits.search_body_tokens, 0];
  for (const [file, own] of Map.groupBy(hits, (hit) => hit.file)) {
    let lines: string[] | undefined;
    let shownTo = 0;
    for (const hit of own) {
      if (hit.line <= shownTo) continue;
      if (tokens <= 0) {
        bare++;
        continue;
      }
      try {
        lines ??= splitLines(await readText(job, workspace, file.project, file.path));
      } catch (error) {
        if (!(error instanceof LensError)) throw error;
        job.omit(error.message);
        break;
      }
      // Beside hits in code, one in prose is an aside.
      const range =
        hasCode && isProse(file.path)
          ? { start: hit.line, end: hit.line }
          : rangeAround(hit, IMPORT.test(lines[hit.line - 1] ?? ""), job.limits.search_body_lines);
      const start = Math.max(range.start, shownTo + 1);
      const text = lines
        .slice(start - 1, range.end)
        .map((line) => clip(line.trimEnd(), job.limits.line_chars))
        .join("\n");
      bodies.push([file.project.label, file.path, start, text]);
      tokens -= estimateTokens(text);
      shownTo = range.end;
    }
  }
  if (bare > 0) job.omit(`No body for the last ${counted(bare, "hit")}; narrow the search.`);
  return bodies;
}
