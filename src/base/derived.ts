export function sameItems(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

/** One value for each key, made again only when the objects it was made from are other objects. */
export class Derived<Value> {
  private readonly known = new Map<string, { inputs: readonly unknown[]; value: Value }>();

  get(key: string, inputs: readonly unknown[], make: () => Value): Value {
    const known = this.known.get(key);
    if (known && sameItems(known.inputs, inputs)) return known.value;
    const value = make();
    this.known.set(key, { inputs, value });
    return value;
  }
}
