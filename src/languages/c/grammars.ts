import type { Node } from "web-tree-sitter";
import cWasm from "../../../assets/packed/grammars/c.wasm.gz" with { type: "file" };
import cppWasm from "../../../assets/packed/grammars/cpp.wasm.gz" with { type: "file" };
import cppBranches from "../cpp/branches.scm" with { type: "text" };
import cppQuery from "../cpp/definitions.scm" with { type: "text" };
import { C_COMMENTS, type Grammar } from "../language.ts";
import type { DefinitionKind } from "../shared/facts.ts";
import { withoutTypeArguments } from "../shared/names.ts";
import { blank } from "../shared/source-text.ts";
import cBranches from "./branches.scm" with { type: "text" };
import cQuery from "./definitions.scm" with { type: "text" };
import { hideMacros } from "./macros.ts";
import { flattenConditionals, withoutComments } from "./preprocessor.ts";

export const MAIN_FUNCTION = /^(?:(?:int|void) +)?w?main ?\(.*(?:[{),]|\bvoid\b)\s*$/;
export const TEST_FILES = /[-_](?:unit)?tests?\.\w+$|^test[-_]|Tests?\.\w+$/;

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

/** The grammar lacks the cast `unsigned(x)`. */
const UNSIGNED_CAST = /(?<=(?:[(,=]|\breturn) ?)unsigned(?=\((?![*&]))/g;

/** Nor has it `new Type*[size]`. */
const NEW_POINTERS = /\*+(?= ?\[)(?<=\bnew [\w:<> ]{1,80}\*+)/g;

/** As in `class API [[deprecated]] Name`, where it hides that the word before it is a macro. */
const CLASS_ATTRIBUTE = /\[\[(?<=\b(?:class|struct) +\w+ +\[\[).*?\]\]/g;

/** Nor `new const Type`, an explicit instantiation, or the class in a pointer to a member, `int (Engine::*step)()`. */
const UNKNOWN_WORDS =
  /(?<=\bnew )const\b|\b(?:extern template|template (?:class|struct)) [^;{}]{1,400};|(?<=\( ?)(?:\w+::)+(?=\*)/g;

/** Nor `typename` in the expression `typename Traits::Tag()`, or the default of a nameless `enable_if_t<...>* = nullptr`. */
const TEMPLATE_WORDS =
  /\btypename(?= \w+(?:::\w+)+(?:\(\)|\{\}))|(?<=[\w>] ?\*)\s+=\s*(?:nullptr|NULL|0)(?=\s*>|,\s*(?:typename|class)\b)/g;

/** Nor `new (Type)`. */
const NEW_IN_PARENTHESES = /(?<=\bnew ?)\(([\w:]+)\)(?=;)/g;

/** In the statement `CHECK_RANGE(unsigned short, 1);` the type is no expression. A name is read as either. */
const TYPE_AS_ARGUMENT =
  /\b(?:(?:const|(?:un)?signed|void|bool|char|short|int|long|float|double|u?int\d+_t|size_t)\b ?)+(?=,)(?<=^[ \t]*[A-Z]+_[A-Z\d_]+ ?\([\w ]+)/gm;

/** In `(engine->*step)()`, a comma mentions both and gives the pointer. */
const MEMBER_POINTER_CALL = /->\*(?=(?:[^;()\n]{1,80}|\([^;()\n]{1,80}\))\) ?\()/g;

/** A default argument may not be empty braces. */
const EMPTY_DEFAULT = /(?<=[\w&] ?= ?)\{\}(?=\s*[,)])/g;

const prepare = (text: string): string =>
  hideMacros(flattenConditionals(withoutComments(text)).replace(CLASS_ATTRIBUTE, blank))
    .replace(UNSIGNED_CAST, "uint32_t")
    .replace(NEW_POINTERS, blank)
    .replace(UNKNOWN_WORDS, blank)
    .replace(TEMPLATE_WORDS, blank)
    .replace(NEW_IN_PARENTHESES, " $1 ")
    .replace(TYPE_AS_ARGUMENT, (type) => "_".repeat(type.length))
    .replace(MEMBER_POINTER_CALL, ",  ")
    .replace(EMPTY_DEFAULT, "0 ");

function grammarOf(wasm: string, query: string, branches: string, readers: "cReaders" | "cppReaders"): Grammar {
  const isExported: Grammar["isExported"] = ({ head, owner }) => owner?.kind === "class" || !/\bstatic\b/.test(head);
  return {
    wasm,
    query,
    branches,
    prepare,
    usage: async () => (await import("./usage.ts"))[readers],
    // The launch configuration of a CUDA kernel.
    unsupported: /<<<[^;]*?>>>/g,
    comments: C_COMMENTS,
    findName,
    splitName,
    isExported,
  };
}

export const cGrammar = grammarOf(cWasm, cQuery, cBranches, "cReaders");
export const cppGrammar = grammarOf(cppWasm, cppQuery + cQuery, cBranches + cppBranches, "cppReaders");
