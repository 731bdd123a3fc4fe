import type { Syntax } from "../shared/syntax-tree.ts";
import {
  anonymous,
  type Builder,
  type Details,
  each,
  ignored,
  literal,
  nameOf,
  type Reader,
  type Readers,
  transparent,
  unwritten,
} from "../shared/usage-builder.ts";
import { type ExprId, FILE_SCOPE, NONE, SPREAD } from "../shared/usage-form.ts";
import { isTypeExpression, lastName, readType } from "./usage-types.ts";

const SEQUENCE_PATTERNS = new Set(["pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"]);

function bindTarget(target: Syntax | undefined, details: Details, b: Builder): void {
  b.visit(target, (node) => {
    const [value = NONE] = details.values ?? [];
    const attribute = node.field("attribute");
    if (node.type === "identifier") b.local(node, details);
    else if (SEQUENCE_PATTERNS.has(node.type)) {
      for (const [position, part] of node.children.entries())
        bindTarget(part, { values: [b.item(value, position)] }, b);
    } else if (node.type === "as_pattern_target" || node.type === "list_splat_pattern")
      bindTarget(node.first, details, b);
    else {
      b.visit(node);
      if (attribute && node.field("object")?.text === "self") b.impliedField(attribute, details);
    }
  });
}

function readAssignment(node: Syntax, b: Builder): ExprId {
  const [left, right, written] = [node.field("left"), node.field("right"), node.field("type")];
  if (left && right?.type === "call" && lastName(right.field("function")) === "TypeVar") {
    const bound = right.list("arguments").find((arg) => arg.field("name")?.text === "bound");
    b.visitAll(right.list("arguments").filter((arg) => arg !== bound));
    b.declare(left, "generic", { type: readType(bound?.field("value"), b) });
    return NONE;
  }
  if (
    left &&
    (written ? written.text.endsWith("TypeAlias") : b.scope === FILE_SCOPE && isTypeExpression(left, right))
  ) {
    b.declare(left, "alias", { type: readType(right, b) });
    return NONE;
  }
  const value = b.visit(right);
  bindTarget(left, { type: readType(written, b), values: right && [value] }, b);
  return value;
}

function readGenerics(node: Syntax, b: Builder): void {
  for (const { first } of node.list("type_parameters")) {
    const isBounded = first?.type === "constrained_type";
    b.generic(isBounded ? first.first : first, { type: isBounded ? readType(first.last, b) : NONE });
  }
}

function readParameter(node: Syntax, b: Builder): void {
  if (node.type.endsWith("_separator")) return;
  const written = node.field("name") ?? (node.type === "typed_parameter" ? node.first : node);
  const isRest = written?.type.endsWith("splat_pattern") === true;
  const declared = readType(node.field("type"), b);
  const type = isRest ? b.builtin(written?.type === "list_splat_pattern" ? "list" : "dict", [declared]) : declared;
  b.parameter((isRest ? written?.first : written) ?? anonymous(node), {
    type,
    isRest,
    isOptional: node.field("value") !== undefined,
    from: b.now,
  });
}

function readFunction(node: Syntax, b: Builder, decorators: string[] = []): ExprId {
  const parameters = node.list("parameters").slice();
  const word = nameOf(node);
  const isStatic = decorators.includes("staticmethod");
  const isOfClass = decorators.includes("classmethod") || word.text === "__new__";
  const isMethod = node.type !== "lambda" && b.scopeAt().kind === "members" && !isStatic;
  b.visitAll(parameters.flatMap((parameter) => parameter.fields("value")));
  const details: Details = {
    from: b.now,
    isStatic,
    isFixture: decorators.includes("fixture"),
    isAsync: node.has("async"),
    isConstructor: isMethod && word.text === "__init__",
    isAbstract: decorators.includes("abstractmethod") || node.field("body")?.text === "...",
    isGetter: decorators.some((name) => /property$|^setter$|^deleter$/.test(name)),
  };
  return b.function(word, details, (declaration) => {
    readGenerics(node, b);
    const self = isMethod && !parameters[0]?.text.startsWith("*") ? parameters.shift() : undefined;
    if (self) b.local(self.first ?? self, { type: isOfClass ? b.derive("classOf", b.receiver) : b.receiver });
    // In `def copy(self: T) -> T`, the type variable stands for the receiver's type.
    const selfType = /(\w+)\W*$/.exec(self?.field("type")?.text ?? "")?.[1] ?? "";
    if (b.visible(selfType)?.kind === "generic") b.declare(unwritten(selfType), "alias", { type: b.receiver });
    for (const parameter of parameters) readParameter(parameter, b);
    const result = node.field("return_type");
    if (result) declaration.type = readType(result, b);
    const value = b.visit(node.field("body"));
    if (node.type === "lambda") b.returns(value);
  });
}

