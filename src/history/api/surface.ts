// What one version of a file offers to code outside it.
import { folderOf } from "../../base/paths.ts";
import { languageById } from "../../languages/index.ts";
import { type Definition, isCallable } from "../../languages/shared/facts.ts";
import type { ParsedFile } from "../../symbols/in-file.ts";

export interface Export {
  file: string;
  /** What other code imports it from. */
  module: string;
  definition: Definition;
  /** As it is shown. */
  signature: string;
  /** Equal for two signatures that differ in nothing that a user could notice. */
  key: string;
}

const INDEX_FILE = /(?:^|\/)(?:__init__|index|mod|lib)$/;

function moduleOf({ path, content }: ParsedFile): string {
  const language = languageById(content.summary.language);
  const own = language?.api?.moduleOf?.(path);
  if (own !== undefined) return own;
  if (language?.links?.seesSiblings) return content.summary.header?.package || folderOf(path);
  return path.replace(/(?:\.d)?\.\w+$/, "").replace(INDEX_FILE, "");
}

/** The index cuts a long signature, and a change may lie in the rest. */
function wholeSignature(lines: readonly string[], definition: Definition): string {
  if (!definition.signature.endsWith("…") || !isCallable(definition)) return definition.signature;
  const head: string[] = [];
  let depth = 0;
  for (const line of lines.slice(definition.line - 1, definition.end)) {
    const code = line.replace(/\s+(?:#|\/\/) .*/, "").trim();
    head.push(code);
    depth += code.split("(").length - code.split(")").length;
    if (depth <= 0) break;
  }
  return head
    .join(" ")
    .replace(/\( /g, "(")
    .replace(/,? \)/g, ")")
    .replace(/\s*(?:[{:;]|: \.\.\.)$/, "");
}

export function exportsOf(file: ParsedFile): Export[] {
  const { definitions = [], imports = [], header } = file.content.facts ?? {};
  const api = languageById(file.content.summary.language)?.api;
  if (api?.isPrivate?.(file.path, header)) return [];
  const [module, lines] = [moduleOf(file), file.text.split("\n")];
  const isReachable = (definition: Definition | undefined): boolean =>
    !definition ||
    ((definition.exported || definition.kind === "module") &&
      !/\btest\b/.test(definition.decorators ?? "") &&
      isReachable(definitions[definition.parent]));
  // A stand-in for an import that failed is no definition of the file's own.
  const imported = new Set(
    imports.flatMap(({ source, members = [source] }) => members.map((path) => path.split(".").at(-1))),
  );
  const all = definitions
    .filter(({ kind, name }) => kind !== "variable" || !imported.has(name))
    .filter(
      (definition) => definition.kind !== "module" && isReachable(definition) && (api?.isPublic?.(definition) ?? true),
    )
    .map((definition) => {
      const signature = wholeSignature(lines, definition);
      // A variable's value is its body. A constant's is part of what it promises.
      const head =
        definition.kind === "variable" || definition.kind === "field"
          ? signature.replace(/\s*=(?!>).*/, "")
          : signature;
      const key = (api?.essenceOf?.(head) ?? head).replace(/,\s*(?=[)\]>])|\s+/g, "").replaceAll("'", '"');
      return { file: file.path, module, definition, signature, key };
    });
  if (!api?.hasOneValuePerName) return all;
  return [...Map.groupBy(all, ({ definition }) => definition.name).values()].map((same) => ({
    ...(same[0] as Export),
    signature: same.map(({ signature }) => signature).join("; "),
    key: same.map(({ key }) => key).join(),
  }));
}
