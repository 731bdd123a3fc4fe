/**
 * A string with one character for each byte. Git matches and sorts paths as bytes, and file names need not be
 * UTF-8, so this is the form that loses nothing. ASCII text is its own byte string.
 */
export type ByteString = string;

const NON_ASCII = /[\u0080-\uffff]/;

export function isAscii(text: string): boolean {
  return !NON_ASCII.test(text);
}

export function toByteString(text: string): ByteString {
  return isAscii(text) ? text : Buffer.from(text).toString("latin1");
}

/** Git folds the case of ASCII letters only. */
export function foldCase(bytes: ByteString): ByteString {
  return isAscii(bytes) ? bytes.toLowerCase() : bytes.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}
