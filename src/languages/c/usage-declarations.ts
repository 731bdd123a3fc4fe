// Declarations of C and C++. A reference is read as the thing that it refers to.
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
import { type ExprId, NONE, type Scope, SPREAD } from "../shared/usage-form.ts";
import { conversionIn, type Declarator, declaratorOf, declaredType, deducedType, hasQualifier } from "./declarators.ts";
import { primitiveName } from "./numbers.ts";

/** The macros of test frameworks whose body is a method of a subclass of their first argument. */
const FIXTURE_TEST = /^[A-Z_]*(?:TEST_[FP]|TYPED_TEST(?:_P)?|TEST_CASE_METHOD|FIXTURE[A-Z_]*|BENCHMARK_(?:DEFINE_)?F)$/;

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

function pathOf(segments: Syntax[], b: Builder, start: ExprId = NONE, isOnConst = false): ExprId {
  return segments.reduce((holder, segment, at) => {
    const word = plainName(segment);
    const isLast = at === segments.length - 1;
    // `Base::f()` in a constant method is called on a constant object.
    const qualifier = isLast && isOnConst ? b.operator("const", b.asType(holder)) : b.asType(holder);
    const path = holder === NONE ? b.name(word) : b.member(qualifier, word);
    const typeArgs = isLast ? [] : b.visitAll(segment.list("arguments"));
    return typeArgs.length > 0 ? b.derive("classOf", b.operator("specialized", b.instance(path, typeArgs))) : path;
  }, start);
}

export function readPath(node: Syntax, b: Builder): ExprId {
  const isOnConst = node.role === "function" && b.currentFunction?.modifiers?.includes("const");
  return pathOf(segmentsOf(node), b, node.text.startsWith("::") ? b.add(["module", "::"]) : NONE, isOnConst);
}

/** The class in `A<T>::member`, where a member is defined outside it. */
function holderOf(segments: Syntax[], b: Builder): ExprId {
  const typeArgs = segments.at(-1)?.list("arguments") ?? [];
  const path = pathOf(segments, b);
  return typeArgs.length > 0 ? b.operator("specialized", b.instance(path, b.visitAll(typeArgs))) : b.instance(path);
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
  if (written?.type !== "qualified_identifier") return b.visit(written);
  const type = b.instance(readPath(written, b), typeArgumentsOf(written, b));
  return /^(?:::)?std::basic_/.test(written.text) ? b.operator("basic", type) : type;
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
      modifiers: declarator.reference && [declarator.reference],
    });
  }
  if (list?.has("...")) b.parameter(unwritten(""), { isRest: true });
}

/** The template parameters that were read last, for the class or function that follows them. */
const pendingGenerics = new WeakMap<Builder, Syntax[]>();

/** What these declare belongs to their file alone. */
const unnamedNamespaces = new WeakSet<Scope>();

