import { type Batch, statFiles } from "./packed-stats.ts";

declare const self: Worker;

self.onmessage = ({ data: { tree, paths } }: MessageEvent<Batch>) => {
  const packed = statFiles(tree, paths.split("\0"));
  self.postMessage(packed, [packed.buffer]);
};
