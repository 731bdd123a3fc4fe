import { expect, onTestFinished, test } from "bun:test";
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { Job } from "../../src/base/job.ts";
import { DEFAULT_LIMITS } from "../../src/base/limits.ts";
import { statsAt } from "../../src/files/stats/packed-stats.ts";
import { StatPool } from "../../src/files/stats/stat-pool.ts";
import { scratchDir } from "../support/scratch.ts";
import { until } from "./support.ts";

const tree = scratchDir({ "a.txt": "1", "deep/é\nb.txt": "22" });
const NAMES = ["a.txt", "gone.txt", "deep/é\nb.txt"];
const expected = NAMES.map((name) => {
  const stats = lstatSync(join(tree, name), { throwIfNoEntry: false });
  return stats && Object.fromEntries(["size", "mtimeMs", "ctimeMs", "ino", "nlink"].map((key) => [key, stats[key]]));
});

function poolOf({ spawn, cores = 3, limits } = {}) {
  const pool = new StatPool({ config: { limits: { ...DEFAULT_LIMITS, ...limits } } }, spawn, cores);
  onTestFinished(() => pool.close());
  return pool;
}

/** Each batch starts at another file, so that a reply given to the wrong request shows. */
async function expectRightStats(pool, batches) {
  const job = new Job();
  await Promise.all(
    Array.from({ length: batches }, async (_, shift) => {
      const paths = Array.from({ length: 500 }, (_, n) => NAMES[(n + shift) % 3]);
      const packed = await pool.stat(job, tree, paths);
      expect([0, 1, 2, 499].map((n) => statsAt(packed, n))).toEqual(
        [0, 1, 2, 499].map((n) => expected[(n + shift) % 3]),
      );
    }),
  );
}

test("a small check starts no thread, and a large one uses the spare cores until they idle", async () => {
  const pool = poolOf({ limits: { idle_ms: 2000 } });
  await expectRightStats(pool, 3);
  expect(pool.threadCount).toBe(0);
  const large = expectRightStats(pool, 60);
  expect(pool.threadCount).toBe(2);
  await large;
  await until(() => pool.threadCount === 0);
});

test("one core does it all alone", async () => {
  const pool = poolOf({ cores: 1 });
  await expectRightStats(pool, 30);
  expect(pool.threadCount).toBe(0);
});

test("what a failed thread was sent is done without it, and no other is tried", async () => {
  const broken = join(
    scratchDir({ "broken.js": "self.onmessage = () => { throw new Error('broken'); };" }),
    "broken.js",
  );
  let started = 0;
  const pool = poolOf({ cores: 2, spawn: () => ++started && new Worker(broken) });
  await expectRightStats(pool, 30);
  await expectRightStats(pool, 30);
  expect([started, pool.threadCount]).toEqual([1, 0]);
});
