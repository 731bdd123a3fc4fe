// Languages without readers of their own. Scopes come from the file's definitions, and mentions from its words.
import type { Definition, FileFacts } from "../facts.ts";
import { Builder, type Word } from "./builder.ts";
import { type ExprId, NONE, SPREAD, type Usage } from "./form.ts";
import type { Syntax } from "./tree.ts";

const WORD_TYPE = /identifier$|^(?:name|constant|word|variable|variable_name|alias|self|this|constructor)$/;
const WORD_TEXT = /^[\p{L}_$][\p{L}\p{N}_$-]*[?!']?$/u;
const CALL_TYPE = /call(?:_expression)?$|invocation|^command$|^apply$|^(?:new|object_creation|instance)_expression$/;
const ARGUMENTS_TYPE = /argument|^call_suffix$|block$|lambda/;
const PARAMETER_TYPE = /parameter/;
const SELF = new Set(["self", "this", "$this", "static", "Self", "__MODULE__"]);
const JOINT = /(?:(?<!\.)\.|->|::|(?<=\w):(?!\s))\s*$/;
/** Room for a joint and the indentation before it. */
const JOINT_REACH = 80;
const TYPE_KINDS = new Set(["class", "interface", "enum", "type", "module"]);
const CALLABLE_KINDS = new Set(["function", "method", "macro"]);

interface Token {
  node: Syntax;
  isCalled: boolean;
  isParameter: boolean;
}

/** The word that a call node calls: the last one before its arguments. */
function calledBy(call: Syntax): Syntax | undefined {
  let callee =
    call.field("method") ?? call.field("function") ?? call.field("name") ?? call.field("target") ?? call.first;
  while (callee?.first) {
    if (CALL_TYPE.test(callee.type)) return undefined;
    callee = callee.children.findLast(({ type }) => !ARGUMENTS_TYPE.test(type));
  }
  return callee;
}

function tokensOf(root: Syntax): Token[] {
  const tokens: Token[] = [];
  const called = new Set<Syntax | undefined>();
  const pending: [node: Syntax, parent: Syntax][] = [[root, root]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, parent] = next;
    if (CALL_TYPE.test(node.type)) called.add(calledBy(node));
    for (const child of node.children.toReversed()) pending.push([child, node]);
    if (node.first || !WORD_TYPE.test(node.type) || !WORD_TEXT.test(node.text)) continue;
    const isParameter = PARAMETER_TYPE.test(parent.type) && !node.type.includes("type") && node.role !== "type";
    const isApplied = node.slice(node.end, node.end + 1) === "(" && !/declarat|signature|pattern/.test(parent.type);
    tokens.push({ node, isParameter, isCalled: called.has(node) || isApplied });
  }
  return tokens;
}

class WordReader {
  private readonly b = new Builder("other", {});
  private readonly children: Map<number, [number, Definition][]>;
  private position = 0;
  private previous = { end: 0, value: NONE };

  constructor(
    private readonly tokens: Token[],
    private readonly facts: FileFacts,
  ) {
    this.children = Map.groupBy(facts.definitions.entries(), ([, { parent }]) => parent);
  }

  read(): Usage {
    for (const { source } of this.facts.imports) this.b.wildcard(this.b.add(["module", source]));
    this.readBody(-1, Infinity);
    return this.b.usage;
  }

  private readBody(parent: number, end: number): void {
    for (const [index, definition] of this.children.get(parent) ?? []) {
      this.readWordsThrough(definition.line - 1);
      this.readDefinition(index, definition);
    }
    this.readWordsThrough(end);
  }

  private readDefinition(index: number, { name, shortName, kind, line, end, parent }: Definition): void {
    const { b } = this;
    const word: Word = { text: shortName, line };
    const readBody = (): void => {
      this.skipName(word);
      this.readBody(index, end);
    };
    const container = name.split(".").at(-2);
    const isNamespace =
      kind === "module" && !this.children.get(index)?.some(([, child]) => child.name !== child.shortName);
    if (isNamespace) readBody();
    else if (TYPE_KINDS.has(kind)) {
      b.type(word, "type", { isAbstract: kind === "interface" }, (owner) => b.members({ owner }, readBody));
    } else if (!CALLABLE_KINDS.has(kind)) {
      b.declare(word, "variable");
      readBody();
    } else if (container && container !== this.facts.definitions[parent]?.shortName) {
      const holder = b.instance(b.name({ text: container, line }));
      b.members({ extends: holder }, () => b.function(word, { parameters: undefined }, readBody));
    } else b.function(word, { parameters: undefined }, readBody);
  }

  /** The defined name is no mention of itself. */
  private skipName({ text, line }: Word): void {
    for (let at = this.position; this.tokens[at]?.node.line === line; at++) {
      if (this.tokens[at]?.node.text !== text) continue;
      this.tokens[at] = { ...(this.tokens[at] as Token), isCalled: false, isParameter: false };
      this.skipped.add(at);
      return;
    }
  }

  private readonly skipped = new Set<number>();

  private readWordsThrough(line: number): void {
    for (
      let token = this.tokens[this.position];
      token && token.node.line <= line;
      token = this.tokens[++this.position]
    ) {
      const value = this.skipped.has(this.position) ? NONE : this.readWord(token);
      this.previous = { end: token.node.end, value: token.isCalled ? NONE : value };
    }
  }

  private readWord({ node, isCalled, isParameter }: Token): ExprId {
    const { b, previous } = this;
    if (SELF.has(node.text)) return b.receiver;
    if (isParameter && b.scopeAt().kind === "function") {
      b.local(node);
      return NONE;
    }
    const before = node.slice(Math.max(previous.end - 1, node.start - JOINT_REACH), node.start);
    const joint = JOINT.exec(before);
    const isAdjacent = joint !== null && /^.[?!&\s]*$/s.test(before.slice(0, joint.index));
    const isOwn = /\b(?:this|self)\s*(?:\.|->|::)$/.test(before);
    const mention = joint ? b.member(isOwn ? b.receiver : isAdjacent ? previous.value : NONE, node) : b.name(node);
    if (isCalled) b.invoke("call", mention, [SPREAD]);
    return mention;
  }
}

export function readOther(root: Syntax, facts: FileFacts): Usage {
  return new WordReader(tokensOf(root), facts).read();
}
