// The stored form of a usage. A trace loads a million expressions to look at a few thousand, so they stay numbers until asked for.
import { type Expr, type ExprId, NONE, type Usage } from "../../languages/shared/usage-form.ts";

/** A field is a number, a string's index, or the length of the list that follows it. Its low bits say which. */
const FIELD = { number: 0, string: 1, list: 2, absent: 3, bits: 2, mask: 3 } as const;

export interface PackedUsage extends Omit<Usage, "exprs"> {
  strings: string[];
  /** For each expression, how many fields it has, and then those. */
  fields: number[];
  exprCount: number;
}

export interface LoadedUsage extends Omit<Usage, "exprs"> {
  exprs: ExprTable;
}

/** A chained hash table from a first operand to expressions. */
interface Lookup {
  fieldOf: Map<string, number>;
  first: Int32Array;
  next: Int32Array;
}

const stringField = (index: number): number => (index << FIELD.bits) | FIELD.string;

export function packUsage({ exprs, ...rest }: Usage): PackedUsage {
  const strings = new Map<string, number>();
  const fields: number[] = [];
  for (const expr of exprs) {
    fields.push(expr.length);
    for (const field of expr) {
      if (field === undefined) fields.push(FIELD.absent);
      else if (typeof field === "number") fields.push(field << FIELD.bits);
      else if (typeof field === "string") fields.push(stringField(strings.getOrInsert(field, strings.size)));
      else {
        fields.push((field.length << FIELD.bits) | FIELD.list);
        for (const item of field) fields.push(item);
      }
    }
  }
  return { ...rest, strings: [...strings.keys()], fields, exprCount: exprs.length };
}

export function loadUsage({ strings, fields, exprCount, ...rest }: PackedUsage): LoadedUsage {
  return { ...rest, exprs: new ExprTable(strings, new Int32Array(fields), exprCount) };
}

export class ExprTable {
  /** Where each expression's fields start. */
  private readonly starts: Int32Array;
  private lookup: Lookup | undefined;
  private readonly unpacked = new Map<ExprId, Expr>();

  constructor(
    private readonly strings: readonly string[],
    private readonly fields: Int32Array,
    readonly length: number,
  ) {
    this.starts = new Int32Array(length);
    for (let [id, at] = [0, 0]; id < length; id++) {
      this.starts[id] = at + 1;
      for (let left = fields[at++] as number; left > 0; left--) {
        const field = fields[at++] as number;
        if ((field & FIELD.mask) === FIELD.list) at += field >> FIELD.bits;
      }
    }
  }

  /** The same object every time, until `forgetUnpacked`. */
  at(id: ExprId): Expr | undefined {
    if (!(id >= 0 && id < this.length)) return undefined;
    return this.unpacked.get(id) ?? this.unpacked.getOrInsert(id, this.unpack(id));
  }

  /** `at`, without keeping it. */
  peek(id: ExprId): Expr | undefined {
    return id >= 0 && id < this.length ? this.unpack(id) : undefined;
  }

  forgetUnpacked(): void {
    this.unpacked.clear();
  }

  /** Every expression, keeping none. */
  *entries(): Generator<[ExprId, Expr]> {
    for (let id = 0; id < this.length; id++) yield [id, this.unpack(id)];
  }

  /** In order, the expressions that have this op and this first operand. */
  find(op: Expr[0], operand: string | number): ExprId[] {
    const { fields, starts } = this;
    this.lookup ??= this.makeLookup();
    const { fieldOf, first, next } = this.lookup;
    const wanted = typeof operand === "string" ? fieldOf.get(operand) : operand << FIELD.bits;
    const [found, opField] = [[] as ExprId[], fieldOf.get(op)];
    if (wanted === undefined || opField === undefined) return found;
    for (let id = first[this.bucketOf(wanted)] ?? NONE; id !== NONE; id = next[id] as ExprId) {
      const start = starts[id] as number;
      if (fields[start] === opField && fields[start + 1] === wanted) found.push(id);
    }
    return found;
  }

  private makeLookup(): Lookup {
    const [first, next] = [new Int32Array(this.length).fill(NONE), new Int32Array(this.length)];
    for (let id = this.length - 1; id >= 0; id--) {
      const bucket = this.bucketOf(this.fields[(this.starts[id] as number) + 1] as number);
      next[id] = first[bucket] as ExprId;
      first[bucket] = id;
    }
    return { fieldOf: new Map(this.strings.map((text, index) => [text, stringField(index)])), first, next };
  }

  private bucketOf(field: number): number {
    return (Math.imul(field, 0x9e3779b1) >>> 0) % this.length;
  }

  private unpack(id: ExprId): Expr {
    const { strings, fields } = this;
    const expr: unknown[] = [];
    let at = this.starts[id] as number;
    for (let left = fields[at - 1] as number; left > 0; left--) {
      const field = fields[at++] as number;
      const [kind, value] = [field & FIELD.mask, field >> FIELD.bits];
      if (kind === FIELD.list) {
        const list: number[] = [];
        while (list.length < value) list.push(fields[at++] as number);
        expr.push(list);
      } else expr.push(kind === FIELD.string ? strings[value] : kind === FIELD.number ? value : undefined);
    }
    return expr as Expr;
  }
}
