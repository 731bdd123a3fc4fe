// Adding our entry to a client's config, or taking it out.
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { isMissing, LensError, reasonOf } from "../base/errors.ts";
import { readRegularFile, tryStat } from "../base/files.ts";
import { DEFAULT_LIMITS } from "../base/limits.ts";
import { decodeText, detectEncoding, type Encoding, encodeText, isDamagedUtf8 } from "../base/text.ts";
import { explicitRoots } from "../workspace/config.ts";
import { cacheDirectory, configFilePath, dataDirectory, type Environment } from "../workspace/locations.ts";
import { replaceKeepingBackup } from "./backup.ts";
import type { Client, Launch } from "./clients.ts";
import type { Fields } from "./entry-formats.ts";

/** Clients strip the environment, so whatever this shell's decides is written into the entry. */
export function launchFor(roots: readonly string[], env: Environment): Launch {
  const places = {
    PROJECTS_MCP_CONFIG: configFilePath,
    PROJECT_LENS_DATA_DIR: dataDirectory,
    PROJECT_LENS_CACHE_DIR: cacheDirectory,
  };
  const moved = Object.entries(places)
    .filter(([, place]) => place(env) !== place({}) && (place !== configFilePath || tryStat(place(env))))
    .map(([variable, place]) => [variable, place(env)]);
  return { command: process.execPath, args: ["mcp", ...explicitRoots(roots, env)], env: Object.fromEntries(moved) };
}

function readConfig({ file }: Client): { text: string; encoding: Encoding } {
  try {
    const bytes = readRegularFile(file, DEFAULT_LIMITS.read_bytes, { followLink: true });
    if (isDamagedUtf8(bytes)) throw new LensError("it is not valid UTF-8");
    return { text: decodeText(bytes), encoding: detectEncoding(bytes) };
  } catch (error) {
    if (isMissing(error)) return { text: "", encoding: "utf8" };
    throw error;
  }
}

function withContext<Value>(client: Client, verb: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    throw new LensError(
      `Could not ${verb} ${client.file}: ${reasonOf(error)}. It is untouched; fix it, or add the entry by hand from setup --print.`,
    );
  }
}

export function entryOf(client: Client): Fields | undefined {
  return withContext(client, "read", () => client.format.read(readConfig(client).text));
}

export interface Change {
  before: string;
  after: string;
  encoding: Encoding;
}

/** The edit that gives a client this launch, or with none, removes our entry. Undefined when nothing would change. */
export function planChange(client: Client, launch: Launch | undefined): Change | undefined {
  return withContext(client, "edit", () => {
    const { text, encoding } = readConfig(client);
    const old = client.format.read(text);
    const fields = launch && client.fieldsFor(launch, old);
    if (Bun.deepEquals(old, fields && { ...old, ...fields })) return undefined;
    return { before: text, after: client.format.write(text, fields), encoding };
  });
}

/** Plans afresh, since a running client may have rewritten its file while the person was deciding. Returns the backup. */
export function applyChange(client: Client, launch: Launch | undefined): string | undefined {
  const change = planChange(client, launch);
  if (!change) return undefined;
  return withContext(client, "write", () => {
    mkdirSync(dirname(client.file), { recursive: true });
    return replaceKeepingBackup(client.file, encodeText(change.after, change.encoding));
  });
}
