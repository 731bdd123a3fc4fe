// Unary gRPC calls over one HTTP/2 connection, which is made again whenever it was lost.
import { type ClientHttp2Session, connect, type IncomingHttpHeaders } from "node:http2";
import { unescape as percentDecoded } from "node:querystring";

/** A flag for compression, then the length of the message. */
const FRAME_HEADER = 5;
const MAX_REPLY_BYTES = 64 * 2 ** 20;

export class GrpcChannel {
  private session: ClientHttp2Session | undefined;
  private idleTimer: Timer | undefined;

  constructor(
    private readonly origin: string,
    private readonly metadata: Record<string, string>,
    private readonly idleMs: number,
  ) {}

  async call(path: string, request: Uint8Array, signal: AbortSignal): Promise<Uint8Array> {
    signal.throwIfAborted();
    const session = this.open();
    const stream = session.request({
      ":method": "POST",
      ":path": path,
      "content-type": "application/grpc",
      te: "trailers",
      ...this.metadata,
    });
    const { promise: ended, resolve, reject } = Promise.withResolvers<void>();
    const [headers, chunks] = [{} as IncomingHttpHeaders, [] as Buffer[]];
    let size = 0;
    const abandon = (): void => {
      reject(signal.reason);
      // A connection that has gone silent would hold up every later call too.
      if (signal.reason?.name === "TimeoutError") session.destroy();
    };
    signal.addEventListener("abort", abandon);
    stream.on("response", (received) => Object.assign(headers, received));
    stream.on("trailers", (received) => Object.assign(headers, received));
    stream.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_REPLY_BYTES) reject(new Error("its reply is too large"));
      else chunks.push(chunk);
    });
    stream.on("error", (error) => reject(error.cause ?? error));
    stream.on("close", resolve);
    stream.end(framed(request));
    try {
      await ended;
      return replyOf(headers, Buffer.concat(chunks));
    } finally {
      signal.removeEventListener("abort", abandon);
      stream.destroy();
    }
  }

  close(): void {
    clearTimeout(this.idleTimer);
    this.session?.destroy();
  }

  private open(): ClientHttp2Session {
    if (!this.session || this.session.closed || this.session.destroyed) {
      // Each call hears of a failure through its own stream.
      this.session = connect(this.origin).on("error", () => {});
    }
    const { session } = this;
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(() => session.close(), this.idleMs).unref();
    return session;
  }
}

export function framed(message: Uint8Array): Buffer {
  const header = Buffer.alloc(FRAME_HEADER);
  header.writeUInt32BE(message.length, 1);
  return Buffer.concat([header, message]);
}

function replyOf(headers: IncomingHttpHeaders, body: Buffer): Uint8Array {
  const status = headers["grpc-status"];
  if (status === undefined) throw new Error("the connection ended with no gRPC reply");
  if (status !== "0") throw new Error(percentDecoded(String(headers["grpc-message"] || `gRPC status ${status}`)));
  if (body.length < FRAME_HEADER || body[0] !== 0 || body.readUInt32BE(1) !== body.length - FRAME_HEADER)
    throw new Error("its reply is not one whole gRPC message");
  return body.subarray(FRAME_HEADER);
}
