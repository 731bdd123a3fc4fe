import type { Syntax } from "../shared/syntax-tree.ts";
import {
  anonymous,
  type Builder,
  each,
  ignored,
  literal,
  operation,
  type Readers,
  transparent,
  unwritten,
  valued,
} from "../shared/usage-builder.ts";
import { type ExprId, NONE, SPREAD, TRAILING } from "../shared/usage-form.ts";
import { bind, declarationReaders, readArguments } from "./usage-declarations.ts";

/** The library's functions whose lambda has no `it`, so that an outer one stays in sight. */
const TAKES_NO_ARGUMENT =
  /(?:^|\.)(?:apply|run|with|lazy|runCatching|synchronized|withLock|launch|async|build[A-Z]\w*|require|check|getOrPut)$/;
const JUMPS = new Set(["return_expression", "throw_expression"]);

function readLambda(node: Syntax, b: Builder, hasIt = true): ExprId {
  return b.function(anonymous(node), {}, () => {
    const listed = node.child("lambda_parameters");
    for (const parameter of listed?.children ?? []) {
      if (parameter.type === "variable_declaration")
        b.parameter(parameter.first ?? parameter, { type: b.visit(parameter.children[1]) });
      else bind(parameter, b.parameter(anonymous(parameter)), b);
    }
    if (!listed && hasIt) b.parameter(unwritten("it"));
    const receiver = b.add(["receiver", b.scopeAt().owner as number]);
    const statements = node.children.filter((child) => child !== listed);
    b.within({ kind: "block", receiver }, () =>
      b.withReceiver(b.add(["agreed", [receiver, b.receiver]]), () => b.returns(b.visitAll(statements).at(-1) ?? NONE)),
    );
  });
}

/** The grammar makes a lambda after the arguments a second call. */
function readCall(node: Syntax, b: Builder): ExprId {
  const lambda = node.child("annotated_lambda")?.last;
  const isSecond =
    lambda &&
    !node.child("value_arguments") &&
    node.first?.type === "call_expression" &&
    !node.first.child("annotated_lambda");
  const call = isSecond ? (node.first as Syntax) : node;
  const typeArgs = (): ExprId[] => b.visitAll(call.child("type_arguments")?.children ?? []);
  return readInvocation(call.first as Syntax, { typeArgs, args: () => readArguments(call, b), lambda }, b);
}

interface CallParts {
  typeArgs(): ExprId[];
  args(): ExprId[];
  lambda?: Syntax;
}

function readInvocation(written: Syntax, parts: CallParts, b: Builder): ExprId {
  // The grammar reads `!f()` as `(!f)()`, and `a + f<T>()` as `(a + f)<T>()`.
  const isPrefixed = written.type === "unary_expression" && !written.has("!!");
  if ((isPrefixed || written.type === "binary_expression") && written.last) {
    const left = isPrefixed ? NONE : b.visit(written.first);
    const right = b.visit(written.last, (operand) => readInvocation(operand, parts, b));
    if (isPrefixed || written.has("?:")) return isPrefixed ? right : b.either([left, right]);
    return ["+", "-", "*", "/", "%"].some((token) => written.has(token)) ? left : b.builtin("Boolean");
  }
  const [callee, typeArgs, args, { lambda }] = [b.visit(written), parts.typeArgs(), parts.args(), parts];
  const name = written.slice(Math.max(written.start, written.end - 20), written.end);
  const hasIt = !TAKES_NO_ARGUMENT.test(name) || (args.length > 0 && /(?:apply|run)$/.test(name));
  const callback = b.visit(lambda, (node) => readLambda(node, b, hasIt));
  return b.invoke("call", callee, lambda ? [...args, b.labelled(callback, TRAILING)] : args, typeArgs);
}

/** The grammar takes `f<T>(x)` and `f<T> { }` for two comparisons. */
function readGenericCall(node: Syntax, b: Builder): ExprId | undefined {
  const { first: left, last: given } = node;
  const isLambda = given?.type === "lambda_literal";
  if (!node.has(">") || !left?.has("<") || !left.first || !(isLambda || given?.type === "parenthesized_expression"))
    return undefined;
  const typeArgs = (): ExprId[] => [b.instance(b.visit(left.last))];
  return readInvocation(
    left.first,
    { typeArgs, args: () => (isLambda ? [] : [b.visit(given)]), lambda: isLambda ? given : undefined },
    b,
  );
}

function readNavigation(node: Syntax, b: Builder): ExprId {
  const { first, last } = node;
  if (!node.has("::")) return b.member(b.visit(first), last);
  const object = first === last ? NONE : b.visit(first);
  if (node.has("class") || last?.text === "class") return b.builtin("KClass", [object]);
  // A reference is a call that happens later.
  const isType = first?.type === "user_type" || (first?.type === "identifier" && /^[A-Z]\w*[a-z]/.test(first.text));
  const type = isType ? b.instance(object) : object;
  b.invoke("call", first === last ? b.name(last) : b.member(type, last), [SPREAD]);
  return NONE;
}

/** After `x is T` holds, or `x !is T` does not, `x` is a `T`. */
function narrow(test: Syntax | undefined, holds: boolean, b: Builder): void {
  if (test?.has(holds ? "&&" : "||")) for (const side of test.children) narrow(side, holds, b);
  else if (test?.type === "is_expression" && test.has(holds ? "is" : "!is")) narrowTo(test.first, test.last, b);
}

