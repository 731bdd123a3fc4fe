import type { Syntax } from "../shared/syntax-tree.ts";
import {
  anonymous,
  type Builder,
  each,
  literal,
  nameOf,
  type Readers,
  transparent,
  unwritten,
} from "../shared/usage-builder.ts";
import { CALL_MEMBER, type ExprId, INDEX_MEMBER, NEW_MEMBER, NONE, SPREAD } from "../shared/usage-form.ts";
import { readFunction, readGenerics } from "./usage-functions.ts";
import { wordOf } from "./usage-modules.ts";

/** Utility types whose result has the members of their first argument, or some of them. */
const RESHAPING = new Set(["Partial", "Required", "Readonly", "NonNullable", "Omit", "Pick", "NoInfer"]);
const UNTYPED = new Set(["any", "unknown", "object"]);
const EMPTY = new Set(["null", "undefined", "void", "never"]);

function readGenericType(node: Syntax, b: Builder): ExprId {
  const name = node.field("name");
  const args = b.visitAll(node.list("type_arguments"));
  const [first = NONE] = args;
  if (RESHAPING.has(name?.text ?? "")) return first;
  if (name?.text === "ReturnType" || name?.text === "InstanceType") {
    // The `either` keeps this from counting as a call of the function that is named.
    return b.add([name.text === "ReturnType" ? "call" : "new", b.add(["either", [first]]), [SPREAD], []]);
  }
  if (name?.text === "Awaited") return b.derive("unwrap", first);
  return b.instance(b.visit(name), args);
}

function readObjectType(node: Syntax, b: Builder, readMembers = (): unknown => b.visitAll(node.children)): ExprId {
  return b.instance(
    b.type(anonymous(node), "type", { isAbstract: true }, (owner) => b.members({ owner }, readMembers)),
  );
}

/** `A & B` is a type that inherits from both. */
function readIntersection(node: Syntax, b: Builder): ExprId {
  const bases = b.visitAll(node.children);
  return readObjectType(node, b, () => Object.assign(b.scopeAt(), { bases }));
}

function readLookup({ first, last }: Syntax, b: Builder): ExprId {
  const object = b.visit(first);
  if (last?.first?.type === "string") return b.member(object, wordOf(last.first));
  b.visit(last);
  return b.derive("index", object);
}

/** The condition is not decided, so it is either branch. */
function readConditional(node: Syntax, b: Builder): ExprId {
  let branches: ExprId[] = [];
  b.within({ kind: "block" }, () => {
    branches = b.visitAll(node.children).slice(2);
  });
  return b.either(branches);
}

function readNamespace(node: Syntax, b: Builder): void {
  const id = b.declare(nameOf(node), "module");
  b.within({ kind: "module" }, () => {
    b.declarationAt(id).members = b.scope;
    b.visitAll(node.list("body"));
  });
}

export const typeReaders: Readers = {
  ...each("type_annotation parenthesized_type readonly_type optional_type type_query", transparent),
  type_identifier: (node, b) => b.instance(b.name(node)),
  nested_type_identifier: (node, b) => b.instance(b.member(b.visit(node.field("module")), node.field("name"))),
  generic_type: readGenericType,
  predefined_type: ({ text }, b) => (UNTYPED.has(text) ? NONE : b.builtin(EMPTY.has(text) ? "null" : text)),
  literal_type: transparent,
  template_literal_type: literal("string"),
  this_type: (_, b) => b.receiver,
  array_type: (node, b) => b.builtin("Array", [b.visit(node.first)]),
  tuple_type: (node, b) => b.builtin("tuple", b.visitAll(node.children)),
  union_type: (node, b) => b.either(b.visitAll(node.children)),
  intersection_type: readIntersection,
  lookup_type: readLookup,
  conditional_type: readConditional,
  infer_type: (node, b) => void b.declare(node.first ?? anonymous(node), "alias", { type: b.visit(node.children[1]) }),
  object_type: (node, b) => readObjectType(node, b),
  function_type: (node, b) => readFunction(node, anonymous(node), b.receiver, b),
  constructor_type: (node, b) => readObjectType(node, b, () => readFunction(node, unwritten(NEW_MEMBER), NONE, b)),
  call_signature: (node, b) => readFunction(node, unwritten(CALL_MEMBER), b.receiver, b),
  construct_signature: (node, b) => readFunction(node, unwritten(NEW_MEMBER), b.receiver, b),
  index_signature: (node, b) => b.local(unwritten(INDEX_MEMBER), { type: b.visit(node.field("type")) }),
  property_signature: (node, b) => b.local(node.field("name"), { type: b.visit(node.field("type")), isAbstract: true }),
  interface_declaration: (node, b) =>
    b.type(nameOf(node), "type", { isAbstract: true }, (owner) => {
      readGenerics(node, b);
      const bases = b.visitAll(node.child("extends_type_clause")?.children ?? []);
      b.members({ owner, bases }, () => b.visitAll(node.list("body")));
    }),
  type_alias_declaration: (node, b) =>
    b.type(nameOf(node), "alias", {}, (id) => {
      readGenerics(node, b);
      b.declarationAt(id).type = b.visit(node.field("value"));
    }),
  enum_declaration: (node, b) =>
    b.type(nameOf(node), "type", {}, (owner) =>
      b.members({ owner }, () => {
        for (const member of node.list("body")) {
          b.local(member.field("name") ?? member, { values: [b.visit(member.field("value"))], isStatic: true });
        }
      }),
    ),
  ...each("internal_module module", readNamespace),
};
