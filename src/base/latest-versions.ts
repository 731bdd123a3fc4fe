import { Lru } from "./lru.ts";

/** A cache with one version for each key. Keyed by version, it would fill up with every old state of an edited file. */
export class LatestVersions<Value> {
  private readonly entries: Lru<string, { version: string; value: Value }>;

  constructor(capacity: number) {
    this.entries = new Lru(capacity);
  }

  get(key: string, version: string): Value | undefined {
    const entry = this.entries.get(key);
    return entry?.version === version ? entry.value : undefined;
  }

  set(key: string, version: string, value: Value, weight: number): void {
    this.entries.set(key, { version, value }, weight);
  }
}
