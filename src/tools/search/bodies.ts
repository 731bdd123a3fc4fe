// The source around a search's hits, so that reading it takes no second call.
import { LensError } from "../../base/errors.ts";
import { clip, counted, firstFew, splitLines } from "../../base/text.ts";
import { estimateTokens } from "../../base/tokens.ts";
import { readText } from "../../files/read-text.ts";
import type { ProjectFile } from "../../files/ripgrep/batch.ts";
import { type Definition, isCallable } from "../../languages/shared/facts.ts";
import { isCodeFile, isProse } from "../../syntax/file-role.ts";
import type { Call } from "../framework/define.ts";
import type { Body } from "./render.ts";

/** On either side of a hit that is in no definition short enough to show. */
const LINES_AROUND = { before: 12, after: 8 };
/** The statements of a class's body have little to do with each other. */
const LINES_IN_CLASS = { before: 2, after: 4 };

/** The lines around an import say nothing of it. */
const IMPORT = /^(?:import|from|using|use|require|#\s*include)\b/;

export interface PlacedHit {
  file: ProjectFile;
  line: number;
  definitions: readonly Definition[];
}

interface Range {
  start: number;
  end: number;
}

const isAtMargin = (line: string): boolean => /^\S/.test(line);

/** The statement at the margin that holds a line, such as a route with its callback. */
function statementAround(lines: readonly string[], line: number): Range {
  const start = lines.slice(0, line).findLastIndex(isAtMargin) + 1 || 1;
  const next = lines.findIndex((text, at) => at >= line && isAtMargin(text));
  if (next < 0) return { start, end: lines.length };
  return { start, end: /^(?:[)\]}]|end\b)/.test(lines[next] as string) ? next + 1 : next };
}

/** The outermost function that fits, else a short definition or a statement that does, else the lines around. */
function rangeAround({ line, definitions }: PlacedHit, lines: readonly string[], maxLines: number): Range {
  const around = definitions.filter(({ start, end }) => start <= line && line <= end);
  const fits = ({ start, end }: Range, most = maxLines): boolean => end - start < most;
  const innermost = around.at(-1);
  const whole = around.find((found) => isCallable(found) && fits(found));
  if (whole) return whole;
  const isHeader = innermost?.line === line;
  if (innermost && fits(innermost, isHeader ? maxLines : LINES_AROUND.before + LINES_AROUND.after)) return innermost;
  if (!innermost && IMPORT.test(lines[line - 1] ?? "")) return { start: line, end: line };
  const statement = innermost ? undefined : statementAround(lines, line);
  if (statement && fits(statement) && !fits(statement, LINES_AROUND.after)) return statement;
  const { before, after } = innermost?.kind === "class" && !isHeader ? LINES_IN_CLASS : LINES_AROUND;
  return {
    start: Math.max(innermost?.start ?? 1, line - before),
    end: Math.min(innermost?.end ?? Infinity, line + after),
  };
}

/** For the first hits, until the budget is used. */
export async function bodiesAround({ job, workspace }: Call, hits: readonly PlacedHit[]): Promise<Body[]> {
  const bodies: Body[] = [];
  const hasCode = hits.some(({ file }) => isCodeFile(file.path));
  const parts = new Set<string>();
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
          : rangeAround(hit, lines, job.limits.search_body_lines);
      const cut = hit.definitions.findLast(
        (found) => isCallable(found) && found.start <= hit.line && hit.line <= found.end,
      );
      if (cut && (cut.start < range.start || cut.end > range.end)) parts.add(`${cut.name} (${cut.start}-${cut.end})`);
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
  if (parts.size > 0) job.omit(`Shown only around the hit: ${firstFew([...parts])}.`);
  if (bare > 0) job.omit(`No body for the last ${counted(bare, "hit")}; narrow the search.`);
  return bodies;
}