function readDecorated(node: Syntax, b: Builder): void {
  const decorators = node.all("decorator").map(({ first }) => first);
  for (const decorator of decorators) {
    const value = b.visit(decorator);
    if (decorator?.type !== "call") b.invoke("call", value, [NONE]);
  }
  const definition = node.field("definition");
  if (definition?.type === "function_definition")
    readFunction(
      definition,
      b,
      decorators.map((decorator) => lastName(decorator?.field("function") ?? decorator)),
    );
  else b.visit(definition);
}

function readClass(node: Syntax, b: Builder): void {
  const written = node.list("superclasses");
  const isAbstract = written.some((base) => lastName(base.field("value") ?? base) === "Protocol");
  const declared = b.usage.declarations.length;
  b.type(nameOf(node), "type", { isAbstract }, (owner) => {
    readGenerics(node, b);
    b.visitAll(written.filter(({ type }) => type === "keyword_argument"));
    const bases = written.filter(({ type }) => type !== "keyword_argument").map((base) => readType(base, b));
    // In `class Session(Session)`, the base is an earlier meaning of the name.
    b.declarationAt(declared).from = b.now;
    b.members({ owner, bases }, () => b.visit(node.field("body")));
  });
}

function readImport(node: Syntax, b: Builder): void {
  const source = node.field("module_name")?.text.replace(/\s/g, "");
  const module = source === undefined ? NONE : b.add(["module", source]);
  if (node.child("wildcard_import")) b.wildcard(module);
  for (const imported of node.fields("name")) {
    const [path, alias] = [imported.field("name") ?? imported, imported.field("alias")];
    const word = alias ?? path.first ?? path;
    const value = source === undefined ? b.add(["module", (alias ? path : word).text]) : b.member(module, path);
    b.declare(word, "import", { values: [value], from: b.now });
  }
}

function readCall(node: Syntax, b: Builder): ExprId {
  const callee = node.field("function");
  const written = node.field("arguments");
  const list = written?.type === "argument_list" ? written.children : node.fields("arguments");
  const name = lastName(callee);
  if (callee?.type === "identifier" && name === "super") {
    b.visitAll(list);
    return b.derive("super", b.receiver);
  }
  if (name === "cast" && list.length === 2 && /^(?:t\.|typing\.)?cast$/.test(callee?.text ?? "")) {
    b.visit(list[1]);
    return readType(list[0], b);
  }
  const called = b.visit(callee);
  const args = list.map((arg) => {
    const value = b.visit(arg);
    return arg.type.endsWith("splat") ? SPREAD : value;
  });
  if (callee?.type === "identifier" && name === "type") return b.derive("classOf", args[0] ?? NONE);
  return b.invoke("call", called, args);
}

function readLoop(node: Syntax, b: Builder): void {
  bindTarget(node.field("left"), { values: [b.derive("element", b.visit(node.field("right")))] }, b);
  b.visitAll([...node.fields("body"), ...node.fields("alternative")]);
}

const comprehension =
  (container: string): Reader =>
  (node, b) => {
    let element = NONE;
    b.within({ kind: "block" }, () => {
      b.visitAll(node.children.filter(({ role }) => role !== "body"));
      element = b.visit(node.field("body"));
    });
    return b.builtin(container, [element]);
  };

