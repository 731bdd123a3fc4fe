import type { Job } from "../base/job.ts";
import type { Survey } from "../index/survey.ts";
import { wordHashes } from "../index/words.ts";
import { isProse } from "../syntax/file-role.ts";
import { isWritten, type Question } from "./ranking/question.ts";
import type { Part } from "./scope.ts";

const FILES_NAMED = 3;

/**
 * Names the code and prose that has no chunks and so cannot rank. A generated or minified file is left out on purpose,
 * and is named only when it has most of the question's words.
 */
export function reportSkipped(job: Job, surveys: ReadonlyMap<Part, Survey>, { queryTerms }: Question): void {
  const words = queryTerms.filter(isWritten).map(({ words }) => wordHashes(words.join("_")));
  const skips: string[] = [];
  for (const [{ project, paths }, survey] of surveys) {
    survey.forEach((path, content) => {
      const { skipped, language } = content.summary;
      if (!skipped || skipped === "binary" || !paths.has(path) || (language === "text" && !isProse(path))) return;
      const held = words.filter((hashes) => content.mayMention(hashes)).length;
      if (held * 2 > words.length) skips.push(`${surveys.size > 1 ? `${project.label}: ` : ""}${path} (${skipped})`);
    });
  }
  if (skips.length === 0) return;
  const more = skips.length > FILES_NAMED ? ` and ${skips.length - FILES_NAMED} more` : "";
  job.omit(`Not ranked: ${skips.slice(0, FILES_NAMED).join(", ")}${more}. search reads those too.`);
}
