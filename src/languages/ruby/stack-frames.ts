import { groupsIn, ownName, type StackReader } from "../shared/stack-frames.ts";

/** `app/cart.rb:21:in 'Cart#total'`. Before Ruby 3.4 the label opens with a backquote and names no class. */
const FRAME = /(?<=^|[\s"[])(?<path>[^\s"[]+?):(?<line>\d+):in [`'](?<label>[^']*)'/g;
/** Ruby 2.5 to 2.7 number the frames on a terminal, and print them outermost first. */
const REVERSED = /^\s*\d+: from /;

export const stackFrames: StackReader = (lines) => {
  const frames = groupsIn(lines, FRAME).map(({ path, line, label }) => ({
    path,
    line: Number(line),
    name: ownName(label),
  }));
  return lines.some((line) => REVERSED.test(line)) ? frames.reverse() : frames;
};
