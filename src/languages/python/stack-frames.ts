import { groupsIn, ownName, type StackReader, sectionsOf } from "../shared/stack-frames.ts";

const HEADER = /\(most recent call (?:last|first)\)/;
/** As the interpreter and `faulthandler` print a frame, and as pytest does. */
const FRAME =
  /File "(?<path>[^"]+)", line (?<line>\d+)(?:,? in (?<name>\S+))?|^(?<path>\S+\.py):(?<line>\d+):(?: in (?<name>\S+)| \w*(?:Error|Exception))?\s*$/g;

/** A chain of exceptions is printed cause first, and each traceback outermost first unless its header says otherwise. */
export const stackFrames: StackReader = (lines) =>
  sectionsOf(lines, HEADER).flatMap((section) => {
    const frames = groupsIn(section, FRAME).map(({ path, line, name }) => ({
      path,
      line: Number(line),
      name: ownName(name),
    }));
    return section[0]?.includes("most recent call first") ? frames : frames.reverse();
  });
