// How a client's config file holds our entry, and how to change that and nothing else.

import { LensError } from "../base/errors.ts";
import { parseJsonc } from "../base/jsonc.ts";
import { withMember, withoutMember } from "./json-edit.ts";

const SERVER_NAME = "project-lens";

export type Fields = Record<string, unknown>;

export interface EntryFormat {
  /** Our entry, if the text has one. Throws when the text cannot be parsed. */
  read(text: string): Fields | undefined;
  /** Sets these fields of our entry, keeping its others; with none, removes the entry. */
  write(text: string, fields: Fields | undefined): string;
}

export function isTable(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function tableAt(document: unknown, path: readonly string[]): Fields | undefined {
  let value = document;
  for (const [depth, key] of [...path, undefined].entries()) {
    if (value === undefined) return undefined;
    if (!isTable(value))
      throw new LensError(`${depth === 0 ? "its top level" : `"${path.slice(0, depth).join(".")}"`} is not an object`);
    if (key !== undefined) value = value[key];
  }
  return value as Fields;
}

/** JSON with comments. `serversAt` gives the path of the object that lists the servers. */
export function jsonFormat(serversAt: (document: unknown) => string[]): EntryFormat {
  const entryPath = (text: string): string[] => [...serversAt(parseJsonc(text)), SERVER_NAME];
  return {
    read: (text) => tableAt(parseJsonc(text), entryPath(text)),
    write(text, fields) {
      const path = entryPath(text);
      if (!fields) return withoutMember(text, path);
      const old = this.read(text);
      if (!old)
        return withMember(
          parseJsonc(text) === undefined ? `${text.replace(/[^\n]$/, "$&\n")}{}\n` : text,
          path,
          fields,
        );
      const changed = Object.entries(fields).filter(([key, value]) => !Bun.deepEquals(old[key], value));
      return changed.reduce((edited, [key, value]) => withMember(edited, [...path, key], value), text);
    },
  };
}

const TOML_PATH = ["mcp_servers", SERVER_NAME];
const TOML_HEADER = /^[ \t]*\[\[?[ \t]*["']?[\w-][^\n=]*\][ \t]*(#.*)?\r?$/gm;
const OUR_HEADER = new RegExp(String.raw`^\s*\[\s*["']?mcp_servers["']?\s*\.\s*["']?${SERVER_NAME}["']?\s*[.\]]`);

function parseToml(text: string): Fields {
  try {
    return Bun.TOML.parse(text) as Fields;
  } catch {
    throw new LensError("it is not valid TOML");
  }
}

function tomlValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(tomlValue).join(", ")}]`;
  if (!isTable(value)) return JSON.stringify(value);
  return `{ ${Object.entries(value)
    .map(([key, field]) => `${tomlKey(key)} = ${tomlValue(field)}`)
    .join(", ")} }`;
}

const tomlKey = (key: string): string => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key));

/** No TOML library keeps comments, so our table is cut out and written anew, and the result is checked by parsing it. */
export const tomlFormat: EntryFormat = {
  read: (text) => tableAt(parseToml(text), TOML_PATH),
  write(text, fields) {
    const eol = text.includes("\r\n") ? "\r\n" : "\n";
    const entry = fields && { ...this.read(text), ...fields };
    const starts = [0, ...[...text.matchAll(TOML_HEADER)].map(({ index }) => index)];
    const sections = starts.map((start, index) => text.slice(start, starts[index + 1]));
    const table = entry
      ? [
          `[${TOML_PATH.join(".")}]`,
          ...Object.entries(entry).map(([key, value]) => `${tomlKey(key)} = ${tomlValue(value)}`),
          "",
        ].join(eol)
      : "";
    const first = sections.findIndex((section) => OUR_HEADER.test(section));
    const comments = (section: string): string => section.match(/^[ \t]*(#.*)?\r?\n/gm)?.join("") ?? "";
    const kept = sections.map(
      (section, index) => (index === first ? table : "") + (OUR_HEADER.test(section) ? comments(section) : section),
    );
    const gap = text.trim() === "" ? "" : text.endsWith("\n") ? eol : eol + eol;
    const edited = first < 0 ? text + gap + table : kept.join("").replace(/(\r?\n)(\r?\n)+$/, "$1");
    checkOnlyOursChanged(text, edited, entry);
    return edited;
  },
};

function checkOnlyOursChanged(before: string, after: string, entry: Fields | undefined): void {
  const split = (text: string): unknown[] => {
    const { mcp_servers: servers, ...rest } = parseToml(text);
    const { [SERVER_NAME]: ours, ...others } = (servers ?? {}) as Fields;
    return [rest, others, ours];
  };
  try {
    if (Bun.deepEquals(split(after), split(before).with(2, entry))) return;
  } catch {
    // The edit did not parse, which is the same refusal.
  }
  throw new LensError(`its servers are not written as [${TOML_PATH[0]}.name] tables, so it cannot be edited safely`);
}
