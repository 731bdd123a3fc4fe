// What the index keeps of every parsed file: its definitions and its imports.

export const DEFINITION_KINDS = [
  "function",
  "method",
  "class",
  "interface",
  "type",
  "enum",
  "constant",
  "variable",
  "field",
  "macro",
  "module",
  "table",
  "heading",
] as const;

export type DefinitionKind = (typeof DEFINITION_KINDS)[number];

/** Lines are 1-based and end at LF. */
export interface Definition {
  /** With its containers, joined by dots: `Flask.route`. Packages, namespaces and outer headings are left out. */
  name: string;
  shortName: string;
  kind: DefinitionKind;
  /** The line of the name. */
  line: number;
  /** The first line, counting the doc comment and decorators. */
  start: number;
  end: number;
  /** The declaration on one bounded line, without its body. */
  signature: string;
  /** Its decorators, attributes or annotations as written, on one bounded line. */
  decorators?: string;
  /** The index of the definition whose text encloses this one, or -1. */
  parent: number;
  /** Whether the declaration offers it to other files or packages. */
  exported: boolean;
}

/** Whether it has a body of statements, whose definitions are local. */
export const isCallable = (definition: Pick<Definition, "kind"> | undefined): boolean =>
  definition?.kind === "function" || definition?.kind === "method" || definition?.kind === "macro";

export const isType = ({ kind }: Pick<Definition, "kind">): boolean =>
  kind === "class" || kind === "interface" || kind === "enum" || kind === "type";

export interface Import {
  line: number;
  /** The module as the code names it, without quotes. */
  source: string;
  /** The full names of what it lists: `a.b` and `a.c` for `from a import b, c`. */
  members?: string[];
}

/** What a file says about its place among the others. It is small, and is read without unpacking the other facts. */
export interface Header {
  /** Its `package` clause; empty when the language has such clauses and the file has none. */
  package?: string;
  /** What it imports for every file of its project. */
  globalImports?: string[];
}

/** What one file declares and imports. It depends on the file's language and text alone. */
export interface FileFacts {
  /** A language's id; `text` for a file in no known language. */
  language: string;
  /** In source order, so a parent comes before its children. */
  definitions: Definition[];
  imports: Import[];
  header?: Header;
  /** Part of the file did not parse, so definitions may be missing. */
  hasErrors: boolean;
}
