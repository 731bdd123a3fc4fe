// Reads tokens as runs of expressions and passes over all else, which suits every language with brackets and calls.
import type { Lexicon } from "../../languages/language.ts";
import { type Call, type Item, itemsOf, type Sketch, type Term } from "./form.ts";
import { type Token, tokensOf } from "./tokens.ts";

const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}", "#[": "]" };
const PREFIXES = new Set(["await", "new", "&", "*", "async", "mut", "move", "try", "yield"]);
const KEYWORDS =
  /^(?:if|elif|else|for|foreach|while|switch|catch|in|and|not|const|let|var|val|def|case|when|unless|do|end)$/;
const FUNCTION_MARKS = /^(?:=>|->|function|func|fn|lambda|\||\|\|)$/;
const MAX_DEPTH = 200;
const END: Token = { text: "\0", line: 0, gap: "\n" };

const isWord = ({ text }: Token): boolean => /^@?[\p{L}_$]/u.test(text);
const nameIn = (term: Term): string | undefined =>
  term && typeof term === "object" && "name" in term ? term.name : undefined;

/** A text, or a choice that ends in one, as `process.env.PREFIX || "api"` does. */
const isSetting = (term: Term): boolean =>
  typeof term === "string" || (term !== null && "either" in term && typeof term.either.at(-1) === "string");

export class SketchReader {
  private tokens: Token[] = [];
  private at = 0;
  private depth = 0;
  /** What the last `switch` looks at. */
  private switched = "";
  private within: number | undefined;
  /** The open `do` blocks, each with the indentation of the line that opened it. */
  private readonly blocks: { call: number | undefined; indent: number }[] = [];

  constructor(
    private readonly sketch: Sketch,
    private readonly lexicon: Lexicon,
    private readonly indents: number[],
  ) {}

  read = (code: string, line = 1): Term => {
    const tokens = tokensOf(code, this.lexicon, this.read, line);
    const outer = [this.tokens, this.at] as const;
    [this.tokens, this.at] = [tokens, 0];
    const [first] = this.sequence("\0");
    [this.tokens, this.at] = outer;
    return first?.value ?? null;
  };

  private peek(ahead = 0): Token {
    return this.tokens[this.at + ahead] ?? END;
  }

  private take(text: string): boolean {
    return this.peek().text === text && ++this.at > 0;
  }

