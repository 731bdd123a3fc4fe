// Usings, namespaces, types and functions, with their modifiers and parameters.
import type { Syntax } from "../shared/syntax-tree.ts";
import { type Builder, nameOf, type Word } from "../shared/usage-builder.ts";
import { type ExprId, FILE_SCOPE, NONE } from "../shared/usage-form.ts";
import { typeOf, writtenType } from "./usage-types.ts";

const hasModifier = (node: Syntax, word: string): boolean =>
  node.has(word) || node.children.some(({ type, text }) => type === "modifier" && text === word);

export const explicitness = (node: Syntax): string[] | undefined =>
  node.child("explicit_interface_specifier") && ["explicit"];

/** The modifiers that decide whether a method competes for a call. */
function reachOf(node: Syntax): string[] | undefined {
  const words = ["override", "protected"].filter((word) => hasModifier(node, word));
  const held = hasModifier(node, "internal") ? words.filter((word) => word !== "protected") : words;
  return held.length > 0 ? held : undefined;
}

/** An expression that cannot stand as a statement. */
const MERE_VALUE =
  /^identifier$|_literal$|^(?:member_access|element_access|binary|conditional|cast|is_pattern|switch|tuple)_expression$/;

/** What limits the delegates that a function written in place converts to. */
function shapeOf(node: Syntax): string[] | undefined {
  if (node.type === "anonymous_method_expression") return ["delegate"];
  const body = node.type === "lambda_expression" ? node.field("body") : undefined;
  if (body?.type !== "block") return MERE_VALUE.test(body?.type ?? "") ? ["valued"] : undefined;
  // One that only throws converts to a delegate of any result.
  return hasModifier(node, "async") && !/\b(?:return\b(?!;)|throw\b)/.test(body.text) ? ["valueless"] : undefined;
}

export function readUsing(node: Syntax, b: Builder): void {
  const [alias, written] = [node.field("name"), node.last];
  const segments = written?.text.replace(/^global::|<.*|\s/gs, "").split(".") ?? [];
  const words = segments.map((text) => ({ text, line: node.line }));
  // Inside a namespace, a type needs no qualifier.
  const isBareType = node.has("static") && words.length === 1 && b.scopeAt(FILE_SCOPE).wildcards !== undefined;
  const used = isBareType ? b.name(words[0], "type") : b.qualified(words);
  if (alias && alias !== written && written?.text.includes("<"))
    b.declare(alias, "alias", { type: b.visit(written, writtenType) });
  else if (alias && alias !== written) b.declare(alias, "import", { values: [used] });
  else if (node.has("global")) b.usage.globals = [...(b.usage.globals ?? []), used];
  else b.wildcard(used, FILE_SCOPE);
}

/** Types in a namespace see that namespace and those around it, the nearest first. */
export function readNamespace(node: Syntax, b: Builder, outer: string[] = []): void {
  const segments = [...outer, ...(node.field("name")?.text.split(".") ?? [])];
  const enclosing = segments.map((_, count) => b.add(["module", segments.slice(0, count + 1).join(".")]));
  const file = b.scopeAt(FILE_SCOPE);
  file.wildcards = [...enclosing.reverse(), ...(file.wildcards ?? [])];
  for (const child of node.list("body")) {
    b.visit(child, child.type === node.type ? (inner) => readNamespace(inner, b, segments) : undefined);
  }
}

function readGenerics(node: Syntax, b: Builder): void {
  const clauses = node.all("type_parameter_constraints_clause");
  for (const generic of node.child("type_parameter_list")?.children ?? []) {
    const clause = clauses.find(({ first }) => first?.text === generic.field("name")?.text);
    const bounds = clause?.children.filter((bound) => bound.field("type")) ?? [];
    const isValueType = clause?.children.some(({ text }) => text === "struct" || text === "unmanaged");
    const modifiers = clause?.children.some(({ text }) => /^class\??$/.test(text)) ? ["class"] : undefined;
    b.generic(generic.field("name"), {
      type: b.either(bounds.map((bound) => typeOf(bound, b))),
      isValueType,
      modifiers,
    });
  }
}

function readAttributesAndDefault(parameter: Syntax, b: Builder): void {
  b.visitAll(parameter.all("attribute_list"));
  if (parameter.has("=")) b.visit(parameter.last);
}

