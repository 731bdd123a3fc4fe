// Where a local variable is known to have a class: after `is_a?`, in a `when`, or by an assertion.

import type { Syntax } from "../shared/syntax-tree.ts";
import { type Builder, unwritten } from "../shared/usage-builder.ts";
import type { Declaration, ExprId } from "../shared/usage-form.ts";
import { isConstant } from "./usage-macros.ts";

/** A variable, and the constants of which it has one for its class. */
export type Fact = [variable: string, classes: Syntax[]];

const TESTS_CLASS = /^(?:is_a|kind_of|instance_of)\?$/;
const ASSERTS_CLASS = /^assert_(?:kind|instance)_of$/;
const LEAVES = /^(?:return|next|break|raise|fail)\b/;
/** A longer chain of conditions is generated code, and is not searched for tests of a class. */
const MAX_TERMS = 32;

export function factOf(subject: Syntax | undefined, classes: (Syntax | undefined)[]): Fact[] {
  const constants = classes.filter(isConstant);
  const isTold = subject?.type === "identifier" && constants.length > 0 && constants.length === classes.length;
  return isTold ? [[subject.text, constants as Syntax[]]] : [];
}

/** What is known once a condition has come out one way. */
export function factsOf(test: Syntax | undefined, holds: boolean, depth = 0): Fact[] {
  if (!test || depth > MAX_TERMS) return [];
  if (test.type === "parenthesized_statements") return factsOf(test.last, holds, depth + 1);
  if (test.type === "unary") return test.has("!") || test.has("not") ? factsOf(test.first, !holds, depth + 1) : [];
  if (holds && TESTS_CLASS.test(test.field("method")?.text ?? ""))
    return factOf(test.field("receiver"), test.list("arguments"));
  if (test.type !== "binary") return [];
  if (holds && test.has("===")) return factOf(test.last, [test.first]);
  const isOfBoth = holds ? test.has("&&") || test.has("and") : test.has("||") || test.has("or");
  return isOfBoth ? test.children.flatMap((side) => factsOf(side, holds, depth + 1)) : [];
}

/** What holds for the statements after a guard that leaves, or after an assertion. */
export function factsAfter(statement: Syntax): Fact[] {
  if (/^(?:if|unless)(?:_modifier)?$/.test(statement.type)) {
    const last = statement.field("body") ?? statement.field("consequence")?.last;
    return LEAVES.test(last?.text ?? "")
      ? factsOf(statement.field("condition"), statement.type.startsWith("unless"))
      : [];
  }
  const [type, subject] = statement.list("arguments");
  return ASSERTS_CLASS.test(statement.field("method")?.text ?? "") ? factOf(subject, [type]) : [];
}

/** An object of the class that a constant names, where that is no further mention of it. */
export function instanceNamed(path: string, b: Builder): ExprId {
  const [first, ...rest] = path.replace(/^::/, "").split("::").map(unwritten);
  return b.instance(rest.reduce((outer, word) => b.member(outer, word), b.name(first)));
}

/** The caller ends them, by setting `until`. */
export function narrow(facts: Fact[], b: Builder): Declaration[] {
  return facts
    .filter(([variable]) => b.visible(variable)?.kind === "variable")
    .map(([variable, classes]) => {
      const type = b.add([
        "tested",
        b.name(unwritten(variable)),
        b.either(classes.map(({ text }) => instanceNamed(text, b))),
      ]);
      const scope = b.enclosing("function", "members", "module");
      return b.declarationAt(b.declare(unwritten(variable), "variable", { type, from: b.now, scope }));
    });
}

export function narrowedBy(facts: Fact[], node: Syntax | undefined, b: Builder): ExprId {
  const narrowings = narrow(facts, b);
  const value = b.visit(node);
  for (const narrowing of narrowings) narrowing.until = b.now;
  return value;
}

/** An `if`, an `unless`, either of them after a statement, or `a ? b : c`. */
export function readIf(node: Syntax, b: Builder): ExprId {
  const [condition, holds] = [node.field("condition"), !node.type.startsWith("unless")];
  const branches = node.children.filter((child) => child !== condition);
  b.visit(condition);
  return b.either(
    branches.map((branch) => narrowedBy(factsOf(condition, holds === (branch.role !== "alternative")), branch, b)),
  );
}

export function readCase(node: Syntax, b: Builder): ExprId {
  const subject = node.field("value");
  b.visit(subject);
  const results = node.children
    .filter((child) => child !== subject)
    .map((branch) => {
      if (branch.type !== "when") return b.visit(branch);
      const patterns = branch.fields("pattern");
      b.visitAll(patterns);
      return narrowedBy(
        factOf(
          subject,
          patterns.map(({ first }) => first),
        ),
        branch.field("body"),
        b,
      );
    });
  return b.either(results);
}
