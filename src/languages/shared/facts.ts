/** Raise it whenever the same text would give other facts, so that cached ones are thrown away. */
export const EXTRACTOR_VERSION = 8;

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
  /** The index of the definition whose text encloses this one, or -1. */
  parent: number;
  /** Whether the declaration offers it to other files or packages. */
  exported: boolean;
}

/** What is defined inside one of these is its own business. */
export const isCallable = (definition: Pick<Definition, "kind"> | undefined): boolean =>
  definition?.kind === "function" || definition?.kind === "method" || definition?.kind === "macro";

export const isType = ({ kind }: Pick<Definition, "kind">): boolean =>
  kind === "class" || kind === "interface" || kind === "enum" || kind === "type";

export interface Import {
  line: number;
  /** The module as the code names it, without quotes. */
  source: string;
}

/** What one file declares and imports. It depends on the file's language and text alone. */
export interface FileFacts {
  /** A language's id; `text` for a file in no known language. */
  language: string;
  /** In source order, so a parent comes before its children. */
  definitions: Definition[];
  imports: Import[];
  /** Part of the file did not parse, so definitions may be missing. */
  hasErrors: boolean;
}
