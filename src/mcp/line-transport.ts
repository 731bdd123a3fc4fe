import {
  INVALID_REQUEST,
  type JSONRPCMessage,
  PARSE_ERROR,
  parseJSONRPCMessage,
  type Transport,
} from "@modelcontextprotocol/server";
import type { Limits } from "../base/limits.ts";
import { dropNullArguments } from "./null-arguments.ts";

type RequestId = string | number;

interface Batch {
  /** Its unanswered requests, plus one while it is being read. */
  open: number;
  replies: object[];
}

/** The one revision of the protocol that has batches. */
const BATCHING_VERSION = "2025-03-26";
const LF = 0x0a;
const LEADING_ID = /^\{[^{]*"id":\s*(0|[1-9]\d*|"[\w-]*")/;
const TRAILING_ID = /"id":\s*(0|[1-9]\d*|"[\w-]*")[^{}]*\}$/;

/**
 * JSON-RPC, one message a line, on stdin and stdout. Unlike the SDK's transport, it answers a malformed or oversized
 * line and carries on, and it finishes the requests it has read when stdin closes.
 */
export class LineTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  private readonly ending = Promise.withResolvers<void>();
  /** Settles when the client has gone. */
  readonly ended = this.ending.promise;
  private readonly unanswered = new Set<RequestId>();
  private readonly stdout = Bun.stdout.writer();
  /** The batch that each unanswered request came in. */
  private readonly batches = new Map<RequestId, Batch>();
  private takesBatches = true;
  private inputEnded = false;
  private line: Uint8Array[] = [];
  private lineBytes = 0;

  constructor(private readonly limits: Limits) {}

  async start(): Promise<void> {
    this.readInput().catch(() => this.ending.resolve());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!("id" in message) || "method" in message) return this.write(message);
    if ("result" in message && typeof message.result.protocolVersion === "string")
      this.takesBatches = message.result.protocolVersion === BATCHING_VERSION;
    const batch = this.batches.get(message.id as RequestId);
    if (batch) batch.replies.push(message);
    else await this.write(message);
    await this.settle(message.id);
  }

  async close(): Promise<void> {
    this.ending.resolve();
    this.onclose?.();
  }

  private async readInput(): Promise<void> {
    for await (const chunk of Bun.stdin.stream()) {
      let start = 0;
      for (let end = chunk.indexOf(LF); end >= 0; end = chunk.indexOf(LF, start)) {
        this.append(chunk.subarray(start, end));
        await this.finishLine();
        start = end + 1;
      }
      this.append(chunk.slice(start));
    }
    await this.finishLine();
    this.inputEnded = true;
    setTimeout(this.ending.resolve, this.limits.shutdown_ms);
    await this.settle(undefined);
  }

  private append(bytes: Uint8Array): void {
    this.lineBytes += bytes.length;
    // Of an oversized message only the two ends are kept, since one of them has its id.
    if (this.lineBytes > this.limits.request_bytes)
      this.line = [...this.line.slice(0, 1), ...this.line.slice(1).slice(-1)];
    if (bytes.length > 0) this.line.push(bytes);
  }

  private async finishLine(): Promise<void> {
    const text = Buffer.concat(this.line).toString().trim();
    const tooLarge = this.lineBytes > this.limits.request_bytes;
    this.line = [];
    this.lineBytes = 0;
    if (tooLarge) {
      const id = (LEADING_ID.exec(text) ?? TRAILING_ID.exec(text.slice(-200)))?.[1];
      return this.refuse(
        id && JSON.parse(id),
        INVALID_REQUEST,
        `The message is over ${this.limits.request_bytes} bytes; send less.`,
      );
    }
    if (text !== "") await this.receive(text);
  }

  private async receive(text: string): Promise<void> {
    let json: unknown;
    try {
      json = JSON.parse(text);
    } catch {
      return this.refuse(null, PARSE_ERROR, "The line is not valid JSON.");
    }
    if (!Array.isArray(json) || json.length === 0 || !this.takesBatches) return this.dispatch(json);
    const batch: Batch = { open: 1, replies: [] };
    for (const member of json) await this.dispatch(member, batch);
    await this.leave(batch);
  }

  private async dispatch(json: unknown, batch?: Batch): Promise<void> {
    let message: JSONRPCMessage;
    try {
      message = parseJSONRPCMessage(json);
    } catch {
      return this.refuse(
        (json as { id?: unknown } | null)?.id,
        INVALID_REQUEST,
        "The line is not a JSON-RPC 2.0 message.",
        batch,
      );
    }
    dropNullArguments(message);
    if ("method" in message && "id" in message) {
      this.unanswered.add(message.id);
      if (batch && !this.batches.has(message.id)) {
        this.batches.set(message.id, batch);
        batch.open++;
      }
    }
    this.onmessage?.(message);
    if ("method" in message && message.method === "notifications/cancelled")
      await this.settle(message.params?.requestId);
  }

  private async leave(batch: Batch): Promise<void> {
    if (--batch.open === 0 && batch.replies.length > 0) await this.write(batch.replies);
  }

  private async refuse(id: unknown, code: number, message: string, batch?: Batch): Promise<void> {
    const reply = {
      jsonrpc: "2.0",
      id: typeof id === "string" || typeof id === "number" ? id : null,
      error: { code, message },
    };
    if (batch) batch.replies.push(reply);
    else await this.write(reply);
  }

  private async write(message: object): Promise<void> {
    try {
      await Promise.all([this.stdout.write(`${JSON.stringify(message)}\n`), this.stdout.flush()]);
    } catch {
      this.ending.resolve(); // The pipe is closed: nobody is left to tell.
    }
  }

  private async settle(id: unknown): Promise<void> {
    const batch = this.batches.get(id as RequestId);
    this.batches.delete(id as RequestId);
    if (batch) await this.leave(batch);
    this.unanswered.delete(id as RequestId);
    if (this.inputEnded && this.unanswered.size === 0) this.ending.resolve();
  }
}
