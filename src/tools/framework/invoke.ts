import type * as z from "zod";
import { isMissing, LensError, NotFoundError, reasonOf } from "../../base/errors.ts";
import { storedSecret } from "../../base/stored-secret.ts";
import type { Config } from "../../workspace/config.ts";
import { pathHider } from "../../workspace/lockdown.ts";
import { maskTokens } from "../../workspace/masking.ts";
import { Selections } from "../../workspace/selections.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { parseArguments } from "./arguments.ts";
import type { Arguments, Tool } from "./define.ts";
import { spelled, type Wording } from "./wording.ts";

export interface Caller {
  signal?: AbortSignal;
  /** Keeps a client's selections between calls. */
  connection?: Selections;
  /** Applies each tool's lean defaults. */
  isLean?: boolean;
  isText?: boolean;
  /** The surface's names for the tools and parameters that an error or `partial` advises. */
  wording?: Wording;
}

export interface Reply<Shape extends z.ZodRawShape = z.ZodRawShape, Data = unknown> {
  /** The arguments after coercion and defaults. */
  args: Arguments<Shape>;
  /** The reply's data, which `call` and `--json` print. An object ends in `partial` when something was left out. */
  data: Data;
  /** In the caller's wording. The data's own `partial` is the same on every surface. */
  partial: string[];
  /** Whether the work stopped part-way, which the first sentence of `partial` then says. */
  isUnfinished: boolean;
  /** The reply's text, which MCP sends. */
  text(): string;
}

/**
 * The one way into a tool, from every surface. It throws only `LensError`. Under `access: "select"`, a caller with no
 * `connection` to keep its selections passes them as a `grant` argument.
 */
export async function invoke<Shape extends z.ZodRawShape, Data>(
  tool: Tool<Shape, Data>,
  workspace: Workspace,
  rawArguments: unknown,
  { signal, connection, isLean, isText, wording }: Caller = {},
): Promise<Reply<Shape, Data>> {
  const { config } = workspace;
  const job = workspace.newJob(signal);
  const hidePaths = config.access === "all" ? undefined : pathHider(config);
  // Engines mask a text before they cut it. This last pass covers whatever else a repository put into a reply.
  const clean = (text: string): string => maskTokens(hidePaths?.(text) ?? text).toWellFormed();
  workspace.callPriority.take(job);
  try {
    const { selections, given } = takeGrant(config, rawArguments, connection);
    job.selected = new Set(selections.current.keys());
    const { args, names } = parseArguments(tool, given, isLean);
    const raw = await tool.run({ workspace, job, selections, given: names, isText }, args);
    // Paths are not hidden in a file's raw text, because a client that writes the text back would change the file.
    const result = typeof raw === "string" ? (maskTokens(raw).toWellFormed() as Data) : mapStrings(raw, clean);
    const notes = job.partial.map(clean);
    const partial = await spelledAll(notes);
    const data = partial.length > 0 && typeof result === "object" ? { ...result, partial } : result;
    const { isUnfinished } = job;
    const text = (): string => {
      const body = tool.render?.(result, args, isUnfinished);
      if (body === undefined) return JSON.stringify(data);
      // A file's raw text stays as it is.
      const packages = typeof result === "string" ? [] : [...job.packages].map((release) => `[${clean(release)}]`);
      return withPartial([body, ...packages].join("\n"), partial, isUnfinished);
    };
    return { args, data, partial: await spelledAll(notes, wording), isUnfinished, text: () => text().toWellFormed() };
  } catch (error) {
    const sentence = error instanceof NotFoundError && job.isUnfinished ? job.partial.join(" ") : messageOf(error);
    const [message] = await spelledAll([clean(sentence)], wording);
    throw new LensError(message, { cause: error });
  } finally {
    workspace.callPriority.release(job);
  }
}

/** A command loads only its own tool, so the catalog is loaded only for a sentence that may name another. */
async function spelledAll(sentences: string[], wording?: Wording): Promise<string[]> {
  if (!sentences.some((sentence) => sentence.includes("`"))) return sentences;
  const { TOOLS } = await import("../catalog.ts");
  return sentences.map((sentence) => spelled(sentence, TOOLS, wording));
}

/** The notice of unfinished work goes before the rows, and the other sentences after them. */
function withPartial(body: string, partial: string[], isUnfinished: boolean): string {
  const notes = partial.map((note) => `partial: ${note}`);
  return (isUnfinished ? [partial[0], body, ...notes.slice(1)].filter(Boolean) : [body, ...notes]).join("\n");
}

function takeGrant(config: Config, raw: unknown, connection?: Selections): { selections: Selections; given: unknown } {
  if (connection || config.access !== "select")
    return { selections: connection ?? Selections.ofConnection(), given: raw };
  const { grant, ...given } = (raw ?? {}) as { grant?: unknown };
  // Grants are signed with the HTTP token, which instances behind a load balancer share, or else a local secret.
  const key = config.httpToken ?? storedSecret(config.dataDir, "grant-key");
  return { selections: Selections.ofGrant(grant ? String(grant) : undefined, key), given };
}

/** One sentence for any failure, with no stack trace. */
export function messageOf(error: unknown): string {
  if (error instanceof LensError) return error.message;
  if (isMissing(error)) return "A file or folder was removed while the call was reading it; call again.";
  return `Unexpected failure: ${reasonOf(error)}. Try again, and report it if it persists.`;
}

function mapStrings<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === "string") return change(value) as Value;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as Value;
  if (value === null || typeof value !== "object") return value;
  const entries = Object.entries(value).filter(([, field]) => field !== undefined);
  return Object.fromEntries(entries.map(([key, field]) => [change(key), mapStrings(field, change)])) as Value;
}
