// Names that stand where no mention was read: in a string, a config file, a template or a construct that the reader skips.
import type { ProjectIndex } from "../../index/project-index.ts";
import { blank } from "../../languages/shared/source-text.ts";
import { isProse, roleOf } from "../../syntax/file-role.ts";
import type { Subject } from "../subject.ts";
import type { Unit, User } from "./units.ts";
import type { Uses } from "./uses.ts";

const COMMENT = /^\s*(?:\/\/|\/?\*|#(?!\[)).*|\{\/\*.*?\*\/\}|(?<=[;,{)] +)\/\/ [^"'`\n]*$/gm;
/** One that starts a line is documentation, and any other may be code to run. */
const LONG_STRING = /(?:^([ \t]*)[ru]?|)("""|''')[\s\S]*?\2/gm;
/** With no space, or with a brace, such a line may be a template's directive or heading. */
const CONFIG_COMMENT = /^[ \t]*# [^{$\n]*$/gm;
/** A text or Markdown file may be a template, as for an e-mail, and call methods in these. */
const TEMPLATE_TAG = /\{\{[^{}]*\}\}|\{%[^{}]*%\}/g;
const PLAIN_STRING = /"[^"\n{]*"|'[^'\n{]*'/g;
/** A closing tag repeats a name, and the label of an argument is the callee's. */
const NO_USE = /<\/[\w.]+>|(?<=\(|, )\w+=(?![=>])/g;

const withoutComments = (code: string): string =>
  code
    .replace(LONG_STRING, (whole, indent?: string) => (indent !== undefined ? blank(whole) : whole))
    .replace(COMMENT, blank);

const isSilent = (path: string): boolean => /\block\b|\.pot?$/.test(path);
const isPlainText = (path: string): boolean => (isProse(path) || roleOf(path) === "docs") && !path.endsWith(".mdx");

export class OutsideCode {
  private readonly lines = new Map<string, string[]>();
  private readonly contents = new Map<string, string>();

  constructor(
    private readonly subject: Subject,
    private readonly index: ProjectIndex,
    private readonly uses: Uses,
  ) {}

  /** The code in which a unit's name stands in such a place, where it may be a use. Undefined stands for a file that is no code. */
  *usersOf(unit: Unit): Generator<User | undefined> {
    const { index, uses } = this;
    const conventions = uses.conventionsOf(unit.path);
    const { canBeNamedIn = () => true, aliasesOf } = conventions;
    for (const name of [unit.definition.shortName, ...(aliasesOf?.(unit) ?? [])]) {
      const word = RegExp.escape(name);
      const quoted = new RegExp(
        `["'\`](?:[^"'\`\\s]*[^\\w"'\`\\s/])?${word}(?:[^\\w"'\`\\s/][^"'\`\\s]*)?["'\`]|\\{\\{[^}]*\\b${word}\\b`,
      );
      const whole = new RegExp(`(?<![\\w$])${word}(?![\\w$])`);
      for (const { path } of index.filesMentioning(name)) {
        const skipped = index.fileAt(path)?.skipped;
        if (isSilent(path) || skipped === "too large") continue;
        const read = uses.mentioned.get(path);
        if (!read) {
          if (isPlainText(path)) {
            const isAsked =
              unit.owner &&
              !skipped &&
              this.contentOf(path)
                .match(TEMPLATE_TAG)
                ?.some((tag) => whole.test(tag));
            if (isAsked && canBeNamedIn(unit, path, "file")) yield undefined;
            continue;
          }
          // Unparsed code of its own language may import it under another name.
          const isOpaque = skipped === "unreadable" || (skipped && uses.conventionsOf(path) === conventions);
          const mayHold = isOpaque || (this.contentOf(path).includes(name) && whole.test(this.contentOf(path)));
          if (mayHold && canBeNamedIn(unit, path, "file")) yield undefined;
          continue;
        }
        const [inString, inCode] = [canBeNamedIn(unit, path, "string"), canBeNamedIn(unit, path, "code")];
        const { withoutData } = uses.conventionsOf(path) === conventions ? conventions : {};
        for (const [at, line] of (inString || inCode ? this.linesOf(path) : []).entries()) {
          if (!line.includes(name)) continue;
          const code = withoutData?.(unit, path, line) ?? line;
          if (!whole.test(unit.owner ? code : code.replace(NO_USE, ""))) continue;
          const isQuoted = inString && quoted.test(code.replace(/\bfrom\b.*/, ""));
          const isUnread =
            inCode && !read.has(`${at + 1} ${name}`) && (inString || whole.test(code.replace(PLAIN_STRING, "")));
          if (isQuoted || isUnread) yield uses.userAt(path, at + 1);
        }
      }
    }
  }

  private contentOf(path: string): string {
    return this.contents.getOrInsertComputed(path, () => this.subject.text(path).replace(CONFIG_COMMENT, ""));
  }

  private linesOf(path: string): string[] {
    return this.lines.getOrInsertComputed(path, () => withoutComments(this.subject.text(path)).split("\n"));
  }
}
