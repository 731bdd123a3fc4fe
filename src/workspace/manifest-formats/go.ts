import { type ManifestParser, type Override, overrideFor, type Requirement } from "./manifest.ts";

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

/** `name [version] => folder` or `name [version] => name version`. */
function overrideOf({ words }: Directive): Override {
  const arrow = words.indexOf("=>");
  const [[name = "", only], [target, version]] = [words.slice(0, arrow), words.slice(arrow + 1)];
  const by = version ? { name: target, alias: name, version, path: undefined } : { name, path: target };
  return { name, version: only, by };
}

/** `go.mod` and `go.work`. */
export const parseGoMod: ManifestParser = (text, path) => {
  const directives = Map.groupBy(directivesOf(text), ({ verb }) => verb);
  const overrides = directives.get("replace")?.map(overrideOf) ?? [];
  const requirementOf = ({ words: [name = "", version = ""], isIndirect }: Directive): Requirement => {
    const written: Requirement = { name, version, kind: isIndirect ? "indirect" : "runtime" };
    return { ...written, ...overrideFor(written, overrides)?.by };
  };
  return {
    name: directives.get("module")?.[0]?.words[0],
    requires: directives.get("require")?.map(requirementOf) ?? [],
    members: directives.get("use")?.flatMap(({ words }) => words),
    overrides: path.endsWith(".work") ? overrides : undefined,
  };
};
