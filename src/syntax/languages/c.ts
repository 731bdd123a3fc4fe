import type { Node } from "web-tree-sitter";
import cWasm from "../../../assets/packed/grammars/c.wasm.gz" with { type: "file" };
import cppWasm from "../../../assets/packed/grammars/cpp.wasm.gz" with { type: "file" };
import cQuery from "../../../assets/queries/c.scm" with { type: "text" };
import cppQuery from "../../../assets/queries/cpp.scm" with { type: "text" };
import type { DefinitionKind } from "../facts.ts";
import { withoutTypeArguments } from "../names.ts";
import { hideMacros } from "./c-macros.ts";
import { C_COMMENTS, type Grammar, type Language } from "./language.ts";
import { codeOnly, flattenConditionals, withoutComments } from "./preprocessor.ts";

const TEST_FILES = /[-_](?:unit)?tests?\.\w+$|^test[-_]|Tests?\.\w+$/;
const ONLY_IN_CPP =
  /^[ \t]*(?:template\s*<|namespace\b[\w: ]*\s*\{|using\s+\w|class\s+\w[^;=\n]*[\n{;]|(?:public|private|protected)\s*:)|\w::[\w~]/m;

/** Descends a declarator to its name. It declares a function if parameters are the last thing applied to the name. */
function findName(captured: Node, kind: DefinitionKind): { node: Node; kind: DefinitionKind } | undefined {
  let node: Node | null = captured;
  let isFunction = false;
  for (let type: string | undefined = node.type; node && type?.endsWith("_declarator"); type = node?.type) {
    if (type !== "parenthesized_declarator" && type !== "attributed_declarator")
      isFunction = type === "function_declarator";
    node = node.childForFieldName("declarator") ?? node.namedChildren.find(isDeclaratorOrName) ?? null;
  }
  if (node?.type === "template_type" || node?.type === "template_function") node = node.childForFieldName("name");
  if (!node) return undefined;
  isFunction ||= node.type === "operator_cast" || (kind === "function" && node.type === "type_identifier");
  if (kind === "function") return isFunction || node.type === "qualified_identifier" ? { node, kind } : undefined;
  return { node, kind: isFunction && (kind === "variable" || kind === "field") ? "function" : kind };
}

function isDeclaratorOrName({ type }: Node): boolean {
  return /_declarator$|identifier$|_name$/.test(type);
}

function splitName(written: string): string[] {
  const [, scopes = "", operator] = /^(.*?)(?:\boperator\b\s*(\(\s*\)|[^(]+).*)?$/s.exec(written) ?? [];
  const path = withoutTypeArguments(scopes).match(/~?[\p{L}\p{M}\p{N}_$]+/gu) ?? [];
  if (!operator) return path;
  return [...path, `operator${/^\w/.test(operator) ? " " : ""}${operator.trim().replace(/\s+/g, " ")}`];
}

function grammarOf(id: string, wasm: string, query: string): Grammar {
  const isExported: Grammar["isExported"] = ({ head, owner }) => owner?.kind === "class" || !/\bstatic\b/.test(head);
  return { id, wasm, query, comments: C_COMMENTS, findName, splitName, isExported };
}

const cGrammar = grammarOf("c", cWasm, cQuery);
const cppGrammar = grammarOf("cpp", cppWasm, cppQuery + cQuery);

const prepare = (text: string): string => hideMacros(flattenConditionals(withoutComments(text)));

export const cpp: Language = {
  id: "cpp",
  name: "C++",
  extensions: [
    ".cpp",
    ".cc",
    ".cxx",
    ".c++",
    ".hpp",
    ".hh",
    ".hxx",
    ".h++",
    ".ipp",
    ".inl",
    ".tpp",
    ".cppm",
    ".ixx",
    ".ino",
    ".cu",
    ".cuh",
  ],
  testFiles: TEST_FILES,
  grammar: cppGrammar,
  read: (text) => ({ grammar: cppGrammar, text: prepare(text) }),
};

export const c: Language = {
  id: "c",
  name: "C",
  extensions: [".c", ".h"],
  testFiles: TEST_FILES,
  grammar: cGrammar,
  dialect: (text) => (ONLY_IN_CPP.test(codeOnly(text)) ? cpp : c),
  read: (text) => ({ grammar: cGrammar, text: prepare(text) }),
};
