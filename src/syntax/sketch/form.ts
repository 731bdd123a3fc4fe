// A file's calls and assignments with the text that they build, in one form for all languages.

export type Term =
  /** Text. */
  | string
  /** Dotted, as in `settings.API_PREFIX`. */
  | { name: string }
  | { call: number }
  | { join: Term[] }
  | { either: Term[] }
  /** A list, a map or an object. */
  | { items: Item[] }
  /** A function that is written in place. */
  | { functionAt: number }
  | null;

export interface Item {
  label?: string;
  value: Term;
}

export interface Call {
  /** `[]` for indexing, `=` for setting a member, `{}` for an object that has a `url`, `<form>` for a form, and `case` for a `switch`'s text. */
  name: string;
  receiver?: Term;
  args: Item[];
  typeArgs?: string[];
  /** Of its name. */
  line: number;
  /** The first line of its chain, and the last of its arguments. */
  start: number;
  end: number;
  /** The call in whose arguments or block it stands. */
  within?: number;
  isAnnotation?: boolean;
  isNew?: boolean;
  /** It stands for one turn of a loop. */
  isCopy?: boolean;
}

/**
 * A `return` is a binding of that name, and so is a `default` export. What an arrow function `f` gives is one of `f()`, and a
 * path that is a whole body or ends one is one of `=>`.
 */
export interface Binding {
  name: string;
  value: Term;
  line: number;
  /** It is set on an object, and so outlives its function. */
  isMember?: boolean;
}

export interface Sketch {
  calls: Call[];
  bindings: Binding[];
  /** Where a local name comes from: the module, and its name there. */
  imports: [local: string, source: string, name: string][];
}

/** What is not known stands in a text as its name between these marks. */
export const hole = (name: string): string => `‹${name.replace(/[^\w$.]/g, "")}›`;

export const itemsOf = (term: Term | undefined): Item[] =>
  term && typeof term === "object" && "items" in term ? term.items : [];
