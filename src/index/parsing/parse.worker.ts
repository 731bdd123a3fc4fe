import { reasonOf } from "../../base/errors.ts";
import { perform } from "./digest.ts";
import type { Outcome, Request } from "./pool.ts";

declare const self: Worker;

/** One file at a time, in order: the pool blames a hang on the oldest request that has no answer. */
let previous = Promise.resolve();

self.onmessage = ({ data }: MessageEvent<Request>) => {
  previous = previous
    .then(() => perform(data))
    .catch((error): Outcome => ({ failure: "parser failed", reason: reasonOf(error) }))
    .then((outcome) => self.postMessage(outcome));
};
