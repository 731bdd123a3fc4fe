import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { ArgDef, ArgsDef } from "citty";
import type * as z from "zod";
import { LensError } from "../base/errors.ts";
import { tryStat } from "../base/files.ts";
import { relativeTo } from "../base/paths.ts";
import { quoted } from "../base/text.ts";
import type { Arguments, Parameter, Tool } from "../tools/framework/define.ts";
import { invoke } from "../tools/framework/invoke.ts";
import { MAX_LIMIT } from "../tools/framework/parameters.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Command, EXIT, type Flags, type Invocation } from "./command.ts";
import type { Output } from "./output.ts";
import { COMMAND_LINE, flagOf } from "./wording.ts";

const SHORT_FLAGS: Record<string, string> = {
  project: "p",
  group: "g",
  ignore_case: "i",
  fixed_strings: "F",
  context_lines: "C",
  limit: "n",
  word: "w",
  multiline: "U",
  changed: "S",
};

export interface View<Shape extends z.ZodRawShape> {
  out: Output;
  args: Arguments<Shape>;
  flags: Flags;
  workspace: Workspace;
  /** Whether the work stopped part-way, so that no row does not mean that there is none. */
  isUnfinished: boolean;
  /** The absolute path of a file that a reply names. */
  pathOf(project: string, file: string): Promise<string>;
}

export interface ToolCommand<Shape extends z.ZodRawShape, Data> {
  tool: Tool<Shape, Data>;
  /** Parameters that may be given without their flags, in order. */
  positionals?: readonly (keyof Shape & string)[];
  /** The parameter that `-p` sets, if it is not called `project`. */
  projectParameter?: keyof Shape & string;
  /** Parameters that the command needs, though the tool can do without them in other calls. */
  requires?(flags: Flags, positionals: readonly string[]): string[];
  /** Flags of the command alone. */
  flags?: ArgsDef;
  examples: readonly string[];
  /** Changes the arguments before the call. */
  prepare?(args: Record<string, unknown>, flags: Flags): void;
  /** After `prepare`, changes the arguments whose meaning depends on what the workspace holds. */
  settle?(args: Record<string, unknown>, flags: Flags, workspace: Workspace, out: Output): Promise<void>;
  /** Changes the data before it is printed, as JSON or otherwise. */
  refine?(data: Data, flags: Flags): Data;
  /** Merges a page with the next. If it is set, every page is printed, except with `--json` or `--limit`. */
  join?(data: Data, next: Data): Data;
  /** Whether a reply is left at its first page, in spite of `join`. */
  staysPaged?(data: Data): boolean;
  /** Whether `--json` too gets every page, as when `refine` drops rows. */
  needsAllPages?(flags: Flags): boolean;
  /** Whether the reply found anything. If not, the exit code is 1. */
  found?(data: Data): boolean;
  present(data: Data, view: View<Shape>): void | Promise<void>;
}

/** The `join` of a list whose other fields are the same on every page. */
export const joinRows = <Data extends { rows: unknown[] }>(data: Data, next: Data): Data => ({
  ...next,
  rows: [...data.rows, ...next.rows],
});

/** A command whose flags, defaults, validation and errors all come from a tool's definition. */
export function toolCommand<Shape extends z.ZodRawShape, Data>(spec: ToolCommand<Shape, Data>): Command {
  return {
    args: { ...argsOf(spec), ...spec.flags, json: { type: "boolean", description: "Print the data as JSON" } },
    examples: spec.examples,
    run: (invocation) => runTool(spec, invocation),
  };
}

function argsOf<Shape extends z.ZodRawShape, Data>(spec: ToolCommand<Shape, Data>): ArgsDef {
  const { properties, required = [] } = spec.tool.inputSchema;
  const projectParameter = spec.projectParameter ?? "project";
  const positionals = (spec.positionals ?? []).map((name): [string, ArgDef] => [
    name.toUpperCase(),
    {
      type: "positional",
      description: properties[name]?.description,
      required: required.includes(name) && name !== projectParameter,
    },
  ]);
  const flags = Object.entries(properties).map(([name, parameter]): [string, ArgDef] =>
    name === projectParameter
      ? ["project", { type: "string", alias: "p", description: `${parameter.description}; . is the one you stand in` }]
      : [flagOf(name), flagFor(name, parameter)],
  );
  return Object.fromEntries([...positionals, ...flags]);
}

function flagFor(name: string, { type, description, items, enum: choices, default: fallback }: Parameter): ArgDef {
  const alias = SHORT_FLAGS[name];
  if (type === "boolean")
    return { type, alias, description: fallback ? `${description}, unless --${flagOf(name)}=false` : description };
  const valueHint = choices?.join("|") ?? (type === "integer" ? "n" : undefined);
  const details = type === "array" ? `${items?.enum ? `: ${items.enum.join(", ")}` : ""}; may be repeated` : "";
  return { type: "string", alias, valueHint, description: description + details, default: fallback?.toString() };
}

