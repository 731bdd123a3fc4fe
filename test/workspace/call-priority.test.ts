import { expect, jest, onTestFinished, test } from "bun:test";
import { Job } from "../../src/base/job.ts";
import { CallPriority } from "../../src/workspace/call-priority.ts";
import { filler, isolated, until } from "../index/support.ts";
import { hangingRipgrep } from "../support/hanging-rg.ts";
import { call, connect } from "../support/lens.ts";
import { makeWorkspace } from "../support/projects.ts";

test("background work waits for a lull in the calls, but not for ever", async () => {
  jest.useFakeTimers();
  onTestFinished(() => jest.useRealTimers());
  const road = new CallPriority();
  const hasGone = async (waiting) => {
    for (let turn = 0; turn < 10; turn++) await undefined;
    return Bun.peek.status(waiting) === "fulfilled";
  };
  expect(await hasGone(road.yieldToCalls())).toBe(true);

  const [first, second] = [new Job(), new Job()];
  road.take(first);
  road.take(second);
  const waiting = road.yieldToCalls();
  road.release(first);
  road.release(first);
  expect(await hasGone(waiting)).toBe(false);
  road.release(second);
  road.take(first);
  jest.advanceTimersByTime(50);
  road.release(first);
  expect(await hasGone(waiting)).toBe(false);
  jest.advanceTimersByTime(50);
  expect(await hasGone(waiting)).toBe(true);

  road.take(first);
  const awaited = road.yieldToCalls();
  road.waive(first);
  expect(await hasGone(awaited)).toBe(true);

  road.take(first);
  const patient = road.yieldToCalls();
  expect(await hasGone(patient)).toBe(false);
  jest.advanceTimersByTime(5000);
  expect(await hasGone(patient)).toBe(true);
});

test("a search that never ends does not stop indexing", async () => {
  const root = makeWorkspace({ app: filler(10) });
  const [options, ripgrep] = [isolated({ limits: { index_wait_ms: 1 } }), hangingRipgrep()];
  await using server = await connect(root, { ...options, env: { ...options.env, ...ripgrep.env } });
  server.text("search", { query: "filler", project: "app" }).catch(() => {});
  await ripgrep.started();
  expect(await server.text("outline", { project: "app" })).toContain("still indexing");
  await until(() => call(root, "status", {}, options).sections[2].rows[0][1] === "current");
});
