import { groupsIn, type StackFrame, type StackReader } from "../shared/stack-frames.ts";

/**
 * `at Shop.Cart.Total(Int32 count) in C:\src\Cart.cs:line 21`. A build without symbols prints no file. The runtime
 * translates "at", "in" and "line", so any word will do where a file follows.
 */
const FRAME =
  /(?<=\s|^)(?<call>[^\s()]+\.[^\s()]+)\([^()]*\)(?:\+MoveNext\(\))? \p{L}+ (?<path>.{1,500}?\.(?:cs|cshtml|razor|vb|fs)):\p{L}+ (?<line>\d+)|\bat (?<call>\p{Lu}[^\s()]*\.[^\s()]+)\([^():]*\)(?=\s*$|\s+at )/gu;

/** An inner exception's frames are printed before those of the exception that wraps it. */
export const stackFrames: StackReader = (lines) => groupsIn(lines, FRAME).map(frameOf);

function frameOf({ call = "", path, line }: Record<string, string | undefined>): StackFrame {
  const plain = call.replace(/`\d+|\[[^\]]*\]/g, "");
  // Async methods, iterators and lambdas are compiled to members such as `<Total>d__3.MoveNext` and `<>c.<Total>b__0`.
  const generated = /<(\w+)>/.exec(plain)?.[1];
  const names = plain.replace(/[.+]<.*|\.\.c?ctor$/, "").split(/[.+]/);
  const name = generated ?? (/\.\.c?ctor$/.test(plain) ? names.at(-1) : names.pop());
  const frame = { name: name?.replace(/^[gs]et_/, "") };
  return path ? { ...frame, path, line: Number(line) } : { ...frame, namespace: names.join(".") };
}
