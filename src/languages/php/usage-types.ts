// Names of classes and functions, and types as they are declared or as a doc comment gives them.
import type { Syntax } from "../shared/syntax-tree.ts";
import { type Builder, unwritten, type Word } from "../shared/usage-builder.ts";
import { type ExprId, FILE_SCOPE, NONE } from "../shared/usage-form.ts";

const UNTYPED = /^(?:mixed|object|callable|resource)$/;
const EMPTY = /^(?:null|void|never|false)$/;
const SCALAR = /^(?:int|integer|float|string|bool|boolean|true|array|iterable|list|[\w-]+-[\w-]+)$/;
const DOC_LENGTH = 4000;

export const isName = ({ type }: Syntax): boolean =>
  /^(?:name|qualified_name|relative_name|relative_scope)$/.test(type);

export const namespaceOf = (b: Builder): string => b.scopeAt(FILE_SCOPE).name ?? "";

/** What a full name stands for, in the file that its namespace and name lead to. */
export function declaredAs(fullName: string, line: number, b: Builder): ExprId {
  const name = fullName.replace(/^\\/, "");
  return b.member(b.add(["module", name]), { text: name.slice(name.lastIndexOf("\\") + 1), line });
}

/** The full name behind each `use`, by its alias. */
export const aliases = new WeakMap<Builder, Map<string, string>>();

/** A class, as a value. `self` is the class that the code is written in, and `static` the one that it is called on. */
export function classNamed({ text, line }: Word, b: Builder): ExprId {
  if (/^(?:static|self|parent|\$this)$/.test(text))
    return b.derive("classOf", text === "parent" ? b.derive("super", b.receiver) : b.receiver);
  const [first = "", ...rest] = text.split("\\");
  const imported = aliases.get(b)?.get(first);
  if (imported && rest.length === 0) return b.name({ text, line }, "type");
  return b.asType(
    declaredAs(first === "" ? text : imported ? [imported, ...rest].join("\\") : `${namespaceOf(b)}\\${text}`, line, b),
  );
}

export function typeNamed(word: Word, b: Builder, typeArgs: ExprId[] = []): ExprId {
  const { text } = word;
  if (/^(?:static|self|\$this)$/.test(text)) return b.receiver;
  if (UNTYPED.test(text)) return NONE;
  if (EMPTY.test(text)) return b.builtin("null");
  if (text === "class-string" && typeArgs[0] !== undefined) return b.derive("classOf", typeArgs[0]);
  if (b.visible(text)?.kind === "generic") return b.instance(b.name(word));
  if (!SCALAR.test(text)) return b.instance(classNamed(word, b), typeArgs);
  return /array|iterable|list/.test(text) ? b.builtin("array", typeArgs.slice(-1)) : b.builtin(text);
}

/** The parts between separators that no bracket holds. */
function split(text: string, separators: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const character of text) {
    depth += Number("<({".includes(character)) - Number(">)}".includes(character));
    if (depth === 0 && separators.includes(character)) parts.push("");
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

function documentedType(text: string, b: Builder, depth = 0): ExprId {
  const options = split(text, "|&").map((option) => {
    if (depth > 3) return NONE;
    if (option.endsWith("[]"))
      return b.builtin("array", [documentedType(option.slice(0, -2).replace(/^\((.*)\)$/, "$1"), b, depth + 1)]);
    const [, name, inner = ""] = /^\??([\w\\$-]+)(?:<(.*)>)?$/.exec(option) ?? [];
    return name
      ? typeNamed(
          unwritten(name),
          b,
          split(inner, ",").map((each) => documentedType(each, b, depth + 1)),
        )
      : NONE;
  });
  return b.either(options);
}

export function commentAbove(node: Syntax): string {
  if (!/\*\/\s*$/.test(node.slice(node.start - 40, node.start))) return "";
  const before = node.slice(node.start - DOC_LENGTH, node.start);
  return before.slice(before.lastIndexOf("/*"));
}

/** The type parameters that the comment above a function declares. */
export const templatesOf = (node: Syntax): string[] =>
  [...commentAbove(node).matchAll(/@(?:phpstan-|psalm-)?template[ \t]+(\w+)/g)].map(([, name = ""]) => name);

/** The type that the comment above a node gives in one of its tags. */
export function documented(node: Syntax, tag: string, b: Builder, variable?: string): ExprId {
  const tags = [...commentAbove(node).matchAll(new RegExp(String.raw`@(phpstan-|psalm-)?${tag}[ \t]+(.*)`, "g"))];
  // An analyser's own tag may name an alias, so it is read only where there is no plain one.
  for (const [, , rest = ""] of tags.sort((a, b) => Number(a[1] !== undefined) - Number(b[1] !== undefined))) {
    const [type = "", name = ""] = split(rest, " \t");
    if (variable === undefined || name.replace("...", "") === variable || (tag === "var" && !name.startsWith("$")))
      return documentedType(type, b);
  }
  return NONE;
}

/** The magic properties that the comment above a class lists, with their types. */
export function documentedProperties(node: Syntax, b: Builder): [name: string, type: ExprId][] {
  return [...commentAbove(node).matchAll(/@property(?:-read)?[ \t]+(.*)/g)].flatMap(([, rest = ""]) => {
    const [type = "", name] = split(rest, " \t");
    return name ? [[name.replace("$", ""), documentedType(type, b)]] : [];
  });
}

/** The same for its magic methods, with the types of their results. */
export function documentedMethods(node: Syntax, b: Builder): [name: string, type: ExprId][] {
  const tags = commentAbove(node).matchAll(/@method[ \t]+(?:static[ \t]+)?(\S+)[ \t]+(\w+)\(/g);
  return [...tags].map(([, type = "", name = ""]) => [name, documentedType(type, b)]);
}

/** The variable that a `@var` comment above a statement is about. */
export const documentedVariable = (node: Syntax): string | undefined =>
  /@var[ \t].*?[ \t](\$\w+)/.exec(commentAbove(node))?.[1];

/** A declared type, unless it says less than a comment may: what an `array` holds. */
export function typeOf(written: Syntax | undefined, fromComment: () => ExprId, b: Builder): ExprId {
  const declared = b.visit(written);
  const told =
    declared === NONE || /array|iterable|Traversable|Generator|^string$/.test(written?.text ?? "")
      ? fromComment()
      : NONE;
  return told === NONE || (written?.text === "string" && b.usage.exprs[told]?.[0] !== "classOf") ? declared : told;
}
