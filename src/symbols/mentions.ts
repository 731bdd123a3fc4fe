// Most files that mention a name only use it. Telling so from the text around each mention spares parsing them.
import { readRegularFile } from "../base/files.ts";
import type { Job } from "../base/job.ts";
import { decodeText } from "../base/text.ts";
import { languageOf } from "../languages/index.ts";
import type { Project } from "../workspace/project.ts";
import type { NameQuery } from "./name-query.ts";

/** The text on either side of a name where it could be declared. A side that is left out can be anything. */
type Setting = { before?: RegExp; after?: RegExp };

interface Rules {
  settings: Setting[];
  /** Statements that list names and declare none. */
  imports?: RegExp;
  /** What continues a name, where that is more than `\w`. */
  nameCharacter?: RegExp;
}

const BEFORE_LENGTH = 80;
const AFTER_LENGTH = 400;

/** Where nothing can be told: behind a comment or a line continuation, or in front of a comment. */
const UNCLEAR: Setting[] = [{ before: /(?:\*\/|\\\r?\n)\s*$/ }, { after: /^\s*\/\*/ }];

const ECMASCRIPT: Rules = {
  settings: [
    {
      before:
        /\b(?:function[\s*]*|(?:class|interface|type|enum|const|let|var|using)\s+|(?:namespace|module)\s+["']?[\w.]*)$/,
    },
    {
      before:
        /(?:\b(?:abstract|accessor|async|declare|export|[gs]et|override|private|protected|public|readonly|static)|@[\w.]+)\s+#?$/,
    },
    { after: /^["'`]?\]?\s*[?!]?\s*(?::|=(?![=>]))|^["'`]?\]\s*\??[(<]|^["']\s*\??[(<{;]/ },
    { before: /(?:^|[\n{,;}*)])\s*[#"']?$/, after: /^["']?(?:\s*\??\s*[(<,;}]|[ \t]*(?:$|\r?\n|\/\/))/ },
  ],
  imports: /^import\s[\w\s,{}*$]+\bfrom\b/gm,
  nameCharacter: /[\w$]/,
};

/** Each must cover every form that its language's query captures. A language with no entry has all mentions parsed. */
const RULES: Record<string, Rules> = {
  javascript: ECMASCRIPT,
  typescript: ECMASCRIPT,
  tsx: ECMASCRIPT,
  markdown: {
    settings: [{ before: /#[^\n]*$/ }, { after: /^[^\n]*(?:$|\n {0,3}[=-]+[ \t]*(?:$|\r?\n))/ }],
  },
  python: {
    settings: [
      { before: /\b(?:def|class|type)\s+$/ },
      { before: /(?:^|[\n,;:=])[ \t]*$/, after: /^[ \t]*(?:[:\\]|(?:,[^\n:=]*)?=(?!=))/ },
    ],
  },
  go: {
    settings: [
      { before: /\b(?:func|type|var|const)[\s(]+$/ },
      { before: /\)\s*$/, after: /^\s*[([]/ },
      { before: /(?:^|[\n{;,])\s*$/, after: /^(?![.:])/ },
    ],
  },
  rust: {
    settings: [
      { before: /\b(?:fn|struct|enum|union|trait|type|mod|const|static|mut|ref|macro|macro_rules\s*!)\s+(?:r#)?$/ },
      { after: /^\s*:(?!:)/ },
      { before: /(?:^|[\n{,\]])\s*(?:r#)?$/, after: /^\s*(?:$|[,({=}/])/ },
    ],
    imports: /^[ \t]*(?:pub )?use\s[\w\s:,{}*]+;/gm,
  },
};

/** False only if this text cannot define exactly the name. It need not be masked: nothing of it is kept or shown. */
export function couldDefine(path: string, text: string, query: NameQuery): boolean {
  const { shortName: name, surestWord, impliedBy } = query;
  if (impliedBy && text.includes(impliedBy)) return true;
  if (!text.includes(surestWord)) return false;
  if (!/^[\w$]+$/.test(name)) return true;
  const rules = RULES[languageOf(path, text)?.id ?? ""];
  const code = rules?.imports ? text.replace(rules.imports, "") : text;
  const settings: Setting[] = rules ? [...rules.settings, ...UNCLEAR] : [{}];
  for (let at = code.indexOf(name); at >= 0; at = code.indexOf(name, at + 1)) {
    const end = at + name.length;
    if ((rules?.nameCharacter ?? /\w/).test((code[at - 1] ?? "") + (code[end] ?? ""))) continue;
    const [left, right] = [code.slice(Math.max(0, at - BEFORE_LENGTH), at), code.slice(end, end + AFTER_LENGTH)];
    if (settings.some(({ before, after }) => (after?.test(right) ?? true) && (before?.test(left) ?? true))) return true;
  }
  return false;
}

/** `couldDefine` for a file from `listFiles`. True when it cannot be read, or there is no time to. */
export function fileCouldDefine(job: Job, project: Project, path: string, query: NameQuery): boolean {
  if (job.overdue) return true;
  let bytes: Uint8Array;
  try {
    bytes = readRegularFile(`${project.path}/${path}`, job.limits.parse_bytes);
  } catch {
    return true; // Indexing it records the reason.
  }
  return couldDefine(path, decodeText(bytes), query);
}
