import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { extractFacts } from "../../src/syntax/extract.ts";

export const factsOf = (path, text) => extractFacts(path, text, { deadlineMs: 30_000 });

/** One line for each definition, indented below its parent: `start,line-end`, `+` if exported, kind, name, signature. */
export function render({ language, definitions, imports }) {
  const depthOf = (index) => (index < 0 ? 0 : 1 + depthOf(definitions[index].parent));
  return [
    `language ${language}`,
    ...imports.map(({ line, source }) => `${line} import ${source}`),
    ...definitions.map(
      ({ start, line, end, exported, kind, name, signature, parent }) =>
        `${"  ".repeat(depthOf(parent))}${start},${line}-${end} ${exported ? "+" : ""}${kind} ${name} | ${signature}`,
    ),
  ].join("\n");
}

const folder = join(import.meta.dir, "fixtures");

/** A fixture is `=== <file name>`, the source, `=== expected`, and what `render` should give. */
export const fixtures = readdirSync(folder)
  .sort()
  .map((file) => {
    const [, path, source, expected] = readFileSync(join(folder, file), "utf8").match(
      /^=== (.+?)\n(.*)=== expected\n(.*)\n$/s,
    );
    return { title: file.replace(".txt", ""), path, source, expected };
  });
