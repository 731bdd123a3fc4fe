// What outline and find_symbol share.
import * as z from "zod";
import { DEFINITION_KINDS, type Definition, type DefinitionKind } from "../languages/shared/facts.ts";

export const kind = z.enum(DEFINITION_KINDS).optional().describe("Only this kind");

export const SYMBOL_FIELDS = ["file", "line", "end", "kind", "name", "signature"];

export type SymbolRow = [
  file: string,
  line: number,
  end: number,
  kind: DefinitionKind,
  name: string,
  signature: string,
];

export function symbolRow(path: string, { line, end, kind, name, signature }: Definition): SymbolRow {
  return [path, line, end, kind, name, signature];
}

export function lineRange(line: number, end: number): string {
  return line === end ? `${line}` : `${line}-${end}`;
}

/** The name is added where the signature does not spell it. */
export function namedSignature(name: string, signature: string): string {
  return signature.includes(name) ? signature : `${name}: ${signature}`;
}
