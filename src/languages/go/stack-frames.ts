import { ownName, type StackReader } from "../shared/stack-frames.ts";

/** The line below a call. An inlined call has no offset. */
const PLACE = /(?:^\s*|\t| {2})(?<path>[^\s](?:(?! {2})[^\t]){0,500}\.go):(?<line>\d+)(?: \+0x[\da-f]+.*)?\s*$/;
/** `shop/cart.(*Cart).Total.func1(0xc0, ...)`, or `created by main.serve in goroutine 1`. */
const CALL = /(?:created by (?<name>\S+)(?: in goroutine \d+)?|(?:^|\s)(?<name>\S+\.\S+)\([^()]*\))\s*$/;
/** Type arguments, and the names that the compiler gives to closures and wrappers. */
const GENERATED = /\[\.\.\.\]|(?:\.(?:func|gowrap|deferwrap)?\d+|-fm|-range\d+)+$/g;

export const stackFrames: StackReader = (lines) =>
  lines.flatMap((text, index) => {
    const place = PLACE.exec(text)?.groups;
    const call = place && CALL.exec(lines[index - 1] ?? "")?.groups;
    if (!place || !call) return [];
    return [{ path: place.path, line: Number(place.line), name: ownName(call.name?.replace(GENERATED, "")) }];
  });
