// A parser thread. pool.ts starts it and sends it files; digest.ts does the work.
import { reasonOf } from "../../base/errors.ts";
import { runtimeModule } from "../../syntax/runtime-module.ts";
import { perform } from "./digest.ts";
import type { Outcome, Request } from "./pool.ts";

declare const self: Worker;

/** Left to itself, the collector lets a thread's garbage grow to many times what it keeps. */
const COLLECT_EVERY_BYTES = 256 * 1024;
let uncollectedBytes = 0;

function collectAfter(bytes: number): void {
  uncollectedBytes += bytes;
  if (uncollectedBytes < COLLECT_EVERY_BYTES) return;
  uncollectedBytes = 0;
  Bun.gc(true);
}

/** One file at a time, in order: the pool blames a hang on the oldest request that has no answer. */
let previous = Promise.resolve();

self.onmessage = ({ data }: MessageEvent<Request | WebAssembly.Module>) => {
  if (!("path" in data)) return void runtimeModule(data);
  previous = previous
    .then(() => perform(data))
    .catch((error): Outcome => ({ failure: "parser failed", reason: reasonOf(error) }))
    .then((outcome) => {
      self.postMessage(outcome);
      collectAfter(data.bytes.length);
    });
};
