import { isUtf8 } from "node:buffer";

export type Encoding = "utf8" | "utf8-bom" | "utf16le" | "utf16be" | "latin1";

/** As many bytes as git looks at to tell text from binary. */
export const SNIFF_BYTES = 8000;

function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

function utf16Encoding(bytes: Uint8Array): Encoding | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf16be";
  return undefined;
}

/** Whether the bytes hold a valid multi-byte UTF-8 character, which Latin-1 text almost never does by chance. */
function hasUtf8Character(bytes: Uint8Array): boolean {
  return /[^\p{ASCII}\ufffd]/u.test(asBuffer(bytes).toString());
}

/** UTF-8 with stray bytes. It reads with U+FFFD in their place, so writing its text back would lose them. */
export function isDamagedUtf8(bytes: Uint8Array): boolean {
  return !isUtf8(bytes) && detectEncoding(bytes).startsWith("utf8");
}

export function isUtf16(bytes: Uint8Array): boolean {
  return utf16Encoding(bytes) !== undefined;
}

export function detectEncoding(bytes: Uint8Array): Encoding {
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return "utf8-bom";
  return utf16Encoding(bytes) ?? (isUtf8(bytes) || hasUtf8Character(bytes) ? "utf8" : "latin1");
}

/** Whether the start of a file holds a NUL character. */
export function isBinary(bytes: Uint8Array): boolean {
  const head = bytes.subarray(0, SNIFF_BYTES);
  return utf16Encoding(head) ? decodeText(head).includes("\0") : head.includes(0);
}

/** A file's text without its byte-order mark. Line ends are left as they are. */
export function decodeText(bytes: Uint8Array, encoding: Encoding = detectEncoding(bytes)): string {
  const buffer = asBuffer(bytes);
  const evenEnd = buffer.length & ~1;
  switch (encoding) {
    case "utf8-bom":
      return buffer.toString("utf8", 3);
    case "utf16le":
      return buffer.toString("utf16le", 2, evenEnd).toWellFormed();
    case "utf16be":
      return Buffer.from(buffer.subarray(2, evenEnd)).swap16().toString("utf16le").toWellFormed();
    default:
      return buffer.toString(encoding);
  }
}

/** The reverse of `decodeText`. Text that Latin-1 cannot hold becomes UTF-8. */
export function encodeText(text: string, encoding: Encoding): Buffer {
  const marked = text.startsWith("\ufeff") ? text : `\ufeff${text}`;
  switch (encoding) {
    case "utf8-bom":
      return Buffer.from(marked);
    case "utf16le":
      return Buffer.from(marked, "utf16le");
    case "utf16be":
      return Buffer.from(marked, "utf16le").swap16();
    case "latin1":
      return Buffer.from(text, /[\u0100-\uffff]/.test(text) ? "utf8" : "latin1");
    case "utf8":
      return Buffer.from(text);
  }
}

/** Lines end at LF, and the CR before one is never shown. */
export function normalizeLineEnds(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

/** The lines of a text; a final LF ends the last line and does not start another. */
export function splitLines(text: string): string[] {
  const lines = text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

/** `slice` that drops half a surrogate pair at either end. */
export function sliceWhole(text: string, start: number, end: number): string {
  const isLowSurrogate = (index: number): boolean => (text.charCodeAt(index) & 0xfc00) === 0xdc00;
  return text.slice(isLowSurrogate(start) ? start + 1 : start, isLowSurrogate(end) ? end - 1 : end);
}

/** At most `length` UTF-16 units, ending in an ellipsis when cut. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${sliceWhole(text, 0, length - 1)}…`;
}

/** Code-point order, which is also the byte order of UTF-8. `<` would put emoji before U+E000-U+FFFF. */
export function compareCodePoints(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) {
    const [x, y] = [a.charCodeAt(i), b.charCodeAt(i)];
    if (x !== y) return x < 0xd800 || y < 0xd800 ? x - y : (a.codePointAt(i) ?? 0) - (b.codePointAt(i) ?? 0);
  }
  return a.length - b.length;
}

/** `1 file`, `2 files`. */
export function counted(count: number, noun: string, plural: string = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** `a, b, c and 4 more`. */
export function firstFew(items: readonly string[], shown = 3): string {
  return items.slice(0, shown).join(", ") + (items.length > shown ? ` and ${items.length - shown} more` : "");
}

/** A caller's text inside a message: quoted, escaped and of bounded length. */
export function quoted(text: string): string {
  return JSON.stringify(clip(text, 200));
}

/** Makes a line safe for a terminal: control characters other than tab, and bidi overrides, become escapes. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t]|[\u202a-\u202e\u2066-\u2069]/gu, (control) => {
    const code = control.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`;
  });
}

const SAMPLE_PIECES = 8;
const PIECE_LENGTH = 200;

/** Evenly spaced pieces of a long text, so that a heuristic need not read all of it. */
export function sampleOf(text: string): string {
  if (text.length <= SAMPLE_PIECES * PIECE_LENGTH) return text;
  const stride = Math.floor(text.length / SAMPLE_PIECES);
  return Array.from({ length: SAMPLE_PIECES }, (_, i) => text.slice(i * stride, i * stride + PIECE_LENGTH)).join("");
}

/** 1 at the code of each ASCII letter, digit and `_`, for loops that are too hot for a regex. */
export const IS_WORD_CHARACTER = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/\w/.test(String.fromCharCode(code))),
);
