// A macro's arguments are parsed only as tokens. Most are ordinary expressions, so their paths and chains are read here.

import type { Syntax } from "../shared/syntax-tree.ts";
import type { Builder } from "../shared/usage-builder.ts";
import { type ExprId, NONE, SPREAD } from "../shared/usage-form.ts";
import { pathRoot } from "./usage-paths.ts";

const WORDS = new Set(["identifier", "self", "super", "crate", "primitive_type", "metavariable"]);
/** Keywords that the grammar leaves without a node, though they are common as names. */
const UNMARKED_WORD = /\b(?:default|union|gen)\s*$/;
const BINDS_NEXT = /(?:\b(?:let|for|mut|ref|fn)|(?:^|[(,={]|move)\s*\|\s*&?)\s*$/;
const TYPE_ARGUMENTS = /^::\s*<[^;]*>$/;

/** What the tokens read so far amount to, and how the next may continue it. */
interface Chain {
  value: ExprId;
  end: number;
  inClosureHead: boolean;
}

function continued(chain: Chain, gap: string): { object: ExprId; joint: string } {
  const [, suffixes = "", joint = ""] = /^((?:\?|\.\s*await\b|\s)*)([\s\S]*)$/.exec(gap) ?? [];
  return { object: suffixes.trim() === "" ? chain.value : NONE, joint: joint.trim() };
}

function readWord(word: Syntax, gap: string, after: string, chain: Chain, b: Builder): ExprId {
  const { object, joint } = continued(chain, gap);
  if (joint === ".") return b.member(object === NONE ? b.derive("unwrap", chain.value) : object, word);
  if (joint.endsWith("::") && chain.value !== NONE) return b.member(joint === "::" ? b.asType(object) : NONE, word);
  chain.inClosureHead = chain.inClosureHead ? !gap.includes("|") : gap.includes("|") && BINDS_NEXT.test(gap);
  if (chain.inClosureHead || BINDS_NEXT.test(gap)) {
    b.local(word);
    return NONE;
  }
  if (word.type === "metavariable" && word.text !== "$crate") return NONE;
  if (after.startsWith("::")) return pathRoot(word, b);
  if (after.startsWith("!") && !after.startsWith("!=")) {
    b.invoke("call", b.name({ text: `${word.text}!`, line: word.line }), [SPREAD]);
    return NONE;
  }
  return word.type === "self" ? b.receiver : b.name(word);
}

function readGroup(group: Syntax, gap: string, chain: Chain, b: Builder): ExprId {
  const unmarked = UNMARKED_WORD.exec(gap);
  const callee = unmarked ? b.member(chain.value, { text: unmarked[0].trim(), line: group.line }) : chain.value;
  const isJoined = callee !== NONE && (gap.trim() === "" || unmarked !== null || TYPE_ARGUMENTS.test(gap.trim()));
  const inner = b.visit(group, readTokens);
  const opening = group.slice(group.start, group.start + 1);
  if (!isJoined) return opening === "(" ? inner : NONE;
  if (opening === "(") return b.invoke("call", callee, group.end - group.start === 2 ? [] : [SPREAD]);
  return opening === "[" ? b.derive("index", callee) : NONE;
}

/** Returns the value of the last chain. */
export function readTokens(tree: Syntax, b: Builder): ExprId {
  const chain: Chain = { value: NONE, end: tree.start + 1, inClosureHead: false };
  b.within({ kind: "block" }, () => {
    for (const token of tree.children) {
      const gap = tree.slice(chain.end, token.start).replace(/\/\/.*/g, "");
      // The names inside `::<...>` are no part of the chain.
      if (WORDS.has(token.type) && /^::\s*</.test(gap) && gap.split("<").length > gap.split(">").length) continue;
      const after = tree.slice(token.end, token.end + 2);
      if (WORDS.has(token.type)) chain.value = readWord(token, gap, after, chain, b);
      else if (token.type.startsWith("token_")) chain.value = readGroup(token, gap, chain, b);
      else chain.value = token.type.endsWith("string_literal") ? b.builtin("str") : NONE;
      chain.end = token.end;
    }
  });
  return chain.value;
}
