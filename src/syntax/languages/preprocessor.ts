import { blankRanges } from "../source-text.ts";

const CONDITIONAL = /^[ \t]*#[ \t]*(if|el|endif)\w*((?:\\\n|[^\n])*)/gm;

/** Keeps one branch of every `#if`, for code whose branches split a declaration or leave braces unbalanced. */
export function firstBranches(text: string): string {
  const hidden: [number, number][] = [];
  const open: { taken: boolean; hiddenFrom?: number }[] = [];
  for (const { 0: line, 1: directive, 2: condition = "", index } of text.matchAll(CONDITIONAL)) {
    if (directive === "if") open.push({ taken: false });
    const group = open.at(-1);
    if (!group) continue;
    hidden.push([group.hiddenFrom ?? index, index + line.length]);
    const isDead = group.taken || /^\s*(?:0|false)\b/.test(condition);
    group.hiddenFrom = isDead ? index : undefined;
    group.taken ||= !isDead;
    if (directive === "endif") open.pop();
  }
  return blankRanges(text, hidden);
}
