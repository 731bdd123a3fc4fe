// What a `#define` declares and mentions. Its body is no tree, so that is read from the text.
import type { Syntax } from "../shared/syntax-tree.ts";
import { type Builder, dottedType, type Readers, unwritten } from "../shared/usage-builder.ts";
import { type ExprId, NONE, SPREAD } from "../shared/usage-form.ts";
import { macroValue } from "./macro-values.ts";

/** A word in a macro's body: what stands before it, the word, and the bracket of a call. */
const MACRO_WORD = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(\.|->|##?\s*)?\b([A-Za-z_]\w*)\b(\s*##)?(\s*\()?/g;
const KEYWORD = /^(?:if|else|while|for|do|switch|return|sizeof|defined|void|int|char|const|static|struct|unsigned)$/;
/** A statement that declares a variable: its type, a pointer's sign, and its name. */
const VARIABLE =
  /(?:^|[;{}]|:\s)[\s\\]*(?:(?:static|const|struct) )*((?:\w+::)*[A-Za-z_]\w*)(?: ?([*&]) ?| )([A-Za-z_]\w*) ?[;=]/g;
const STATEMENT = /^(?:return|else|goto|delete|throw|using|namespace|class|struct|auto|do)$/;

/** The value of each macro so far. Its definitions share the list, so the last one holds: that of an `#else` is the default. */
const valuesByName = new WeakMap<Builder, Map<string, ExprId[]>>();
const valuesIn = (b: Builder): Map<string, ExprId[]> => valuesByName.getOrInsertComputed(b, () => new Map());

function readMentions(body: Syntax, parameters: string[], b: Builder): void {
  let [line, counted] = [body.line, 0];
  for (const { 1: before, 2: text, 3: pasted, 4: bracket, index } of body.text.matchAll(MACRO_WORD)) {
    line += body.text.slice(counted, index).split("\n").length - 1;
    counted = index;
    if (!text || parameters.includes(text) || KEYWORD.test(text) || pasted || before?.startsWith("#")) continue;
    const mention = before ? b.member(NONE, { text, line }) : b.name({ text, line });
    if (bracket) b.invoke("call", mention, [SPREAD]);
  }
}

/** The namespaces that it opens or names, and the variables that it declares wherever it is used. */
function readDeclarations(name: string, body: string, parameters: string[], b: Builder): void {
  const scope = b.enclosing("module");
  const namespaces = name.endsWith("NAMESPACE") && /^\w+$/.test(body) ? [body] : [];
  for (const [, opened = ""] of body.matchAll(/\bnamespace\s+(\w+)/g)) namespaces.push(opened);
  for (const each of namespaces) b.declare(unwritten(each), "module", { isImplied: true, scope });
  for (const [, written = "", sign, variable = ""] of body.includes(";") ? body.matchAll(VARIABLE) : []) {
    if (STATEMENT.test(written) || KEYWORD.test(written) || parameters.includes(written)) continue;
    if (parameters.includes(variable)) continue;
    const named = dottedType(written.split("::").map(unwritten), [], b);
    const type = sign === "*" ? b.operator("address", named) : named;
    // A scope of its own hides it from ordinary lookups.
    b.within({ kind: "block" }, () => b.declare(unwritten(variable), "variable", { type, modifiers: ["expanded"] }));
  }
}

function readMacro(node: Syntax, b: Builder): void {
  const [name, body] = [node.field("name"), node.field("value")];
  if (!name) return;
  const parameters = node.list("parameters").map(({ text }) => text);
  const values = body && valuesIn(b).getOrInsert(name.text, [NONE]);
  const details = { scope: b.enclosing("module"), values, modifiers: ["macro"] };
  const readBody = (): void => {
    if (!body || !values) return;
    readDeclarations(name.text, body.text.trim(), parameters, b);
    readMentions(body, parameters, b);
    // As an operand, a name is not taken for an alias: the macro may mean something else in another build.
    values[0] = b.operator("expansion", macroValue(body.text, parameters, b));
  };
  if (node.field("parameters"))
    b.function(name, { ...details, parameters: undefined }, () => {
      for (const parameter of parameters) b.generic(unwritten(parameter));
      readBody();
    });
  else {
    b.declare(name, "variable", details);
    readBody();
  }
}

export const macroReaders: Readers = {
  preproc_def: readMacro,
  preproc_function_def: readMacro,
  preproc_call: (node, b) =>
    void (node.first?.text.endsWith("undef") && valuesIn(b).delete(node.last?.text.match(/\w+/)?.[0] ?? "")),
};
