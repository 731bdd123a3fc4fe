// The classes that YARD comments give for parameters and results. Nothing checks them, so they are only guesses.
import type { Syntax } from "../shared/syntax-tree.ts";
import type { Builder } from "../shared/usage-builder.ts";
import { type ExprId, NONE } from "../shared/usage-form.ts";
import { instanceNamed } from "./usage-narrowing.ts";

const DOC_LENGTH = 4000;
const CONSTANT = /^(?:::)?[A-Z]\w*(?:::[A-Z]\w*)*$/;
const PLAIN = /^(?:Object|Boolean|String|Symbol|Integer|Numeric|Float|Array|Hash|Class|Module|Proc)$/;

/** The comment lines that end just above a method. */
export function commentAbove(node: Syntax): string {
  const lines = node
    .slice(node.start - DOC_LENGTH, node.start)
    .split("\n")
    .slice(0, -1);
  return lines.slice(lines.findLastIndex((line) => !/^\s*#/.test(line)) + 1).join("\n");
}

function classesIn(list: string | undefined, b: Builder): ExprId {
  const options = (list?.match(/[\w:#]+(?:<[^>]*>+|\{[^}]*\}+)?/g) ?? []).flatMap((option) => {
    const item = /^Array<([\w:]+)>$/.exec(option)?.[1];
    const name = item ?? option;
    if (!CONSTANT.test(name) || PLAIN.test(name)) return [];
    return item ? b.builtin("Array", [instanceNamed(name, b)]) : instanceNamed(name, b);
  });
  return b.either(options);
}

/** `@param [Type] name`, or `@param name [Type]`. */
export function documentedParameter(comment: string, name: string, b: Builder): ExprId {
  const tags = comment.matchAll(/@param[ \t]+(?:\[([^\]\n]*)\][ \t]+(\w+)|(\w+)[ \t]+\[([^\]\n]*)\])/g);
  const tag = tags.find(([, , after, before]) => (after ?? before) === name);
  return tag ? classesIn(tag[1] ?? tag[4], b) : NONE;
}

export const documentedResult = (comment: string, b: Builder): ExprId =>
  classesIn(/@return[ \t]+\[([^\]\n]*)\]/.exec(comment)?.[1], b);
