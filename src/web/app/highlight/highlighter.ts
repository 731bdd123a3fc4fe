// Runs as a worker: a huge file, or a regex that backtracks without end, costs the page nothing and can be abandoned.
import type { Element, Root } from "hast";
import cmake from "highlight.js/lib/languages/cmake";
import dart from "highlight.js/lib/languages/dart";
import dockerfile from "highlight.js/lib/languages/dockerfile";
import elixir from "highlight.js/lib/languages/elixir";
import groovy from "highlight.js/lib/languages/groovy";
import haskell from "highlight.js/lib/languages/haskell";
import powershell from "highlight.js/lib/languages/powershell";
import protobuf from "highlight.js/lib/languages/protobuf";
import scala from "highlight.js/lib/languages/scala";
import { common, createLowlight } from "lowlight";
import type { Pattern, Runs, Source } from "./use-highlights.ts";

const EXTRA = { cmake, dart, dockerfile, elixir, groovy, haskell, powershell, protobuf, scala };
const lowlight = createLowlight({ ...common, ...EXTRA });

function colouredLines({ text, grammar }: Source): Runs[] {
  if (!grammar || !lowlight.registered(grammar)) return text.split("\n").map(({ length }) => [[length, ""]]);
  const lines: Runs[] = [[]];
  const visit = ({ children }: Root | Element, scope: string): void => {
    for (const child of children) {
      if (child.type === "element") visit(child, (child.properties.className as string[]).join(" "));
      if (child.type !== "text") continue;
      for (const [index, piece] of child.value.split("\n").entries()) {
        if (index > 0) lines.push([]);
        if (piece) lines.at(-1)?.push([piece.length, scope]);
      }
    }
  };
  visit(lowlight.highlight(grammar, text, { prefix: "" }), "");
  return lines;
}

function compiled({ source, flags }: Pattern): RegExp | undefined {
  try {
    return new RegExp(source, `${flags}g`);
  } catch {
    return undefined; // ripgrep syntax that JavaScript lacks: the lines are right, and only go unmarked.
  }
}

/** Makes each match one run. */
function withMarks(runs: Runs, line: string, terms: RegExp): Runs {
  const isMarked = new Uint8Array(line.length);
  for (const { index, 0: text } of line.matchAll(terms)) isMarked.fill(1, index, index + text.length);
  const split: Runs = [];
  let position = 0;
  for (const [length, scope] of runs) {
    for (const end = position + length; position < end; ) {
      const change = isMarked.subarray(position, end).indexOf(isMarked[position] ? 0 : 1);
      const size = change < 0 ? end - position : change;
      const last = split.at(-1);
      if (last?.[2] && isMarked[position]) last[0] += size;
      else split.push([size, scope, isMarked[position] === 1]);
      position += size;
    }
  }
  return split;
}

function runsByLine(source: Source): Runs[] {
  const coloured = colouredLines(source);
  const terms = source.terms && compiled(source.terms);
  return terms ? source.text.split("\n").map((line, at) => withMarks(coloured[at] ?? [], line, terms)) : coloured;
}

addEventListener("message", ({ data }: MessageEvent<Source[]>) => {
  // A string crosses threads far faster than a hundred thousand small arrays.
  postMessage(JSON.stringify(data.map(runsByLine)));
});
