import { groupsIn, type StackFrame, type StackReader, sectionsOf } from "../shared/stack-frames.ts";

/** `at loader/module@1.0/com.shop.Cart$Line.total(Cart.java:21)`, from any language of the JVM. */
const FRAME =
  /\bat (?:[\w.@-]*\/){0,2}(?<type>[\p{L}\p{N}_$.]+)\.(?<method>[\p{L}\p{N}_$<> -]+)\((?:(?<file>[^\s():]+\.\w+)(?::(?<line>\d+))?|Unknown Source)\)/gu;

/** Each cause is printed below the exception that wraps it. */
export const stackFrames: StackReader = (lines) =>
  sectionsOf(lines, /\bCaused by: /)
    .reverse()
    .flatMap((section) => groupsIn(section, FRAME).map(frameOf));

function frameOf({ type = "", method = "", file, line }: Record<string, string | undefined>): StackFrame {
  const folders = type.split(".");
  const classes = (folders.pop() as string).split("$");
  // The compiler names a lambda `lambda$total$0` or `$anonfun$total$1`, and a constructor `<init>`.
  const name = method === "<init>" ? classes.at(-1) : method.replace(/^(?:lambda|\$anonfun)\$/, "").split("$")[0];
  return {
    path: file && [...folders, file].join("/"),
    line: line ? Number(line) : undefined,
    name: name && /^[\p{L}_]/u.test(name) ? name : undefined,
    namespace: [...folders, ...(file ? [] : classes.slice(0, 1))].join(".") || undefined,
  };
}
