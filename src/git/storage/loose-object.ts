import { readHead } from "../../base/files.ts";
import { corrupt, throwIfTooLarge } from "../errors.ts";
import { attempt } from "./files.ts";
import type { Oid } from "./format.ts";
import { compressedBound, inflate, inflateStart } from "./inflate.ts";
import { type GitObject, OBJECT_TYPES } from "./pack.ts";

const FIRST_READ_BYTES = 64 * 1024;

/** Reads the size from the header first, so that an object over the limit is never inflated. */
export function readLooseObject(path: string, oid: Oid, maxBytes: number): GitObject {
  const what = `object ${oid}`;
  const start = attempt(path, () => readHead(path, FIRST_READ_BYTES));
  const [header, typeName, digits] = /^(\w+) (\d+)\0/.exec(inflateStart(start, what).toString("latin1", 0, 32)) ?? [];
  const type = OBJECT_TYPES.find((known) => known === typeName);
  if (!header || !type) throw corrupt(what, "its header is malformed");
  throwIfTooLarge(Number(digits), maxBytes);
  const size = header.length + Number(digits);
  const compressed =
    start.length < FIRST_READ_BYTES ? start : attempt(path, () => readHead(path, compressedBound(size)));
  return { type, content: inflate(compressed, size, what).subarray(header.length), oid: undefined, parsed: undefined };
}
