import { tick } from "./clock.ts";
import { LensError } from "./errors.ts";
import { DEFAULT_LIMITS, type Limits } from "./limits.ts";
import { type Cause, Omissions } from "./omissions.ts";
import { type Observer, StatCache } from "./stat-cache.ts";

const SLICE_MS = 8;
/** The rest of `call_ms` is for making a reply out of what was found. */
const WORKING_SHARE = 0.9;

/** One call's limits, cancellation, view of the disk and record of what it left out. Engines take it as their first argument. */
export class Job {
  /** The projects that the caller has selected, which under `access: "select"` are the only ones it may read. */
  selected: ReadonlySet<string> = new Set();
  /** Whatever the call reads from the disk is at least as new as this `tick`. */
  readonly began = tick();
  readonly disk = new StatCache();
  /** The installed packages that the call was asked about, as `name@version`. */
  readonly packages = new Set<string>();
  private readonly memos = new Map<object, Map<string, unknown>>();
  private readonly omissions = new Omissions();
  private started = performance.now();
  private sliceStarted = this.started;
  /** Shared by the job's concurrent tasks. With a pause each, they would take a slice each before any other call had its turn. */
  private pause: Promise<void> | undefined;

  constructor(
    readonly limits: Limits = DEFAULT_LIMITS,
    readonly signal: AbortSignal = new AbortController().signal,
  ) {}

  /** The same call, but `observer` learns what its results depend on. */
  observedBy(observer: Observer): Job {
    return Object.assign(Object.create(this), { disk: this.disk.observedBy(observer) });
  }

  /** What `make` gives, worked out once in this call for each owner and key. */
  once<Value>(owner: object, key: string, make: () => Value): Value {
    return this.memos.getOrInsertComputed(owner, () => new Map()).getOrInsertComputed(key, make) as Value;
  }

  hasDone(owner: object, key: string): boolean {
    return this.memos.get(owner)?.has(key) ?? false;
  }

  /** Records, as a sentence for the reply's `partial`, something that was skipped or could not be decided. */
  omit(sentence: string, cause?: Cause): void {
    this.disk.observer?.distrust();
    this.omissions.add(sentence, false, cause);
  }

  /** `omit` for one file, as in "was skipped (generated)". Files of which the same is said share one sentence. */
  omitFile({ project, path }: { project: { label: string }; path: string }, predicate: string): void {
    const subject = `${project.label}: ${path}`;
    this.omit(`${subject} ${predicate}.`, { key: predicate, subject });
  }

  /** `omit` for work that stopped part-way. The reply then opens with it, and must not claim that nothing was found. */
  omitUnfinished(sentence: string, cause?: Cause): void {
    this.disk.observer?.distrust();
    this.omissions.add(sentence, true, cause);
  }

  get isUnfinished(): boolean {
    return this.omissions.isUnfinished;
  }

  get partial(): string[] {
    return this.omissions.sentences;
  }

  /** Time left before the call should answer with what it has. */
  get remainingMs(): number {
    return Math.max(0, this.limits.call_ms * WORKING_SHARE - (performance.now() - this.started));
  }

  get overdue(): boolean {
    return this.remainingMs === 0;
  }

  /** Past `overdue`, a call may still read what it has found, but only until halfway to its limit. */
  get isOutOfGrace(): boolean {
    return performance.now() - this.started > (this.limits.call_ms * (1 + WORKING_SHARE)) / 2;
  }

  /** Where one stage of a call stops, so that the next has time too. */
  get isHalfSpent(): boolean {
    return performance.now() - this.started > this.limits.call_ms / 2;
  }

  /** Stops the clock while a call repeats work that an earlier one did, to find its cursor's place. */
  async untimed(work: () => Promise<void>): Promise<void> {
    const spent = performance.now() - this.started;
    this.started = Infinity;
    try {
      await work();
    } finally {
      this.started = performance.now() - spent;
    }
  }

  throwIfCancelled(): void {
    if (this.signal.aborted) throw new LensError("The call was cancelled.");
  }

  /** Awaited inside long synchronous loops, so that other calls and cancellations get their turn. */
  async yieldIfDue(): Promise<void> {
    if (performance.now() - this.sliceStarted >= SLICE_MS) {
      this.pause ??= this.takePause();
      await this.pause;
    }
    this.throwIfCancelled();
  }

  private async takePause(): Promise<void> {
    await new Promise((resume) => setImmediate(resume));
    this.sliceStarted = performance.now();
    this.pause = undefined;
  }
}
