import type { Syntax } from "../shared/syntax-tree.ts";
import {
  anonymous,
  type Builder,
  each,
  functionType,
  literal,
  nameOf,
  type Readers,
  transparent,
  unwritten,
  valued,
} from "../shared/usage-builder.ts";
import { type ExprId, NONE } from "../shared/usage-form.ts";

/** Objects come last, so that the class which one accompanies is declared by then. */
function readInOrder(nodes: readonly Syntax[], b: Builder): void {
  const { false: others = [], true: objects = [] } = Object.groupBy(nodes, ({ type }) =>
    String(type === "object_definition"),
  );
  b.visitAll([...others, ...objects]);
}

function readGenerics(node: Syntax, b: Builder): void {
  const parts = node.child("type_parameters")?.children ?? [];
  for (const [at, part] of parts.entries()) {
    const name = part.role === "name" ? part : part.field("name");
    const bound = [parts[at + 1], part.field("bound")].find((next) => next?.type === "upper_bound");
    b.generic(name, { type: b.visit(bound?.first) });
  }
}

/** Later lists are given in later calls or implicitly, so only the first counts for a call. */
function readParameters(lists: Syntax[], b: Builder): void {
  for (const [at, list] of lists.entries()) {
    for (const part of list.children) {
      const [written, fallback] = [part.field("type"), part.field("default_value")];
      const type = b.visit(written);
      b.visit(fallback);
      const isOptional = at > 0 || fallback !== undefined || list.has("implicit") || list.has("using");
      const isField = part.type === "class_parameter";
      b.parameter(isField ? unwritten(nameOf(part).text) : nameOf(part), {
        type,
        isOptional,
        isRest: written?.type === "repeated_parameter_type",
      });
      if (isField) b.declare(nameOf(part), "variable", { type, scope: b.scopeAt().parent });
    }
  }
}

function readClass(node: Syntax, b: Builder): ExprId {
  b.visitAll(node.all("annotation"));
  const name = nameOf(node);
  const accompanied = node.type === "object_definition" ? b.declaredHere(name.text) : undefined;
  const companion = accompanied?.kind === "type" ? accompanied.members : undefined;
  const clause = node.field("extend") ?? (node.type === "instance_expression" ? node : undefined);
  const supertypes = clause?.children.filter(({ type }) => type.includes("type")) ?? [];
  const type = b.type(
    companion === undefined ? name : anonymous(node),
    "type",
    { isAbstract: node.has("trait") },
    (owner) => {
      readGenerics(node, b);
      const bases = b.visitAll(supertypes);
      b.members({ owner, bases }, () => {
        b.function(unwritten("this"), { isConstructor: true }, () => {
          readParameters(node.all("class_parameters"), b);
          const args = clause?.child("arguments");
          if (args) b.construct(bases[0] ?? NONE, readArguments(args, b));
        });
        readInOrder((node.field("body") ?? node.child("template_body"))?.children ?? [], b);
      });
    },
  );
  if (companion !== undefined) b.scopeAt(companion).companion = b.instance(type);
  return type;
}

function readFunction(node: Syntax, b: Builder, receiver?: ExprId): void {
  b.visitAll(node.all("annotation"));
  const [lists, body, result] = [node.all("parameters"), node.field("body"), node.field("return_type")];
  const isGetter = lists.every((list) => list.has("implicit") || list.has("using"));
  b.function(
    nameOf(node),
    { isGetter, isAbstract: !body, isConstructor: nameOf(node).text === "this", receiver },
    (declaration) => {
      readGenerics(node, b);
      readParameters(lists, b);
      if (result) declaration.type = b.visit(result);
      b.returns(b.visit(body));
    },
  );
}

function bind(pattern: Syntax | undefined, value: ExprId, b: Builder): void {
  if (pattern?.type === "identifier") {
    if (/^[A-Z]/.test(pattern.text)) b.name(pattern);
    else b.local(pattern, { values: [value] });
  } else if (pattern?.type === "typed_pattern") bind(pattern.first, b.visit(pattern.field("type")), b);
  else if (pattern?.type === "stable_identifier") b.visit(pattern);
  else
    for (const [position, part] of pattern?.children.entries() ?? []) {
      if (part.role === "type") b.visit(part);
      else bind(part, pattern?.type === "tuple_pattern" ? b.item(value, position) : NONE, b);
    }
}

function readValue(node: Syntax, b: Builder): void {
  const [pattern, type, value] = [
    node.field("pattern") ?? node.field("name"),
    b.visit(node.field("type")),
    b.visit(node.field("value")),
  ];
  b.expect(value, type);
  if (pattern?.type !== "identifier") bind(pattern, value, b);
  else
    b.declare(pattern, "variable", { type, values: [value], from: b.scopeAt().kind === "block" ? b.now : undefined });
}

/** `_.name` among arguments is a function of one parameter. */
function readArguments(list: Syntax | undefined, b: Builder): ExprId[] {
  if (list?.type !== "arguments") return list ? [b.visit(list)] : [];
  return list.children.map((part) => {
    if (part.type === "assignment_expression") return b.labelled(b.visit(part.field("right")), part.first?.text);
    if (part.slice(part.start, part.start + 2) !== "_.") return b.visit(part);
    return b.function(anonymous(part), {}, () => {
      b.parameter(unwritten("_"));
      b.returns(b.visit(part));
    });
  });
}