/** A constructor's call of its base's, or of another of its own. */
export function readChainedCall(keyword: Word, args: Syntax | undefined, b: Builder): ExprId {
  const object = keyword.text === "super" ? b.derive("super", b.receiver) : b.receiver;
  return b.invoke("new", b.member(object, keyword), b.visitAll(args?.children ?? []));
}

export function readType(node: Syntax, b: Builder): void {
  b.visitAll(node.all("attribute_list"));
  const details = {
    isAbstract: node.type === "interface_declaration",
    isPartial: hasModifier(node, "partial"),
    isValueType: node.type === "enum_declaration" || node.has("struct"),
  };
  b.type(nameOf(node), "type", details, (owner) => {
    readGenerics(node, b);
    const baseList = node.child("base_list");
    const written = baseList?.children.filter(({ type }) => type !== "argument_list") ?? [];
    const baseArguments = (baseList?.child("primary_constructor_base_type") ?? baseList)?.child("argument_list");
    const bases = b.visitAll(written, writtenType);
    b.members({ owner, bases: node.type === "enum_declaration" ? [b.builtin("Enum")] : bases }, () => {
      for (const parameter of node.child("parameter_list")?.all("parameter") ?? []) {
        readAttributesAndDefault(parameter, b);
        b.local(parameter.field("name"), { type: typeOf(parameter, b) });
      }
      if (baseArguments) readChainedCall({ text: "super", line: baseArguments.line }, baseArguments, b);
      b.visitAll(node.list("body"));
    });
  });
}

export function readParameters(list: Syntax | undefined, b: Builder): void {
  if (list?.type === "implicit_parameter") b.parameter(list);
  for (const parameter of list?.all("parameter") ?? []) {
    const type = typeOf(parameter, b);
    readAttributesAndDefault(parameter, b);
    if (hasModifier(parameter, "this")) {
      b.declarationAt(b.scopeAt().owner as number).receiver = type;
    }
    b.parameter(nameOf(parameter), {
      type,
      isOptional: parameter.has("="),
      isRest: hasModifier(parameter, "params"),
      modifiers:
        (hasModifier(parameter, "ref") && !hasModifier(parameter, "readonly")) || hasModifier(parameter, "out")
          ? ["ref"]
          : undefined,
    });
  }
  // The grammar puts a `params` parameter straight in the list.
  if (list?.field("name")) b.parameter(nameOf(list), { type: typeOf(list, b), isRest: true });
}

/** Whether no other file can call a method by its name. A partial type's other parts could. */
function isPrivate(node: Syntax, b: Builder): boolean {
  const owner = node.type === "method_declaration" ? b.usage.declarations[b.scopeAt().owner ?? NONE] : undefined;
  if (!owner || owner.isAbstract || owner.isPartial) return false;
  return !["public", "internal", "protected"].some((word) => hasModifier(node, word));
}

export function readFunction(node: Syntax, b: Builder, word = nameOf(node), extension?: Syntax): ExprId {
  b.visitAll(node.all("attribute_list"));
  const body = node.field("body") ?? node.child("block");
  const isConstructor = node.type === "constructor_declaration";
  const details = {
    isStatic: hasModifier(node, "static"),
    isAbstract: !body,
    isPrivate: isPrivate(node, b),
    isConstructor,
    modifiers: explicitness(node) ?? shapeOf(node) ?? reachOf(node),
    isAsync: node.type === "lambda_expression" && hasModifier(node, "async"),
  };
  return b.function(word, details, (declaration) => {
    if (extension) readGenerics(extension, b);
    readGenerics(node, b);
    const receiver = hasModifier(node, "static") ? undefined : extension?.child("receiver_parameter");
    if (receiver) declaration.receiver = b.parameter(nameOf(receiver), { type: typeOf(receiver, b) });
    if (node.type !== "lambda_expression") declaration.type = typeOf(node, b);
    readParameters(node.field("parameters"), b);
    b.visit(node.child("constructor_initializer"));
    const value = body || !node.has("=>") ? b.visit(body) : b.receiver;
    if (value !== NONE) b.returns(value);
  });
}

/** The methods of `extension(Row row) { ... }` are read as if they listed `this Row row`. */
export function readExtension(node: Syntax, b: Builder): void {
  const receiver = node.child("receiver_parameter");
  for (const member of node.child("extension_body")?.children ?? []) {
    if (member.type === "method_declaration") readFunction(member, b, nameOf(member), node);
    else
      b.within({ kind: "block" }, () => {
        if (receiver) b.local(receiver.field("name"), { type: typeOf(receiver, b) });
        b.visit(member);
      });
  }
}
