// A sketch is a whole project in one string. `=== path` starts a file, `§` stands before the name of the definition to
// trace, and a line that the trace must give holds `«exact»`, `‹likely›` or `¿a guess?`. No other line may be given.
import { expect } from "bun:test";
import { invoke } from "../../src/tools/framework/invoke.ts";
import { trace } from "../../src/tools/trace.ts";
import { writeFiles } from "../support/scratch.ts";
import { openProjects } from "./in-process.ts";

const MARKS = { "«": "exact", "‹": "likely", "¿": "name" };

function parseSketch(sketch) {
  const [files, expected] = [{}, []];
  let start;
  for (const [, path, text] of sketch.matchAll(/^=== (.+)\n([\s\S]*?)(?=^=== |$(?![\s\S]))/gm)) {
    files[path] = text.replace(/¿(\w+)\?/g, "$1").replace(/[§«»‹›]/g, "");
    for (const [at, line] of text.split("\n").entries()) {
      const symbol = /§[«‹]?([\w#$]+)/.exec(line)?.[1];
      if (symbol) start = { symbol, relative_path: path, line: at + 1 };
      const mark = /[«‹¿]/.exec(line)?.[0];
      if (mark) expected.push(`${path}:${at + 1} ${MARKS[mark]}`);
    }
  }
  return { files, start, expected };
}

/** `openProjects`, with the tool's data for some arguments. */
export function openTracer(projects, limits) {
  const lens = openProjects(projects, { limits: { index_wait_ms: 20_000, parse_ms: 20_000, ...limits } });
  return { ...lens, trace: async (args) => (await invoke(trace, lens.workspace, args)).data };
}

export const placesOf = ({ rows }) => rows.map(([, file, line, , , confidence]) => `${file}:${line} ${confidence}`);

/** Returns a `check(sketch, args)` whose projects share one workspace, and so one set of parser threads. */
export function sketchChecker(afterAll) {
  const lens = openTracer({ first: {} });
  afterAll(() => lens[Symbol.asyncDispose]());
  let count = 0;
  return async (sketch, args = {}) => {
    const { files, start, expected } = parseSketch(sketch);
    const project = `sketch${count++}`;
    writeFiles(`${lens.root}/${project}`, { ".svn/": "", ...files });
    const data = await lens.trace({ ...start, project, guesses: true, limit: 500, ...args });
    expect(placesOf(data).sort()).toEqual(expected.sort());
    return data;
  };
}
