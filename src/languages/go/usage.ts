import { unquote } from "../shared/names.ts";
import type { Syntax } from "../shared/syntax-tree.ts";
import {
  anonymous,
  type Builder,
  block,
  each,
  ignored,
  literal,
  nameOf,
  type Readers,
  transparent,
} from "../shared/usage-builder.ts";
import { type ExprId, FILE_SCOPE, NONE, SPREAD } from "../shared/usage-form.ts";

/** The name that a package most often has: `gopkg.in/yaml.v3`, `x/go-yaml` and `x/yaml/v2` all give `yaml`. */
function conventionalName(path: string): string {
  return (
    path
      .replace(/[./]v\d+$/, "")
      .split("/")
      .at(-1) ?? path
  )
    .replace(/^go-|[-.]go$/g, "")
    .replaceAll("-", "");
}

function readImport(node: Syntax, b: Builder): void {
  const [source, alias] = [unquote(node.field("path")?.text ?? ""), node.field("name")];
  const module = b.add(["module", source]);
  if (alias?.type === "dot") b.wildcard(module);
  else b.declare(alias ?? { text: conventionalName(source), line: node.line }, "import", { values: [module] });
}

function readGenerics(node: Syntax, b: Builder): void {
  for (const group of node.list("type_parameters")) {
    const type = b.visit(group.field("type")?.first);
    for (const name of group.fields("name")) b.generic(name, { type });
  }
}

/** One entry for each parameter, since `a, b int` declares two. */
function parametersOf(list: Syntax[], b: Builder): { name?: Syntax; type: ExprId; isRest: boolean }[] {
  return list.flatMap((group) => {
    const isRest = group.type === "variadic_parameter_declaration";
    const written = b.visit(group.field("type"));
    const type = isRest ? b.builtin("slice", [written]) : written;
    const names = group.fields("name");
    return names.length > 0 ? names.map((name) => ({ name, type, isRest })) : [{ type, isRest }];
  });
}

function readResult(result: Syntax | undefined, b: Builder): ExprId {
  if (result?.type !== "parameter_list") return b.visit(result);
  const results = parametersOf(result.children, b);
  for (const { name, type } of results) b.local(name, { type });
  const types = results.map(({ type }) => type);
  return types.length === 1 ? (types[0] as ExprId) : b.builtin("tuple", types);
}

function readFunction(node: Syntax, b: Builder, self?: Syntax): ExprId {
  return b.function(nameOf(node), { isAbstract: !node.field("body") }, (declaration) => {
    readGenerics(node, b);
    const parameters = parametersOf(node.list("parameters"), b);
    declaration.type = readResult(node.field("result"), b);
    b.local(self, { type: b.receiver });
    for (const { name, ...details } of parameters) b.parameter(name ?? anonymous(node), { ...details, from: b.now });
    b.visit(node.field("body"));
  });
}

function readMethod(node: Syntax, b: Builder): void {
  const receiver = node.list("receiver")[0];
  const written = receiver?.field("type");
  const type = written?.type === "pointer_type" ? written.first : written;
  b.within({ kind: "block" }, () => {
    for (const generic of type?.list("type_arguments") ?? []) b.generic(generic);
    b.members({ extends: b.visit(type) }, () => readFunction(node, b, receiver?.field("name")));
  });
}

/** The fields of a struct or the methods of an interface. What it embeds is both a field and a base. */
function readMembers(node: Syntax, owner: number, b: Builder): void {
  const bases: ExprId[] = [];
  b.members({ owner, bases }, () => {
    for (const member of node.child("field_declaration_list")?.children ?? node.children) {
      if (member.type === "method_elem") {
        readFunction(member, b);
        continue;
      }
      const written = member.field("type") ?? member.first;
      const [type, names] = [b.visit(written), member.fields("name")];
      if (names.length === 0 && written) {
        bases.push(type);
        const plain = written.field("type") ?? written;
        b.local(plain.field("name") ?? plain, { type });
      }
      for (const name of names) b.local(name, { type });
    }
  });
}

function readType(node: Syntax, written: Syntax | undefined, b: Builder): ExprId {
  const kind = node.type === "type_alias" ? "alias" : "type";
  return b.type(nameOf(node), kind, { isAbstract: written?.type === "interface_type" }, (owner) => {
    readGenerics(node, b);
    const hasMembers = written?.type === "struct_type" || written?.type === "interface_type";
    if (hasMembers && kind === "type") readMembers(written, owner, b);
    else b.declarationAt(owner).type = b.visit(written);
  });
}

/** Gives each name its value, or its part of the one value. */
function bindAll(names: Syntax[], values: ExprId[], type: ExprId, b: Builder): void {
  const [only = NONE] = values;
  const isPaired = values.length === 1 && b.usage.exprs[only]?.[0] !== "call";
  const parts = names.map((_, position) =>
    values.length === names.length || isPaired ? (values[position] ?? NONE) : b.item(only, position),
  );
  for (const [position, name] of names.entries()) {
    const from = b.scope === FILE_SCOPE ? undefined : b.now;
    b.local(name, { type, values: [parts[position] ?? NONE], from });
  }
}

