import { accessSync, constants, rmSync } from "node:fs";
import { join } from "node:path";
import { LensError, reasonOf } from "../base/errors.ts";
import { makePrivateDirectory, tryStat, writeAtomically } from "../base/files.ts";
import { resolveLinks } from "../base/paths.ts";
import { counted, quoted } from "../base/text.ts";
import type { Engine } from "../files/ripgrep/engine.ts";
import { locate } from "../files/ripgrep/locate.ts";
import { Ripgrep } from "../files/ripgrep/ripgrep.ts";
import { WasmEngine } from "../files/ripgrep/wasm.ts";
import { ParserPool } from "../index/parsing/pool.ts";
import { LANGUAGES } from "../languages/index.ts";
import { NOTE_KINDS } from "../notes/note.ts";
import { Notebooks } from "../notes/notebooks.ts";
import { describeModel, provenModel } from "../retrieval/similarity/embed-ahead.ts";
import { Embedders } from "../semantic/embedders.ts";
import { type Config, loadConfig } from "../workspace/config.ts";
import type { Environment } from "../workspace/locations.ts";
import { Workspace } from "../workspace/workspace.ts";
import { type Client, knownClients, type Launch } from "./clients.ts";
import { handshake } from "./handshake.ts";
import { entryIn, fileInUse, keysMissingFrom, launchFor } from "./registration.ts";
import { unusedExcludes } from "./unused-excludes.ts";

export interface Finding {
  check: string;
  /** `warn` is something that works less well than it could. */
  state: "ok" | "warn" | "fail";
  detail: string;
  fix?: string;
}

/** What a check that passes found, or a warning. A check fails by throwing. */
type Result = string | { warning: string; fix: string };
type Check = [name: string, fixIfFailed: string, run: () => Result | Promise<Result>];

const REINSTALL = "Install project-lens again.";

/** Checks everything that a working server depends on. */
export async function* diagnose(roots: readonly string[], env: Environment): AsyncGenerator<Finding> {
  let config: Config;
  try {
    config = loadConfig({ roots, env, fallBackOnCwd: true });
  } catch (error) {
    yield {
      check: "config",
      state: "fail",
      detail: reasonOf(error),
      fix: "Mend it, or run project-lens init --force.",
    };
    return;
  }
  const workspace = new Workspace(config);
  const installed = knownClients(env).filter(({ isInstalled }) => isInstalled);
  const checks: Check[] = [
    ["config", "", () => checkConfig(config)],
    ["roots", "Run project-lens init.", () => checkRoots(roots, env)],
    ["exclude", "", () => checkExcludes(workspace)],
    ["native ripgrep", REINSTALL, () => checkNativeRipgrep(config)],
    ["wasm ripgrep", REINSTALL, () => checkEngine(new WasmEngine(config.limits.idle_ms))],
    ["grammars", REINSTALL, () => checkGrammars(workspace)],
    [
      "cache",
      "Set PROJECT_LENS_CACHE_DIR to a folder of yours on a disk with room.",
      () => checkWritable(config.cacheDir),
    ],
    ["notes", "Mend that file, or set PROJECT_LENS_DATA_DIR to a folder of yours.", () => checkNotes(workspace)],
    [
      "embeddings",
      `Start the server, run project-lens model install, or mend "embeddings" and "vector_store" in ${config.file}.`,
      () => checkEmbeddings(workspace),
    ],
    ...installed.map(
      (client): Check => [client.name, `Run project-lens setup ${client.id}.`, () => checkClient(client, env)],
    ),
    ["handshake", "Mend the failures above.", () => handshake(launchFor(roots, env))],
  ];
  try {
    for (const check of checks) yield await findingOf(check);
  } finally {
    await workspace.close();
  }
}

async function findingOf([check, fix, run]: Check): Promise<Finding> {
  try {
    const result = await run();
    if (typeof result === "string") return { check, state: "ok", detail: result };
    return { check, state: "warn", detail: result.warning, fix: result.fix };
  } catch (error) {
    return { check, state: "fail", detail: reasonOf(error), fix };
  }
}

function checkConfig({ file, warnings }: Config): Result {
  if (warnings.length > 0) return { warning: warnings.join(" "), fix: `Edit ${file}.` };
  return tryStat(file) ? file : `none at ${file}, so the defaults apply`;
}

/** As a server would see them: with no current directory to fall back on. */
async function checkRoots(roots: readonly string[], env: Environment): Promise<Result> {
  const workspace = new Workspace(loadConfig({ roots, env, fallBackOnCwd: false }));
  const job = workspace.newJob();
  const projects = await workspace.registry.all(job);
  if (job.partial.length > 0) return { warning: job.partial.join(" "), fix: 'Add such folders to "exclude".' };
  return `${counted(projects.length, "project")} in ${workspace.config.roots.map(({ path }) => path).join(", ")}`;
}