function argumentsFrom<Shape extends z.ZodRawShape, Data>(
  spec: ToolCommand<Shape, Data>,
  { flags, positionals }: Invocation,
): Record<string, unknown> {
  const { properties } = spec.tool.inputSchema;
  const required = spec.requires?.(flags, positionals) ?? spec.tool.inputSchema.required ?? [];
  const projectParameter = spec.projectParameter ?? "project";
  const args: Record<string, unknown> = {};
  for (const [name, { type }] of Object.entries(properties)) {
    const given = flags[name === projectParameter ? "project" : flagOf(name)];
    if (given !== undefined) args[name] = Array.isArray(given) && type !== "array" ? given.at(-1) : given;
  }
  let open: string[] = (spec.positionals ?? []).filter((name) => !(name in args));
  // If a required project is missing, it is the one in the current directory.
  if (required.includes(projectParameter) && !(projectParameter in args)) {
    if (
      positionals.length < open.filter((name) => required.includes(name)).length ||
      !open.includes(projectParameter)
    ) {
      args[projectParameter] = ".";
      open = open.filter((name) => name !== projectParameter);
    }
  }
  for (const [index, value] of positionals.entries()) {
    const name = open[index];
    if (name === undefined) throw new LensError(`Unexpected argument ${quoted(value)}: a flag already gave it.`);
    args[name] = value;
  }
  const project = args[projectParameter];
  if (typeof project === "string") args[projectParameter] = projectArgument(project);
  return args;
}

/** `.`, `..` and paths that start with them mean the project there. */
export function projectArgument(text: string): string {
  return /^\.\.?([\\/]|$)/.test(text) ? resolve(text) : text;
}

/** A lone argument that is a file here, or a folder here and no project, means that path in the project around it. */
async function takeLocalPath(
  given: Record<string, unknown>,
  { flags, positionals }: Invocation,
  workspace: Workspace,
): Promise<void> {
  const [typed] = positionals;
  if (typed === undefined || positionals.length > 1 || flags.project || flags["relative-path"]) return;
  const [, file = typed, lines = ""] = (!tryStat(resolve(typed)) && /^(.+?)(:\d[-:\d]*)$/.exec(typed)) || [];
  const stats = tryStat(resolve(file));
  const projectOf = (name: string) => workspace.registry.resolve(workspace.newJob(), name).catch(() => undefined);
  if (!stats || (stats.isDirectory() && basename(typed) === typed && (await projectOf(typed)))) return;
  // Only the parent folder is resolved: the name itself may be a link, which the gate must check.
  const path = join(realpathSync(dirname(resolve(file))), basename(resolve(file)));
  const project = await projectOf(stats.isDirectory() ? path : dirname(path));
  if (project)
    Object.assign(given, { project: project.path, relative_path: relativeTo(project.path, path) + lines || undefined });
}

async function runTool<Shape extends z.ZodRawShape, Data>(
  spec: ToolCommand<Shape, Data>,
  invocation: Invocation,
): Promise<number> {
  const { flags, out } = invocation;
  const given = argumentsFrom(spec, invocation);
  spec.prepare?.(given, flags);
  const workspace = await invocation.openWorkspace();
  if (spec.positionals?.[1] === "relative_path") await takeLocalPath(given, invocation, workspace);
  await spec.settle?.(given, flags, workspace, out);
  const first = await invoke(spec.tool, workspace, given, { wording: COMMAND_LINE });
  const notes = new Set(first.partial);
  const { isUnfinished } = first;
  let data = first.data;
  const wantsAll =
    (!flags.json && given.limit === undefined && !spec.staysPaged?.(data)) || spec.needsAllPages?.(flags);
  // Each page repeats the call, so the rest come in the largest pages there are.
  const pageSize = "limit" in spec.tool.inputSchema.properties ? { limit: MAX_LIMIT } : {};
  for (let cursor = nextCursorOf(data); cursor && spec.join && wantsAll; ) {
    const next = await invoke(spec.tool, workspace, { ...given, ...pageSize, cursor }, { wording: COMMAND_LINE });
    for (const note of next.partial) notes.add(note);
    data = spec.join(data, next.data);
    cursor = nextCursorOf(next.data);
  }
  data = spec.refine?.(data, flags) ?? data;
  if (flags.json) {
    out.json(data);
  } else {
    for (const note of isUnfinished ? first.partial.slice(0, 1) : []) {
      out.note(note);
      notes.delete(note);
    }
    await spec.present(data, { out, args: first.args, flags, workspace, isUnfinished, pathOf: pathFinder(workspace) });
    const cursor = nextCursorOf(data);
    if (cursor) notes.add(`there is more; add --cursor ${cursor}`);
    for (const note of notes) out.note(note);
  }
  if (spec.found?.(data) ?? true) return EXIT.found;
  return isUnfinished ? EXIT.error : EXIT.nothingFound;
}

function nextCursorOf(data: unknown): string | undefined {
  return (data as { next_cursor?: string }).next_cursor;
}

function pathFinder(workspace: Workspace): View<z.ZodRawShape>["pathOf"] {
  const paths = new Map<string, string>();
  return async (project, file) => {
    if (!paths.has(project)) paths.set(project, (await workspace.registry.resolve(workspace.newJob(), project)).path);
    return join(paths.get(project) as string, file);
  };
}
