import type { Change } from "../git/history/tree.ts";
import { displayPath } from "../git/paths.ts";
import { definitionAround } from "../symbols/enclosing.ts";
import { isCodeFile } from "../syntax/file-role.ts";
import type { Versions } from "./versions.ts";

/** A hunk's heading, the context that it starts with, and its first changed lines. */
const HUNK = /^@@ -(\d+)\S* \+(\d+)\S* @@[^\n]*\n?((?: [^\n]*\n)*)((?:[-+][^\n]*\n)*)/gm;

/** For each hunk that starts in these pieces of patches, the definition around its first change. */
export async function hunkNames(versions: Versions, pieces: readonly [Change, string][]): Promise<(string | null)[]> {
  const { job } = versions;
  const namesIn = async ([{ path, before, after, renamed }, text]: [Change, string], nth: number) => {
    const isNamed = before && after && nth < job.limits.hunk_files && isCodeFile(displayPath(path));
    const names: (string | null)[] = [];
    for (const [, oldStart, newStart, context = "", changed = ""] of text.matchAll(HUNK)) {
      const lines = changed.split("\n");
      const added = lines.filter((line) => line.startsWith("+"));
      const isAdded = added.some((line) => /^.\s*\S/.test(line));
      const blank = Math.max(
        0,
        (isAdded ? added : lines).findIndex((line) => /^.\s*\S/.test(line)),
      );
      const line = Number(isAdded ? newStart : oldStart) + context.split("\n").length - 1 + blank;
      const file =
        isNamed && !job.isHalfSpent
          ? await versions.parse(isAdded ? path : (renamed?.from ?? path), isAdded ? after : before)
          : undefined;
      names.push(definitionAround(file?.content.facts?.definitions ?? [], line)?.name ?? null);
    }
    return names;
  };
  return (await Promise.all(pieces.map(namesIn))).flat();
}
