// Declarations of C and C++. A pointer or a reference is read as the thing that it leads to.
import type { Syntax } from "../shared/syntax-tree.ts";
import {
  anonymous,
  type Builder,
  type Details,
  each,
  type Readers,
  unwritten,
  type Word,
} from "../shared/usage-builder.ts";
import { type ExprId, NONE, SPREAD } from "../shared/usage-form.ts";

const INTEGER = /^(?:unsigned|signed|size_t|ssize_t|u?int\d*(?:_t)?|short)/;

/** The macros of test frameworks whose body is a method of a subclass of their first argument. */
const FIXTURE_TEST = /^(?:TEST_[FP]|TYPED_TEST(?:_P)?|TEST_CASE_(?:METHOD|FIXTURE)|BENCHMARK_(?:DEFINE_)?F)$/;

interface Declarator {
  name: Syntax | undefined;
  /** Set when it declares a function, and not a pointer to one. */
  signature: Syntax | undefined;
  isPointer: boolean;
  isArray: boolean;
  value: Syntax | undefined;
}

function declaratorOf(outer: Syntax | undefined): Declarator {
  const found: Declarator = {
    name: undefined,
    signature: undefined,
    isPointer: false,
    isArray: false,
    value: undefined,
  };
  let node = outer;
  for (
    ;
    node?.type.endsWith("_declarator") && node.type !== "structured_binding_declarator";
    node = node.field("declarator") ?? node.children.find(isDeclaratorOrName)
  ) {
    if (node.type === "init_declarator") found.value = node.field("value");
    else if (node.type.endsWith("function_declarator")) found.signature = node;
    else if (node.type.endsWith("array_declarator")) found.isArray = true;
    else if (/pointer|reference/.test(node.type)) Object.assign(found, { isPointer: true, signature: undefined });
  }
  return { ...found, name: node };
}

const isDeclaratorOrName = ({ type }: Syntax): boolean => /_declarator$|identifier$|_name$/.test(type);
const hasWord = (node: Syntax, word: string): boolean =>
  node.all("storage_class_specifier").some(({ text }) => text === word);
const plainName = (node: Syntax): Syntax => (node.type.startsWith("template_") ? (node.field("name") ?? node) : node);

/** The parts of `a::b<T>::c`. */
function segmentsOf(name: Syntax): Syntax[] {
  const segments: Syntax[] = [];
  let node: Syntax | undefined = name;
  for (; node?.type === "qualified_identifier"; node = node.field("name")) segments.push(...node.fields("scope"));
  return node ? [...segments, node] : segments;
}

function pathOf(segments: Syntax[], b: Builder, start: ExprId = NONE): ExprId {
  return segments.reduce((holder, segment, at) => {
    const word = plainName(segment);
    const path = holder === NONE ? b.name(word) : b.member(b.asType(holder), word);
    const typeArgs = at < segments.length - 1 ? b.visitAll(segment.list("arguments")) : [];
    return typeArgs.length > 0 ? b.derive("classOf", b.instance(path, typeArgs)) : path;
  }, start);
}

export function readPath(node: Syntax, b: Builder): ExprId {
  return pathOf(segmentsOf(node), b, node.text.startsWith("::") ? b.add(["module", "::"]) : NONE);
}

export function typeArgumentsOf(node: Syntax | undefined, b: Builder): ExprId[] {
  return node
    ? b.visitAll(
        segmentsOf(node.field("field") ?? node)
          .at(-1)
          ?.list("arguments") ?? [],
      )
    : [];
}

export function typeOf(written: Syntax | undefined, b: Builder): ExprId {
  return written?.type === "qualified_identifier"
    ? b.instance(readPath(written, b), typeArgumentsOf(written, b))
    : b.visit(written);
}

function declaredType(base: ExprId, node: Syntax, { isPointer, isArray }: Declarator, b: Builder): ExprId {
  const written = node.field("type");
  if (
    written?.text === "char" &&
    (isArray || (isPointer && /^[\s\w]*\*/.test(node.slice(written.end, written.end + 20))))
  )
    return b.builtin("char*");
  return isArray ? b.builtin("array", [base]) : base;
}

export function readParameters(list: Syntax | undefined, b: Builder): void {
  for (const parameter of list?.children ?? []) {
    if (parameter.text === "void") continue;
    const declarator = declaratorOf(parameter.field("declarator"));
    const type = declaredType(typeOf(parameter.field("type"), b), parameter, declarator, b);
    b.visit(parameter.field("default_value"));
    b.parameter(declarator.name ?? anonymous(parameter), {
      type,
      isOptional: parameter.type.startsWith("optional"),
      isRest: parameter.type.startsWith("variadic"),
    });
  }
  if (list?.has("...")) b.parameter(unwritten(""), { isRest: true });
}

