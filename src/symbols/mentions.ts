// Most files that mention a name only use it. Telling so from the text around each mention spares parsing them.
import { readRegularFile } from "../base/files.ts";
import type { Job } from "../base/job.ts";
import { decodeText } from "../base/text.ts";
import { languageOf } from "../languages/index.ts";
import type { Site } from "../languages/shared/declaration-sites.ts";
import type { Project } from "../workspace/project.ts";
import type { NameQuery } from "./name-query.ts";

const BEFORE_LENGTH = 80;
const AFTER_LENGTH = 400;

/** Sites where a name may be declared in any language: behind a comment or a line continuation, or in front of a comment. */
const UNCLEAR: Site[] = [{ before: /(?:\*\/|\\\r?\n)\s*$/ }, { after: /^\s*\/\*/ }];

/** False only if this text cannot define exactly the name. It need not be masked: nothing of it is kept or shown. */
export function couldDefine(path: string, text: string, query: NameQuery): boolean {
  const { shortName: name, surestWord, impliedBy } = query;
  if (impliedBy && text.includes(impliedBy)) return true;
  if (!text.includes(surestWord)) return false;
  if (!/^[\w$]+$/.test(name)) return true;
  const rules = languageOf(path, text)?.declarationSites;
  const code = rules?.imports ? text.replace(rules.imports, "") : text;
  const sites: Site[] = rules ? [...rules.sites, ...UNCLEAR] : [{}];
  for (let at = code.indexOf(name); at >= 0; at = code.indexOf(name, at + 1)) {
    const end = at + name.length;
    if ((rules?.nameCharacter ?? /\w/).test((code[at - 1] ?? "") + (code[end] ?? ""))) continue;
    const [left, right] = [code.slice(Math.max(0, at - BEFORE_LENGTH), at), code.slice(end, end + AFTER_LENGTH)];
    if (sites.some(({ before, after }) => (after?.test(right) ?? true) && (before?.test(left) ?? true))) return true;
  }
  return false;
}

/** `couldDefine` for a file of a snapshot. True when it cannot be read, or there is no time to. */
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
