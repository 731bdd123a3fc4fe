import type { Syntax } from "../shared/syntax-tree.ts";
import {
  anonymous,
  type Builder,
  block,
  each,
  literal,
  nameOf,
  type Reader,
  type Readers,
  transparent,
  unwritten,
  type Word,
} from "../shared/usage-builder.ts";
import { type ExprId, NONE, SPREAD } from "../shared/usage-form.ts";
import { accessorsOf } from "./lombok.ts";

const isStatic = (node: Syntax): boolean => node.child("modifiers")?.has("static") === true;

function segmentsOf(path: Syntax | undefined): Syntax[] {
  const segments: Syntax[] = [];
  for (let part = path; part; part = part.field("scope")) segments.unshift(part.field("name") ?? part);
  return segments;
}

function readImport(node: Syntax, b: Builder): void {
  const segments = segmentsOf(node.first);
  const imported = b.qualified(segments);
  const name = segments.at(-1);
  if (node.child("asterisk")) b.wildcard(imported);
  else if (name) b.declare(name, "import", { values: [imported] });
}

/** The declared type, or nothing for `var`. */
function typeOf(node: Syntax, b: Builder): ExprId {
  const written = node.field("type");
  const type = written?.text === "var" ? NONE : b.visit(written);
  return node.field("dimensions") ? b.builtin("array", [type]) : type;
}

function readGenerics(node: Syntax, b: Builder): void {
  for (const generic of node.list("type_parameters")) {
    b.generic(generic.child("type_identifier"), {
      type: b.either(b.visitAll(generic.child("type_bound")?.children ?? [])),
    });
  }
}

function readType(node: Syntax, b: Builder): void {
  b.visit(node.child("modifiers"));
  const isAbstract = node.type === "interface_declaration" || node.type === "annotation_type_declaration";
  b.type(nameOf(node), "type", { isAbstract }, (owner) => {
    readGenerics(node, b);
    const bases = b.visitAll([
      ...node.list("superclass"),
      ...(node.child("extends_interfaces")?.first?.children ?? []),
    ]);
    const interfaces = b.visitAll(node.field("interfaces")?.first?.children ?? []);
    b.members({ owner, bases, interfaces }, () => {
      for (const component of node.list("parameters")) {
        b.function(nameOf(component), { type: typeOf(component, b) }, () => {});
        b.local(component.field("name"), { type: typeOf(component, b) });
      }
      b.visitAll(node.list("body"));
      readLombok(node, b);
    });
  });
}

function readLombok(node: Syntax, b: Builder): void {
  const annotations = node.child("modifiers")?.text ?? "";
  const members = node.list("body");
  const written = new Set(members.map((member) => member.field("name")?.text));
  const fields = members
    .filter(({ type }) => type === "field_declaration")
    .flatMap((field) => field.fields("declarator").map((each) => ({ field, name: nameOf(each) })));
  const method = (word: Word, type: ExprId, arity: number, isStatic = false): unknown =>
    b.function(word, { type, isStatic }, () => void (arity > 0 && b.parameter(unwritten(""))));
  for (const { field, name } of fields) {
    const own = field.child("modifiers")?.text ?? "";
    for (const { name: text, isGetter } of (annotations + own).includes("@")
      ? accessorsOf(name.text, `${own} ${field.field("type")?.text}`, annotations + own)
      : [])
      if (!written.has(text))
        method(
          { text, line: name.line },
          isGetter ? b.member(b.receiver, unwritten(name.text)) : b.receiver,
          Number(!isGetter),
        );
  }
  if (!/@(?:Super)?Builder\b/.test(annotations)) return;
  const builder = b.type(anonymous(node), "type", {}, (owner) =>
    b.members({ owner }, () => {
      for (const { name } of fields) method(unwritten(name.text), b.receiver, 1);
      method(unwritten("build"), b.instance(b.name(unwritten(nameOf(node).text))), 0);
    }),
  );
  for (const name of ["builder", "toBuilder"]) method(unwritten(name), b.instance(builder), 0, name === "builder");
}