function narrowTo(subject: Syntax | undefined, type: Syntax | undefined, b: Builder): void {
  if (subject?.type === "identifier") b.local(unwritten(subject.text), { type: b.visit(type) });
  else if (subject?.type === "this_expression") b.scopeAt().receiver = b.visit(type);
}

function branch(body: Syntax | undefined, b: Builder, prepare: () => void): ExprId[] {
  const value = b.within({ kind: "block" }, () => {
    prepare();
    return b.visit(body);
  });
  return body && !JUMPS.has((body.type === "block" ? body.last : body)?.type ?? "") ? [value] : [];
}

function readIf(node: Syntax, b: Builder): ExprId {
  const [test, then, otherwise] = node.children;
  b.visit(test);
  const [yes, no] = [branch(then, b, () => narrow(test, true, b)), branch(otherwise, b, () => narrow(test, false, b))];
  if (yes.length === 0) narrow(test, false, b);
  return b.either([...yes, ...no]);
}

function readWhen(node: Syntax, b: Builder): ExprId {
  return b.within({ kind: "block" }, () => {
    const subject = node.child("when_subject");
    const variable = subject?.child("variable_declaration");
    const value = b.visit(subject?.last);
    if (variable) bind(variable, value, b);
    const options = node.all("when_entry").flatMap((entry) => {
      const [test, other] = entry.fields("condition");
      b.visitAll(entry.children.slice(0, -1));
      return branch(entry.last, b, () => {
        if (test?.type === "type_test" && test.has("is") && !other)
          narrowTo(variable?.first ?? subject?.last, test.first, b);
        else if (!subject) narrow(test, true, b);
      });
    });
    return b.either(options);
  });
}

function readBinary(node: Syntax, b: Builder): unknown {
  const { first, last } = node;
  const call = readGenericCall(node, b);
  if (call !== undefined) return call;
  if (node.has("?:")) return b.either([b.visit(first), ...branch(last, b, () => {})]);
  if (!node.has("&&") && !node.has("||")) return operation("Boolean")(node, b);
  b.visit(first);
  branch(last, b, () => narrow(first, node.has("&&"), b));
  return b.builtin("Boolean");
}

function readThis(node: Syntax, b: Builder): ExprId {
  const label = node.first?.text;
  for (let scope = label ? b.scope : NONE; scope !== NONE; scope = b.scopeAt(scope).parent) {
    const { kind, owner = NONE } = b.scopeAt(scope);
    const declaration = b.usage.declarations[owner];
    if (declaration?.name === label && kind !== "block")
      return kind === "members" ? b.add(["self", scope]) : (declaration?.receiver ?? NONE);
  }
  return b.receiver;
}

function readString(node: Syntax, b: Builder): ExprId {
  for (const [at, part] of node.children.entries()) {
    const name = node.children[at - 1]?.text === "$" ? /^[\p{L}_][\p{L}\d_]*/u.exec(part.text)?.[0] : undefined;
    if (name) b.name({ text: name, line: part.line });
    else b.visit(part);
  }
  return b.builtin("String");
}

export const kotlinReaders: Readers = {
  ...declarationReaders,
  ...each("block finally_block", valued),
  ...each("package_header label", ignored),
  identifier(node, b) {
    const { text, line } = node;
    return /^(?:null|true|false)$/.test(text)
      ? b.builtin(text === "null" ? text : "Boolean")
      : b.name({ text: text.replaceAll("`", ""), line });
  },
  lambda_literal: (node, b) => readLambda(node, b),
  call_expression: readCall,
  ...each("navigation_expression callable_reference", readNavigation),
  infix_expression: ({ children: [left, name, right] }, b) =>
    name?.text === "to"
      ? b.builtin("tuple", [b.visit(left), b.visit(right)])
      : b.invoke("call", b.member(b.visit(left), name), [b.visit(right)]),
  this_expression: readThis,
  super_expression: (_, b) => b.derive("super", b.add(["self", b.enclosing("members")])),
  if_expression: readIf,
  when_expression: readWhen,
  binary_expression: readBinary,
  ...each("is_expression in_expression", literal("Boolean")),
  as_expression: (node, b) => b.cast(b.visit(node.first), b.visit(node.last)),
  ...each("parenthesized_expression unary_expression try_expression", transparent),
  ...each("annotated_expression labeled_expression", (node, b) => b.visitAll(node.children).at(-1)),
  index_expression: (node, b) => b.derive("index", b.visitAll(node.children)[0] ?? NONE),
  assignment: (node, b) => void b.expect(...(b.visitAll(node.children).reverse() as [ExprId, ExprId])),
  return_expression(node, b) {
    const value = b.visit(node.children.find(({ role }) => role !== "label"));
    if (node.field("label")) b.returns(value);
  },
  for_statement: (node, b) =>
    b.within({ kind: "block" }, () => {
      const [variable, items, body] = node.children.filter(({ type }) => type !== "label" && type !== "annotation");
      bind(variable, b.derive("element", b.visit(items)), b);
      b.visit(body);
    }),
  catch_block: (node, b) =>
    b.within({ kind: "block" }, () => {
      b.local(node.child("identifier"), { type: b.visit(node.child("user_type")) });
      b.visit(node.child("block"));
    }),
  ...each("string_literal multiline_string_literal", readString),
  number_literal: ({ text }, b) => b.builtin(/L$/.test(text) ? "Long" : "Int"),
  float_literal: ({ text }, b) => b.builtin(/f$/i.test(text) ? "Float" : "Double"),
  character_literal: literal("Char"),
  range_expression: (node, b) => b.builtin("IntRange", b.visitAll(node.children).slice(0, 1)),
};