function checkExcludes(workspace: Workspace): Result {
  const unused = unusedExcludes(workspace.newJob(), workspace.config.roots);
  if (unused.length === 0) return "no pattern was found to match nothing";
  return {
    warning: `these match nothing: ${unused.map(quoted).join(", ")}`,
    fix: "Write each from its root's folder, as in **/build, or as an absolute path.",
  };
}

async function checkNativeRipgrep(config: Config): Promise<Result> {
  if (config.ripgrep === "wasm") return "not used, as PROJECT_LENS_RG is wasm";
  const ripgrep = new Ripgrep({ config });
  if (ripgrep.engine.kind === "native") return checkEngine(ripgrep.engine);
  return {
    warning: `${ripgrep.problems.join(" ")} Searches are slower.`,
    fix: "Set PROJECT_LENS_CACHE_DIR to a disk that allows programs, or PROJECT_LENS_RG to an rg.",
  };
}

async function checkEngine(engine: Engine): Promise<Result> {
  const lines: number[] = [];
  try {
    const { stderr } = await locate(engine, {
      patterns: ["b+"],
      ignoreCase: false,
      input: Buffer.from("a\nb\n"),
      signal: AbortSignal.timeout(30_000),
      onSpot: (_path, { line }) => lines.push(line),
    });
    if (lines.join() !== "2") throw new LensError(`a test search went wrong. ${stderr}`);
    return engine.path ?? "embedded";
  } finally {
    engine.close();
  }
}

async function checkGrammars(workspace: Workspace): Promise<Result> {
  const pool = workspace.use(ParserPool);
  const languages = LANGUAGES.filter(({ grammar }) => grammar);
  const outcomes = await Promise.all(
    languages.map(({ extensions }) => pool.run({ path: `probe${extensions[0]}`, bytes: Buffer.from("x\n") })),
  );
  const broken = languages.filter((_, index) => outcomes[index]?.failure);
  if (broken.length > 0) throw new LensError(`these do not load: ${broken.map(({ name }) => name).join(", ")}`);
  return `all ${languages.length} load and parse`;
}

function checkWritable(directory: string): string {
  const probe = join(directory, `.probe-${process.pid}`);
  try {
    makePrivateDirectory(directory);
    writeAtomically(probe, "probe");
    rmSync(probe);
    return directory;
  } catch (error) {
    throw new LensError(`${directory} cannot be written (${reasonOf(error)})`);
  }
}

function checkNotes(workspace: Workspace): Result {
  const folder = checkWritable(workspace.config.dataDir);
  const job = workspace.newJob();
  const notebooks = Notebooks.of(job, workspace);
  const notes = notebooks.all().flatMap(({ notebook }) => NOTE_KINDS.flatMap((kind) => notebook.open(kind).all()));
  if (job.partial.length > 0) throw new LensError(job.partial.join(" "));
  const orphans = notebooks.orphans().map(({ owner }) => owner.path);
  if (orphans.length === 0) return `${counted(notes.length, "note")} in ${folder}`;
  return {
    warning: `there are notes for repositories that are gone: ${orphans.join(", ")}`,
    fix: "If one moved, run project-lens notes relink.",
  };
}

async function checkEmbeddings(workspace: Workspace): Promise<Result> {
  if (workspace.use(Embedders).isOn) return describeModel(await provenModel(workspace));
  if (workspace.config.settings.vector_store?.backend !== "milvus") return "off, so query ranks by words";
  return {
    warning: '"vector_store" is not used, as there is no model',
    fix: 'Run project-lens model install, or set "embeddings".',
  };
}

async function checkClient(client: Client, shell: Environment): Promise<Result> {
  const used = fileInUse(client);
  const entry = entryIn(used);
  const fix = `Run project-lens setup ${client.id}.`;
  if (!entry) return { warning: `no entry in ${client.file}`, fix };
  const launch = client.launchOf(entry);
  try {
    accessSync(launch.command, constants.X_OK);
  } catch {
    throw new LensError(`its entry starts ${launch.command}, which is not the absolute path of a program`);
  }
  if (resolveLinks(launch.command) !== resolveLinks(process.execPath))
    return { warning: `its entry starts another program, ${launch.command}`, fix };
  const greeting = await handshake(launch);
  const [key] = keysMissingFrom(launch.env, shell);
  if (key)
    return { warning: `its entry lacks ${key}, which this shell has`, fix: `Add it to the entry in ${used.file}.` };
  const differing = Object.entries(launchFor([], shell).env).filter(([name, value]) => launch.env[name] !== value);
  if (differing.length > 0)
    return { warning: `its entry differs from this shell in ${differing.map(([name]) => name).join(", ")}`, fix };
  await checkEntryEmbeddings(launch);
  return `${used.file}: ${greeting}`;
}

/** With the entry's environment, which is all that the client will give the server. */
async function checkEntryEmbeddings({ env }: Launch): Promise<void> {
  const workspace = new Workspace(loadConfig({ roots: [], env, fallBackOnCwd: true }));
  try {
    if (workspace.use(Embedders).isOn) await provenModel(workspace);
  } finally {
    await workspace.close();
  }
}
