/** Grouping costs about as much as this many passes. */
const SCANS = 8;

/** Items by key, for where most lists are asked for a key or two, and so are not worth grouping whole. */
export class Groups<Key, Item> {
  private groups = new Map<Key, readonly Item[]>();
  private isWhole = false;

  constructor(
    private readonly items: readonly Item[],
    private readonly keyOf: (item: Item) => Key,
  ) {}

  get(key: Key): readonly Item[] {
    const { items, keyOf } = this;
    if (!this.isWhole && this.groups.size < SCANS)
      return this.groups.getOrInsertComputed(key, () => items.filter((item) => keyOf(item) === key));
    if (!this.isWhole && !this.groups.has(key)) [this.groups, this.isWhole] = [Map.groupBy(items, keyOf), true];
    return this.groups.get(key) ?? [];
  }
}