function readWith(node: Syntax, b: Builder): void {
  const [enter, item] = [node.has("async") ? "__aenter__" : "__enter__", node.child("with_clause")];
  for (const { first } of item?.children ?? []) {
    if (first?.type === "as_pattern") {
      const entered = b.invoke("call", b.member(b.visit(first.first), unwritten(enter)), []);
      bindTarget(first.field("alias"), { values: [node.has("async") ? b.derive("unwrap", entered) : entered] }, b);
    } else b.visit(first);
  }
  b.visit(node.field("body"));
}

/** Inside `if isinstance(x, T):`, `x` is a `T`; afterwards it is what it was. */
function readIf(node: Syntax, b: Builder): void {
  let test = node.field("condition");
  b.visit(test);
  while (test?.has("and")) test = test.field("left");
  const [subject, type] = test?.field("function")?.text === "isinstance" ? test.list("arguments") : [];
  if (subject?.type === "identifier" && b.scopeAt().kind === "function") {
    const narrowed = b.declare(subject, "variable", { type: readType(type, b), from: b.now });
    b.visit(node.field("consequence"));
    b.declarationAt(narrowed).until = b.now;
  } else if (test?.first?.text === "__name__" && test.has("==")) readScript(node.field("consequence"), b);
  else b.visit(node.field("consequence"));
  b.visitAll(node.fields("alternative"));
}

/** What is imported under `if __name__ == "__main__":` does not replace a name that the module already has. */
function readScript(body: Syntax | undefined, b: Builder): void {
  const { declarations } = b.usage;
  const before = declarations.length;
  const known = new Set(declarations.filter(({ scope }) => scope === b.scope).map(({ name }) => name));
  b.visit(body);
  for (const declared of declarations.slice(before)) {
    if (declared.kind === "import" && declared.scope === b.scope && known.has(declared.name)) declared.until = b.now;
  }
}

export const pythonReaders: Readers = {
  identifier: (node, b) => b.name(node),
  attribute: (node, b) => b.member(b.visit(node.field("object")), node.field("attribute")),
  call: readCall,
  keyword_argument: (node, b) => void b.visit(node.field("value")),
  assignment: readAssignment,
  named_expression: (node, b) => {
    const value = b.visit(node.field("value"));
    b.local(node.field("name"), { values: [value] });
    return value;
  },
  ...each("function_definition lambda", (node, b) => readFunction(node, b)),
  decorated_definition: readDecorated,
  class_definition: readClass,
  type_alias_statement: (node, b) => {
    const name = node.first?.first;
    b.declare(name?.first ?? name ?? anonymous(node), "alias", { type: readType(node.last, b) });
  },
  ...each("import_statement import_from_statement", readImport),
  ...each("future_import_statement global_statement nonlocal_statement", ignored),
  ...each("for_statement for_in_clause", readLoop),
  ...each("list_comprehension generator_expression set_comprehension", comprehension("list")),
  dictionary_comprehension: comprehension("dict"),
  with_statement: readWith,
  ...each("if_statement elif_clause", readIf),
  as_pattern: (node, b) => bindTarget(node.field("alias") ?? node.last, { values: [readType(node.first, b)] }, b),
  return_statement: (node, b) => node.first && b.returns(b.visit(node.first)),
  yield: (node, b) => b.returns(b.builtin("Generator", [b.visit(node.first)])),
  await: (node, b) => b.derive("unwrap", b.visit(node.first)),
  subscript: (node, b) => {
    const [of = NONE] = b.visitAll(node.children);
    return node.child("slice") ? of : b.derive("index", of);
  },
  parenthesized_expression: transparent,
  conditional_expression: (node, b) => b.either(b.visitAll(node.children).filter((_, position) => position !== 1)),
  boolean_operator: (node, b) => b.either(b.visitAll(node.children).slice(node.has("and") ? 1 : 0)),
  ...each("list set", (node, b) => b.builtin(node.type, b.visitAll(node.children).slice(0, 1))),
  ...each("tuple expression_list", (node, b) => b.builtin("tuple", b.visitAll(node.children))),
  dictionary: literal("dict"),
  ...each("string concatenated_string", literal("str")),
  ...each("integer float true false", literal("int")),
  none: literal("null"),
};
