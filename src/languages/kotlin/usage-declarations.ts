import type { Syntax } from "../shared/syntax-tree.ts";
import {
  anonymous,
  type Builder,
  type Details,
  dottedType,
  each,
  functionType,
  type Readers,
  transparent,
  unwritten,
  type Word,
} from "../shared/usage-builder.ts";
import { type Declaration, type ExprId, NONE, WHOLE } from "../shared/usage-form.ts";

const isType = ({ type }: Syntax): boolean => type.endsWith("_type");
const hasModifier = (node: Syntax, word: string): boolean =>
  node.child("modifiers")?.children.some(({ text }) => text === word) ?? false;
const isPerPlatform = (node: Syntax): boolean => hasModifier(node, "expect") || hasModifier(node, "actual");
const wordOf = (name: Syntax | undefined, node: Syntax): Word => ({
  text: name?.text.replaceAll("`", "") ?? "",
  line: (name ?? node).line,
});
const holdsFunction = (written: Syntax | undefined): boolean =>
  written !== undefined && (written.type === "lambda_literal" || (isType(written) && written.text.includes("->")));

export function readArguments(call: Syntax, b: Builder): ExprId[] {
  return (call.child("value_arguments")?.children ?? []).map((argument) => {
    const isWhole = argument.last?.type === "spread_expression";
    const value = b.visit(isWhole ? argument.last?.first : argument.last);
    return b.labelled(value, argument.has("=") ? argument.first?.text : isWhole ? WHOLE : undefined);
  });
}

/** Declares a variable, or each of those that take `value` apart. */
export function bind(variable: Syntax | undefined, value: ExprId, b: Builder): void {
  if (variable?.type !== "multi_variable_declaration")
    b.local(variable?.first, { type: b.visit(variable?.children.find(isType)), values: [value] });
  else for (const [position, part] of variable.children.entries()) bind(part, b.item(value, position), b);
}

function readGenerics(node: Syntax, b: Builder): void {
  const constraints = node.child("type_constraints")?.children ?? [];
  for (const generic of node.child("type_parameters")?.children ?? []) {
    const name = generic.child("identifier");
    const bounds = [generic, ...constraints.filter(({ first }) => first?.text === name?.text)];
    b.generic(name, { type: b.either(b.visitAll(bounds.flatMap(({ children }) => children.filter(isType)))) });
  }
}

/** A function's defaults and modifiers stand beside its parameters, and a class's inside them. */
function readParameters(list: Syntax | undefined, b: Builder): void {
  const parts = list?.children ?? [];
  for (const [at, part] of parts.entries()) {
    if (part.type !== "parameter" && part.type !== "class_parameter") continue;
    const [written, next] = [part.children.find(isType), parts[at + 1]];
    const type = b.visit(written);
    const fallback = part.has("=") ? part.last : next && !next.type.includes("parameter") ? next : undefined;
    const modifiers =
      part.child("modifiers") ?? (parts[at - 1]?.type === "parameter_modifiers" ? parts[at - 1] : undefined);
    const isRest = /\bvararg\b/.test(modifiers?.text ?? "");
    b.visit(modifiers);
    b.expect(b.visit(fallback), type);
    const details = { type: isRest ? b.builtin("Array", [type]) : type, isCallable: holdsFunction(written) };
    const name = wordOf(part.child("identifier"), part);
    const isProperty = part.has("val") || part.has("var");
    b.parameter(part.type === "parameter" ? name : unwritten(name.text), {
      ...details,
      isRest,
      isOptional: fallback !== undefined,
    });
    // Initialisers see a plain parameter too.
    if (part.type === "class_parameter")
      b.declare(name, "variable", {
        ...details,
        scope: isProperty ? b.scopeAt().parent : b.scopeAt(b.scopeAt().parent).parent,
      });
  }
}

function readBody(body: Syntax | undefined, b: Builder): void {
  const value = b.visit(body?.first);
  if (body?.has("=")) b.returns(value);
}

function readFunction(node: Syntax, b: Builder): ExprId {
  b.visit(node.child("modifiers"));
  const [parameters, body] = [node.child("function_value_parameters"), node.child("function_body")];
  const types = node.children.filter(isType);
  const [extended, result] = [
    types.find(({ start }) => start < (parameters?.start ?? 0)),
    types.find(({ start }) => start > (parameters?.start ?? 0)),
  ];
  const details = {
    isAbstract: !body,
    isPrivate: hasModifier(node, "private"),
    inheritsDefaults: hasModifier(node, "override"),
    isPartial: isPerPlatform(node),
  };
  return b.function(wordOf(node.field("name"), node), details, (declaration) => {
    readGenerics(node, b);
    if (extended) declaration.receiver = b.visit(extended);
    if (result || !body?.has("=")) declaration.type = result ? b.visit(result) : b.builtin("Unit");
    readParameters(parameters, b);
    b.implying(declaration.receiver ?? NONE, () => readBody(body, b));
  });
}