/** A `case` names a constant of the enum that is switched on. */
function readSwitch(node: Syntax, b: Builder): void {
  const subject = b.visit(node.field("condition"));
  const readLabel: Reader = (label) =>
    label.children.map((value) =>
      value.type === "identifier"
        ? b.within({ kind: "block", receiver: subject }, () => b.name(value))
        : b.visit(value),
    );
  b.within({ kind: "block" }, () => {
    for (const group of node.list("body"))
      for (const part of group.children) b.visit(part, part.type === "switch_label" ? readLabel : undefined);
  });
}

function readParameter(node: Syntax, b: Builder): void {
  if (node.type === "receiver_parameter") return;
  b.visit(node.child("modifiers"));
  if (node.type !== "spread_parameter") b.parameter(node.field("name") ?? node, { type: typeOf(node, b) });
  else {
    const element = b.visit(node.children.find(({ type }) => type !== "modifiers"));
    b.parameter(nameOf(node.last ?? node), { type: b.builtin("array", [element]), isRest: true });
  }
}

function readFunction(node: Syntax, b: Builder): ExprId {
  b.visit(node.child("modifiers"));
  const [body, parameters] = [node.field("body"), node.field("parameters")];
  const details = {
    isStatic: isStatic(node),
    isPrivate: node.child("modifiers")?.has("private"),
    isAbstract: !body,
    isConstructor: node.type.includes("constructor"),
  };
  return b.function(nameOf(node), details, (declaration) => {
    readGenerics(node, b);
    if (node.field("type")) declaration.type = typeOf(node, b);
    for (const parameter of parameters?.type === "identifier" ? [parameters] : (parameters?.children ?? [])) {
      readParameter(parameter, b);
    }
    b.visit(node.child("throws"));
    // The default of an annotation's element.
    b.visit(node.field("value"));
    const value = b.visit(body);
    if (value !== NONE) b.returns(value);
  });
}

function readVariables(node: Syntax, b: Builder): void {
  b.visit(node.child("modifiers"));
  const element = typeOf(node, b);
  for (const declarator of node.fields("declarator")) {
    const type = declarator.field("dimensions") ? b.builtin("array", [element]) : element;
    const value = b.visit(declarator.field("value"));
    b.expect(value, type);
    b.local(declarator.field("name"), { type, values: type === NONE ? [value] : undefined, isStatic: isStatic(node) });
  }
}

function readAnonymousClass(body: Syntax, base: ExprId, b: Builder): ExprId {
  const readMembers = (owner: number): void => b.members({ owner, bases: [base] }, () => b.visitAll(body.children));
  return b.instance(b.type(anonymous(body), "type", {}, readMembers));
}

function readCreation(node: Syntax, b: Builder): ExprId {
  const body = node.child("class_body");
  b.visitAll(node.children.filter((child) => child.role === null && child !== body));
  const type = b.visit(node.field("type"));
  const created = b.construct(type, b.visitAll(node.list("arguments")));
  return body ? readAnonymousClass(body, type, b) : created;
}

function readInvocation(node: Syntax, b: Builder): ExprId {
  const [object, name] = [node.field("object"), node.field("name")];
  const callee = object ? b.member(b.visit(object), name) : b.name(name);
  return b.invoke("call", callee, b.visitAll(node.list("arguments")), b.visitAll(node.list("type_arguments")));
}

/** `Type::method` is a call that happens later. */
function readMethodReference(node: Syntax, b: Builder): void {
  const object = b.visit(node.first);
  if (node.has("new")) b.construct(b.instance(object), [SPREAD]);
  else b.invoke("call", b.member(object, node.last), [SPREAD]);
}

function readAnnotation(node: Syntax, b: Builder): void {
  b.instance(b.visit(node.field("name")));
  b.visit(node.field("arguments"));
}

function readOperation(node: Syntax, b: Builder): ExprId {
  const sides = b.visitAll(node.children);
  if (["==", "!=", "<", ">", "<=", ">=", "&&", "||"].some((token) => node.has(token))) return b.builtin("boolean");
  return node.last?.type === "string_literal" ? (sides[1] as ExprId) : (sides[0] ?? NONE);
}

