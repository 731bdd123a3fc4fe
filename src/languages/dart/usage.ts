import { unquote } from "../shared/names.ts";
import type { Syntax } from "../shared/syntax-tree.ts";
import {
  anonymous,
  type Builder,
  type Details,
  each,
  ignored,
  type Readers,
  unwritten,
} from "../shared/usage-builder.ts";
import { type ExprId, FILE_SCOPE, NONE } from "../shared/usage-form.ts";
import { isTypePart, lastValue, readArguments, typeIn, typesAmong, valuesOf } from "./usage-expressions.ts";

function readGenerics(node: Syntax, b: Builder): void {
  for (const generic of node.child("type_parameters")?.children ?? [])
    b.generic(generic.child("type_identifier"), { type: typeIn(generic.child("type_bound"), b) });
}

function readParameters(list: Syntax | undefined, b: Builder, isOptional = false): void {
  for (const part of list?.children ?? []) {
    if (part.type === "optional_formal_parameters") readParameters(part, b, true);
    else if (part.type === "formal_parameter") {
      const field = part.child("constructor_param") ?? part.child("super_formal_parameter");
      const name = (field ?? part).all("identifier").at(-1);
      const details = { type: field ? b.member(b.receiver, name) : typeIn(part, b), isOptional };
      b.parameter(field ? unwritten(name?.text ?? "") : (name ?? anonymous(part)), details);
    }
  }
}

function readBody(body: Syntax | undefined, b: Builder): void {
  const value = lastValue(body?.children ?? [], b);
  if (body?.has("=>")) b.returns(value);
}

/** A named constructor is read as a static method that gives its class. */
function readFunction(holder: Syntax, body: Syntax | undefined, b: Builder, receiver?: ExprId): void {
  const signature = holder.children.find(({ type }) => type.endsWith("_signature")) ?? holder;
  const names = signature.all("identifier");
  const makes = signature.type.includes("constructor");
  const details = {
    isConstructor: makes && names.length === 1,
    isStatic: holder.has("static") || (makes && names.length > 1),
    isGetter: /^[gs]etter/.test(signature.type),
    isAbstract: !body && !makes,
    receiver,
  };
  b.function(names.at(-1) ?? anonymous(signature), details, (declaration) => {
    readGenerics(signature, b);
    const written = typeIn(signature, b);
    declaration.type = makes ? b.receiver : written;
    readParameters(signature.child("formal_parameter_list"), b);
    b.visit(holder.child("initializers"));
    b.implying(receiver ?? NONE, () => readBody(body, b));
  });
}

function declareVariable(node: Syntax, details: Details, b: Builder): void {
  const at = node.children.findIndex(({ type }) => type === "identifier");
  const name = node.children[at];
  const rest = node.children.slice(at + 1);
  const value = lastValue(
    rest.filter(({ type }) => type !== "initialized_identifier"),
    b,
  );
  b.expect(value, details.type ?? NONE);
  if (name)
    b.declare(name, "variable", {
      ...details,
      values: [value],
      from: b.scopeAt().kind === "block" ? b.now : undefined,
    });
  for (const other of node.all("initialized_identifier")) declareVariable(other, details, b);
}

/** A body is the sibling of its signature, and a variable of its type. */
function readDeclarations(nodes: readonly Syntax[], b: Builder, details: Details = {}): void {
  let typeParts: Syntax[] = [];
  for (const [at, node] of nodes.entries()) {
    const next = nodes[at + 1];
    if (isTypePart(node)) typeParts.push(node);
    else if (
      node.type.endsWith("_signature") ||
      node.first?.type.endsWith("_signature") ||
      node.children[1]?.type.endsWith("_signature")
    )
      readFunction(node, next?.type === "function_body" ? next : undefined, b, details.receiver);
    else if (node.type === "declaration") readDeclarations(node.children, b, { isStatic: node.has("static") });
    else if (node.type.endsWith("_list")) {
      const [type] = typesAmong(typeParts, b);
      for (const variable of node.children) declareVariable(variable, { ...details, type }, b);
      typeParts = [];
    } else if (node.type !== "function_body") b.visit(node);
  }
}

