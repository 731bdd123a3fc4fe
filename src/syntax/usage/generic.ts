// Usage for a grammar without readers of its own. Scopes come from the file's definitions, and mentions from its words.
import { type Definition, type FileFacts, isCallable, isType } from "../../languages/shared/facts.ts";
import type { Syntax } from "../../languages/shared/syntax-tree.ts";
import { Builder, unwritten } from "../../languages/shared/usage-builder.ts";
import { type ExprId, NONE, SPREAD, type Usage } from "../../languages/shared/usage-form.ts";
import { type Token, tokensOf } from "./tokens.ts";

const SELF = new Set(["self", "this", "static", "Self"]);
const SUPER = new Set(["super", "parent"]);
/** The operator between an object and its member, and the keyword before it if the grammar gives that no node. */
const ACCESSOR = /(?:\b(this|self|static|super|parent)\s*)?(?:(?<!\.)\.|->|::|(?<=\w):(?!\s))\s*\$?$/;
/** How many characters from a word its accessor or its type is looked for. */
const LOOKAROUND = 100;
const TYPE_AFTER = /^\s*:\s*\*?([A-Z]\w*)/;
const TYPE_BEFORE = /\b([A-Z]\w*)(?:<[^;]*>)?(?:[\s*&?>]|const\b)+\$?$/;
const CONSTRUCTED = /^\s*=\s*(?:new\s+([A-Z]\w*)|([A-Z]\w*)(?:\.new\b|\())/;

export class GenericReader {
  private readonly b = new Builder({});
  private readonly tokens: Token[];
  private readonly children: Map<number, [number, Definition][]>;
  /** Words that name a definition, and so do not mention it. */
  private readonly defining = new Set<Token | undefined>();
  private position = 0;
  private previous = { end: 0, value: NONE };

  constructor(
    root: Syntax,
    private readonly facts: FileFacts,
  ) {
    this.tokens = tokensOf(root);
    this.children = Map.groupBy(facts.definitions.entries(), ([, { parent }]) => parent);
  }

  read(): Usage {
    for (const { source } of this.facts.imports) this.b.wildcard(this.b.add(["module", source]));
    this.readBody(-1, Infinity);
    return this.b.usage;
  }

  private readBody(parent: number, end: number): void {
    for (const [index, definition] of this.children.get(parent) ?? []) {
      const name = this.readUpToName(definition);
      this.b.nested(() => this.readDefinition(index, definition, name));
    }
    this.readWordsWhile(({ node }) => node.line <= end);
  }

  /** Reads what comes before a definition's name, and returns that name if it is a word. */
  private readUpToName({ shortName, line }: Definition): Syntax | undefined {
    this.readWordsWhile(({ node }) => node.line < line);
    let at = this.position;
    while (this.tokens[at]?.node.line === line && this.tokens[at]?.node.text !== shortName) at++;
    const name = this.tokens[at]?.node.line === line ? this.tokens[at] : undefined;
    this.defining.add(name);
    if (name) this.readWordsWhile((token) => token !== name);
    return name?.node;
  }

  private readDefinition(index: number, definition: Definition, written: Syntax | undefined): void {
    const { b } = this;
    const { name, shortName, kind, line, end, parent } = definition;
    const word = { text: shortName, line };
    const readBody = (): void => this.readBody(index, end);
    const lendsName = this.children.get(index)?.some(([, child]) => child.name.startsWith(`${name}.`));
    if (kind === "module" && !lendsName) readBody();
    else if (isType({ kind }) || kind === "module") {
      b.type(word, "type", { isAbstract: kind === "interface" }, (owner) => b.members({ owner, bases: [] }, readBody));
    } else if (isCallable({ kind })) {
      const readFunction = (): unknown => b.function(word, { parameters: undefined }, readBody);
      const container = name.split(".").at(-2);
      if (!container || container === this.facts.definitions[parent]?.shortName) readFunction();
      else b.members({ extends: b.instance(b.name(unwritten(container))) }, readFunction);
    } else {
      b.declare(word, "variable", { type: written && this.typeAround(written) });
      readBody();
    }
  }

  private readWordsWhile(test: (token: Token) => boolean): void {
    for (let token = this.tokens[this.position]; token && test(token); token = this.tokens[++this.position]) {
      const value = this.defining.has(token) ? NONE : this.readWord(token);
      this.previous = { end: token.node.end, value: token.isCalled ? NONE : value };
    }
  }

  /** The type written beside a variable. It is read from text, so whatever rests on it is a guess. */
  private typeAround(node: Syntax): ExprId {
    const after = node.slice(node.end, node.end + LOOKAROUND);
    const [, made, called] = CONSTRUCTED.exec(after) ?? [];
    const name = TYPE_AFTER.exec(after)?.[1] ?? TYPE_BEFORE.exec(node.slice(node.start - LOOKAROUND, node.start))?.[1];
    const type = name ?? made ?? called;
    return type ? this.b.either([this.b.instance(this.b.name(unwritten(type))), NONE]) : NONE;
  }

  private readWord({ node, isCalled, part }: Token): ExprId {
    const { b, previous } = this;
    if (SELF.has(node.text)) return b.receiver;
    const before = node.slice(Math.max(previous.end - 1, node.start - LOOKAROUND), node.start);
    const accessor = ACCESSOR.exec(before);
    const declares =
      part === "binding" ? !/=\s*$/.test(before) : CONSTRUCTED.test(node.slice(node.end, node.end + LOOKAROUND));
    if (declares && !accessor) {
      if (b.scopeAt().kind === "function" || part !== "binding") b.local(node, { type: this.typeAround(node) });
      return NONE;
    }
    const mention = accessor ? b.member(this.objectBefore(accessor), node) : this.nameOutside(node, part === "base");
    if (part === "base") b.scopeAt().bases?.push(b.instance(mention));
    if (isCalled) b.invoke("call", mention, [SPREAD]);
    return mention;
  }

  /** A base is named from outside the type that inherits from it. */
  private nameOutside(node: Syntax, isBase: boolean): ExprId {
    const { b } = this;
    return isBase && b.scopeAt().bases
      ? b.add(["name", node.text, node.line, "type", b.scopeAt().parent])
      : b.name(node);
  }

  private objectBefore({ 1: keyword, input, index }: RegExpExecArray): ExprId {
    const { b } = this;
    if (keyword) return SUPER.has(keyword) ? b.derive("super", b.receiver) : b.receiver;
    return /^.[?!&\s]*$/s.test(input.slice(0, index)) ? this.previous.value : NONE;
  }
}
