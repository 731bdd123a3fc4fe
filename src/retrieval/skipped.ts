import type { Job } from "../base/job.ts";
import { fileAt, type ListedFileSet } from "../files/snapshot.ts";
import type { IndexView } from "../index/index-view.ts";
import { wordHashes } from "../index/words.ts";
import { isProse } from "../syntax/file-role.ts";
import { isWritten, type Question } from "./ranking/question.ts";

const FILES_NAMED = 3;

/**
 * Names the code and prose that has no chunks and so cannot rank. A generated or minified file is left out on purpose,
 * and is named only when it has most of the question's words.
 */
export function reportSkipped(job: Job, views: ReadonlyMap<ListedFileSet, IndexView>, { queryTerms }: Question): void {
  const words = queryTerms.filter(isWritten).map(({ words }) => wordHashes(words.join("_")));
  const skips: string[] = [];
  for (const [{ project, files }, view] of views) {
    view.forEach((path, content) => {
      const { skipped, language } = content.summary;
      if (!skipped || skipped === "binary" || !fileAt(files, path) || (language === "text" && !isProse(path))) return;
      const held = words.filter((hashes) => content.mayMention(hashes)).length;
      if (held * 2 > words.length) skips.push(`${views.size > 1 ? `${project.label}: ` : ""}${path} (${skipped})`);
    });
  }
  if (skips.length === 0) return;
  const more = skips.length > FILES_NAMED ? ` and ${skips.length - FILES_NAMED} more` : "";
  job.omit(`Not ranked: ${skips.slice(0, FILES_NAMED).join(", ")}${more}. search reads those too.`);
}