function readClass(node: Syntax, b: Builder): void {
  b.visitAll(node.all("annotation"));
  const superclass = node.child("superclass");
  b.type(node.child("identifier") ?? anonymous(node), "type", {}, (owner) => {
    readGenerics(node, b);
    const [mixins, ...others] = [superclass?.child("mixins") ?? node.child("mixins"), superclass, node].map((list) =>
      typesAmong(list?.children ?? [], b),
    );
    const interfaces = typesAmong(node.child("interfaces")?.children ?? [], b);
    // The last mixin is searched first.
    const bases = [...(mixins ?? []).reverse(), ...others.flat()];
    b.members({ owner, bases, interfaces }, () => readDeclarations(node.last?.children ?? [], b));
  });
}

function readDirective(node: Syntax, b: Builder): void {
  const uri = /['"][^'"]*['"]/.exec(node.text)?.[0];
  if (!uri) return;
  const [module, prefix] = [
    b.add(["module", unquote(uri)]),
    node.type === "import_specification" && node.child("identifier"),
  ];
  if (prefix) b.declare(prefix, "import", { values: [module] });
  else b.wildcard(module, FILE_SCOPE);
}

function readCreation(node: Syntax, b: Builder): ExprId {
  const [type, name, args] = [typeIn(node, b), node.child("identifier"), readArguments(node.child("arguments"), b)];
  return name ? b.invoke("call", b.member(b.derive("classOf", type), name), args) : b.construct(type, args);
}

const scoped: Readers[string] = (node, b) => void b.within({ kind: "block" }, () => valuesOf(node.children, b));

export const dartReaders: Readers = {
  _: (node, b) => (node.type === "program" ? readDeclarations(node.children, b) : lastValue(node.children, b)),
  ...each("import_specification library_export part_directive part_of_directive", readDirective),
  library_name: ignored,
  ...each("class_definition mixin_declaration enum_declaration extension_type_declaration", readClass),
  extension_declaration: (node, b) =>
    void b.type(node.field("name") ?? anonymous(node), "type", {}, (owner) => {
      readGenerics(node, b);
      const receiver = typeIn(node, b);
      b.members({ owner }, () => readDeclarations(node.list("body"), b, { receiver }));
    }),
  enum_constant(node, b) {
    readArguments(node.child("argument_part")?.child("arguments"), b);
    b.declare(node.field("name") ?? node, "variable", { type: b.receiver, isStatic: true });
  },
  type_alias: (node, b) =>
    void b.type(node.child("type_identifier") ?? anonymous(node), "alias", {}, (id) => {
      readGenerics(node, b);
      b.declarationAt(id).type = typesAmong(node.children.slice(1), b)[0];
    }),
  lambda_expression: (node, b) => readFunction(node, node.field("body"), b),
  function_expression: (node, b) =>
    b.function(anonymous(node), {}, () => {
      readParameters(node.field("parameters"), b);
      readBody(node.field("body"), b);
    }),
  initialized_variable_definition: (node, b) => declareVariable(node, { type: typeIn(node, b) }, b),
  for_loop_parts(node, b) {
    if (!node.has("in")) return valuesOf(node.children, b);
    const items = lastValue(node.fields("value"), b);
    return b.local(node.field("name"), { type: typeIn(node, b), values: [b.derive("element", items)] });
  },
  ...each("block for_statement for_element", scoped),
  catch_parameters: (node, b) => b.local(node.first),
  ...each("identifier identifier_dollar_escaped", (node, b) => b.name(node)),
  this: (_, b) => b.receiver,
  super: (_, b) => b.derive("super", b.receiver),
  ...each("new_expression const_object_expression constructor_invocation", readCreation),
  await_expression: (node, b) => b.derive("unwrap", lastValue(node.children, b)),
  type_cast: typeIn,
  if_null_expression: (node, b) => b.either(valuesOf(node.children, b)),
  return_statement: (node, b) => b.returns(lastValue(node.children, b)),
  list_literal: (node, b) => b.builtin("List", valuesOf(node.children, b).slice(0, 1)),
  string_literal(node, b) {
    valuesOf(node.children, b);
    return b.builtin("String");
  },
};