  /** Up to and past `closer`, which is a line feed for the arguments of a call without parentheses. */
  private sequence(closer: string): Item[] {
    const items: Item[] = [];
    let [isOpen, typed, named, angles] = [false, "", "", 0];
    while (this.peek() !== END && !this.take(closer)) {
      const token = this.peek();
      if (closer === "\n" && ((token.gap === "\n" && isOpen) || /^(?:do|if|unless|[)}\]])$/.test(token.text))) break;
      if (token.gap === "\n") this.closeBlocks(token);
      if (token.gap === "\n" || token.text === ";" || (token.text === "," && angles <= 0)) [typed, angles] = ["", 0];
      if (typed) angles += Number(token.text === "<") - Number(token.text === ">");
      if (this.take(",")) {
        isOpen = false;
        continue;
      }
      const start = this.at;
      const item = this.item(closer === ")" || closer === "\n", typed);
      if (this.at === start) this.at++;
      if (item?.label && this.tokens[start + 1]?.text === ":") typed = item.label;
      if (named && item && !item.label && this.tokens[start - 1]?.text === "=>" && token.text !== "{")
        this.sketch.bindings.push({ name: `${named}()`, value: item.value, line: token.line });
      if (item && !item.label && this.isResult(start) && this.mayBePath(item.value))
        this.sketch.bindings.push({ name: "=>", value: item.value, line: token.line });
      if (token.text !== "=>" && token.text !== ":" && this.tokens[start - 1]?.text !== ":") named = item?.label ?? "";
      if (!isOpen && (item || FUNCTION_MARKS.test(token.text))) items.push(item ?? { value: null });
      isOpen ||= item !== undefined || FUNCTION_MARKS.test(token.text);
      if (FUNCTION_MARKS.test(token.text)) (items.at(-1) as Item).value = { functionAt: token.line };
    }
    return items;
  }

  /** Whether what was read from `start` on is a body of its own, or the last expression of one. */
  private isResult(start: number): boolean {
    return /^=>?$/.test(this.tokens[start - 1]?.text ?? "") || /^(?:\}|end)$/.test(this.peek().text);
  }

  private mayBePath(term: Term): boolean {
    if (typeof term === "string") return term.includes("/");
    if (term && "join" in term) return term.join.some((part) => this.mayBePath(part));
    const call = term && "call" in term ? this.sketch.calls[term.call] : undefined;
    return call !== undefined && [call.receiver, call.args[0]?.value].some((part) => this.mayBePath(part ?? null));
  }

  private closeBlocks({ line }: Token): void {
    for (
      let block = this.blocks.at(-1);
      block && (this.indents[line - 1] ?? 0) <= block.indent;
      block = this.blocks.at(-1)
    ) {
      this.within = block.call;
      this.blocks.pop();
    }
  }

  /** `typed` is the name before a type, as in `name: Type = value`. */
  private item(isArgument: boolean, typed: string): Item | undefined {
    const { text, line, gap } = this.peek();
    if (text === "@" || text === "#[" || (text === "[" && gap === "\n" && this.lexicon.hasBracketAnnotations))
      return void this.annotation();
    if (this.lexicon.hasDeclarationGroups && (this.take("const") || this.take("var"))) return void this.declarations();
    if (this.take("return") || (this.peek(-1).text === "export" && this.take("default")))
      return void this.sketch.bindings.push({ name: text, value: this.expression() ?? null, line });
    if (text === "switch") this.switched = this.peek(this.peek(1).text === "(" ? 2 : 1).text;
    if (text === "case" && this.peek(1).text === "" && /type|name|key/i.test(this.switched))
      this.call("case", { name: this.switched }, [{ value: this.peek(1).value ?? null }], line, line);
    if (typed && this.take("="))
      return void this.sketch.bindings.push({ name: typed, value: this.expression() ?? null, line });
    // Go's `value, err := f()` gives its value to the first name.
    if (
      this.peek(1).text === "," &&
      /^(?:err|ok|_)$/.test(this.peek(2).text) &&
      /^:?=$/.test(this.peek(3).text) &&
      !isArgument
    ) {
      this.at += 4;
      return void this.sketch.bindings.push({ name: text, value: this.expression() ?? null, line });
    }
    if (this.depth === 0 && gap === "\n" && this.peek(1).text === "," && this.declaration()) return undefined;
    const isManaged = this.peek(-1).text === "with";
    const left = this.expression();
    if (left === undefined) return undefined;
    const mark = this.peek().text;
    // The rest of a type, as in `name: str | None = value`.
    if (typed && mark === "=" && nameIn(left)) return undefined;
    if (isManaged && mark === "as") this.sketch.bindings.push({ name: this.peek(1).text, value: left, line });
    if (mark === "=" && this.isEnvironmentAhead()) return void this.unpackEnvironment(itemsOf(left), line);
    if (mark === "=" && text === "{" && !isArgument) return void this.unpack(itemsOf(left), line);
    const indexed = this.sketch.calls.at(-1);
    const key = mark === "=" && indexed?.name === "[]" && "call" in Object(left) ? indexed.args[0]?.value : undefined;
    const name = typeof key === "string" ? `[].${key}` : nameIn(left);
    const isKey = (mark === ":" && this.peek(1).gap !== "\n") || (mark === "=>" && typeof left === "string");
    if (!isKey && !(name && /^[:+]?=$/.test(mark))) return { value: left };
    this.at++;
    const value = this.expression() ?? null;
    const label = name?.split(".").at(-1) ?? (typeof left === "string" ? left : undefined);
    if (label && (isKey ? /[A-Z]|url|path|prefix/.test(label) && isSetting(value) && !isArgument : !isArgument))
      this.sketch.bindings.push({
        name: label,
        value: mark === "+=" ? { join: [left, value] } : value,
        line,
        isMember: /[.@]/.test(name ?? "") || undefined,
      });
    if (!isKey && name?.includes(".")) this.call("=", left, [{ value }], line, line);
    return { label, value };
  }

  /** One declaration, or a group of them. */
  private declarations(): void {
    if (!this.take("(")) return void this.declaration();
    while (this.peek() !== END && !this.take(")")) if (!this.declaration() && this.operand() === undefined) this.at++;
  }

  /** Reads `a, b pkg.Type = x, y`, and gives whether one is ahead. */
  private declaration(): boolean {
    const names = [this.peek()];
    while (this.peek(names.length * 2 - 1).text === ",") names.push(this.peek(names.length * 2));
    let ahead = names.length * 2 - 1;
    while (this.peek(ahead).gap !== "\n" && (isWord(this.peek(ahead)) || /^[.*[\]]$/.test(this.peek(ahead).text)))
      ahead++;
    if (!names.every(isWord) || this.peek(ahead).text !== "=") return false;
    this.at += ahead + 1;
    for (const { text: name, line } of names) {
      this.sketch.bindings.push({ name, value: this.expression() ?? null, line });
      if (!this.take(",")) break;
    }
    return true;
  }

  /** `const { a, b: c } = holder` names the holder's members. */
  private unpack(items: Item[], line: number): void {
    // C#'s `{ get; } = value` is left for `isResult`.
    if (!isWord(this.tokens[++this.at] ?? END) || items.some(({ value }) => nameIn(value) === "get")) return;
    const holder = nameIn(this.expression() ?? null);
    for (const { label, value } of holder ? items : []) {
      const name = nameIn(value);
      if (name) this.sketch.bindings.push({ name, value: { name: `${holder}.${label ?? name}` }, line });
    }
  }

  private isEnvironmentAhead(): boolean {
    const [holder, , member, next] = [1, 2, 3, 4].map((ahead) => this.peek(ahead).text);
    return holder === "process" && member === "env" && !/^(?:\??\.|\[)$/.test(next ?? "");
  }

  /** `const { HOST = "a", PORT: port } = process.env` reads each variable, with its default. */
  private unpackEnvironment(items: Item[], line: number): void {
    for (const { label, value } of items) {
      const variable = label ?? nameIn(value);
      if (!variable) continue;
      const withDefault = this.sketch.bindings.findLast((found) => found.name === label && found.line >= line);
      const at = withDefault?.line ?? line;
      const read = this.call("getenv", undefined, [{ value: variable }], at, at);
      if (withDefault) withDefault.value = value === "" ? read : { either: [read, value] };
      else this.sketch.bindings.push({ name: nameIn(value) ?? variable, value: read, line });
    }
  }

  private annotation(): void {
    const closer = CLOSERS[this.tokens[this.at++]?.text ?? ""];
    const [first, { line }] = [this.sketch.calls.length, this.peek()];
    for (const term of closer ? this.sequence(closer).map(({ value }) => value) : [this.operand(true)]) {
      const name = nameIn(term ?? null);
      if (name) this.call(name.split(".").at(-1) as string, undefined, [], line, line);
    }
    for (const call of this.sketch.calls.slice(first)) if (call.within === this.within) call.isAnnotation = true;
  }

  private expression(): Term | undefined {
    const options: Term[] = [];
    for (let value = this.sum(); value !== undefined; value = this.sum()) {
      if (this.peek().gap !== "" && this.take("?")) continue;
      options.push(value);
      const isTernary = this.peek().text === ":" && this.peek().gap !== "";
      if (!isTernary && !/^(?:\|\||\?\?|\?:|or)$/.test(this.peek().text)) break;
      this.at++;
    }
    return options.length > 1 ? { either: options } : options[0];
  }

  private sum(): Term | undefined {
    const first = this.operand();
    if (first === undefined) return undefined;
    const { line } = this.peek();
    if (typeof first === "string" && this.take("%")) {
      const values = this.operand() ?? null;
      return this.call(
        "format",
        first,
        values && typeof values === "object" && "items" in values ? values.items : [{ value: values }],
        line,
        line,
      );
    }
    const join = [first];
    const isAdjoined = (): boolean =>
      this.peek(-1).text === "" && this.peek().text === "" && (this.depth > 0 || this.peek().gap !== "\n");
    while (
      this.take("+") ||
      this.take("<>") ||
      (this.lexicon.joinsWithDot && this.take(".")) ||
      (this.lexicon.joinsLiterals && isAdjoined())
    )
      join.push(this.operand() ?? null);
    return join.length > 1 ? { join } : first;
  }

  private bracketed(): Item[] {
    const closer = CLOSERS[this.tokens[this.at++]?.text ?? ""] as string;
    if (this.depth >= MAX_DEPTH) return [];
    this.depth++;
    const items = this.sequence(closer);
    this.depth--;
    return items;
  }

  private operand(isAnnotation = false): Term | undefined {
    let isNew = false;
    while (PREFIXES.has(this.peek().text) && !/^[.,)]$/.test(this.peek(1).text))
      isNew = this.tokens[this.at++]?.text === "new";
    // Go's `[]string{...}` is the list that follows its type.
    if (this.peek().text === "[" && this.peek(1).text === "]" && isWord(this.peek(2)) && this.peek(3).text === "{")
      this.at += 3;
    // So are `new[] {...}` and `new String[] {...}`.
    const typeLength = Number(isWord(this.peek()));
    if (isNew && [..."[]{"].every((mark, at) => this.peek(typeLength + at).text === mark)) this.at += typeLength + 2;
    // Ruby's `%i[a b]`.
    if (
      this.lexicon.isBare &&
      this.peek().text === "%" &&
      /^[iw]$/i.test(this.peek(1).text) &&
      this.peek(2).text in CLOSERS
    )
      return this.wordList();
    if (
      this.peek().text === "(" &&
      this.peek(2).text === ")" &&
      this.peek(3).text === "new" &&
      this.peek(3).gap === ""
    ) {
      // A cast.
      this.at += 4;
      isNew = true;
    }
    const token = this.peek();
    let term: Term;
    if (/^[([{]$/.test(token.text)) {
      const items = this.bracketed();
      term = token.text === "(" && items.length === 1 ? (items[0] as Item).value : { items };
      if (token.text === "{" && items.some(({ label }) => label === "url"))
        this.call("{}", undefined, items, token.line, token.line);
      if (token.text === "{") return term;
    } else if (token.text === "" || /^\d/.test(token.text) || (isWord(token) && !KEYWORDS.test(token.text))) {
      this.at++;
      term = token.text === "" ? (token.value ?? null) : isWord(token) ? { name: token.text } : token.text;
    } else return undefined;
    return FUNCTION_MARKS.test(token.text) ? term : this.suffixes(term, token.line, isNew, isAnnotation);
  }

  private wordList(): Term {
    const closer = CLOSERS[this.peek(2).text] as string;
    const words: string[] = [];
    for (this.at += 3; this.peek() !== END && !this.take(closer); this.at++) {
      const { text, gap } = this.peek();
      words.push(gap === "" ? (words.pop() ?? "") + text : text);
    }
    return { items: words.map((value) => ({ value })) };
  }

  /** `holder` is what stands before the last name, where that is no dotted name itself. */
  private suffixes(first: Term, start: number, isNew: boolean, isAnnotation: boolean): Term {
    let [term, holder, line]: [Term, Term | undefined, number] = [first, undefined, start];
    // In `scope format: true do`, the block is the outer call's.
    const isOption = /^(?::|=>)$/.test(this.peek(-2).text);
    for (;;) {
      const [token, name] = [this.peek(), nameIn(term)];
      const isDot =
        /^(?:\?\.|::)$/.test(token.text) ||
        (this.lexicon.joinsWithDot
          ? /^(?:->|\\)$/.test(token.text)
          : token.text === "." || (token.text === "->" && token.gap === ""));
      if (isDot && this.peek(1).text === "#") this.at++;
      if (isDot && isWord(this.peek(1))) {
        const member = this.peek(1);
        if (name === undefined || holder !== undefined) holder ??= term;
        [term, line] = [
          { name: name !== undefined && holder === undefined ? `${name}.${member.text}` : member.text },
          member.line,
        ];
        this.at += 2;
        if (/^(?:process|import\.meta|Bun)\.env$/.test(name ?? ""))
          term = this.call("getenv", undefined, [{ value: member.text }], line, start);
        continue;
      }
      if (token.gap === "" && /^[!?]$/.test(token.text)) {
        this.at++;
        continue;
      }
      // Java's diamond.
      if (isNew && token.text === "<>") this.at++;
      const typeArgs = token.text === "<" && name ? this.typeArguments() : undefined;
      const next = this.peek();
      const isBare =
        this.lexicon.isBare === true &&
        /(?:^|\.)[a-z_]\w*$/.test(name ?? "") &&
        next.gap === " " &&
        (next.text === "" ||
          (next.text === "do" && !isOption) ||
          ((/^[A-Z]/.test(next.text) || this.peek(1).text === ":") && isWord(next)));
      const opens = next.gap !== "\n" && (next.text === "(" || (next.text === "[" && next.gap === ""));
      const hasBlock =
        next.text === "{" &&
        name !== undefined &&
        !isAnnotation &&
        (next.gap === "" || isNew || (next.gap === " " && /^[a-z]+$/.test(name)));
      if (!opens && !isBare && !hasBlock) return holder ?? term;
      const path = next.text === "[" ? undefined : name?.split(".");
      const called = path?.pop() ?? (next.text === "[" ? "[]" : "()");
      const id = this.sketch.calls.length;
      term = this.call(
        called,
        path ? (holder ?? (path.length > 0 ? { name: path.join(".") } : undefined)) : term,
        [],
        line,
        start,
      );
      this.fill(id, isBare, isAnnotation);
      Object.assign(this.sketch.calls[id] as Call, { typeArgs, isNew: isNew || undefined });
      [holder, isNew] = [undefined, false];
      if (isBare) return term;
    }
  }

  /** Reads a call's arguments and its block. */
  private fill(id: number, isBare: boolean, isAnnotation: boolean): void {
    const [call, outer] = [this.sketch.calls[id] as Call, this.within];
    this.within = id;
    call.args = isBare ? this.sequence("\n") : this.bracketed();
    call.end = this.peek(-1).line;
    const [{ value: name = null } = {}, { value = null } = {}] = call.args;
    if (call.name === "define" && typeof name === "string" && /^[A-Z][A-Z\d_]*$/.test(name))
      this.sketch.bindings.push({ name, value, line: call.line });
    if (this.peek().text === "{" && this.peek().gap === " " && !isAnnotation)
      call.args.push({ label: "{}", value: { items: this.bracketed() } });
    if (this.lexicon.isBare && this.take("do"))
      this.blocks.push({ call: outer, indent: this.indents[call.start - 1] ?? 0 });
    else this.within = outer;
  }

  private typeArguments(): string[] | undefined {
    const names = [""];
    for (let [ahead, depth] = [0, 0]; ahead < 60; ahead++) {
      const token = this.peek(ahead);
      if (token.text === "<") depth++;
      else if (token.text === ">" && --depth === 0) {
        if (this.peek(ahead + 1).text !== "(") return undefined;
        this.at += ahead + 1;
        return names;
      } else if (token.text === "," && depth === 1) names.push("");
      else if (isWord(token) && depth === 1) names[names.length - 1] = token.text;
      else if (/^(?:[;=)(\0]|&&)$/.test(token.text)) return undefined;
    }
    return undefined;
  }

  private call(name: string, receiver: Term | undefined, args: Item[], line: number, start: number): Term {
    return { call: this.sketch.calls.push({ name, receiver, args, line, start, end: line, within: this.within }) - 1 };
  }
}
