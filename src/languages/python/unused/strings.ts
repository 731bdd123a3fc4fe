// The strings that hold a definition's name by chance: a word in a sentence or a message, or the key of some data.
import type { Unit } from "../../../insight/unused/units.ts";
import { roleOf } from "../../../syntax/file-role.ts";
import type { Codebase } from "../../shared/unused/conventions.ts";

const STRING_OR_COMMENT = /[a-zA-Z]{0,2}(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|(?<= )# .*/g;
const SUBSCRIPT = /(?<=[\w\])])(?<!__dict__)(?:\[|\.get\()["'](\w+)["'][\]),]/g;
/** A table's keys may be walked to look up attributes of the same names. */
const COMPUTES_ATTRIBUTE = /\bgetattr\([^,]+,\s*[^\s"']/;
/** What a file is imported from names modules, and no definition. */
const IMPORT_SOURCE = /^\s*from [\w.]+ (?=import\b)/;
/** What comes before a string that is only shown to people. */
const SHOWS = /(?:\b(?:print|_|\w*(?:Error|Exception))|\b_*(?i:log\w*)\.\w+)\($/;
const FIELD = /\{[^}]*\}|%\(\w+\)/g;
/** Such a line may compare a string with the name of a definition. */
const HANDLES_NAMES = /attr\b|\bdir\(|__(?:name|qualname|dict|all|slots)__|\b(?:vars|globals|locals)\(/;
/** A constant may hold a name for other files to look up. */
const NAMES_CONSTANT = /^\s*_*[A-Z][A-Z\d_]*(?::[^=]+)? = /;

/** The strings that are compared with a value, and the words of an option or a path. */
const dataOf = (word: string): RegExp =>
  new RegExp(
    String.raw`(?<=[=!]= )["']${word}["']|["']${word}["'](?= (?:[=!]=|(?:not )?in ))|[-/]${word}\b(?![.:])`,
    "g",
  );

/** Gives a line of code without the strings that cannot mean a definition. */
export function withoutDataIn(
  { paths, text }: Codebase,
  isInReach: (unit: Unit, path: string) => boolean,
): (unit: Unit, path: string, code: string) => string {
  const keys = new Set(paths.flatMap((path) => [...text(path).matchAll(SUBSCRIPT)].map(([, key]) => key)));
  const computing = new Set(paths.filter((path) => COMPUTES_ATTRIBUTE.test(text(path))));
  return (unit, path, line) => {
    const { kind, shortName, decorators } = unit.definition;
    const code = line.replace(IMPORT_SOURCE, "");
    // An annotation may be a string, and a list of names may be written as one.
    if (kind === "class" || code.includes(".split(")) return code;
    const word = RegExp.escape(shortName);
    // What stands between braces is a field of a format or a template.
    const inSentence = new RegExp(String.raw`(?<=[a-zA-Z] )(?<!\{[^}]*)${word}(?![\w(]|\.\w)`, "g");
    let rest = code.replace(STRING_OR_COMMENT, (text, at: number) => {
      if (/^#(?! *type:)/.test(text)) return "";
      return SHOWS.test(code.slice(0, at)) ? `"${text.match(FIELD)?.join("") ?? ""}"` : text.replace(inSentence, "");
    });
    const mayLookUp = computing.has(path) || HANDLES_NAMES.test(code);
    if (!mayLookUp && !NAMES_CONSTANT.test(code) && !isInReach(unit, path)) {
      // Its own module's code may mean it where no mention is read, as `global` does.
      if (path !== unit.path) return "";
      rest = rest.replace(STRING_OR_COMMENT, '""');
    }
    if (!mayLookUp) rest = rest.replace(dataOf(word), "");
    // An argument's label may set a property, or patch a method in a test.
    if (!decorators && !mayLookUp && roleOf(path) !== "test")
      rest = rest.replace(new RegExp(String.raw`(?<=(?:^|[(,])\s*)${word}=(?!=)`, "g"), "");
    // What a module defines may be read by key from its namespace, which a method is not.
    if (!unit.owner || !keys.has(shortName)) return rest;
    const unread = rest.replace(SUBSCRIPT, "");
    return computing.has(path)
      ? unread
      : unread.replace(new RegExp(String.raw`(?<=(?:^|[{,])\s*)["']${word}["']:`, "g"), "");
  };
}
