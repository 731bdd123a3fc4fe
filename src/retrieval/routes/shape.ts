// What a query looks like, which decides where `mode: auto` sends it.
import { type Relation, relationIn } from "./relations.ts";

export type Shape =
  | { kind: "relation"; relation: Relation }
  /** One plain word: a name if the source defines it, else a topic. */
  | { kind: "word"; text: string }
  /** An identifier, a path, an error message, or anything in quotes. */
  | { kind: "literal"; text: string }
  | { kind: "sentence"; text: string };

const QUOTED = /^(["'`])((?:(?!\1).)+)\1$/;
/** `TypeError: `, `panic: `, `error[E0382]: `, `java.io.IOException: `. What follows is what the source holds. */
const ERROR_LINE =
  /^(?:Uncaught |Caused by: )?(?:(?:[\w.$]|::)*(?:Error|Exception)|error(?:\[\w+\])?|ERROR|panic|fatal): +(\S.*)$/m;
const PLAIN_WORD = /^\p{Ll}+$|^\p{Lo}+$/u;
const WHERE_DEFINED = /^(?:where is (\S+) (?:defined|declared)|(?:definition|declaration) of (\S+?))\??$/i;

export function shapeOf(query: string): Shape {
  const text = query.trim();
  const relation = relationIn(text);
  if (relation) return { kind: "relation", relation };
  const literal =
    QUOTED.exec(text)?.[2] ?? ERROR_LINE.exec(text)?.[1] ?? WHERE_DEFINED.exec(text)?.slice(1).find(Boolean);
  if (literal) return { kind: "literal", text: literal.replace(/^`(.+)`$/, "$1").trim() || literal };
  if (/\s/.test(text)) return { kind: "sentence", text };
  return { kind: PLAIN_WORD.test(text) ? "word" : "literal", text };
}

export function isIdentifier(text: string): boolean {
  return /^[\p{L}_$@][\p{L}\p{N}_$]*(?:(?:\.|::|#|->|\\)[\p{L}\p{N}_$]+)*[?!]?(?:\(\))?$/u.test(text);
}
