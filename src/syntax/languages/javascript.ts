import javascriptWasm from "../../../assets/packed/grammars/javascript.wasm.gz" with { type: "file" };
import tsxWasm from "../../../assets/packed/grammars/tsx.wasm.gz" with { type: "file" };
import typescriptWasm from "../../../assets/packed/grammars/typescript.wasm.gz" with { type: "file" };
import sharedQuery from "../../../assets/queries/ecmascript.scm" with { type: "text" };
import javascriptQuery from "../../../assets/queries/javascript.scm" with { type: "text" };
import typescriptQuery from "../../../assets/queries/typescript.scm" with { type: "text" };
import { unquote } from "../names.ts";
import { C_COMMENTS, type Declared, type Grammar, type Language } from "./language.ts";

const TEST_FILES = /[._-](?:test|spec|cy|bench)(?:-d)?\.\w+$|^test\.\w+$/;
const FLOW = /^\W*@flow\b|^(?:import|export) type [\w{]/m;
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

/** The last space before a call signature `<T>(...)` that follows another member with no semicolon between. */
const BEFORE_CALL_SIGNATURE =
  / (?=<)(?<=^(?![ \t]*[/*]).{0,400}(?:[\w\]]|[^=\n]>)\n(?:[ \t]*(?:(?:\/[/*]|\*).*)?\n){0,40}[ \t]+)/gm;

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

function grammarOf(id: string, wasm: string, ownQuery: string): Grammar {
  const wrappers = ["export_statement", "lexical_declaration", "variable_declaration", "ambient_declaration"];
  return { id, wasm, query: ownQuery + sharedQuery, comments: C_COMMENTS, wrappers, findName, splitName, isExported };
}

const javascriptGrammar = { ...grammarOf("javascript", javascriptWasm, javascriptQuery), unsupported: ACCESSOR };
export const typescriptGrammar = {
  ...grammarOf("typescript", typescriptWasm, typescriptQuery),
  unsupported: new RegExp(`${NEWER_TYPESCRIPT.source}|${STACKED_MODIFIER.source}`, "g"),
};
export const tsxGrammar = { ...typescriptGrammar, id: "tsx", wasm: tsxWasm };

export const javascript: Language = {
  id: "javascript",
  name: "JavaScript",
  extensions: [".js", ".jsx", ".mjs", ".cjs"],
  shebangs: ["node", "nodejs"],
  testFiles: TEST_FILES,
  grammar: javascriptGrammar,
  // Flow's annotations are close enough to TypeScript's.
  read: (text) => ({ grammar: FLOW.test(text) ? tsxGrammar : javascriptGrammar, text }),
};

export const typescript: Language = {
  id: "typescript",
  name: "TypeScript",
  extensions: [".ts", ".mts", ".cts"],
  shebangs: ["bun", "deno", "tsx", "ts-node"],
  testFiles: TEST_FILES,
  grammar: typescriptGrammar,
  read: (text) => ({ grammar: typescriptGrammar, text: text.replace(BEFORE_CALL_SIGNATURE, ";") }),
};

export const tsx: Language = {
  id: "tsx",
  name: "TSX",
  extensions: [".tsx"],
  testFiles: TEST_FILES,
  grammar: tsxGrammar,
};
