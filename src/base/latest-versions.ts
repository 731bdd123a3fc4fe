import { Lru } from "./lru.ts";

/** A cache that keeps only each key's latest version, so that old states of an edited file do not fill it. */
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
