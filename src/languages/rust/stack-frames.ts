import { ownName, type StackReader } from "../shared/stack-frames.ts";

/** Where a thread panicked, with the message first before Rust 1.73; or the line below a call in a backtrace. */
const PLACE = /(?:panicked at (?:'.*', )?|(?:^|\s)at )(?<path>\S.{0,500}?\.rs):(?<line>\d+)/;
/** `4: shop::cart::Cart::total`. A full backtrace has an address before the name and a hash after it. */
const CALL = /(?:^|\s)\d+: +(?:0x[\da-f]+ - )?(?<name>\S.*?)\s*$/;
const GENERATED = /(?:::(?:\{\{closure\}\}|\{closure#\d+\}|h[\da-f]{16}|<[^<>]*>))+$/;

export const stackFrames: StackReader = (lines) =>
  lines.flatMap((text, index) => {
    const place = PLACE.exec(text)?.groups;
    if (!place) return [];
    const name = ownName(CALL.exec(lines[index - 1] ?? "")?.groups?.name?.replace(GENERATED, ""));
    return [{ path: place.path, line: Number(place.line), name }];
  });
