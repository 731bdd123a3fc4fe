// Adding our entry to a client's config, or taking it out.
import { tryStat } from "../base/files.ts";
import { explicitRoots } from "../workspace/config.ts";
import { cacheDirectory, configFilePath, dataDirectory, type Environment } from "../workspace/locations.ts";
import type { Client, ConfigFile, Launch } from "./clients.ts";
import { type Edit, readUserFile, withContext } from "./edits.ts";
import type { Fields } from "./entry-formats.ts";

const ADVICE = "fix it, or add the entry by hand from setup --print";

const PLACES = {
  PROJECTS_MCP_CONFIG: configFilePath,
  PROJECT_LENS_DATA_DIR: dataDirectory,
  PROJECT_LENS_CACHE_DIR: cacheDirectory,
};

/** Copied when set. An empty switch is copied too, as it means "off". */
const COPIED = ["XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "PROJECT_LENS_RG"];
const SWITCHES = ["PROJECT_LENS_ALLOW_WRITES", "PROJECT_LENS_ALLOW_NOTES"];
/** Never copied, since clients' configs are often shared or kept in a repository. */
const KEYS = ["PROJECT_LENS_EMBEDDINGS_KEY", "PROJECT_LENS_MILVUS_TOKEN"];

/** Clients strip the environment, so whatever this shell's decides is written into the entry. */
export function launchFor(roots: readonly string[], env: Environment): Launch {
  const copied = Object.fromEntries([
    ...COPIED.filter((name) => env[name]).map((name) => [name, env[name]]),
    ...SWITCHES.filter((name) => env[name] !== undefined).map((name) => [name, env[name]]),
  ]);
  const moved = Object.entries(PLACES)
    .filter(([, place]) => place(env) !== place(copied))
    .filter(([, place]) => place !== configFilePath || tryStat(place(env)))
    .map(([variable, place]) => [variable, place(env)]);
  return {
    command: process.execPath,
    args: ["mcp", "--lean", ...explicitRoots(roots, env)],
    env: { ...copied, ...Object.fromEntries(moved) },
  };
}

/** The keys that this shell has and an entry's environment lacks. */
export function keysMissingFrom(entry: Environment, shell: Environment): string[] {
  return KEYS.filter((name) => shell[name] && !entry[name]);
}

export function entryIn({ file, format }: ConfigFile): Fields | undefined {
  return withContext({ file, advice: ADVICE }, "read", () => format.read(readUserFile(file).text));
}

/** The edit that gives a client this launch, or with none, removes our entry. */
export function entryEdit(client: Client, { file, format }: ConfigFile, launch: Launch | undefined): Edit {
  const rewrite = (text: string): string => {
    const old = format.read(text);
    const fields = launch && client.fieldsFor(launch, old);
    return Bun.deepEquals(old, fields && { ...old, ...fields }) ? text : format.write(text, fields);
  };
  return { file, advice: ADVICE, rewrite };
}

/** The client's file that has our entry, else the one where a new entry goes. */
export function fileInUse(client: Client): ConfigFile {
  return [client, ...client.otherFiles].find(entryIn) ?? client;
}