/** The template parameters that were read last, for the class or function that follows them. */
const pendingGenerics = new WeakMap<Builder, Syntax[]>();

function readGenerics(b: Builder): void {
  for (const generic of pendingGenerics.get(b) ?? [])
    b.generic(
      generic.field("name") ?? generic.child("type_identifier") ?? declaratorOf(generic.field("declarator")).name,
    );
  pendingGenerics.delete(b);
}

function wordOf(name: Syntax): Word {
  return {
    text: plainName(name).text.replace(
      /^(operator)\s*(\(\s*\)|[^(]+).*/s,
      (_, word, sign) => `${word}${/^\w/.test(sign) ? " " : ""}${sign.trim()}`,
    ),
    line: name.line,
  };
}

function readFunction(node: Syntax, declarator: Declarator, b: Builder): void {
  const { name, signature } = declarator;
  const segments = name ? segmentsOf(name) : [];
  const last = segments.pop();
  const word = last ? wordOf(last) : anonymous(node);
  const read = (): void => {
    const holder = b.scopeAt();
    const owner = segments.at(-1)
      ? plainName(segments.at(-1) as Syntax).text
      : b.usage.declarations[holder.owner ?? NONE]?.name;
    const isMethod = holder.kind === "members";
    const details: Details = {
      isAbstract: node.type !== "function_definition",
      isConstructor: isMethod && !node.field("type") && word.text === owner,
      isStatic: isMethod && hasWord(node, "static"),
      isPrivate: !isMethod && hasWord(node, "static"),
    };
    b.function(word, details, (declaration) => {
      readGenerics(b);
      readParameters(signature?.field("parameters"), b);
      const trailing = signature?.child("trailing_return_type");
      declaration.type = trailing
        ? b.visit(trailing.first)
        : declaredType(typeOf(node.field("type"), b), node, declarator, b);
      const fixture = FIXTURE_TEST.test(word.text)
        ? b.usage.declarations[declaration.parameters?.[0] ?? NONE]?.type
        : undefined;
      b.implying(fixture ?? NONE, () =>
        b.visitAll([...node.all("field_initializer_list"), ...node.all("try_statement"), ...node.fields("body")]),
      );
    });
  };
  if (segments.length === 0) read();
  else b.members({ extends: b.instance(pathOf(segments, b)) }, read);
}

export function readArguments(list: Syntax | undefined, b: Builder): ExprId[] {
  return (list?.children ?? []).map((argument) => {
    const value = b.visit(argument);
    return argument.type === "parameter_pack_expansion" ? SPREAD : value;
  });
}

function readVariable(node: Syntax, base: ExprId, declarator: Declarator, b: Builder, hasConstructors: boolean): void {
  const { name, signature, isPointer, isArray } = declarator;
  const written = declarator.value ?? node.field("value") ?? node.field("default_value");
  const isLocal = b.enclosing("function") !== NONE && b.scopeAt().kind !== "members";
  const isMade =
    !isPointer &&
    !isArray &&
    node.type === "declaration" &&
    !hasWord(node, "extern") &&
    (!written || /_list$/.test(written.type));
  let value = NONE;
  // The grammar takes the arguments in `Lock lock(mutex);` for parameters.
  if (signature)
    b.construct(
      base,
      signature.list("parameters").map((each) => b.name(each.first)),
    );
  else if (isMade && hasConstructors) b.construct(base, readArguments(written, b));
  else value = b.visit(written);
  if (name?.type === "structured_binding_declarator") {
    for (const [position, part] of name.children.entries()) b.local(part, { values: [b.item(value, position)] });
  } else if (name) {
    const details = {
      type: declaredType(base, node, declarator, b),
      values: [value],
      isPrivate: !isLocal && b.scopeAt().kind === "module" && hasWord(node, "static"),
    };
    if (name.type === "qualified_identifier") readPath(name, b);
    else if (isLocal) b.local(name, details);
    else b.declare(name, "variable", details);
  }
}

function readDeclaration(node: Syntax, b: Builder, hasConstructors: boolean): void {
  const declarators = node.fields("declarator").map(declaratorOf);
  const isInBody = b.scopeAt().kind === "block" && b.enclosing("function") !== NONE && node.type === "declaration";
  const isFunction = ({ signature }: Declarator): boolean =>
    node.type === "function_definition" ||
    (signature !== undefined && !(isInBody && hasConstructors && node.field("type")?.type !== "primitive_type"));
  const base = declarators.length > 0 && declarators.every(isFunction) ? NONE : typeOf(node.field("type"), b);
  for (const declarator of declarators) {
    if (isFunction(declarator)) readFunction(node, declarator, b);
    else readVariable(node, base, declarator, b, hasConstructors);
  }
}

function readRecord(node: Syntax, b: Builder): ExprId {
  const [name, body] = [node.field("name"), node.field("body")];
  if (!body) return typeOf(name, b);
  const segments = name ? segmentsOf(name) : [];
  const last = segments.pop();
  const read = (): ExprId =>
    b.type(last ? plainName(last) : anonymous(node), "type", { isImplied: last?.type === "template_type" }, (owner) => {
      readGenerics(b);
      const written =
        node.child("base_class_clause")?.children.filter(({ type }) => !type.endsWith("_specifier")) ?? [];
      b.members({ owner, bases: written.map((base) => typeOf(base, b)) }, () => b.visitAll(body.children));
    });
  return b.instance(
    segments.length === 0 ? read() : b.within({ kind: "members", extends: b.instance(pathOf(segments, b)) }, read),
  );
}

function readEnum(node: Syntax, b: Builder): ExprId {
  const [name, body] = [node.field("name"), node.field("body")];
  if (!body) return typeOf(name, b);
  const outer = b.scope;
  const declared = b.type(name ?? anonymous(node), "type", {}, (owner) =>
    b.members({ owner }, () => {
      for (const enumerator of body.all("enumerator")) {
        b.visit(enumerator.field("value"));
        for (const scope of node.has("class") ? [b.scope] : [b.scope, outer])
          b.declare(enumerator.first ?? enumerator, "variable", { type: b.receiver, scope });
      }
    }),
  );
  return b.instance(declared);
}

function readNamespace(node: Syntax, b: Builder): void {
  const name = [b.scopeAt(b.enclosing("module")).name, ...(node.field("name")?.text.split("::") ?? [])]
    .filter(Boolean)
    .join(".");
  b.within({ kind: "module", name }, () => b.visitAll(node.list("body")));
}

export const declarationReaders = (hasConstructors: boolean): Readers => ({
  ...each("declaration field_declaration function_definition", (node, b) => readDeclaration(node, b, hasConstructors)),
  ...each("class_specifier struct_specifier union_specifier", readRecord),
  enum_specifier: readEnum,
  namespace_definition: readNamespace,
  template_declaration(node, b) {
    pendingGenerics.set(b, node.list("parameters"));
    b.visitAll(node.children.slice(1));
    pendingGenerics.delete(b);
  },
  type_definition(node, b) {
    const type = typeOf(node.field("type"), b);
    for (const { name, signature } of node.fields("declarator").map(declaratorOf)) {
      b.visit(signature?.field("parameters"));
      if (name && name.text !== node.field("type")?.field("name")?.text) b.declare(name, "alias", { type });
    }
  },
  alias_declaration: (node, b) =>
    void b.type(node.first ?? node, "alias", {}, (id) => {
      readGenerics(b);
      b.declarationAt(id).type = b.visit(node.field("type"));
    }),
  using_declaration(node, b) {
    const path = node.last && readPath(node.last, b);
    const name = node.last && segmentsOf(node.last).at(-1);
    if (node.has("namespace"))
      b.wildcard(b.add(["module", node.last?.text.replaceAll("::", ".") ?? ""]), b.enclosing("module"));
    else if (name && path !== undefined && b.scopeAt().kind !== "members")
      b.declare(name, "import", { values: [path] });
  },
  friend_declaration: (node, b) => (node.first?.type === "function_definition" ? b.visit(node.first) : NONE),
  type_descriptor: (node, b) => typeOf(node.field("type"), b),
  type_identifier: (node, b) => b.instance(b.name(node)),
  template_type: (node, b) => b.instance(b.name(node.field("name")), b.visitAll(node.list("arguments"))),
  ...each("primitive_type sized_type_specifier", ({ text }, b) =>
    b.builtin(INTEGER.test(text) ? "int" : text.replace(/ .*/, "")),
  ),
  placeholder_type_specifier: () => NONE,
  dependent_type: (node, b) => typeOf(node.first, b),
  decltype: (node, b) => b.visit(node.first),
  for_range_loop: (node, b) =>
    b.within({ kind: "block" }, () => {
      const [type, element] = [typeOf(node.field("type"), b), b.derive("element", b.visit(node.field("right")))];
      const { name } = declaratorOf(node.field("declarator"));
      if (name?.type !== "structured_binding_declarator") b.local(name, { type, values: [element] });
      else
        for (const [position, part] of name.children.entries()) b.local(part, { values: [b.item(element, position)] });
      b.visit(node.field("body"));
    }),
});
