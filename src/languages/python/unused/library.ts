// What the source of one installed library says about the methods that it may call on a subclass.
import { topOf } from "../../shared/unused/conventions.ts";
import { TESTED_START } from "./reflection.ts";

const CLASS = /^([ \t]*)class (\w+)(?:\[.*?\])?(?:\(((?:[^()]|\([^()]*\))*)\))?:/gm;
const FROM_IMPORT = /^[ \t]*from ([\w.]+) import (\([^)]*\)|.*)/gm;
const PLAIN_IMPORT = /^[ \t]*import ([\w.]+)(?: as (\w+))?/gm;
/** What a list of bases holds besides classes: comments, type arguments and options. */
const NO_BASE = /#.*|\[(?:[^[\]]|\[[^\]]*\])*\]|\bmetaclass *=|\b\w+ *=[^,]*|[\w.]*with_metaclass(?=\()/g;
/** The fixed parts of a name that is filled in, as in `"get_%s_display"`. */
const FORMAT = /["'](\w*)(?:(?:%s|%\(\w+\)s|\{[^}"'\n]*\})(\w*))+["']/g;
/** A start may be kept in a constant, far from where it is used. */
const START = /["'](\w*[a-z]_+)["']/g;
const END = /(?:\+ *|\.endswith\()["'](_+[a-z]\w*)["']/g;
/** In camel case, a start needs no underscore. */
const CAMEL_START = /["'](_*[a-z]\w*)(?:["'] *\+|\{|%[s(])/g;
const CAMEL_END = /(?:\+ *["']|\}|%s)([A-Z]\w*)["']/g;
const PRIVATE_NAME = /attr\(.*["']_+(?:["'] *\+|\{|%s)/;
const LISTS_MEMBERS = /\b(?:dir|getmembers\w*)\((?:self|cls)\b/;
/** A look-up on `self` by a name that is not written there. An HTTP method's name is of one word. */
const LOOK_UP =
  /(?:(\w+) = |(return) )?\bgetattr\(\s*(?:self|cls),(?!\s*f?["'])(?![^,\n]*method\.lower\(\))(?:[^()]|\([^()]*\))*\)(\()?/g;
/** How far from a look-up its result is called, and its name is put together. */
const NEARBY_CHARS = 600;

export interface LibraryClass {
  /** Each as a dotted name that starts with its top-level module, or as a bare name if the library did not import it from outside. */
  bases: string[];
  /** It may call a method of any name, which it lists or is told at run time. */
  callsAnyName: boolean;
}

function dispatches(body: string): boolean {
  return body.matchAll(LOOK_UP).some(({ 1: variable, 2: isReturned, 3: isCalled, index }) => {
    const before = body.slice(Math.max(0, index - NEARBY_CHARS), index);
    // Such a name has a fixed part, and is among the library's patterns.
    if (patternsIn(before.slice(before.lastIndexOf("def ") + 1)).length > 0) return false;
    return isReturned || isCalled || (variable && body.slice(index, index + NEARBY_CHARS).includes(`${variable}(`));
  });
}

/** The names that a text puts together, as regular expressions. */
function patternsIn(text: string): string[] {
  const parts = (pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, part = ""]) => part);
  return [
    ...[...text.matchAll(FORMAT)].flatMap(([, start = "", end = ""]) =>
      /[a-z]_|_[a-z]/.test(`${start} ${end}`) ? `${start}.*${end}` : [],
    ),
    ...[...parts(START), ...parts(TESTED_START).filter((start) => start.length > 2)].map((start) => `${start}.*`),
    ...parts(CAMEL_START).map((start) => `${start}[A-Z].*`),
    ...[...parts(END), ...parts(CAMEL_END)].map((end) => `.*${end}`),
    ...(PRIVATE_NAME.test(text) ? ["_.*"] : []),
  ];
}

/** The dotted name of each name that a file imports. */
function importsIn(text: string): Map<string, string> {
  const imports = new Map<string, string>();
  for (const [, module = "", alias] of text.matchAll(PLAIN_IMPORT)) {
    const top = topOf(module);
    imports.set(alias ?? top, alias ? module : top);
  }
  for (const [, module, list = ""] of text.matchAll(FROM_IMPORT))
    for (const [, name = "", alias = name] of list.replace(/#.*/g, "").matchAll(/(\w+)(?: as (\w+))?/g))
      imports.set(alias, `${module}.${name}`);
  return imports;
}

export class Library {
  private readonly patterns = new Set<string>();
  private pattern?: RegExp;
  /** Each class is read when it is asked for, since few of them are. */
  private readonly places = new Map<string, { text: string; match: RegExpExecArray }[]>();

  add(text: string): void {
    for (const pattern of patternsIn(text)) this.patterns.add(pattern);
    for (const match of text.matchAll(CLASS)) this.places.getOrInsert(match[2] as string, []).push({ text, match });
  }

  /** Whether it puts together names like this one. */
  computes(name: string): boolean {
    this.pattern ??= new RegExp(`^(?:${[...this.patterns].join("|")})$`);
    return this.pattern.test(name);
  }

  classesNamed(name: string): LibraryClass[] {
    return (this.places.get(name) ?? []).map(({ text, match }) => {
      const [header, indent = "", , list = ""] = match;
      const imports = importsIn(text);
      const rest = text.slice(match.index + header.length);
      const end = rest.search(new RegExp(String.raw`\n[ \t]{0,${indent.length}}(?:class |def |async def )`));
      const bases = (list.replace(NO_BASE, "").match(/[\w.]+/g) ?? []).map((base) =>
        base.replace(/^\w+/, (head) => imports.get(head) ?? head).replace(/^\..*\./, ""),
      );
      return { bases, callsAnyName: LISTS_MEMBERS.test(text) || dispatches(end < 0 ? rest : rest.slice(0, end)) };
    });
  }
}