function readCall(node: Syntax, b: Builder): ExprId {
  const written = node.field("function");
  const callee = b.visit(written?.type === "generic_function" ? written.first : written);
  const args = readArguments(node.field("arguments"), b);
  // A further list of arguments goes to the same call.
  if (written?.type === "call_expression") return callee;
  return b.invoke("call", callee, args, b.visitAll(written?.list("type_arguments") ?? []));
}

function readImport(node: Syntax, b: Builder): void {
  const path = node.fields("path").filter(({ type }) => type === "identifier");
  const [first, ...rest] = path;
  const isRelative = first !== undefined && (/^[A-Z]/.test(first.text) || b.visible(first.text) !== undefined);
  const source = isRelative ? rest.reduce((object, word) => b.member(object, word), b.name(first)) : b.qualified(path);
  const selectors = node.child("namespace_selectors")?.children ?? node.children.filter(({ role }) => role !== "path");
  const last = path.at(-1);
  if (selectors.length === 0 && last && rest.length > 0) b.declare(last, "import", { values: [source] });
  for (const part of selectors) {
    if (part.type === "namespace_wildcard") b.wildcard(source);
    else
      b.declare(part.field("alias") ?? part, "import", {
        values: [b.member(source, part.field("name") ?? part, "type")],
      });
  }
}

const readPath: Readers[string] = (node, b) => b.member(b.visit(node.first), node.last);

export const scalaReaders: Readers = {
  _: (node, b) => readInOrder(node.children, b),
  package_clause: (node, b) => readInOrder(node.list("body"), b),
  import_declaration: readImport,
  ...each(
    "class_definition object_definition trait_definition enum_definition full_enum_case",
    (node, b) => void readClass(node, b),
  ),
  package_object: (node, b) => readInOrder(node.list("body"), b),
  simple_enum_case: (node, b) => void b.declare(nameOf(node), "variable", { type: b.receiver, isStatic: true }),
  instance_expression: (node, b) =>
    node.child("template_body")
      ? b.instance(readClass(node, b))
      : b.construct(b.visit(node.first), readArguments(node.child("arguments"), b)),
  ...each("function_definition function_declaration", (node, b) => readFunction(node, b)),
  extension_definition(node, b) {
    const parameter = node.child("parameters")?.first;
    const receiver = b.visit(parameter?.field("type"));
    if (parameter) b.local(nameOf(parameter), { type: receiver });
    for (const part of node.fields("body")) if (part.type === "function_definition") readFunction(part, b, receiver);
  },
  ...each("val_definition var_definition val_declaration var_declaration", readValue),
  type_definition: (node, b) =>
    void b.type(nameOf(node), "alias", {}, (id) => {
      readGenerics(node, b);
      b.declarationAt(id).type = b.visit(node.field("type"));
    }),
  type_identifier: (node, b) => b.instance(b.name(node)),
  stable_type_identifier: (node, b) => b.instance(b.member(b.visit(node.first), node.last)),
  generic_type: (node, b) => b.instance(b.visit(node.first), b.visitAll(node.list("type_arguments"))),
  function_type: (node, b) =>
    functionType(node, b.visitAll(node.list("parameter_types")), { type: b.visit(node.last) }, b),
  identifier: (node, b) =>
    node.text === "this" ? b.receiver : node.text === "super" ? b.derive("super", b.receiver) : b.name(node),
  wildcard: (_, b) => b.name(unwritten("_")),
  ...each("field_expression stable_identifier", readPath),
  call_expression: readCall,
  infix_expression: (node, b) =>
    b.invoke("call", b.member(b.visit(node.first), node.field("operator")), readArguments(node.last, b)),
  lambda_expression: (node, b) =>
    b.function(anonymous(node), {}, () => {
      const listed = node.field("parameters");
      for (const part of listed?.type === "bindings" ? listed.children : listed ? [listed] : [])
        b.parameter(part.field("name") ?? part, { type: b.visit(part.field("type")) });
      b.returns(b.visitAll(node.children.filter((part) => part !== listed)).at(-1) ?? NONE);
    }),
  ...each("block indented_block for_expression", valued),
  case_clause: (node, b) =>
    b.within({ kind: "block" }, () => {
      bind(node.field("pattern"), NONE, b);
      b.visitAll(node.children.slice(1));
    }),
  enumerator(node, b) {
    const value = b.visit(node.children[1]);
    if (node.children[1]) bind(node.first, node.has("<-") ? b.derive("element", value) : value, b);
    b.visitAll(node.all("guard"));
  },
  if_expression: (node, b) => b.either(b.visitAll(node.children).slice(1)),
  ...each("parenthesized_expression generic_function lazy_parameter_type", transparent),
  ascription_expression: (node, b) => b.cast(b.visit(node.first), b.visit(node.last)),
  tuple_expression: (node, b) => b.builtin("tuple", b.visitAll(node.children)),
  ...each("string interpolated_string_expression", literal("String")),
  integer_literal: literal("Int"),
};
