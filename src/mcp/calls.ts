import { type CallToolResult, INVALID_PARAMS, ProtocolError } from "@modelcontextprotocol/server";
import { LensError } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import { registeredTool, TOOLS } from "../tools/catalog.ts";
import { invoke, messageOf } from "../tools/framework/invoke.ts";
import { maskTokens } from "../workspace/masking.ts";
import type { Selections } from "../workspace/selections.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface ServeOptions {
  audit: boolean;
  isLean: boolean;
}

/** Arguments that say what was reached. Queries, names and content may hold anything, so they are never logged. */
const AUDITED_ARGUMENTS = ["project", "group", "scope", "relative_path", "path", "path_prefix", "action"];
const AUDIT_POLL_MS = 10;

/** Runs a server's tool calls, whichever connection they come by: bounds how many at once, and audits them. */
export class Calls {
  private running = 0;
  private unwrittenLines = 0;

  constructor(
    readonly workspace: Workspace,
    readonly options: ServeOptions,
  ) {}

  async run(
    name: string,
    args: Record<string, unknown> | undefined,
    signal: AbortSignal,
    connection?: Selections,
  ): Promise<CallToolResult> {
    const caller = { signal, connection, isLean: this.options.isLean, isText: true };
    const { text, ok } = await this.admit(name, args, async () =>
      (await invoke(registeredTool(this.workspace.config, name), this.workspace, args, caller)).text(),
    );
    if (!TOOLS.some((tool) => tool.name === name)) throw new ProtocolError(INVALID_PARAMS, text);
    return { content: [{ type: "text", text }], ...(!ok && { isError: true }) };
  }

  /** Counts and audits any work done for a client. A failure comes back as its sentence. */
  async admit(
    name: string,
    args: Record<string, unknown> | undefined,
    work: () => Promise<string>,
  ): Promise<{ text: string; ok: boolean }> {
    const { config } = this.workspace;
    const started = performance.now();
    let text: string;
    let ok = false;
    this.running++;
    try {
      if (this.running > config.limits.concurrent_calls) {
        throw new LensError(
          `The server is busy with its limit of ${config.limits.concurrent_calls} calls; try again shortly.`,
        );
      }
      text = await work();
      ok = true;
    } catch (error) {
      text = messageOf(error);
    } finally {
      this.running--;
    }
    this.audit(name, args, { ok, ms: Math.round(performance.now() - started), bytes: Buffer.byteLength(text) });
    return { text, ok };
  }

  /** Awaited before exiting, which would lose the lines of calls just cancelled, and those a slow reader has yet to take. */
  async finishAudit(): Promise<void> {
    const deadline = performance.now() + this.workspace.config.limits.shutdown_ms;
    while (this.options.audit && this.running + this.unwrittenLines > 0 && performance.now() < deadline) {
      await Bun.sleep(AUDIT_POLL_MS);
    }
  }

  /** One JSON line on stderr. */
  private audit(
    tool: string,
    args: Record<string, unknown> | undefined,
    outcome: { ok: boolean; ms: number; bytes: number },
  ): void {
    if (!this.options.audit) return;
    const given: Record<string, unknown> = { ...args, project: tool === "project_info" ? args?.name : args?.project };
    const logged = (text: string): string => clip(maskTokens(text), 300);
    // A number or a boolean is taken as its text, so it can name a project or a file too.
    const reached = AUDITED_ARGUMENTS.flatMap((name) =>
      ["string", "number", "boolean"].includes(typeof given[name]) ? [[name, logged(String(given[name]))]] : [],
    );
    const entry = { time: new Date().toISOString(), tool: logged(tool), ...Object.fromEntries(reached), ...outcome };
    this.unwrittenLines++;
    process.stderr.write(`${JSON.stringify(entry)}\n`, () => this.unwrittenLines--);
  }
}
