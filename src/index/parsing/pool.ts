import { availableParallelism } from "node:os";
import { startWorker } from "../../base/embedded.ts";
import type { Limits } from "../../base/limits.ts";
import { languageOf } from "../../languages/index.ts";
import { runtimeModule } from "../../syntax/runtime-module.ts";
import type { Shape } from "../../syntax/shapes.ts";

export interface Request {
  path: string;
  bytes: Uint8Array;
  deadlineMs: number;
  /** The name of an analysis to run. Without one, the file is digested into a packed `Content`. */
  analysis?: string;
  /** The config's, which a thread cannot read for itself. */
  languages: Record<string, string>;
  /** Gives a file in no language the outline of its format. The result is not for the index. */
  withOutline?: boolean;
  /** A pattern to match. The result is its packed `ShapeHits`. */
  shape?: Shape;
  /** Also makes the analyses that graphs need, from the same tree. */
  withAnalyses?: boolean;
}

export type Outcome =
  | { packed: Uint8Array; postings?: Uint8Array; analyses?: [name: string, packed: Uint8Array][]; failure?: undefined }
  | {
      failure: "too slow" | "parser failed";
      reason?: string;
      /** The processor time that passed meanwhile, which on a starved machine is far less than the deadline. */
      cpuMs?: number;
    };

interface Task {
  request: Request;
  settle(outcome: Outcome): void;
  retried: boolean;
}

interface Thread {
  worker: Worker;
  /** Oldest first. */
  tasks: Task[];
  bytesTaken: number;
  filesTaken: number;
  /** The processor time of this process when the thread began its oldest task. */
  cpuAtStart: number;
  /** It takes no more requests, and ends with the one it is on. */
  isStalled: boolean;
  /** Ends the worker: for a hang while it has tasks, and for idleness when it has none. */
  timer?: Timer;
}

/** Requests sent ahead, so that a worker never waits for the main thread. */
const TASKS_PER_THREAD = 6;
/** Each thread compiles its grammars and its code anew. That pays for few files only if spare cores do the compiling. */
const FILES_PER_THREAD = availableParallelism() > 2 ? 80 : 250;
/** After this long on one file, the requests behind it go to another thread. */
const STALL_MS = 1500;
/** Wasm memory never shrinks, so a worker is replaced after this much source. */
const RECYCLE_BYTES = 64 * 1024 * 1024;
/** A parse takes up to a hundred times its source in memory, so background work keeps no more than this under way. */
const BACKGROUND_BYTES = 2 * 1024 * 1024;
/** A thread gets this long beyond a file's deadline, for starting up and loading a grammar on a busy machine. */
const HANG_GRACE_MS = 1500;
/**
 * Ending a worker takes effect only when it next runs JavaScript, so one that loops inside wasm spins on until the
 * process ends. A path that has cost this many such threads is not parsed again, whatever it then holds.
 */
const MAX_STUCK_PER_PATH = 2;
const CLOSED: Outcome = { failure: "parser failed", reason: "the process is ending" };

/** Parser threads, started when needed, and replaced when they hang, crash, grow or idle. */
export class ParserPool {
  readonly maxThreads: number;
  private readonly limits: Limits;
  private readonly languages: Record<string, string>;
  private readonly threads = new Set<Thread>();
  private readonly waiting = { urgent: [] as Task[], background: [] as Task[] };
  /** Threads that were given up and have not ended, with the path that each was on. */
  private readonly stuck = new Map<Thread, string>();
  private closed = false;

  constructor(
    { config }: { config: { limits: Limits; settings?: { languages: Record<string, string> } } },
    private readonly spawn: () => Worker = () => startWorker("index/parsing/parse"),
  ) {
    this.limits = config.limits;
    this.languages = config.settings?.languages ?? {};
    this.maxThreads = Math.max(1, Math.min(this.limits.index_workers, availableParallelism()));
  }

  /** How many requests to keep open for these files. That also sets how many threads they get. */
  concurrencyFor(paths: readonly string[]): number {
    // Many small projects in a row are as much work as one large one.
    const done = [...this.threads].reduce((sum, { filesTaken }) => sum + filesTaken, 0);
    const worthwhile = Math.ceil((done + paths.filter((path) => languageOf(path)?.grammar).length) / FILES_PER_THREAD);
    return Math.min(this.maxThreads, Math.max(1, worthwhile, this.threads.size)) * TASKS_PER_THREAD;
  }

  get stuckCount(): number {
    return this.stuck.size;
  }

  get threadCount(): number {
    return this.threads.size;
  }

  /** Never rejects: a file that cannot be parsed is an outcome. */
  run(
    request: Omit<Request, "deadlineMs" | "languages">,
    priority: "urgent" | "background" = "urgent",
  ): Promise<Outcome> {
    if (this.closed) return Promise.resolve(CLOSED);
    const stuckOnIt = [...this.stuck.values()].filter((path) => path === request.path).length;
    if (stuckOnIt >= MAX_STUCK_PER_PATH) return Promise.resolve({ failure: "too slow", cpuMs: 0 });
    return new Promise((settle) => {
      this.waiting[priority].push({
        request: { ...request, deadlineMs: this.limits.parse_ms, languages: this.languages },
        settle,
        retried: false,
      });
      this.dispatch();
    });
  }

