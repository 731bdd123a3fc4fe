import { expect, test } from "bun:test";
import { Job } from "../../src/base/job.ts";

test("the lanes of a job take one pause together, so all are back before the event loop turns again", async () => {
  const job = new Job();
  const order = [];
  Bun.sleepSync(20);
  const runner = (name) => job.yieldIfDue().then(() => order.push(name));
  const first = runner("first");
  const other = new Promise((done) => setImmediate(() => done(order.push("another call"))));
  await Promise.all([first, runner("second"), other]);
  expect(order).toEqual(["first", "second", "another call"]);
});
