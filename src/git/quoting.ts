import { isUtf8 } from "node:buffer";
import type { ByteString } from "../base/byte-string.ts";
import { displayPath } from "./paths.ts";

const ESCAPED = '\x07\b\t\n\v\f\r"\\';
const LETTERS = 'abtnvfr"\\';

/** Undoes git's C-style quoting of a path; one that is not in quotes stays as it is. */
export function unquotePath(text: ByteString): ByteString {
  if (!/^".*"$/s.test(text)) return text;
  return text
    .slice(1, -1)
    .replace(/\\([0-3][0-7]{2}|.)/gs, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPED[LETTERS.indexOf(code)] ?? code),
    );
}

/** A path as a patch spells it: as it is, or in C-style quotes when it has control characters or is not UTF-8. */
export function quotePath(path: ByteString): string {
  const unusual = isUtf8(Buffer.from(path, "latin1")) ? /[^ -~\x80-\xff]|["\\]/g : /[^ -~]|["\\]/g;
  const escaped = path.replace(
    unusual,
    (char) => `\\${LETTERS[ESCAPED.indexOf(char)] ?? char.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
  return displayPath(escaped === path ? path : `"${escaped}"`);
}
