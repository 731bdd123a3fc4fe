import { expect, test } from "bun:test";
import { Job } from "../../src/base/job.ts";

test("partial has one sentence a cause, with unfinished work first and then the widest", () => {
  const job = new Job();
  const file = (path) => ({ project: { label: "app" }, path });
  job.omit("A remark.");
  job.omitFile(file("big.js"), "was skipped (too large)");
  for (let n = 29; n >= 10; n--) job.omitFile(file(`stub${n}.go`), "was skipped (generated)");
  expect(job.isUnfinished).toBe(false);
  job.omitUnfinished("Time ran out.");
  expect(job.partial).toEqual([
    "Unfinished: Time ran out.",
    "app: stub10.go was skipped (generated). The same goes for app: stub11.go, app: stub12.go, app: stub13.go and 16 more.",
    "A remark.",
    "app: big.js was skipped (too large).",
  ]);
});
