// Finds the licence header and the import blocks of a file. They name everything and explain nothing, so a query never
// returns them.
import { type FileFacts, isCallable } from "../languages/shared/facts.ts";

/** A licence is sought no further down than this, and an import statement is no longer. */
const MAX_LINES = 200;
/** What makes a comment a legal notice, where a mere mention of a licence does not. */
const NOTICE =
  /copyright\b.{0,40}(?:\(c\)|©|\d{4})|^\W*(?:copyright\b|©|\(c\) \d{4})|SPDX-|@licen[cs]e|:licen[cs]e:|licen[cs]ed (?:under|to)\b|\b(?:under|to) the terms of\b|governed by\b.*licen[cs]e|all rights reserved|permission is hereby granted|\b(?:MIT|BSD|ISC|Apache|Public) Licen[cs]e/i;
const LEGAL_WORD = /copyright|©|licen[cs]|warrant|redistribut|permission|liab(?:le|ility)|rights reserved|SPDX-/i;
const LINE_COMMENT = /^\s*(?:\/\/|#(?!\[|\s*(?:include|import|define|if|pragma))|--|;;|<\?\w+\s*$)/;
const BLOCK_COMMENTS = [
  ["/*", "*/"],
  ['"""', '"""'],
  ["'''", "'''"],
  ["<!--", "-->"],
  ["{-", "-}"],
  ["=begin", "=end"],
] as const;
/** How a statement starts when importing is all that it does. The parser says whether it does import. */
const IMPORT_START =
  /^\s*(?:(?:pub(?:\([^)]*\))?|global|@\w+) +)?(?:(?:import|from|use|using|extern crate|(?:require|include)(?:_\w+)?|autoload|alias|source|#\s*(?:include|import))\b|export (?:type )?[{*]|(?:const|let|var|local) (?:[\w$]+ *= *(?:require|@import)\b|\{))/;
/** A re-export states what a module offers, and is all that an index file has. */
const RE_EXPORT = /^\s*(?:pub use|export)\b/;
/** Lines that stand among imports and say no more than they do. */
const DECLARATION =
  /^\s*(?:(?:package|namespace) [\w.\\]+;?|<\?\w+|#!\/.*|["']use strict["'];?|declare\(strict_types=1\);|# frozen_string_literal.*|#pragma once)\s*$/;

/** For each line, whether it belongs to a licence header or an import block. Imports inside a function do not. */
export function preambleLines(lines: readonly string[], facts: FileFacts): boolean[] {
  const isPreamble = lines.map((line, index) => index < MAX_LINES && DECLARATION.test(line));
  const [from, to] = licenceIn(openingComments(lines));
  isPreamble.fill(true, from, to);
  const bodies = facts.definitions.filter(isCallable);
  for (const { line } of facts.imports) {
    if (isPreamble[line - 1] || bodies.some(({ start, end }) => start <= line && line <= end)) continue;
    const statement = importAround(lines, line - 1);
    if (statement && !RE_EXPORT.test(lines[statement[0]] as string)) isPreamble.fill(true, ...statement);
  }
  for (const { line } of facts.definitions) if (!DECLARATION.test(lines[line - 1] ?? "")) isPreamble[line - 1] = false;
  return isPreamble;
}

/** The lines before a file's first code, with those that are no comment left blank. */
function openingComments(lines: readonly string[]): string[] {
  const comments: string[] = [];
  let closer: string | undefined;
  for (const line of lines.slice(0, MAX_LINES)) {
    const text = line.trim().replace(/^<\?\w+\s+/, "");
    const [opener = "", end = closer] = (!closer && BLOCK_COMMENTS.find(([open]) => text.startsWith(open))) || [];
    const isComment = end !== undefined || LINE_COMMENT.test(text);
    if (!isComment && text !== "" && !DECLARATION.test(text)) break;
    comments.push(isComment ? text : "");
    closer = end && !text.includes(end, opener.length) ? end : undefined;
  }
  return comments;
}

/** From the first paragraph in legal terms to the last, so a description of the file beside them stays searchable. */
function licenceIn(comments: readonly string[]): [from: number, to: number] {
  if (!comments.some((line) => NOTICE.test(line))) return [0, 0];
  const hasWords = (index: number): boolean => /[\p{L}\p{N}]/u.test(comments[index] ?? "");
  let [from, to] = [comments.findIndex(isLegal), comments.findLastIndex(isLegal) + 1];
  while (hasWords(from - 1)) from--;
  while (hasWords(to)) to++;
  // The comment's own opening and closing marks.
  while (comments[from - 1] && !hasWords(from - 1)) from--;
  while (
    comments[to] &&
    !hasWords(to) &&
    !BLOCK_COMMENTS.some(([open, end]) => open !== end && comments[to]?.startsWith(open))
  )
    to++;
  return [from, to];
}

const isLegal = (line: string): boolean => LEGAL_WORD.test(line) || NOTICE.test(line);

/** The statement that holds an imported module's name. It may span lines between brackets or after a backslash. */
function importAround(lines: readonly string[], index: number): [from: number, to: number] | undefined {
  let from = index;
  while (from >= 0 && index - from < MAX_LINES && !IMPORT_START.test(lines[from] ?? "")) from--;
  if (!IMPORT_START.test(lines[from] ?? "")) return undefined;
  let depth = 0;
  for (let to = from; to < lines.length && to - from < MAX_LINES; to++) {
    const code = (lines[to] as string).replace(/\s(?:\/\/|#\s).*/, "");
    depth += (code.match(/[({]/g)?.length ?? 0) - (code.match(/[)}]/g)?.length ?? 0);
    if (depth <= 0 && !code.endsWith("\\")) return to >= index ? [from, to + 1] : undefined;
  }
  return undefined;
}
