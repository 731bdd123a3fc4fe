import { groupsIn, ownName, type StackReader } from "../shared/stack-frames.ts";

const FILE = String.raw`\.(?:[cm]?[jt]sx?|vue|svelte)`;
const POSITION = String.raw`(?:\?[^\s:]*)?:(?<line>\d+)(?::\d+)?`;
const FORMS = [
  // V8, Bun and Deno, with a function and without. A path may hold spaces and brackets, as in `app/(shop)/page.tsx`.
  String.raw`\bat (?:async |new )?(?<name>[^\s()]+)(?: \[as [^\]]+\])? \((?<path>.{1,500}?${FILE})${POSITION}\)`,
  String.raw`\bat (?:async )?(?<path>(?:(?! at | \().){1,500}?${FILE})${POSITION}`,
  // Firefox and Safari.
  String.raw`^\s*(?<name>[^\s@]*)@(?<path>\S+?${FILE})${POSITION}`,
  // Vitest.
  String.raw`❯ (?:(?<name>\S+) )?(?<path>\S+?${FILE})${POSITION}`,
];
const FRAME = new RegExp(FORMS.join("|"), "g");

export const stackFrames: StackReader = (lines) =>
  groupsIn(lines, FRAME).map(({ path, line, name }) => ({ path, line: Number(line), name: ownName(name) }));
