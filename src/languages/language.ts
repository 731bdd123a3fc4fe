import type { Node } from "web-tree-sitter";
import type { LanguageId } from "./ids.ts";
import type { Definition, DefinitionKind } from "./shared/facts.ts";

export interface Language {
  id: LanguageId;
  name: string;
  /** In lower case, with the dot. */
  extensions: string[];
  fileNames?: string[];
  /** Interpreters, without a version. */
  shebangs?: string[];
  /** Matches the names of test files. */
  testFiles?: RegExp;
  grammar?: Grammar;
  /** The language that a text is really in, where two share an extension. */
  dialect?(text: string): Language;
  /** For a text that needs another grammar, or has to be prepared for it. */
  read?(text: string): Reading;
  /** Finds the definitions of a language that needs no grammar. */
  scan?(text: string): Definition[];
}

export interface Reading {
  grammar: Grammar;
  /** May differ from the file's text, but all code that it keeps is at the same offset and on the same line. */
  text: string;
}

/** A tree-sitter grammar, and how to read definitions from its trees. docs/languages.md lists the captures. */
export interface Grammar {
  id: string;
  /** The path of the packed wasm. */
  wasm: string;
  query: string;
  /** Valid code that the grammar stumbles over and no definition needs. It is blanked before parsing. */
  unsupported?: RegExp;
  comments: Comments;
  /** Types of node that belong to the definition they wrap, such as an `export` statement. */
  wrappers?: string[];
  /** Finds the name inside a `@name` capture that a query cannot take apart; `undefined` drops the match. */
  findName?(captured: Node, kind: DefinitionKind, value?: Node): { node: Node; kind: DefinitionKind } | undefined;
  /** Splits a name that can be written with its containers. */
  splitName?(written: string): string[];
  /** The modules that the text of an `@import` capture names, where that is not simply the text without quotes. */
  splitImport?(written: string): string[];
  isExported(declared: Declared): boolean;
}

export interface Comments {
  line: string[];
  block?: [open: string, close: string];
}

export interface Declared {
  shortName: string;
  kind: DefinitionKind;
  /** The declaration up to its short name, where modifiers are. */
  head: string;
  /** The type, module or block that it is written in. */
  owner?: { kind: DefinitionKind; head: string; exported: boolean };
}

export const C_COMMENTS: Comments = { line: ["//"], block: ["/*", "*/"] };
export const HASH_COMMENTS: Comments = { line: ["#"] };

/** The rule of languages in which everything is visible unless it says otherwise. */
export function isNotPrivate({ head }: Declared): boolean {
  return !/\b(?:file)?private\b(?!\(set\))/.test(head);
}
