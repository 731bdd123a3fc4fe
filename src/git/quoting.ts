import type { ByteString } from "../workspace/wildmatch.ts";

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
