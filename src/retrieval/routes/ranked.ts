import { LensError } from "../../base/errors.ts";
import { chunkPassage, type Found } from "../passage.ts";
import type { Ranked } from "../ranking/rank.ts";
import { Embedders } from "../semantic/embedders.ts";
import type { Search } from "./search.ts";

/** What the ranking by meaning counts for, beside 1 for that by words: more when the caller asks for it by name. */
const WEIGHT_OF_MEANING = { auto: 0.4, semantic: 1 };

/** Ranks by words, and by meaning too if that is asked for or switched on, and works. */
export async function rankedPassages(
  search: Search,
  mode: "auto" | "ranked" | "semantic",
): Promise<Found & { route: "ranked" | "semantic" }> {
  const { job, workspace } = search;
  const { chunks } = await search.ranking();
  if (mode === "semantic" || (mode === "auto" && workspace.use(Embedders).isOn)) {
    const [{ similarChunks }, { fuse }] = await Promise.all([
      import("../semantic/similar.ts"),
      import("../semantic/fusion.ts"),
    ]);
    try {
      return { route: "semantic", ...passagesOf(fuse(chunks, await similarChunks(search), WEIGHT_OF_MEANING[mode])) };
    } catch (error) {
      job.throwIfCancelled();
      if (!(error instanceof LensError)) throw error;
      job.omit(`Semantic search is unavailable, so this is ranked by words: ${error.message}.`);
    }
  }
  return { route: "ranked", ...passagesOf(chunks) };
}

function passagesOf(chunks: readonly Ranked[]): Found {
  const passages = {
    *[Symbol.iterator]() {
      for (const { document, index, score, explain } of chunks) {
        yield { ...chunkPassage(document, index), explain: () => ({ score, ...explain() }) };
      }
    },
  };
  return { passages, total: chunks.length };
}
