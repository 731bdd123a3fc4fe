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
  private inputEnded = false;
  private line: Uint8Array[] = [];
  private lineBytes = 0;

  constructor(private readonly limits: Limits) {}

  async start(): Promise<void> {
    this.readInput().catch(() => this.ending.resolve());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    await this.write(message);
    if ("id" in message && !("method" in message)) this.settle(message.id);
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
    this.settle(undefined);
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
    let json: { id?: unknown } | null | undefined;
    let message: JSONRPCMessage;
    try {
      json = JSON.parse(text);
      message = parseJSONRPCMessage(json);
    } catch {
      if (json === undefined) return this.refuse(null, PARSE_ERROR, "The line is not valid JSON.");
      return this.refuse(json?.id, INVALID_REQUEST, "The line is not a JSON-RPC 2.0 message.");
    }
    dropNullArguments(message);
    if ("method" in message && "id" in message) this.unanswered.add(message.id);
    this.onmessage?.(message);
    if ("method" in message && message.method === "notifications/cancelled") this.settle(message.params?.requestId);
  }

  private refuse(id: unknown, code: number, message: string): Promise<void> {
    return this.write({
      jsonrpc: "2.0",
      id: typeof id === "string" || typeof id === "number" ? id : null,
      error: { code, message },
    });
  }

  private async write(message: object): Promise<void> {
    try {
      await Promise.all([this.stdout.write(`${JSON.stringify(message)}\n`), this.stdout.flush()]);
    } catch {
      this.ending.resolve(); // The pipe is closed: nobody is left to tell.
    }
  }

  private settle(id: unknown): void {
    this.unanswered.delete(id as RequestId);
    if (this.inputEnded && this.unanswered.size === 0) this.ending.resolve();
  }
}
