import javascriptWasm from "../../../assets/packed/grammars/javascript.wasm.gz" with { type: "file" };
import tsxWasm from "../../../assets/packed/grammars/tsx.wasm.gz" with { type: "file" };
import typescriptWasm from "../../../assets/packed/grammars/typescript.wasm.gz" with { type: "file" };
import { C_COMMENTS, type Declared, type Grammar } from "../language.ts";
import { unquote } from "../shared/names.ts";
import typescriptQuery from "../typescript/definitions.scm" with { type: "text" };
import branches from "./branches.scm" with { type: "text" };
import javascriptQuery from "./definitions.scm" with { type: "text" };
import sharedQuery from "./shared-definitions.scm" with { type: "text" };

/** Parts of an assignment's target that say where a name is put, not what it is called. */
const PLUMBING = new Set(["module", "exports", "prototype", "this", "window", "globalThis"]);

/** The variance in `<in T, out U>`, and the `type` in `export type *`. */
const NEWER_TYPESCRIPT =
  /\b(?:in out|in|out) (?=[A-Z_$][\w$]*\s*(?:[,>=]|extends\b))(?<=(?:[<,]|\*\/)\s*(?:in out|in|out) )|\btype (?=\* )(?<=export type )/g;

/** Modifiers that the grammar knows, but not after these others. The signature is read from the file, and keeps them. */
const STACKED_MODIFIER =
  /\b(?:accessor|override|declare) (?![=:;(<?!}\s])(?<=\b(?:(?:static|override|abstract) accessor|abstract override|static declare) )/g;

/** JavaScript's grammar lacks `accessor` altogether. It is a modifier only before a member's name. */
const ACCESSOR =
  /\baccessor (?=[\p{L}_$#["'])(?!(?:in|instanceof|as) )(?<=(?:^[ \t]*|[{};] ?|\bstatic |@[\w$.]+(?:\(.*\))? )accessor )/gmu;

function splitName(written: string): string[] {
  if (/^["'[]/.test(written)) return [unquote(written)];
  const path = written.split(".").map((segment) => segment.trim());
  if (path.length === 1) return path;
  // In `a.b().c = ...`, only the last part is a name.
  if (path.some((segment) => /[^\p{L}\p{M}\p{N}_$#]/u.test(segment))) return path.slice(-1);
  const named = path.filter((segment) => !PLUMBING.has(segment));
  return named.length > 0 ? named : ["default"];
}

/** In `module.exports = function parse() {}` and `handler = function onClose() {}`, the function's own name says more. */
const findName: Grammar["findName"] = (captured, kind, value) => {
  const ownName = value?.childForFieldName("name");
  const isVague =
    ownName && value?.parent?.type === "assignment_expression" && /^(?:module\.exports|[\w$]+)$/.test(captured.text);
  return { node: isVague ? ownName : captured, kind };
};

function isExported({ head, shortName, owner }: Declared): boolean {
  if (/^(?:export|exports|module\.exports)\b/.test(head)) return true;
  if (!owner || owner.kind === "module") return false;
  return owner.exported && !shortName.startsWith("#") && !/\bprivate\b/.test(head);
}

const COMMON: Omit<Grammar, "wasm" | "query"> = {
  branches,
  usage: async () => (await import("./usage.ts")).ecmascriptReaders,
  comments: C_COMMENTS,
  wrappers: ["export_statement", "lexical_declaration", "variable_declaration", "ambient_declaration"],
  findName,
  splitName,
  isExported,
};

export const javascriptGrammar: Grammar = {
  ...COMMON,
  wasm: javascriptWasm,
  query: javascriptQuery + sharedQuery,
  unsupported: ACCESSOR,
};
export const typescriptGrammar: Grammar = {
  ...COMMON,
  wasm: typescriptWasm,
  query: typescriptQuery + sharedQuery,
  unsupported: new RegExp(`${NEWER_TYPESCRIPT.source}|${STACKED_MODIFIER.source}`, "g"),
};
export const tsxGrammar = { ...typescriptGrammar, wasm: tsxWasm };

/** Stands for `window` among the names of modules. */
export const GLOBAL_OBJECT = "globalThis";
