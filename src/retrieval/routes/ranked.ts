import { LensError } from "../../base/errors.ts";
import { Embedders } from "../../semantic/embedders.ts";
import { chunkPassage, type Found } from "../passage.ts";
import type { Scored } from "../ranking/rank.ts";
import type { Search } from "./search.ts";

/** Ranks by words, and by meaning too if that is asked for or switched on, and works. */
export async function rankedPassages(
  search: Search,
  mode: "auto" | "ranked" | "semantic",
): Promise<Found & { route: "ranked" | "semantic" }> {
  const { job, workspace } = search;
  const ranking = await search.ranking();
  const { chunks } = ranking;
  if (mode === "semantic" || (mode === "auto" && workspace.use(Embedders).isOn)) {
    const [{ similarChunks }, { fuse, weightOfMeaning }] = await Promise.all([
      import("../similarity/similar.ts"),
      import("../similarity/fusion.ts"),
    ]);
    const weight = mode === "semantic" ? 1 : weightOfMeaning(ranking);
    try {
      return { route: "semantic", ...passagesOf(fuse(chunks, await similarChunks(search), weight)) };
    } catch (error) {
      job.throwIfCancelled();
      if (!(error instanceof LensError)) throw error;
      job.omit(`Semantic search is unavailable, so this is ranked by words: ${error.message}.`);
    }
  }
  return { route: "ranked", ...passagesOf(chunks) };
}

function passagesOf(chunks: readonly Scored[]): Found {
  const passages = {
    *[Symbol.iterator]() {
      for (const { document, index, score, explain } of chunks) {
        yield { ...chunkPassage(document, index), strength: score, explain: () => ({ score, ...explain() }) };
      }
    },
  };
  return { passages, total: chunks.length };
}
