import type { ManifestParser, Requirement } from "./manifest.ts";

interface Directive {
  verb: string;
  words: string[];
  isIndirect: boolean;
}

/** One for each line, with the verb of a `require ( … )` block given to the lines inside it. */
function directivesOf(text: string): Directive[] {
  const directives: Directive[] = [];
  let block: string | undefined;
  for (const line of text.split("\n")) {
    const tokens = line.replace(/\/\/.*/, "").match(/"[^"]*"|`[^`]*`|[()]|[^\s()]+/g) ?? [];
    const words = tokens.map((token) => token.replace(/^["`]|["`]$/g, ""));
    if (words.at(-1) === "(") block = words[0];
    else if (words.at(-1) === ")") block = undefined;
    else if (words.length > 0) {
      const verb = block ?? words.shift() ?? "";
      directives.push({ verb, words, isIndirect: /\/\/\s*indirect\b/.test(line) });
    }
  }
  return directives;
}

/** `go.mod` and `go.work`. */
export const parseGoMod: ManifestParser = (text) => {
  const directives = Map.groupBy(directivesOf(text), ({ verb }) => verb);
  const replacements = new Map(
    directives.get("replace")?.map(({ words }) => [words[0], words.slice(words.indexOf("=>") + 1)]),
  );
  const requirementOf = ({ words: [name = "", version = ""], isIndirect }: Directive): Requirement => {
    const kind = isIndirect ? "indirect" : "runtime";
    const [target, targetVersion] = replacements.get(name) ?? [];
    // Only a replacement by a folder has no version.
    if (target === undefined || targetVersion === undefined) return { name, version, kind, path: target };
    return { name: target, alias: name, version: targetVersion, kind };
  };
  return {
    name: directives.get("module")?.[0]?.words[0],
    requires: directives.get("require")?.map(requirementOf) ?? [],
    members: directives.get("use")?.flatMap(({ words }) => words),
  };
};
