// Where a variable has a narrower type than its own: under `instanceof`, after a guard or an assertion, or by a comment.
import type { Syntax } from "../shared/syntax-tree.ts";
import { type Builder, unwritten } from "../shared/usage-builder.ts";
import { type Declaration, type ExprId, NONE } from "../shared/usage-form.ts";
import { documented, documentedVariable, isName, typeNamed } from "./usage-types.ts";

/** A variable, and the classes of which it has one. */
type Fact = [variable: string, classes: Syntax[]];

/** A longer chain of conditions is generated code, and is not searched for tests of a class. */
const MAX_TERMS = 32;
/** A variable, or a property of `$this`. */
const NARROWABLE = /^(?!\$this$)\$(?:this->)?\w+$/;
const LEAVES = /^(?:return_statement|continue_statement|break_statement|exit_statement|throw_expression)$/;

export const isConjunction = (node: Syntax): boolean => node.has("&&") || node.has("and");
export const isJunction = (node: Syntax): boolean => isConjunction(node) || node.has("||") || node.has("or");

function factOf(subject: Syntax | undefined, type: Syntax | undefined): Fact[] {
  const tested = subject?.type === "parenthesized_expression" ? subject.first?.field("left") : subject;
  return tested && NARROWABLE.test(tested.text) && type && isName(type) ? [[tested.text, [type]]] : [];
}

/** What is known once a condition has come out one way. */
function factsOf(test: Syntax | undefined, holds: boolean, depth = 0): Fact[] {
  if (!test || depth > MAX_TERMS) return [];
  if (test.type === "parenthesized_expression") return factsOf(test.first, holds, depth + 1);
  if (test.type === "unary_op_expression") return test.has("!") ? factsOf(test.first, !holds, depth + 1) : [];
  const [left, right] = [test.field("left"), test.field("right")];
  if (test.has("instanceof")) return holds ? factOf(left, right) : [];
  if (!isJunction(test)) return [];
  const [first, second] = [factsOf(left, holds, depth + 1), factsOf(right, holds, depth + 1)];
  if (isConjunction(test) === holds) return [...first, ...second];
  return first.flatMap(([variable, classes]) =>
    second.flatMap(([other, more]): Fact[] => (other === variable ? [[variable, [...classes, ...more]]] : [])),
  );
}

function declare(variable: string, type: ExprId, b: Builder): Declaration {
  const scope = b.enclosing("function", "module");
  return b.declarationAt(b.declare(unwritten(variable), "variable", { type, from: b.now, scope }));
}

function narrow(facts: Fact[], b: Builder): Declaration[] {
  return facts.map(([variable, classes]) => {
    const type = b.either(classes.map(({ text }) => typeNamed(unwritten(text), b)));
    return declare(variable, variable.includes("->") ? type : b.add(["tested", b.name(unwritten(variable)), type]), b);
  });
}

/** The value of a property, as what it has been shown to be at the place being read. */
export function narrowedProperty(node: Syntax, value: ExprId, b: Builder): ExprId {
  const narrowing = node.first?.text === "$this" ? b.visible(node.text) : undefined;
  return narrowing?.type !== undefined && narrowing.until === undefined
    ? b.add(["tested", value, narrowing.type])
    : value;
}

/** Reads code that runs only if a condition has come out one way. */
export function narrowedBy(test: Syntax | undefined, holds: boolean, b: Builder, read: () => ExprId): ExprId {
  const narrowings = narrow(factsOf(test, holds), b);
  const value = read();
  for (const narrowing of narrowings) narrowing.until = b.now;
  return value;
}

/** An `if`, one of its `elseif`s, or a `while`. */
export function readIf(node: Syntax, b: Builder): void {
  const failed: Declaration[] = [];
  for (const branch of [node, ...node.fields("alternative")]) {
    const condition = branch.field("condition");
    b.visit(condition);
    narrowedBy(condition, true, b, () => b.visit(branch.field("body")));
    if (branch !== node.last && node.field("alternative")) failed.push(...narrow(factsOf(condition, false), b));
  }
  for (const narrowing of failed) narrowing.until = b.now;
}

function leaves(body: Syntax | undefined): boolean {
  const last = body?.type === "compound_statement" ? body.last : body;
  return LEAVES.test((last?.type === "expression_statement" ? last.first : last)?.type ?? "");
}

/** What holds for the statements after a guard that leaves, or after an assertion. */
function factsAfter(statement: Syntax): Fact[] {
  if (statement.type === "if_statement")
    return leaves(statement.field("body")) ? factsOf(statement.field("condition"), false) : [];
  const call = statement.type === "expression_statement" ? statement.first : undefined;
  const [first, second] = (call?.child("arguments")?.children ?? []).map(({ last }) => last);
  if (/^\\?assert$/.test(call?.field("function")?.text ?? "")) return factsOf(first, true);
  const isOfClass = first?.type === "class_constant_access_expression" && first.last?.text === "class";
  return isOfClass && call?.field("name")?.text === "assertInstanceOf" ? factOf(second, first.first) : [];
}

function assignedBy({ type, first }: Syntax): string | undefined {
  const left = type === "expression_statement" && first?.type === "assignment_expression" ? first.first : undefined;
  return left?.type === "variable_name" ? left.text : undefined;
}

/** What a statement narrows or assigns holds for the rest of its block. */
export function readBlock(node: Syntax, b: Builder): void {
  const [narrowings, assignments]: [Declaration[], Declaration[]] = [[], []];
  for (const statement of node.children) {
    const [assigned, described] = [assignedBy(statement), documentedVariable(statement)];
    const isKnown = described && described !== assigned && described !== "$this" && b.visible(described);
    const type = isKnown ? documented(statement, "var", b, described) : NONE;
    if (described && type !== NONE) narrowings.push(declare(described, type, b));
    b.visit(statement);
    const assignment = assigned && b.visible(assigned);
    if (assignment) assignments.push(assignment);
    narrowings.push(...narrow(factsAfter(statement), b));
  }
  for (const narrowing of narrowings) narrowing.until = b.now;
  for (const assignment of assignments) assignment.holdsUntil = b.now;
}
