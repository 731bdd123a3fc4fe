// What one state of some files offers to code outside them.
import { folderOf } from "../../base/paths.ts";
import { languageById } from "../../languages/index.ts";
import type { ApiRules, Declaration } from "../../languages/language.ts";
import { type Definition, isType } from "../../languages/shared/facts.ts";
import type { ParsedFile } from "../../symbols/in-file.ts";
import { wholeSignature } from "./declaration.ts";
import { stemOf } from "./imports.ts";

export interface Export extends Declaration {
  /** What other code imports it from. */
  module: string;
  /** Equal for two signatures that differ in nothing that a user could notice. */
  key: string;
}

export const rulesOf = ({ content }: ParsedFile): ApiRules | undefined => languageById(content.summary.language)?.api;

export const keyOf = ({ module, definition }: Export): string => `${module} ${definition.name}`;

/** The name of the type that it is a member of, or else empty. */
export const ownerOf = ({ definition: { name, shortName } }: Export): string => name.slice(0, -shortName.length - 1);

function moduleOf(file: ParsedFile): string {
  const { path, content } = file;
  const own = rulesOf(file)?.moduleOf?.(path);
  if (own !== undefined) return own;
  const seesSiblings = languageById(content.summary.language)?.links?.seesSiblings;
  return seesSiblings ? content.summary.header?.package || folderOf(path) : stemOf(path);
}

/** The words after a type's name, of which some name its bases. */
export function basesOf({ signature, shortName, kind }: Definition): string[] {
  const rest = isType({ kind }) ? signature.slice(signature.search(`\\b${RegExp.escape(shortName)}\\b`)) : "";
  return rest.match(/[\w$]+/g)?.slice(1) ?? [];
}

function declarationsOf(file: ParsedFile): Declaration[] {
  const { definitions = [], imports = [], header } = file.content.facts ?? {};
  const api = rulesOf(file);
  if (api?.isPrivate?.(file.path, header)) return [];
  const lines = file.text.split("\n");
  const comments = languageById(file.content.summary.language)?.grammar?.comments;
  const parents = new Set(definitions.map(({ parent }) => definitions[parent]));
  const isReachable = (definition: Definition | undefined): boolean =>
    !definition ||
    ((definition.exported || definition.kind === "module") &&
      !/\btest\b/.test(definition.decorators ?? "") &&
      isReachable(definitions[definition.parent]));
  // A stand-in for an import that failed is no definition of the file's own.
  const imported = new Set(
    imports.flatMap(({ source, members = [source] }) => members.map((path) => path.split(".").at(-1))),
  );
  return definitions
    .filter(({ kind, name }) => kind !== "module" && (kind !== "variable" || !imported.has(name)))
    .map((definition) => {
      const whole = wholeSignature(lines, definition, comments, parents.has(definition));
      // A variable's value is its body. A constant's is part of what it promises.
      const hasBody = definition.kind === "variable" || definition.kind === "field";
      const head = hasBody ? whole.replace(/\s*=(?!>).*/, "") : whole;
      const signature = hasBody && head.length < definition.signature.length ? definition.signature : whole;
      const isPublic = isReachable(definition) && (api?.isPublic?.(definition) ?? true);
      return { file: file.path, lines, definition, signature, head, bases: basesOf(definition), isPublic };
    });
}

/** A stub beside a file describes the same things, so it is merged too. */
function withOneValuePerName(all: Export[]): Export[] {
  return [...Map.groupBy(all, ({ file, definition }) => `${stemOf(file)} ${definition.name}`).values()].map((same) => ({
    ...(same[0] as Export),
    signature: [...new Set(same.map(({ signature }) => signature))].join("; "),
    key: [...new Set(same.map(({ key }) => key))].join(),
  }));
}

function exportsOf(own: Declaration[], other: Declaration[], sample: ParsedFile): Export[] {
  const [api, module] = [rulesOf(sample), moduleOf(sample)];
  const all = (api?.readModule?.(own, other) ?? own).map((each) => {
    const essence = api?.essenceOf?.(each.head) ?? each.head;
    return { ...each, module, key: essence.replace(/,\s*(?=[)\]>}])|\s+/g, "").replaceAll("'", '"') };
  });
  return api?.hasOneValuePerName ? withOneValuePerName(all) : all;
}

/** The declarations before and after, with those that are not public, since a public type may inherit from them. */
export function surfacesOf(before: ParsedFile[], after: ParsedFile[]): [before: Export[], after: Export[]] {
  const byModule = (files: ParsedFile[]): Map<string, ParsedFile[]> =>
    Map.groupBy(files, (file) => `${file.content.summary.language} ${moduleOf(file)}`);
  const [was, is] = [byModule(before), byModule(after)];
  const pairs = [...new Map([...was, ...is])].map(([name, [sample]]): [Export[], Export[]] => {
    const [old = [], now = []] = [was, is].map((side) => side.get(name)?.flatMap(declarationsOf));
    return [exportsOf(old, now, sample as ParsedFile), exportsOf(now, old, sample as ParsedFile)];
  });
  return [pairs.flatMap(([old]) => old), pairs.flatMap(([, now]) => now)];
}
