// An agent edits between calls, so a call after an edit to an unrelated file must cost little more than a warm one.

import { appendFileSync, existsSync, readFileSync, realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { type Bench, LENS, output, type Server } from "../harness.ts";
import { timeAroundEdits } from "../timing.ts";

/** A symbol with a caller in `caller`, a question, and a source file that no answer involves, with code to add to it. */
const CASES = {
  flask: {
    symbol: "AppContext.push",
    caller: "src/flask/app.py",
    question: "how is the session cookie signed",
    source: "src/flask/logging.py",
    code: (name: string) => `def ${name}():\n    return 1`,
  },
  gin: {
    symbol: "Context.Set",
    caller: "auth.go",
    question: "how are trusted proxies checked",
    source: "render/yaml.go",
    code: (name: string) => `func ${name}() int { return 1 }`,
  },
  zod: {
    symbol: "finalizeIssue",
    caller: "core/parse.ts",
    question: "how is a discriminated union parsed",
    source: "packages/zod/src/v4/core/doc.ts",
    code: (name: string) => `export function ${name}() { return 1; }`,
  },
  gson: {
    symbol: "JsonReader.nextName",
    caller: "ReflectiveTypeAdapterFactory.java",
    question: "how are field names translated",
    source: "gson/src/main/java/com/google/gson/JsonIOException.java",
    code: (name: string) => `class ${name} {}`,
  },
};
const MAX_RATIO = 1.5;

type Case = (typeof CASES)[keyof typeof CASES];

export async function run(bench: Bench): Promise<void> {
  const { corpus } = bench.folders;
  const cases = Object.entries(CASES).filter(([project]) => existsSync(join(corpus, project)));
  if (cases.length === 0) throw new Error(`${corpus} holds none of ${Object.keys(CASES).join(", ")}.`);
  for (const [project, details] of cases) {
    const [root, env] = [join(bench.newFolder(), project), bench.freshEnvironment()];
    output(["git", "clone", "--quiet", join(corpus, project), root]);
    output([LENS, "index"], { cwd: root, env });
    const lens = await bench.startLens(root, env);
    try {
      await measure(bench, lens, project, root, details);
    } finally {
      await lens.close();
    }
  }
}

async function measure(bench: Bench, lens: Server, project: string, root: string, details: Case): Promise<void> {
  const { symbol, caller, question, source, code } = details;
  const name = symbol.split(".").at(-1) as string;
  const calls = [
    ["`trace`", () => lens.call("trace", { project, symbol }), caller],
    ["`query` for a name", () => lens.call("query", { project, query: symbol }), name],
    ["`query` for a question", () => lens.call("query", { project, query: question }), ""],
  ] as const;
  // A repository's README may be a link into one of its packages.
  const readme = relative(root, realpathSync(join(root, "README.md")));
  let edits = 0;
  for (const [kind, file, addition] of [
    ["the README", readme, (word: string) => `A line about ${word}.`],
    ["a source file", source, code],
  ] as const) {
    if (readFileSync(join(root, file), "utf8").includes(symbol)) throw new Error(`${file} mentions ${symbol}.`);
    const edit = (): void => appendFileSync(join(root, file), `\n${addition(`unrelated${edits++}`)}\n`);
    // An edit adds only the file's parse to its outline. An outline stores no parse, so without another call to bring
    // the index up to date, the warm one would parse too.
    const outline = await timeAroundEdits(
      edit,
      () => lens.call("outline", { project, relative_path: file }),
      calls[0][1],
    );
    const parseMs = Math.max(0, outline.editedMs - outline.warmMs);
    for (const [label, call, expected] of calls) {
      const { warmMs, editedMs, text } = await timeAroundEdits(edit, call);
      if (!text.includes(expected) || text.includes(file) || /Still indexing|no match\]$/.test(text))
        throw new Error(`${label} in ${project} must give a full answer that does not involve ${file}:\n${text}`);
      bench.report({
        measure: `${project}: ${label} after an edit to ${kind}`,
        unit: "ms",
        ours: editedMs,
        peer: ["warm, plus the file's parse", warmMs + parseMs],
        target: [`≤ ${MAX_RATIO}`, editedMs <= MAX_RATIO * (warmMs + parseMs)],
      });
    }
  }
}
