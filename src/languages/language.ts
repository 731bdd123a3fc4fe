import type { Node } from "web-tree-sitter";
import type { LanguageId } from "./ids.ts";
import type { DeclarationSites } from "./shared/declaration-sites.ts";
import type { Definition, DefinitionKind, Header } from "./shared/facts.ts";
import type { LinkRules } from "./shared/links.ts";
import type { StackReader } from "./shared/stack-frames.ts";
import type { Readers } from "./shared/usage-builder.ts";

/** How `git api` tells what a file offers to other packages, where a definition's `exported` does not say it all. */
export interface ApiRules {
  moduleOf?(path: string): string;
  isPrivate?(path: string, header: Header | undefined): boolean;
  isPublic?(definition: Definition): boolean;
  /** A type has one member of a name, so one that it starts to declare replaces what it inherited. */
  hasNoOverloads?: boolean;
  /** Overloads and accessors only describe one thing, so another of them changes it and adds nothing. */
  hasOneValuePerName?: boolean;
  /** A signature without what its users cannot notice. */
  essenceOf?(signature: string): string;
  /** Settles what a module's declarations mean together. `other` is the state that they are compared with. */
  readModule?(own: Declaration[], other: Declaration[]): Declaration[];
}

/** A definition as two states of an API are compared by it. */
export interface Declaration {
  file: string;
  /** The file's. */
  lines: readonly string[];
  definition: Definition;
  /** As it is shown. */
  signature: string;
  /** As it is compared. */
  head: string;
  /** For a type, names among which are those that it has members from. */
  bases: string[];
  isPublic: boolean;
}

/** All that is known of one language. Every process loads the records, so what is large is imported on first use. */
export interface Language {
  id: LanguageId;
  name: string;
  /** In lower case, with the dot. */
  extensions: string[];
  /** Languages of one platform share their libraries and frameworks. */
  platform?: Platform;
  fileNames?: string[];
  /** Extensions that it shares with other kinds of file, and what marks a text or a name as its own. */
  claims?: { extensions: string[]; text: RegExp; name?: RegExp };
  /** A file defines something that has the file's name. */
  isNamedByFile?: boolean;
  /** Interpreters, without a version. */
  shebangs?: string[];
  /** Matches the names of test files. */
  testFiles?: RegExp;
  /** Matches a source file that holds tests of its own. */
  inlineTests?: RegExp;
  /** The line that starts a compiled program, in a syntax that ripgrep reads too, and the paths worth searching for it. */
  main?: { line: RegExp; paths: RegExp };
  /** Matches a file that is meant to be run, though it has no `#!` line. */
  scriptGuard?: RegExp;
  /** Reads the stack traces that its runtime prints. */
  stackFrames?: StackReader;
  /** Its files are documents, and do not count as a project's code. */
  isProse?: boolean;
  grammar?: Grammar;
  /** The language that a text is really in, where two share an extension. */
  dialect?(text: string): Language;
  /** Picks the grammar and the code for a text, where the language shares its grammars with others. */
  read?(text: string, path: string): Reading;
  /** Finds the definitions of a language that needs no grammar. */
  scan?(text: string): Definition[];
  /** How `endpoints` reads its tokens, where they are not those of C. */
  lexicon?: Lexicon;
  /** The text with its comments and literals blanked. The default knows those of C, and triple-quoted strings. */
  bareCode?(text: string): string;
  /** How its files depend on each other, where imports do not tell all. */
  links?: LinkRules;
  api?: ApiRules;
  /** Lets a look-up skip files that only use a name. Without it, every file that mentions the name is parsed. */
  declarationSites?: DeclarationSites;
  /** Names that a file defines without writing them, each with the text that it writes instead. */
  impliedNames?: ReadonlyMap<string, string>;
  /** The word with which a qualified name starts at the root of its own package. */
  rootQualifier?: string;
}

export type Platform = "jvm" | "ecmascript";

export interface Lexicon {
  hasHashComments?: boolean;
  /** A call needs no parentheses, a block is `do ... end`, and `:name` is text. */
  isBare?: boolean;
  /** `'` starts a lifetime or a character, never a string. */
  hasCharacters?: boolean;
  /** `.` joins texts. */
  joinsWithDot?: boolean;
  /** Literals that follow each other are one text. */
  joinsLiterals?: boolean;
  /** `[Name]` before a declaration is an annotation. */
  hasBracketAnnotations?: boolean;
  /** A parameter is written as its type and then its name. */
  isTypeFirst?: boolean;
  /** `const` and `var` may open a group in parentheses, and only a space parts a name from its type. */
  hasDeclarationGroups?: boolean;
  /** How a plain double-quoted string takes values in. */
  interpolation?: RegExp;
}

export const DOLLAR_INTERPOLATION = /\$\{([^{}]*)\}|\$([A-Za-z_]\w*)/g;

/** A text as the parser should see it. */
export interface Reading {
  grammar: Grammar;
  /** May differ from the file's text, but all code that it keeps is at the same offset and on the same line. */
  text: string;
  /** The text is a translation, in which code keeps only its line. */
  isTranslated?: boolean;
  /** The definition on its first line that stands for the whole file. */
  component?: string;
}

/** A tree-sitter grammar, and how to read definitions from its trees. docs/languages.md lists the captures. */
export interface Grammar {
  /** The path of the packed wasm. */
  wasm: string;
  query: string;
  /** The query for cyclomatic complexity; `undefined` where the language has no functions. */
  branches: string | undefined;
  /** How a tree's names are bound and used. Without it, syntax/usage/generic.ts guesses from the words. */
  usage?(): Promise<Readers>;
  /** Matches the tag that must open a text for the rest to be read as code. */
  openingTag?: RegExp;
  /** Rewrites what the grammar would misread. All code that it keeps stays at its offset and on its line. */
  prepare?(text: string): string;
  /** Valid code that the grammar cannot parse and no definition needs. It is blanked before parsing. */
  unsupported?: RegExp;
  flatBlock?: FlatBlock;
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
  /** What a preprocessor adds to the written definitions. */
  impliedDefinitions?(written: readonly Definition[], text: string): Definition[];
}

/** The first and last lines of a block whose members are by custom not indented, and do not parse outside it. */
export interface FlatBlock {
  open: RegExp;
  close: RegExp;
}

export interface Comments {
  line: string[];
  block?: [open: string, close: string];
}

/** A definition, as `isExported` sees it. */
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
