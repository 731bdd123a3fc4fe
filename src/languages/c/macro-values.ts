// The value of a macro whose body is a type, a literal, or a chain of names, calls and casts. Any other body has none.
import { type Builder, unwritten } from "../shared/usage-builder.ts";
import { type ExprId, NONE, SPREAD } from "../shared/usage-form.ts";
import { primitiveName, typeOfNumber } from "./numbers.ts";

const TOKEN = /L?"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\d[\w.]*|\w+|::|->|##|[^\s\\]/g;
const PRIMITIVE = /^(?:void|bool|char|wchar_t|short|int|long|float|double|signed|unsigned)$/;
const WORD = /^[A-Za-z_]/;
export const CAST = /^(?:static|dynamic|const|reinterpret)_cast$/;
/** Longer bodies are statements, and reading them would only add to what is stored. */
const MAX_TOKENS = 48;

export const stringOf = (character: string, b: Builder): ExprId =>
  b.operator("address", b.operator("const", b.builtin(character)));

/** The names in it are unwritten: a macro's mentions are recorded apart, whatever its body is. */
export function macroValue(body: string, parameters: string[], b: Builder): ExprId {
  const tokens = body.replace("/**/", "").match(TOKEN) ?? [];
  if (tokens.length > MAX_TOKENS) return NONE;
  const reader = new BodyReader(tokens, parameters, b);
  const type = tokens.some((token) => PRIMITIVE.test(token)) ? reader.whole(() => reader.type()) : NONE;
  return type === NONE ? reader.whole(() => reader.value()) : b.derive("classOf", type);
}

class BodyReader {
  private at = 0;

  constructor(
    private readonly tokens: string[],
    private readonly parameters: string[],
    private readonly b: Builder,
  ) {}

  /** What `read` gives, if it takes every token. Otherwise nothing that it recorded is kept. */
  whole(read: () => ExprId): ExprId {
    const before = this.b.now;
    this.at = 0;
    const value = read();
    if (value !== NONE && this.at === this.tokens.length) return value;
    this.b.usage.exprs.length = before;
    return NONE;
  }

  type(): ExprId {
    const { b } = this;
    const isConst = this.take("const");
    this.take("struct");
    const keywords: string[] = [];
    while (PRIMITIVE.test(this.next)) keywords.push(this.advance());
    let type = keywords.length > 0 ? b.builtin(primitiveName(keywords.join(" "))) : b.instance(this.path());
    if (this.take("const") || isConst) type = b.operator("const", type);
    while (this.take("*")) type = b.operator("address", type);
    this.take("&");
    return type;
  }

  value(): ExprId {
    const { b } = this;
    if (this.take("*")) return b.operator("deref", this.value());
    if (this.take("&")) return b.operator("address", this.value());
    if (this.take("-")) return this.value();
    let value = this.primary();
    while (value !== NONE) {
      if (this.take("(")) value = b.invoke("call", value, this.arguments());
      else if (this.take(".")) value = b.member(value, unwritten(this.advance()));
      else if (this.take("->")) value = b.member(b.operator("->", value), unwritten(this.advance()));
      else break;
    }
    return value;
  }

  private primary(): ExprId {
    const { b, next } = this;
    if (this.take("(")) return this.isAtCast() ? this.cast(")") : this.closed(this.value());
    if (CAST.test(next) && this.advance() && this.take("<")) return this.cast(">");
    if (/^L?"|^#$/.test(next) || (next === "L" && this.tokens[this.at + 1] === "##")) {
      this.skipOperand();
      return stringOf(next.startsWith("L") ? "wchar_t" : "char", b);
    }
    if (/^\d/.test(next)) return b.builtin(typeOfNumber(this.advance()));
    if (next.startsWith("'") && this.advance()) return b.builtin("char");
    if (this.take("nullptr") || this.take("NULL")) return b.builtin("null");
    if (this.take("true") || this.take("false")) return b.builtin("bool");
    // A parameter is a type parameter, which stands for its argument.
    return this.parameters.includes(next) ? b.instance(b.name(unwritten(this.advance()))) : this.path();
  }

  /** Whether the bracket that was just opened holds a type, which an operand follows. */
  private isAtCast(): boolean {
    const end = this.tokens.indexOf(")", this.at);
    const inside = this.tokens.slice(this.at, end).join(" ");
    const isSurelyType = PRIMITIVE.test(this.next) || inside.endsWith("*");
    return /^\w[\w :]*\*?(?: \*)*$/.test(inside) && (isSurelyType || /^\w/.test(this.tokens[end + 1] ?? ""));
  }

  private cast(closer: string): ExprId {
    const type = this.type();
    if (!this.take(closer)) return NONE;
    if (this.take("(")) this.arguments();
    else this.value();
    return type;
  }

  private path(): ExprId {
    const { b } = this;
    this.take("::");
    if (!WORD.test(this.next)) return NONE;
    let path = b.name(unwritten(this.advance()));
    while (this.take("::")) path = b.member(b.asType(path), unwritten(this.advance()));
    return path;
  }

  private arguments(): ExprId[] {
    const args: ExprId[] = [];
    while (this.next !== "" && !this.take(")")) {
      const value = this.take("__VA_ARGS__") ? SPREAD : this.value();
      args.push(/^[,)]$/.test(this.next) ? value : NONE);
      this.skipOperand();
      this.take(",");
    }
    return args;
  }

  private closed(value: ExprId): ExprId {
    return this.take(")") ? value : NONE;
  }

  /** Goes on to the comma or bracket that ends what is being read. */
  private skipOperand(): void {
    for (let depth = 0; this.next !== "" && (depth > 0 || !/^[,)]$/.test(this.next)); this.at++)
      depth += this.next === "(" ? 1 : this.next === ")" ? -1 : 0;
  }

  private get next(): string {
    return this.tokens[this.at] ?? "";
  }

  private advance(): string {
    return this.tokens[this.at++] ?? "";
  }

  private take(token: string): boolean {
    return this.next === token && this.advance() !== "";
  }
}