function readGenerics(b: Builder): void {
  for (const generic of pendingGenerics.get(b) ?? [])
    b.generic(
      generic.field("name") ?? generic.child("type_identifier") ?? declaratorOf(generic.field("declarator")).name,
      { isOptional: /^(?:optional|variadic)/.test(generic.type), values: [typeOf(generic.field("default_type"), b)] },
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

function modifiersOf(node: Syntax, { name, signature, reference }: Declarator): string[] | undefined {
  const modifiers = Object.entries({
    const: hasQualifier(signature, "const"),
    "this&": signature?.child("ref_qualifier")?.text === "&",
    "this&&": signature?.child("ref_qualifier")?.text === "&&",
    explicit: node.child("explicit_function_specifier"),
    conversion: conversionIn(name),
    "&": reference === "&",
  }).flatMap(([word, isThere]) => (isThere ? [word] : []));
  return modifiers.length > 0 ? modifiers : undefined;
}

function readFunction(node: Syntax, declarator: Declarator, b: Builder, isFriend = false): void {
  const { name, signature } = declarator;
  const segments = name ? segmentsOf(name) : [];
  const last = segments.pop();
  const word = last ? wordOf(last) : anonymous(node);
  const read = (): void => {
    const holder = b.scopeAt();
    const owner = segments.at(-1)
      ? plainName(segments.at(-1) as Syntax).text
      : b.usage.declarations[holder.owner ?? NONE]?.name;
    const isMethod = holder.kind === "members" && !isFriend;
    const details: Details = {
      isAbstract: node.type !== "function_definition",
      isConstructor: isMethod && !node.field("type") && word.text === owner,
      isStatic: isMethod && hasWord(node, "static"),
      isPrivate: !isMethod && (hasWord(node, "static") || unnamedNamespaces.has(holder)),
      modifiers: modifiersOf(node, declarator),
      scope: isFriend ? b.enclosing("module") : undefined,
    };
    b.function(word, details, (declaration) => {
      readGenerics(b);
      if (last?.type === "template_function") declaration.specializes = b.visitAll(last.list("arguments"));
      readParameters(signature?.field("parameters"), b);
      const trailing = signature?.child("trailing_return_type");
      const result = conversionIn(name) ?? node;
      declaration.type = trailing
        ? b.visit(trailing.first)
        : declaredType(typeOf(result.field("type"), b), result, declarator, b);
      const isOnConst = !declaration.isAbstract && declaration.modifiers?.includes("const");
      const self = isOnConst ? b.operator("const", b.receiver) : b.receiver;
      if (isOnConst) b.scopeAt().receiver = self;
      const fixture = FIXTURE_TEST.test(word.text)
        ? b.usage.declarations[declaration.parameters?.[0] ?? NONE]?.type
        : undefined;
      const body = [...node.all("field_initializer_list"), ...node.all("try_statement"), ...node.fields("body")];
      b.withReceiver(self, () => b.implying(fixture ?? NONE, () => b.visitAll(body)));
    });
  };
  if (segments.length === 0) read();
  else b.members({ extends: holderOf(segments, b) }, read);
}

export function readArguments(list: Syntax | undefined, b: Builder): ExprId[] {
  return (list?.children ?? []).map((argument) => {
    const value = b.visit(argument);
    return argument.type === "parameter_pack_expansion" ? SPREAD : value;
  });
}

/** The grammar takes the arguments in `Lock lock(mutex, Clock::now(), all[0]);` for parameters. */
function readMisreadArgument(parameter: Syntax, b: Builder): ExprId {
  const [written, suffix] = [parameter.field("type"), parameter.field("declarator")];
  const path = written ? readPath(written, b) : NONE;
  if (suffix?.type === "abstract_array_declarator") return b.operator("[]", path, b.visit(suffix.field("size")));
  if (suffix?.type !== "abstract_function_declarator") return suffix ? NONE : path;
  const args = suffix.list("parameters").map((each) => readMisreadArgument(each, b));
  return b.invoke("call", path, args, typeArgumentsOf(written, b));
}

function readVariable(node: Syntax, base: ExprId, declarator: Declarator, b: Builder, hasConstructors: boolean): void {
  const { name, signature, pointers, reference, isFunctionPointer } = declarator;
  const written = declarator.value ?? node.field("value") ?? node.field("default_value");
  const isLocal = b.enclosing("function") !== NONE && b.scopeAt().kind !== "members";
  const isMade =
    pointers === 0 &&
    !reference &&
    !isFunctionPointer &&
    node.type === "declaration" &&
    !hasWord(node, "extern") &&
    (!written || /_list$/.test(written.type));
  let value = NONE;
  if (signature || (isMade && hasConstructors)) {
    const args = signature?.list("parameters").map((each) => readMisreadArgument(each, b)) ?? readArguments(written, b);
    b.construct(base, args);
    // As in `auto copy{original}`.
    if (args.length === 1) value = args[0] as ExprId;
  } else value = b.visit(written);
  if (name?.type === "structured_binding_declarator") {
    for (const [position, part] of name.children.entries())
      b.local(part, { values: [b.operator(`part ${position}`, value)] });
  } else if (name) {
    const details = {
      type: declaredType(base, node, { ...declarator, signature: undefined }, b),
      values: [base === NONE ? deducedType(value, node, declarator, b) : isMade || signature ? NONE : value],
      // Such a field is not constant along with its object.
      modifiers: reference || hasQualifier(node, "mutable") || hasWord(node, "static") ? ["mutable"] : undefined,
      isPrivate: !isLocal && b.scopeAt().kind === "module" && hasWord(node, "static"),
    };
    if (name.type === "qualified_identifier") readPath(name, b);
    else if (isLocal) b.local(name, details);
    else b.declare(name, "variable", details);
  }
}

function readDeclaration(node: Syntax, b: Builder, hasConstructors: boolean): void {
  const declarators = node.fields("declarator").map(declaratorOf);
  const written = node.field("type");
  // The fields of an anonymous union or struct belong to what holds it.
  if (declarators.length === 0 && /^(?:union|struct)_/.test(written?.type ?? "") && !written?.field("name")) {
    b.visitAll(written?.list("body") ?? []);
    return;
  }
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
      if (last?.type === "template_type") b.declarationAt(owner).specializes = b.visitAll(last.list("arguments"));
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
  const isScoped = node.has("class") || node.has("struct");
  const declared = b.type(name ?? anonymous(node), "type", { modifiers: isScoped ? undefined : ["enum"] }, (owner) =>
    b.members({ owner }, () => {
      const type = b.instance(b.add(["declared", owner]));
      for (const enumerator of body.all("enumerator")) {
        b.visit(enumerator.field("value"));
        for (const scope of isScoped ? [b.scope] : [b.scope, outer])
          b.declare(enumerator.first ?? enumerator, "variable", { type, scope });
      }
    }),
  );
  return b.instance(declared);
}

function readNamespace(node: Syntax, b: Builder): void {
  const name = [b.scopeAt(b.enclosing("module")).name, ...(node.field("name")?.text.split("::") ?? [])]
    .filter(Boolean)
    .join(".");
  b.within({ kind: "module", name }, () => {
    if (!node.field("name")) unnamedNamespaces.add(b.scopeAt());
    b.visitAll(node.list("body"));
  });
}

/** `using Base::Base;` */
const inheritsConstructors = ({ text }: Syntax): boolean => /\b(\w+)(?:<.*>)?\s*::\s*\1\s*;$/s.test(text);

export const declarationReaders = (hasConstructors: boolean): Readers => ({
  ...each("declaration field_declaration function_definition", (node, b) => readDeclaration(node, b, hasConstructors)),
  ...each("class_specifier struct_specifier union_specifier", readRecord),
  enum_specifier: readEnum,
  namespace_definition: readNamespace,
  namespace_alias_definition(node, b) {
    const source = node.last?.text.replace(/^::/, "").replaceAll("::", ".") ?? "";
    b.declare(node.first ?? node, "module", { values: [b.add(["module", source])] });
  },
  template_declaration(node, b) {
    pendingGenerics.set(b, node.list("parameters"));
    b.visitAll(node.children.slice(1));
    pendingGenerics.delete(b);
  },
  type_definition(node, b) {
    const base = typeOf(node.field("type"), b);
    for (const declarator of node.fields("declarator").map(declaratorOf)) {
      const { name, signature } = declarator;
      const type = declaredType(base, node, declarator, b);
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
    else if (name && path !== undefined && !inheritsConstructors(node)) b.declare(name, "import", { values: [path] });
  },
  friend_declaration(node, b) {
    const defined = node.child("function_definition");
    if (defined) readFunction(defined, declaratorOf(defined.field("declarator")), b, true);
  },
  type_descriptor(node, b) {
    const declarator = declaratorOf(node.field("declarator"));
    const type = declaredType(typeOf(node.field("type"), b), node, declarator, b);
    return declarator.signature ? b.builtin("function", [type]) : type;
  },
  type_identifier: (node, b) => b.instance(b.name(node)),
  template_type: (node, b) => b.instance(b.name(node.field("name")), b.visitAll(node.list("arguments"))),
  ...each("primitive_type sized_type_specifier", ({ text }, b) => b.builtin(primitiveName(text))),
  placeholder_type_specifier: () => NONE,
  dependent_type: (node, b) => typeOf(node.first, b),
  decltype: (node, b) => b.visit(node.first),
  for_range_loop: (node, b) =>
    b.within({ kind: "block" }, () => {
      const [type, element] = [typeOf(node.field("type"), b), b.operator("each", b.visit(node.field("right")))];
      const declarator = declaratorOf(node.field("declarator"));
      const { name } = declarator;
      if (name?.type !== "structured_binding_declarator")
        b.local(name, {
          type: declaredType(type, node, declarator, b),
          values: [deducedType(element, node, declarator, b)],
        });
      else
        for (const [position, part] of name.children.entries())
          b.local(part, { values: [b.operator(`part ${position}`, element)] });
      b.visit(node.field("body"));
    }),
});