function readCall(node: Syntax, b: Builder): ExprId {
  const callee = node.field("function");
  const written = node.list("arguments");
  if (callee?.type === "identifier" && ["new", "make", "append"].includes(callee.text)) {
    const [first = NONE] = b.visitAll(written);
    return callee.text === "append" || written[0]?.type.includes("type") ? first : b.instance(first);
  }
  const called = b.visit(callee);
  const args = b.visitAll(written).map((arg, at) => (written[at]?.type === "variadic_argument" ? SPREAD : arg));
  return b.invoke("call", called, args, b.visitAll(node.list("type_arguments")));
}

/** The keys of a struct literal name its fields. */
function readLiteralValue(body: Syntax | undefined, type: ExprId, b: Builder): void {
  b.visit(body, ({ children }) => {
    for (const element of children) {
      const key = element.field("key")?.first;
      if (key?.type === "identifier") b.member(type, key);
      else b.visit(key);
      const value = (element.field("value") ?? element).first;
      if (value?.type === "literal_value") readLiteralValue(value, b.derive("index", type), b);
      else b.visit(value);
    }
  });
}

function readTypeSwitch(node: Syntax, b: Builder): void {
  b.within({ kind: "block" }, () => {
    b.visit(node.field("initializer"));
    const subject = b.visit(node.field("value"));
    for (const branch of node.children.filter(({ type }) => type.endsWith("_case"))) {
      b.within({ kind: "block" }, () => {
        const types = b.visitAll(branch.fields("type"));
        b.local(node.list("alias")[0], { type: types.length === 1 ? types[0] : subject });
        b.visit(branch.child("statement_list"));
      });
    }
  });
}

function readRange(node: Syntax, b: Builder): void {
  const items = b.visit(node.field("right"));
  if (!node.has(":=")) return;
  const [key, value] = node.list("left");
  b.local(key, { values: [b.derive("element", items)] });
  b.local(value, { values: [b.derive("index", items)] });
}

export const goReaders: Readers = {
  ...each("block if_statement for_statement expression_switch_statement", block),
  ...each("expression_case default_case communication_case", block),
  package_clause: ignored,
  import_spec: readImport,
  identifier: (node, b) => b.name(node),
  selector_expression: (node, b) => b.member(b.visit(node.field("operand")), node.field("field")),
  call_expression: readCall,
  ...each("function_declaration func_literal function_type", (node, b) => readFunction(node, b)),
  method_declaration: readMethod,
  ...each("type_spec type_alias", (node, b) => readType(node, node.field("type"), b)),
  ...each("struct_type interface_type", (node, b) => (node.first ? b.instance(readType(node, node, b)) : NONE)),
  ...each("var_spec const_spec", (node, b) =>
    bindAll(node.all("identifier"), b.visitAll(node.list("value")), b.visit(node.field("type")), b),
  ),
  short_var_declaration: (node, b) => bindAll(node.list("left"), b.visitAll(node.list("right")), NONE, b),
  receive_statement: (node, b) =>
    bindAll(node.has(":=") ? node.list("left") : [], [b.visit(node.field("right"))], NONE, b),
  range_clause: readRange,
  type_switch_statement: readTypeSwitch,
  composite_literal: (node, b) => {
    const type = b.visit(node.field("type"));
    readLiteralValue(node.field("body"), type, b);
    return type;
  },
  type_assertion_expression: (node, b) => b.visitAll(node.children)[1],
  type_conversion_expression: (node, b) => {
    // `f[T](x)` reads as a conversion, whether `f` is a type or a function.
    const [type = NONE, operand = NONE] = b.visitAll(node.children);
    const written = b.usage.exprs[type];
    return written?.[0] === "instance" ? b.invoke("call", b.asValue(written[1]), [operand], written[2]) : type;
  },
  index_expression: (node, b) => b.derive("index", b.visitAll(node.children)[0] ?? NONE),
  unary_expression: (node, b) => (node.has("<-") ? b.derive("element", b.visit(node.first)) : b.visit(node.first)),
  ...each("parenthesized_expression slice_expression binary_expression", transparent),
  ...each("pointer_type parenthesized_type type_elem", transparent),
  type_identifier: (node, b) => (node.text === "any" ? NONE : b.instance(b.name(node))),
  qualified_type: (node, b) => b.instance(b.member(b.name(node.field("package")), node.field("name"))),
  generic_type: (node, b) => b.instance(b.visit(node.field("type")), b.visitAll(node.list("type_arguments"))),
  ...each("slice_type array_type implicit_length_array_type", (node, b) =>
    b.builtin("slice", b.visitAll(node.children).slice(-1)),
  ),
  map_type: (node, b) => b.builtin("map", b.visitAll(node.children)),
  channel_type: (node, b) => b.builtin("chan", b.visitAll(node.children)),
  ...each("interpreted_string_literal raw_string_literal", literal("string")),
};