function readProperty(node: Syntax, b: Builder): void {
  b.visit(node.child("modifiers"));
  const at = node.children.findIndex(({ type }) => type.endsWith("variable_declaration"));
  const [variable, next] = node.children.slice(at);
  const initial = node.has("=") ? next : undefined;
  if (variable?.type !== "variable_declaration") {
    bind(variable, b.visit(initial), b);
    return;
  }
  const written = variable.children.find(isType);
  const details: Details = { isPrivate: hasModifier(node, "private"), isCallable: holdsFunction(written ?? initial) };
  b.within({ kind: "block" }, () => {
    readGenerics(node, b);
    const [receiver, type] = [b.visit(node.children.slice(0, at).find(isType)), b.visit(written)];
    const delegate = node.child("property_delegate")?.first;
    const value = b.visit(initial ?? delegate);
    b.expect(value, type);
    Object.assign(details, { receiver, type, values: [delegate ? b.derive("unwrap", value) : value] });
    for (const accessor of [...node.all("getter"), ...node.all("setter")]) {
      const read = b.function(anonymous(accessor), {}, () => {
        for (const name of [unwritten("field"), accessor.child("identifier")])
          b.local(name, { type, values: details.values });
        b.implying(receiver, () => readBody(accessor.child("function_body"), b));
      });
      if (accessor.type === "getter" && !initial) details.values = [b.add(["call", read, [], []])];
    }
  });
  const name = wordOf(variable.child("identifier"), variable);
  if (b.scopeAt().kind === "block") b.local(name, details);
  else b.declare(name, "variable", details);
}

/** The names in a list of supertypes are those outside the type. */
function readClass(node: Syntax, b: Builder): ExprId {
  b.visit(node.child("modifiers"));
  const word =
    node.field("name") || node.type !== "companion_object"
      ? wordOf(node.field("name"), node)
      : { text: "Companion", line: node.line };
  const specifiers = (node.child("delegation_specifiers")?.children ?? []).map(({ last }) => last as Syntax);
  const primary = node.child("primary_constructor");
  return b.type(
    word,
    "type",
    { isAbstract: node.has("interface"), isPrivate: hasModifier(node, "private"), isPartial: isPerPlatform(node) },
    (owner) => {
      readGenerics(node, b);
      const bases = specifiers.map((specifier) => b.visit(isType(specifier) ? specifier : specifier.first));
      if (hasModifier(node, "enum")) bases.push(b.builtin("Enum"));
      b.members({ owner, bases }, () => {
        b.function(unwritten("constructor"), { isConstructor: primary !== undefined }, () => {
          readParameters(primary?.child("class_parameters"), b);
          for (const [at, specifier] of specifiers.entries()) {
            if (specifier.type === "constructor_invocation")
              b.construct(bases[at] as ExprId, readArguments(specifier, b));
            else if (specifier.type === "explicit_delegation") b.visit(specifier.last);
          }
        });
        b.visitAll((node.child("class_body") ?? node.child("enum_class_body"))?.children ?? []);
      });
    },
  );
}

function readConstructor(node: Syntax, b: Builder): void {
  b.visit(node.child("modifiers"));
  const line = node.child("function_value_parameters")?.line ?? node.line;
  b.function({ text: "constructor", line }, { isConstructor: true }, (declaration: Declaration) => {
    readParameters(node.child("function_value_parameters"), b);
    const call = node.child("constructor_delegation_call");
    const keyword = { text: call?.has("super") ? "super" : "this", line: call?.line ?? declaration.line };
    if (call)
      b.invoke(
        "new",
        b.member(call.has("super") ? b.derive("super", b.receiver) : b.receiver, keyword),
        readArguments(call, b),
      );
    b.visit(node.child("block"));
  });
}

function readFunctionType(node: Syntax, b: Builder): ExprId {
  const list = node.child("function_type_parameters");
  const receiver = b.visit(node.children.find((child) => isType(child) && child.start < (list?.start ?? 0)));
  const parameters = (list?.children ?? []).map((part) => b.visit(isType(part) ? part : part.last));
  return functionType(node, parameters, { receiver, type: b.visit(node.last) }, b);
}

export const declarationReaders: Readers = {
  import(node, b) {
    const segments = (node.first?.children ?? []).map((segment) => wordOf(segment, segment));
    const [imported, name] = [b.qualified(segments), node.child("identifier") ?? segments.at(-1)];
    if (node.has("*")) b.wildcard(imported);
    else if (name) b.declare(name, "import", { values: [imported] });
  },
  ...each("class_declaration object_declaration", (node, b) => void readClass(node, b)),
  object_literal: (node, b) => b.instance(readClass(node, b)),
  companion_object(node, b) {
    b.scopeAt().companion = b.instance(readClass(node, b));
  },
  type_alias: (node, b) =>
    void b.type(wordOf(node.field("type"), node), "alias", {}, (id) => {
      readGenerics(node, b);
      b.declarationAt(id).type = b.visit(node.last);
    }),
  enum_entry(node, b) {
    b.visit(node.child("modifiers"));
    readArguments(node, b);
    b.declare(wordOf(node.child("identifier"), node), "variable", { type: b.receiver, isStatic: true });
    const [body, bases] = [node.child("class_body"), [b.receiver]];
    if (body)
      b.type(anonymous(body), "type", {}, (owner) => b.members({ owner, bases }, () => b.visitAll(body.children)));
  },
  function_declaration: (node, b) => void readFunction(node, b),
  anonymous_function: readFunction,
  secondary_constructor: readConstructor,
  property_declaration: readProperty,
  constructor_invocation: (node, b) => b.construct(b.visit(node.first), readArguments(node, b)),
  user_type: (node, b) =>
    dottedType(
      // An annotation's arguments were overwritten with underscores.
      node.all("identifier").map(({ text, line }) => ({ text: text.replace(/__+$|`/g, ""), line })),
      b.visitAll(node.all("type_arguments").at(-1)?.children ?? []),
      b,
    ),
  ...each("nullable_type type_projection parenthesized_type", (node, b) => b.visit(node.children.find(isType))),
  non_nullable_type: transparent,
  function_type: readFunctionType,
};
