import type { Tree } from "web-tree-sitter";
import { Lines } from "./source-text.ts";

/** A named node, copied out of wasm memory, where every question about one costs a call. */
export class Syntax {
  readonly children: Syntax[] = [];
  /** The keywords and punctuation that are its direct children. */
  private readonly tokens: string[] = [];

  private constructor(
    readonly type: string,
    /** The field of its parent that holds it. */
    readonly role: string | null,
    readonly start: number,
    readonly end: number,
    private readonly lines: Lines,
  ) {}

  /** The whole tree, without comments. */
  static of({ tree, text }: { tree: Tree; text: string }): Syntax {
    const lines = new Lines(text);
    const cursor = tree.walk();
    const root = new Syntax(cursor.nodeType, null, 0, text.length, lines);
    const open = [root];
    const isNamed: boolean[] = [];
    let hasNode = cursor.gotoFirstChild();
    while (hasNode) {
      const parent = open.at(-1) as Syntax;
      const id = cursor.nodeTypeId;
      const type = tree.language.types[id] ?? "ERROR";
      isNamed[id] ??= cursor.nodeIsNamed;
      if (!isNamed[id]) parent.tokens.push(type);
      else if (!type.endsWith("comment")) {
        const node = new Syntax(type, cursor.currentFieldName, cursor.startIndex, cursor.endIndex, lines);
        parent.children.push(node);
        if (cursor.gotoFirstChild()) {
          open.push(node);
          continue;
        }
      }
      while (hasNode && !cursor.gotoNextSibling()) {
        open.pop();
        hasNode = cursor.gotoParent() && open.length > 0;
      }
    }
    cursor.delete();
    return root;
  }

  get text(): string {
    return this.lines.text.slice(this.start, this.end);
  }

  get line(): number {
    return this.lines.lineAt(this.start);
  }

  /** The line on which a keyword first stands in it. */
  lineOf(keyword: string): number {
    return this.lines.lineAt(this.lines.text.indexOf(keyword, this.start));
  }

  get first(): Syntax | undefined {
    return this.children[0];
  }

  get last(): Syntax | undefined {
    return this.children.at(-1);
  }

  field(role: string): Syntax | undefined {
    return this.children.find((child) => child.role === role);
  }

  fields(role: string): Syntax[] {
    return this.children.filter((child) => child.role === role);
  }

  /** The children of one field: the items of a list. */
  list(role: string): Syntax[] {
    return this.field(role)?.children ?? [];
  }

  child(type: string): Syntax | undefined {
    return this.children.find((child) => child.type === type);
  }

  all(type: string): Syntax[] {
    return this.children.filter((child) => child.type === type);
  }

  has(token: string): boolean {
    return this.tokens.includes(token);
  }

  /** The file's text between two offsets. */
  slice(start: number, end: number): string {
    return this.lines.text.slice(Math.max(0, start), end);
  }
}
