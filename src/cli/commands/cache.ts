import { counted } from "../../base/text.ts";
import { type CachedIndex, cachedIndexes, removeFolder } from "../../index/cache/folder.ts";
import { pruneCache } from "../../index/cache/upkeep.ts";
import type { Config } from "../../workspace/config.ts";
import { actionNamed, type Command, EXIT } from "../command.ts";

/** The command's actions. Each returns the indexes that it removed. */
const ACTIONS: Record<string, (config: Config) => CachedIndex[]> = {
  show: () => [],
  prune: ({ cacheDir, limits }) => pruneCache(cacheDir, limits.cache_bytes),
  clear({ cacheDir }) {
    const indexes = cachedIndexes(cacheDir);
    for (const { folder } of indexes) removeFolder(folder);
    return indexes;
  },
};

export const command: Command = {
  args: {
    ACTION: {
      type: "positional",
      required: false,
      description: "show (the default); prune, to remove what is unused or over the size limit; or clear",
    },
    json: { type: "boolean", description: "Print the data as JSON" },
  },
  examples: ["cache", "cache prune", "cache clear"],
  async run({ flags, positionals: [name = "show"], out, openWorkspace }) {
    const action = actionNamed(name, ACTIONS);
    const { config } = await openWorkspace();
    const removed = action(config);
    const kept = cachedIndexes(config.cacheDir);
    const fields = ["repository", "bytes", "last_used"];
    const rows = kept.map(({ repository, bytes, lastUsedMs }) => [
      repository ?? null,
      bytes,
      new Date(lastUsedMs).toISOString(),
    ]);
    if (flags.json) {
      out.json({ directory: config.cacheDir, fields, rows, removed: removed.length });
      return EXIT.found;
    }
    out.table(fields, rows);
    if (name !== "show") out.note(`removed ${summaryOf(removed)}`);
    out.note(`${config.cacheDir} holds ${summaryOf(kept)}, of at most ${megabytes(config.limits.cache_bytes)}`);
    return EXIT.found;
  },
};

function summaryOf(indexes: CachedIndex[]): string {
  return `${counted(indexes.length, "index", "indexes")}, ${megabytes(indexes.reduce((sum, { bytes }) => sum + bytes, 0))}`;
}

function megabytes(bytes: number): string {
  return `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}
