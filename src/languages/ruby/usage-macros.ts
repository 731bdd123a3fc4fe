// The calls that give a class its methods: `attr_reader`, `delegate`, `alias_method`, `extend` and the like.
import type { Syntax } from "../shared/syntax-tree.ts";
import { type Builder, type Details, unwritten, type Word } from "../shared/usage-builder.ts";
import { type ExprId, NONE, SPREAD } from "../shared/usage-form.ts";

const DECLARES_READER = /^(?:attr|attr_reader|attr_accessor|attr_writer)$/;
const DELEGATES = /^(?:def_(?:instance_)?delegators?|delegate)$/;
/** Macros whose symbols name methods of the class that are called later. */
const NAMES_CALLBACKS = /^(?:(?:before|after|around)_\w+|validate|helper_method)$/;

export const symbolOf = (node: Syntax): Word => ({ text: node.text.replace(/^[:"']|["']$/g, ""), line: node.line });
export const isSymbol = (node: Syntax | undefined): node is Syntax =>
  node?.type === "simple_symbol" || node?.type === "string";
export const isConstant = (node: Syntax | undefined): boolean =>
  node?.type === "constant" || node?.type === "scope_resolution";
/** Whether `self` is a class here, as it is in the class's body and in its own methods. */
export const isOfClass = (b: Builder): boolean => b.usage.exprs[b.receiver]?.[0] === "classOf";

/** The scopes in which `def` makes a method of the class: by `class << self`, or by `module_function`. */
const singletons = new WeakMap<Builder, Map<number, "only" | "too">>();
export const singletonsOf = (b: Builder): Map<number, "only" | "too"> =>
  singletons.getOrInsertComputed(b, () => new Map());

export function readMacro(name: string, args: Syntax[], b: Builder): void {
  const members = b.enclosing("members");
  if (members === NONE) return;
  const self = b.add(["self", members]);
  const isStatic = singletonsOf(b).get(members) === "only";
  if ((name === "module_function" && args.length === 0) || (name === "extend" && args[0]?.type === "self"))
    singletonsOf(b).set(members, "too");
  for (const word of args.filter(isSymbol).map(symbolOf)) {
    if (/^attr_(?:accessor|writer)$/.test(name)) declareWriter(word, { scope: members, isStatic }, b);
    if (DECLARES_READER.test(name))
      b.declare(word, "function", { scope: members, isStatic, values: [b.member(self, unwritten(`@${word.text}`))] });
    else if (NAMES_CALLBACKS.test(name)) b.invoke("call", b.member(self, word), [SPREAD]);
    else if (name === "module_function")
      for (const method of b.usage.declarations.filter((each) => each.scope === members && each.name === word.text))
        b.declare({ text: word.text, line: method.line }, "function", { ...method, isStatic: true });
  }
  const [first, second] = args.filter(isSymbol).map(symbolOf);
  if (DELEGATES.test(name)) readDelegation(name, args, b);
  if (first && /^(?:alias_method|define_method)$/.test(name)) declareAlias(first, second, b);
}

/** Forwardable's `def_delegators :@target, :a, :b` and `def_delegator :@target, :a, :alias`; Rails' `delegate :a, to: :target`. */
function readDelegation(macro: string, args: Syntax[], b: Builder): void {
  const option = (key: string): Syntax | undefined =>
    args.find((pair) => pair.field("key")?.text === key)?.field("value");
  const [target, ...rest] = macro === "delegate" ? [option("to"), ...args] : args;
  if (!isSymbol(target) || option("prefix")) return;
  const members = b.enclosing("members");
  const isStatic = singletonsOf(b).get(members) === "only";
  const self = isStatic ? b.derive("classOf", b.add(["self", members])) : b.add(["self", members]);
  const { text } = symbolOf(target);
  const held = b.member(self, unwritten(text));
  const object = text.startsWith("@") ? held : b.invoke("call", held, []);
  const words = rest.filter(isSymbol).map(symbolOf);
  const alias = macro.endsWith("delegator") ? words.splice(1)[0] : undefined;
  for (const word of words) {
    const values = [b.invoke("call", b.member(object, word), [SPREAD])];
    b.declare(alias ?? word, "function", { scope: members, isStatic, values });
  }
}

function declareWriter({ text, line }: Word, details: Details, b: Builder): void {
  b.function({ text: `${text}=`, line }, details, () => {
    b.parameter(unwritten("value"));
    b.declare(unwritten(`@${text}`), "variable", {
      values: [b.name(unwritten("value"))],
      isImplied: true,
      scope: details.scope,
    });
  });
}

/** The module gives the methods of `mixin` to the classes that include it, as their own. */
export function extendWith(mixins: ExprId[], b: Builder): void {
  const holder = b.scopeAt(b.enclosing("members"));
  holder.companion = b.either([...mixins, ...(holder.companion === undefined ? [] : [holder.companion])]);
}

/** `Other.prepend(Mixin)`, and what a module's `included` hook mixes into the class that includes it. */
export function readMixingInto(written: Syntax, target: ExprId, name: string, args: ExprId[], b: Builder): void {
  const mixins = (): ExprId[] => args.map((mixin) => b.instance(mixin));
  if (name === "prepend" && isConstant(written))
    b.within(
      {
        kind: "block",
        extends: b.add(["instance", target, []]),
        prepended: args.map((mixin) => b.add(["instance", mixin, []])),
      },
      () => {},
    );
  if (b.currentFunction?.name !== "included" || written.type !== "identifier" || !isOfClass(b)) return;
  const holder = b.scopeAt(b.enclosing("members"));
  if (name === "extend") extendWith(mixins(), b);
  else if (name === "include") holder.bases = [...mixins(), ...(holder.bases ?? [])];
}

export function declareAlias(word: Word, original: Word | undefined, b: Builder): void {
  const members = b.enclosing("members");
  const self = b.add(["self", members]);
  const values = original && [b.add(["call", b.member(self, original, "call"), [SPREAD], []])];
  b.declare(word, "function", { scope: members, isStatic: singletonsOf(b).get(members) === "only", values });
}