  /** Makes a waiting background request urgent, as a call now needs its result. */
  promote(bytes: Uint8Array): void {
    const { urgent, background } = this.waiting;
    const at = background.findIndex(({ request }) => request.bytes === bytes);
    if (at < 0) return;
    urgent.push(...background.splice(at, 1));
    this.dispatch();
  }

  endIdleThreads(): void {
    for (const thread of this.threads) if (thread.tasks.length === 0) this.end(thread);
  }

  close(): void {
    this.closed = true;
    for (const thread of this.threads) this.end(thread);
    for (const queue of Object.values(this.waiting)) for (const task of queue.splice(0)) task.settle(CLOSED);
  }

  private dispatch(): void {
    const { urgent, background } = this.waiting;
    while (urgent.length > 0 || (background[0] && this.hasMemoryFor(background[0]))) {
      const thread = this.threadWithRoom(urgent.length + background.length);
      if (!thread) return;
      const task = (urgent.shift() ?? background.shift()) as Task;
      thread.bytesTaken += task.request.bytes.length;
      thread.filesTaken++;
      thread.worker.postMessage(task.request);
      if (thread.tasks.push(task) === 1) this.watch(thread);
    }
  }

  private hasMemoryFor({ request }: Task): boolean {
    let underWay = 0;
    for (const { tasks } of this.threads) for (const task of tasks) underWay += task.request.bytes.length;
    return underWay === 0 || underWay + request.bytes.length <= BACKGROUND_BYTES;
  }

  /** A new thread must load its own grammars, so one is started only when a queue has formed. */
  private threadWithRoom(waiting: number): Thread | undefined {
    const running = [...this.threads].filter(({ isStalled }) => !isStalled);
    const [leastBusy] = running
      .filter(({ tasks, bytesTaken }) => tasks.length < TASKS_PER_THREAD && bytesTaken < RECYCLE_BYTES)
      .sort((a, b) => a.tasks.length - b.tasks.length);
    const isNeeded = running.length === 0 || waiting > TASKS_PER_THREAD / 2;
    const mayStart = running.length < this.maxThreads && this.threads.size <= this.maxThreads;
    return leastBusy ?? (isNeeded && mayStart ? this.start() : undefined);
  }

  private start(): Thread {
    const thread: Thread = {
      worker: this.spawn(),
      tasks: [],
      bytesTaken: 0,
      filesTaken: 0,
      cpuAtStart: 0,
      isStalled: false,
    };
    const fail = (reason: string): void => this.receive(thread, { failure: "parser failed", reason }, true);
    thread.worker.onmessage = ({ data }: MessageEvent<Outcome>) =>
      this.receive(thread, data, data.failure === "parser failed");
    thread.worker.onerror = ({ message }) => fail(message);
    thread.worker.addEventListener("close", () => {
      this.stuck.delete(thread);
      fail("its thread ended");
    });
    thread.worker.postMessage(runtimeModule());
    this.threads.add(thread);
    return thread;
  }

  /** After a crash the wasm heap cannot be trusted, and an earlier file may be to blame: a new thread tries once more. */
  private receive(thread: Thread, outcome: Outcome, isBroken: boolean): void {
    if (!this.threads.has(thread)) return;
    const [task] = thread.tasks;
    if (task && outcome.failure === "parser failed" && !task.retried) task.retried = true;
    else thread.tasks.shift()?.settle(outcome.failure ? { ...outcome, cpuMs: cpuMs() - thread.cpuAtStart } : outcome);
    const needsRecycling = thread.tasks.length === 0 && thread.bytesTaken >= RECYCLE_BYTES;
    if (isBroken || needsRecycling || thread.isStalled) this.end(thread);
    else this.watch(thread);
    this.dispatch();
  }

  private watch(thread: Thread): void {
    clearTimeout(thread.timer);
    thread.cpuAtStart = cpuMs();
    thread.timer =
      thread.tasks.length > 0
        ? setTimeout(() => this.stall(thread), STALL_MS)
        : setTimeout(() => this.end(thread), this.limits.idle_ms).unref();
  }

  /** The parser stops itself at the deadline, but a grammar's scanner can loop without ever letting it. */
  private stall(thread: Thread, waitedMs: number = STALL_MS): void {
    const leftMs = this.limits.parse_ms + STALL_MS + HANG_GRACE_MS - waitedMs;
    // A thread that is slow for want of a processor would only be slowed further by a second one.
    if (leftMs >= 2 * STALL_MS && cpuMs() - thread.cpuAtStart < STALL_MS / 2) {
      thread.timer = setTimeout(() => this.stall(thread, waitedMs + STALL_MS), STALL_MS);
      return;
    }
    thread.isStalled = true;
    thread.timer = setTimeout(() => this.giveUp(thread), leftMs);
    this.waiting.urgent.unshift(...thread.tasks.splice(1));
    this.dispatch();
  }

  private giveUp(thread: Thread): void {
    this.stuck.set(thread, (thread.tasks[0] as Task).request.path);
    this.receive(thread, { failure: "too slow" }, true);
  }

  private end(thread: Thread): void {
    clearTimeout(thread.timer);
    this.threads.delete(thread);
    thread.worker.terminate();
    this.waiting.urgent.unshift(...thread.tasks);
  }
}

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}