export const javaReaders: Readers = {
  ...each("block constructor_body for_statement", block),
  ...each("catch_clause try_with_resources_statement", block),
  switch_expression: readSwitch,
  package_declaration: () => NONE,
  import_declaration: readImport,
  ...each("class_declaration interface_declaration enum_declaration", readType),
  ...each("record_declaration annotation_type_declaration", readType),
  ...each("method_declaration constructor_declaration compact_constructor_declaration", readFunction),
  ...each("lambda_expression annotation_type_element_declaration", readFunction),
  ...each("field_declaration constant_declaration local_variable_declaration", readVariables),
  enum_constant: (node, b) => {
    const body = node.field("body");
    b.visitAll(node.list("arguments"));
    b.local(node.field("name"), { type: b.receiver, isStatic: true });
    if (body) readAnonymousClass(body, b.receiver, b);
  },
  resource: (node, b) =>
    node.field("name")
      ? b.local(node.field("name"), { type: typeOf(node, b), values: [b.visit(node.field("value"))] })
      : b.visit(node.first),
  enhanced_for_statement: (node, b) =>
    b.within({ kind: "block" }, () => {
      b.local(node.field("name"), {
        type: typeOf(node, b),
        values: [b.derive("element", b.visit(node.field("value")))],
      });
      b.visit(node.field("body"));
    }),
  catch_formal_parameter: (node, b) =>
    b.local(node.field("name"), { type: b.either(b.visitAll(node.child("catch_type")?.children ?? [])) }),
  instanceof_expression: (node, b) => {
    b.visitAll([...node.fields("left"), ...node.fields("pattern")]);
    b.local(node.field("name"), { type: b.visit(node.field("right")) });
    return b.builtin("boolean");
  },
  ...each("type_pattern record_pattern_component", (node, b) => b.local(node.last, { type: b.visit(node.first) })),
  identifier: (node, b) => b.name(node),
  scoped_identifier: (node, b) => b.member(b.visit(node.field("scope")), node.field("name")),
  field_access: (node, b) => {
    const [object, field] = [b.visit(node.field("object")), node.field("field")];
    return field?.type === "this" ? b.instance(object) : b.member(object, field);
  },
  this: (_, b) => b.receiver,
  super: (_, b) => b.derive("super", b.receiver),
  method_invocation: readInvocation,
  method_reference: readMethodReference,
  object_creation_expression: readCreation,
  explicit_constructor_invocation: (node, b) => {
    const keyword = node.field("constructor");
    return b.invoke("new", b.member(b.visit(keyword), keyword), b.visitAll(node.list("arguments")));
  },
  ...each("annotation marker_annotation", readAnnotation),
  element_value_pair: (node, b) => b.visit(node.field("value")),
  ...each("parenthesized_expression update_expression", transparent),
  cast_expression: (node, b) => b.cast(b.visit(node.field("value")), b.visit(node.field("type"))),
  assignment_expression: (node, b) => b.cast(b.visit(node.field("right")), b.visit(node.field("left"))),
  unary_expression: transparent,
  binary_expression: readOperation,
  ternary_expression: (node, b) => b.either(b.visitAll(node.children).slice(1)),
  array_access: (node, b) => b.derive("index", b.visitAll(node.children)[0] ?? NONE),
  return_statement: (node, b) => node.first && b.returns(b.visit(node.first)),
  type_identifier: (node, b) => b.instance(b.name(node)),
  scoped_type_identifier: (node, b) => b.instance(b.member(b.derive("classOf", b.visit(node.first)), node.last)),
  generic_type: (node, b) => b.instance(b.visit(node.first), b.visitAll(node.child("type_arguments")?.children ?? [])),
  ...each("wildcard annotated_type", (node, b) => b.visitAll(node.children).at(-1)),
  ...each("array_type array_creation_expression", (node, b) =>
    b.builtin("array", b.visitAll(node.children).slice(0, 1)),
  ),
  class_literal: (node, b) => b.builtin("Class", b.visitAll(node.children)),
  ...each("integral_type floating_point_type boolean_type void_type", ({ text }, b) => b.builtin(text)),
  ...each("decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal", ({ text }, b) =>
    b.builtin(/l$/i.test(text) ? "long" : "int"),
  ),
  decimal_floating_point_literal: ({ text }, b) => b.builtin(/f$/i.test(text) ? "float" : "double"),
  string_literal: literal("String"),
  character_literal: literal("char"),
  ...each("true false", literal("boolean")),
  null_literal: literal("null"),
};
