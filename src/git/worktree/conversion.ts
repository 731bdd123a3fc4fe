import { LensError } from "../../base/errors.ts";
import { decodeText, quoted } from "../../base/text.ts";
import type { Config } from "../storage/config.ts";
import type { AttributeValue } from "./attributes.ts";

/** What git does to a file's bytes when it stages them. */
export interface Conversion {
  /** A program that git would run, and that we never do. */
  filter: string | undefined;
  encoding: string | undefined;
  /** Whether CRLF becomes LF: always, only in what looks like text, or never. */
  lineEnds: "text" | "auto" | "binary";
  ident: boolean;
}

function lineEndsOf(attributes: Map<string, AttributeValue>, config: Config): Conversion["lineEnds"] {
  const stated = [attributes.get("text"), attributes.get("crlf")].find(
    (value) => typeof value === "boolean" || value === "auto" || value === "input",
  );
  if (stated !== undefined) return stated === false ? "binary" : stated === "auto" ? "auto" : "text";
  if (attributes.get("eol") === "lf" || attributes.get("eol") === "crlf") return "text";
  return config.flag("core.autocrlf") || config.text("core.autocrlf")?.toLowerCase() === "input" ? "auto" : "binary";
}

export function conversionOf(attributes: Map<string, AttributeValue>, config: Config): Conversion {
  const [filter, encoding] = [attributes.get("filter"), attributes.get("working-tree-encoding")];
  const hasProgram =
    typeof filter === "string" && (config.text(`filter.${filter}.clean`) || config.text(`filter.${filter}.process`));
  return {
    filter: hasProgram ? filter : undefined,
    encoding: typeof encoding === "string" && !/^(utf-?8)?$/i.test(encoding) ? encoding : undefined,
    lineEnds: lineEndsOf(attributes, config),
    ident: attributes.get("ident") === true,
  };
}

export function changesNothing({ filter, encoding, lineEnds, ident }: Conversion): boolean {
  return !filter && !encoding && lineEnds === "binary" && !ident;
}

/** Git's test for `text=auto`: some CRLF, no NUL or lone CR, and under one control character in 128. */
function isCrlfText(bytes: Buffer): boolean {
  if (!bytes.includes("\r\n")) return false;
  let [printable, control] = [0, bytes.at(-1) === 0x1a ? -1 : 0];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (byte === 0 || (byte === 0x0d && bytes[at + 1] !== 0x0a)) return false;
    if (byte === 0x0d || byte === 0x0a) continue;
    if (byte >= 0x20 ? byte !== 0x7f : byte === 0x08 || byte === 0x09 || byte === 0x0c || byte === 0x1b) printable++;
    else control++;
  }
  return printable >> 7 >= control;
}

function toUtf8(bytes: Buffer, encoding: string): Buffer {
  if (/^utf-?16(le-bom|be-bom)?$/i.test(encoding)) return Buffer.from(decodeText(bytes));
  // The web's decoders read this name as Windows-1252.
  if (/^(iso-?8859-1|latin-?1)$/i.test(encoding)) return Buffer.from(decodeText(bytes, "latin1"));
  try {
    return Buffer.from(new TextDecoder(encoding as Bun.Encoding, { fatal: true }).decode(bytes));
  } catch {
    throw new LensError(`A file cannot be read in its working-tree-encoding, ${quoted(encoding)}; ask git itself.`);
  }
}

function replaceBytes(bytes: Buffer, pattern: RegExp, replacement: string): Buffer {
  return Buffer.from(
    bytes.toString("latin1").replace(pattern, () => replacement),
    "latin1",
  );
}

/** The bytes that git would store, a filter aside. `staged` gives the index's version, which only `auto` looks at. */
export function convertToGit(content: Buffer, conversion: Conversion, staged: () => Buffer): Buffer {
  let bytes = conversion.encoding ? toUtf8(content, conversion.encoding) : content;
  const normalises =
    conversion.lineEnds === "text"
      ? bytes.includes("\r\n")
      : conversion.lineEnds === "auto" && isCrlfText(bytes) && !isCrlfText(staged());
  if (normalises) bytes = replaceBytes(bytes, /\r\n/g, "\n");
  return conversion.ident ? replaceBytes(bytes, /\$Id:[^$\n]*\$/g, "$Id$") : bytes;
}
