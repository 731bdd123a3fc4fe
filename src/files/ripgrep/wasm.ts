import { startWorker } from "../../base/embedded.ts";
import type { Engine, Invocation, Outcome } from "./engine.ts";

export interface WasmRequest extends Pick<Invocation, "args" | "input"> {
  /** Set to 1 to stop the run. The worker cannot take a message while ripgrep holds its thread. */
  stop: Int32Array;
}

export type WasmReply = { output: Uint8Array } | { outcome: Outcome };

/** The embedded ripgrep. It blocks the thread it runs on, so each run has a worker to itself. */
export class WasmEngine implements Engine {
  readonly kind = "wasm";
  private readonly workers = new Set<Worker>();
  private readonly idle = new Map<Worker, Timer>();

  constructor(private readonly idleMs: number) {}

  run({ args, input, signal, onOutput }: Invocation): Promise<Outcome> {
    const worker = this.takeWorker();
    const stop = new Int32Array(new SharedArrayBuffer(4));
    const requestStop = (): void => void Atomics.store(stop, 0, 1);
    signal.addEventListener("abort", requestStop);
    if (signal.aborted) requestStop();
    return new Promise<Outcome>((resolve, reject) => {
      const fail = (error: unknown): void => {
        requestStop();
        this.retire(worker);
        reject(error);
      };
      worker.onerror = (event) => fail(new Error(`the embedded ripgrep failed: ${event.message}`));
      worker.onmessage = ({ data }: MessageEvent<WasmReply>) => {
        if ("outcome" in data) {
          this.idle.set(worker, setTimeout(() => this.retire(worker), this.idleMs).unref());
          return resolve(data.outcome);
        }
        try {
          if (!signal.aborted) onOutput(Buffer.from(data.output));
        } catch (error) {
          fail(error);
        }
      };
      worker.postMessage({ args, input, stop } satisfies WasmRequest);
    }).finally(() => signal.removeEventListener("abort", requestStop));
  }

  close(): void {
    for (const worker of this.workers) this.retire(worker);
  }

  private takeWorker(): Worker {
    for (const [worker, timer] of this.idle) {
      clearTimeout(timer);
      this.idle.delete(worker);
      return worker;
    }
    const worker = startWorker("files/ripgrep/wasm");
    this.workers.add(worker);
    return worker;
  }

  private retire(worker: Worker): void {
    clearTimeout(this.idle.get(worker));
    this.idle.delete(worker);
    this.workers.delete(worker);
    worker.onmessage = null;
    worker.terminate();
  }
}
