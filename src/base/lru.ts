interface Node<Key, Value> {
  key: Key;
  value: Value;
  weight: number;
  newer: Node<Key, Value> | undefined;
  older: Node<Key, Value> | undefined;
}

/** A cache that drops what was used least recently once the weights of its values pass `capacity`. */
export class Lru<Key, Value> {
  private readonly nodes = new Map<Key, Node<Key, Value>>();
  private newest: Node<Key, Value> | undefined;
  private oldest: Node<Key, Value> | undefined;
  private weight = 0;

  constructor(readonly capacity: number) {}

  get(key: Key): Value | undefined {
    const node = this.nodes.get(key);
    if (node && node !== this.newest) {
      this.unlink(node);
      this.link(node);
    }
    return node?.value;
  }

  hasRoomFor(weight: number): boolean {
    return this.weight + weight <= this.capacity;
  }

  set(key: Key, value: Value, weight: number): void {
    this.delete(key);
    const node = { key, value, weight, newer: undefined, older: undefined };
    this.nodes.set(key, node);
    this.link(node);
    this.weight += weight;
    while (this.oldest && this.weight > this.capacity) this.remove(this.oldest);
  }

  delete(key: Key): void {
    const node = this.nodes.get(key);
    if (node) this.remove(node);
  }

  private remove(node: Node<Key, Value>): void {
    this.unlink(node);
    this.nodes.delete(node.key);
    this.weight -= node.weight;
  }

  private link(node: Node<Key, Value>): void {
    node.older = this.newest;
    node.newer = undefined;
    if (this.newest) this.newest.newer = node;
    this.newest = node;
    this.oldest ??= node;
  }

  private unlink({ newer, older }: Node<Key, Value>): void {
    if (newer) newer.older = older;
    else this.newest = older;
    if (older) older.newer = newer;
    else this.oldest = newer;
  }
}
