import { readHead } from "../../base/files.ts";
import { corrupt, throwIfTooLarge } from "../errors.ts";
import { attempt } from "./files.ts";
import type { Oid } from "./format.ts";
import { compressedBound, inflate, inflateStart } from "./inflate.ts";
import { type GitObject, OBJECT_TYPES, type ObjectType } from "./pack.ts";

const FIRST_READ_BYTES = 64 * 1024;

/** A loose object's type and size, and the first of its compressed bytes. */
export function readLooseHeader(
  path: string,
  oid: Oid,
): { type: ObjectType; size: number; length: number; start: Buffer } {
  const what = `object ${oid}`;
  const start = attempt(path, () => readHead(path, FIRST_READ_BYTES));
  const [header, typeName, digits] = /^(\w+) (\d+)\0/.exec(inflateStart(start, what).toString("latin1", 0, 32)) ?? [];
  const type = OBJECT_TYPES.find((known) => known === typeName);
  if (!header || !type) throw corrupt(what, "its header is malformed");
  return { type, size: Number(digits), length: header.length, start };
}

/** Reads the size from the header first, so that an object over the limit is never inflated. */
export function readLooseObject(path: string, oid: Oid, maxBytes: number): GitObject {
  const { type, start, ...header } = readLooseHeader(path, oid);
  throwIfTooLarge(header.size, maxBytes);
  const size = header.length + header.size;
  const compressed =
    start.length < FIRST_READ_BYTES ? start : attempt(path, () => readHead(path, compressedBound(size)));
  const content = inflate(compressed, size, `object ${oid}`).subarray(header.length);
  return { type, content, oid: undefined, parsed: undefined };
}
