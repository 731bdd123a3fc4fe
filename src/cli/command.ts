import type { ArgsDef } from "citty";
import { LensError } from "../base/errors.ts";
import { quoted } from "../base/text.ts";
import type { ConfigRequest } from "../workspace/config.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Output } from "./output.ts";

/** Exit codes follow grep. */
export const EXIT = { found: 0, nothingFound: 1, error: 2 } as const;

export interface ServeOptions {
  audit: boolean;
  isLean: boolean;
}

export interface HttpOptions extends ServeOptions {
  host: string;
  port: number;
  allowedHosts: string[];
  allowedOrigins: string[];
  onListening(url: string): void;
}

/** The servers that commands can start. Each runs until it is told to stop. */
export interface Servers {
  stdio(workspace: Workspace, options: ServeOptions): Promise<void>;
  http(workspace: Workspace, options: HttpOptions): Promise<void>;
  explorer(workspace: Workspace, port: number, onListening: (address: string) => void): Promise<void>;
}

/** Parsed flags. A flag that takes a value holds every value it was given, in order. */
export type Flags = Record<string, string[] | boolean | undefined>;

export interface Invocation {
  flags: Flags;
  positionals: string[];
  out: Output;
  servers: Servers;
  /** Loads the config, with `--root` applied. The workspace is closed when the command returns. */
  openWorkspace(request?: Partial<ConfigRequest>): Promise<Workspace>;
}

export interface Command {
  /** citty's definitions. `--root` and `--help` are added to every command. */
  args: ArgsDef;
  /** Takes any number of positionals, not just those in `args`. */
  variadic?: boolean;
  /** Command lines, without the program's name. */
  examples: readonly string[];
  /** Returns the exit code. */
  run(invocation: Invocation): Promise<number>;
}

/** Every value that a flag was given. */
export function valuesOf(flags: Flags, name: string): string[] {
  const values = flags[name];
  return Array.isArray(values) ? values : [];
}

export function portOf(flags: Flags, fallback: number): number {
  const given = valuesOf(flags, "port").at(-1) ?? String(fallback);
  if (/^\d{1,5}$/.test(given) && Number(given) <= 65535) return Number(given);
  throw new LensError(`Invalid --port ${quoted(given)}: it must be an integer from 0 to 65535.`);
}

/** The action that a command's first word names. */
export function actionNamed<Action>(name: string, actions: Record<string, Action>): Action {
  if (Object.hasOwn(actions, name)) return actions[name] as Action;
  throw new LensError(`Unknown action ${quoted(name)}; use one of: ${Object.keys(actions).join(", ")}.`);
}
