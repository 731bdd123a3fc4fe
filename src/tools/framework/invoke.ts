import type * as z from "zod";
import { LensError, reasonOf } from "../../base/errors.ts";
import { maskTokens } from "../../workspace/masking.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { parseArguments } from "./arguments.ts";
import type { Arguments, Tool } from "./define.ts";

export interface Reply<Shape extends z.ZodRawShape = z.ZodRawShape, Data = unknown> {
  /** The arguments after coercion and defaults. */
  args: Arguments<Shape>;
  /** What `call` and `--json` print; an object ends in `partial` when there is any. */
  data: Data;
  partial: string[];
  /** What MCP sends. */
  text(): string;
}

/** The one way into a tool, from every surface. It throws only `LensError`. */
export async function invoke<Shape extends z.ZodRawShape, Data>(
  tool: Tool<Shape, Data>,
  workspace: Workspace,
  rawArguments: unknown,
  signal?: AbortSignal,
): Promise<Reply<Shape, Data>> {
  const job = workspace.newJob(signal);
  try {
    const args = parseArguments(tool, rawArguments);
    const result = cleaned(await tool.run({ workspace, job }, args));
    const partial = cleaned(job.partial);
    const data = partial.length > 0 && typeof result === "object" ? { ...result, partial } : result;
    const text = (): string =>
      tool.render
        ? [tool.render(result, args), ...partial.map((note) => `partial: ${note}`)].join("\n")
        : JSON.stringify(data);
    return { args, data, partial, text: () => text().toWellFormed() };
  } catch (error) {
    throw new LensError(cleaned(messageOf(error)), { cause: error });
  }
}

/** One sentence for any failure, with no stack trace. */
export function messageOf(error: unknown): string {
  if (error instanceof LensError) return error.message;
  return `Unexpected failure: ${reasonOf(error)}. Try again, and report it if it persists.`;
}

/** Engines mask a text before they cut it. This last pass covers whatever else a repository put into a reply. */
function cleaned<Value>(value: Value): Value {
  if (typeof value === "string") return maskTokens(value).toWellFormed() as Value;
  if (Array.isArray(value)) return value.map(cleaned) as Value;
  if (value === null || typeof value !== "object") return value;
  const entries = Object.entries(value).filter(([, field]) => field !== undefined);
  return Object.fromEntries(entries.map(([key, field]) => [cleaned(key), cleaned(field)])) as Value;
}
