import { groupsIn, ownName, type StackReader } from "../shared/stack-frames.ts";

/** Where the exception was thrown; or `#0 /app/Cart.php(21): Shop\Tax->levy()`, a call and what it called. */
const FRAME =
  /\b(?:in|at) (?<path>(?:(?! in | at ).){1,500}?\.(?:php|phtml))(?::| on line )(?<line>\d+)|#\d+ (?:(?<path>[^#]{1,500}?)\((?<line>\d+)\)|\[internal function\]): (?<callee>[^\s(]+)/g;
/** `2. Shop\Tax->levy($total = 3) /app/Cart.php:21`, which Xdebug prints outermost first. */
const XDEBUG_FRAME = /(?:^|\s)\d+\. (?<callee>[^\s(]+)\(.*\) (?<path>\S.*\.php):(?<line>[1-9]\d*)\s*$/g;

/** A line of the trace names the function that was called there, so a place is inside the next line's function. */
export const stackFrames: StackReader = (lines) => {
  const calls = [...groupsIn(lines, FRAME), ...groupsIn(lines, XDEBUG_FRAME).reverse()];
  return calls.flatMap(({ path, line }, index) =>
    path ? [{ path, line: Number(line), name: ownName(calls[index + 1]?.callee) }] : [],
  );
};
