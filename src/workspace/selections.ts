import { LensError } from "../base/errors.ts";

/** The latest time that a `Date` can hold. */
const LAST_DATE_MS = 8.64e15;

/** The projects that one caller has selected under `access: "select"`, each until its time is up. */
export class Selections {
  private constructor(
    /** Alias to the time it expires. */
    private readonly expiries: Map<string, number>,
    /** Set when the caller carries the selections, as a signed grant. */
    private readonly signingKey?: string,
  ) {}

  /** Kept by the server, for as long as a connection lasts. */
  static ofConnection(): Selections {
    return new Selections(new Map());
  }

  /** Read from a grant that any instance with the same key made; empty without one. */
  static ofGrant(grant: string | undefined, signingKey: string): Selections {
    if (grant === undefined) return new Selections(new Map(), signingKey);
    const payload = grant.split(".")[0] as string;
    const [given, expected] = [Buffer.from(grant), Buffer.from(signed(payload, signingKey))];
    if (given.length !== expected.length || !crypto.timingSafeEqual(given, expected)) {
      throw new LensError('The grant is not valid; call access with action "select" and no grant for a new one.');
    }
    return new Selections(new Map(JSON.parse(Buffer.from(payload, "hex").toString())), signingKey);
  }

  /** Alias to expiry, without those that have expired. */
  get current(): Map<string, number> {
    return new Map([...this.expiries].filter(([, expiry]) => expiry > Date.now()));
  }

  /** What the caller passes on later calls; undefined when the server keeps the selections, or there are none. */
  get grant(): string | undefined {
    const { current, signingKey } = this;
    if (signingKey === undefined || current.size === 0) return undefined;
    return signed(Buffer.from(JSON.stringify([...current])).toString("hex"), signingKey);
  }

  select(alias: string, durationMs: number): void {
    this.expiries.set(alias, Math.min(Date.now() + durationMs, LAST_DATE_MS));
  }

  release(alias: string): void {
    this.expiries.delete(alias);
  }

  reset(): void {
    this.expiries.clear();
  }
}

/** Hex throughout, so that no grant can happen to look like a token and be masked. */
function signed(payload: string, key: string): string {
  return `${payload}.${new Bun.CryptoHasher("sha256", key).update(`grant\0${payload}`).digest("hex").slice(0, 32)}`;
}
