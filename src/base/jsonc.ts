import { type ParseError, parse, printParseErrorCode } from "jsonc-parser/lib/esm/main.js";
import { LensError } from "./errors.ts";

/**
 * JSON with comments and trailing commas; undefined for a text with no value. Unlike `Bun.JSONC`, it does not stop at
 * the first value and silently drop what follows a stray brace.
 */
export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value;
  const line = text.slice(0, first.offset).split("\n").length;
  throw new LensError(`it is not valid JSON (${printParseErrorCode(first.error)} at line ${line})`);
}
