import { realpathSync, statSync } from "node:fs";
import { delimiter, dirname, resolve } from "node:path";
import { isMissing, LensError, reasonOf } from "../base/errors.ts";
import { tryStat } from "../base/files.ts";
import { type Limits, limitsWith } from "../base/limits.ts";
import { expandUserPath, isWithin, resolveLinks } from "../base/paths.ts";
import { StatCache } from "../base/stat-cache.ts";
import { quoted } from "../base/text.ts";
import { readUserConfig, type Toolset, type UserConfig } from "./config-file.ts";
import { vcsAt } from "./discovery.ts";
import { cacheDirectory, configFilePath, dataDirectory, type Environment } from "./locations.ts";
import { excludePattern, Root } from "./root.ts";

/** Everything that the user's arguments, environment and config file decide. Fixed for the life of the process. */
export interface Config {
  file: string;
  /** The file's keys as written, with defaults. The fields below override theirs. */
  settings: UserConfig;
  roots: Root[];
  /** Alias to absolute path. */
  aliases: Map<string, string>;
  /** Other than `all`, only the aliases are seen; with `select`, each only once a client has selected it. */
  access: UserConfig["access"];
  servesModel: boolean;
  isServer: boolean;
  allowWrites: boolean;
  allowNotes: boolean;
  toolsets: readonly Toolset[];
  limits: Limits;
  cacheDir: string;
  dataDir: string;
  /** `wasm`, or the path of an rg to use. */
  ripgrep: string | undefined;
  /** The bearer token of `mcp --http`. */
  httpToken: string | undefined;
  /** The bearer token of the `embeddings` endpoint. */
  embeddingsKey: string | undefined;
  /** `user:password`, or an API key, for the `vector_store`. */
  milvusToken: string | undefined;
  env: Environment;
  warnings: string[];
}

export interface ConfigRequest {
  roots: readonly string[];
  toolsets?: readonly Toolset[];
  /** Commands fall back on where they stand. A server's directory is the client's accident, so it never does. */
  fallBackOnCwd: boolean;
  /** A model calls the tools. Otherwise a person does, who need not select a project before reading it. */
  servesModel?: boolean;
  /** The process stays to answer many calls, so watching for changes and indexing ahead pay. */
  isServer?: boolean;
  env?: Environment;
}

export function loadConfig(request: ConfigRequest): Config {
  const env = request.env ?? process.env;
  const file = configFilePath(env);
  const warnings: string[] = [];
  const settings = readUserConfig(file, warnings);
  const fromFile = (path: string): string => resolve(dirname(file), expandUserPath(path));
  const aliases = new Map(Object.entries(settings.aliases).map(([name, path]) => [name, fromFile(path)]));
  const configured = configuredRoots(request, env, settings.roots.map(fromFile), warnings);
  const rootPaths =
    settings.access === "all" ? orFallback(configured, request, file) : withAliasRoots(configured, aliases, file);
  for (const [name, path] of settings.access === "all" ? [] : aliases) {
    if (!tryStat(path)?.isDirectory())
      warnings.push(`The alias ${quoted(name)} is not served: ${path} is not a directory.`);
  }
  const roots = [...new Set(rootPaths)].map(
    (path) =>
      new Root(
        path,
        settings.exclude.map((written) => excludePattern(written, path, dirname(file))),
      ),
  );
  for (const root of roots) root.refresh(new StatCache());
  const allowWrites = switchedOn(env.PROJECT_LENS_ALLOW_WRITES, settings.allow_writes);
  return {
    file,
    settings,
    roots,
    aliases,
    access: settings.access === "select" && !request.servesModel ? "aliases" : settings.access,
    servesModel: request.servesModel ?? false,
    isServer: request.isServer ?? false,
    allowWrites,
    allowNotes: allowWrites || switchedOn(env.PROJECT_LENS_ALLOW_NOTES, settings.allow_notes),
    toolsets: settings.toolsets.filter((toolset) => request.toolsets?.includes(toolset) ?? true),
    limits: limitsWith(settings.limits),
    cacheDir: cacheDirectory(env),
    dataDir: dataDirectory(env),
    ripgrep: env.PROJECT_LENS_RG || undefined,
    httpToken: env.PROJECT_LENS_HTTP_TOKEN?.trim() || undefined,
    embeddingsKey: env.PROJECT_LENS_EMBEDDINGS_KEY?.trim() || undefined,
    milvusToken: env.PROJECT_LENS_MILVUS_TOKEN?.trim() || undefined,
    env,
    warnings,
  };
}

function switchedOn(variable: string | undefined, inFile: boolean): boolean {
  return variable === undefined ? inFile : /^(1|true|yes|on)$/i.test(variable.trim());
}

/** The roots in the arguments, else in the environment, as real paths. */
export function explicitRoots(args: readonly string[], env: Environment): string[] {
  return (args.length > 0 ? args : (env.PROJECT_LENS_PATH?.split(delimiter).filter(Boolean) ?? [])).map(realDirectory);
}

function configuredRoots(request: ConfigRequest, env: Environment, inFile: string[], warnings: string[]): string[] {
  const given = explicitRoots(request.roots, env);
  if (given.length > 0) return given;
  return inFile.length > 0 ? rootsStillThere(inFile, warnings) : [];
}

function orFallback(roots: string[], request: ConfigRequest, file: string): string[] {
  if (roots.length > 0) return roots;
  if (request.fallBackOnCwd) return [enclosingRepository(realDirectory("."))];
  throw new LensError(
    `No roots are set. Pass them as arguments, set PROJECT_LENS_PATH, or run project-lens init to write ${file}.`,
  );
}

/** Locked down, the aliases alone say what is seen. A root around one only lends it its excludes. */
function withAliasRoots(roots: string[], aliases: Map<string, string>, file: string): string[] {
  if (aliases.size === 0)
    throw new LensError(`The config file ${file} is invalid (access: it needs at least one entry in "aliases").`);
  const targets = [...aliases.values()].map((path) => resolveLinks(path));
  return [...roots, ...targets.filter((target) => !roots.some((root) => isWithin(root, target)))];
}

function realDirectory(given: string): string {
  if (given === "") throw new LensError('The root "" does not exist; name a folder that holds your repositories.');
  const path = resolve(expandUserPath(given));
  let problem = "is not a directory";
  try {
    if (statSync(path).isDirectory()) return realpathSync.native(path);
  } catch (error) {
    problem = isMissing(error) ? "does not exist" : `cannot be opened (${reasonOf(error)})`;
  }
  throw new LensError(`The root ${path} ${problem}; name a folder that holds your repositories.`);
}

/** A root in the file may be on a disk that is unplugged today. */
function rootsStillThere(paths: string[], warnings: string[]): string[] {
  const problems: string[] = [];
  const roots = paths.flatMap((path) => {
    try {
      return [realDirectory(path)];
    } catch (error) {
      problems.push(reasonOf(error));
      return [];
    }
  });
  if (roots.length === 0)
    throw new LensError(`${problems.join(" ")} Fix "roots" in the config or set PROJECT_LENS_PATH.`);
  warnings.push(...problems);
  return roots;
}

function enclosingRepository(start: string): string {
  for (let directory = start; ; directory = dirname(directory)) {
    if (vcsAt(directory)) return directory;
    if (dirname(directory) === directory) return start;
  }
}
