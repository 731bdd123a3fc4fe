// Prints the functions and calls of the current directory, as `rust-analyzer scip` resolved them. See label.ts.
// Usage: bun calls-rust.ts <index.scip>    Keep the index outside the checkout, or `trace` would read it too.
import { readFileSync } from "node:fs";
import { Job } from "../../../src/base/job.ts";
import { decodeIndex, type Occurrence } from "../../../src/graph/scip/decode.ts";
import { loadConfig } from "../../../src/workspace/config.ts";

const OPENS_ARGUMENTS = /^(?:::<.*>)?\(/;

const { limits } = loadConfig({ roots: ["."], fallBackOnCwd: false });
const documents = await decodeIndex(new Job(limits), readFileSync(process.argv[2] as string));
const placeOf = ({ document, line }: Occurrence): string => `${document.path}\t${line}`;

for (const { path, encoding, occurrences } of documents.values()) {
  const lines = readFileSync(path, encoding === "utf8" ? "latin1" : "utf8").split("\n");
  for (const occurrence of occurrences) {
    const { line, start, end, role, symbol } = occurrence;
    const text = lines[line - 1] ?? "";
    const name = text.slice(start, end);
    const homes = symbol.occurrences.filter((other) => other.role === "definition");
    // Functions of one name in different tests or crates may share a symbol.
    if (!/^\w+$/.test(name) || homes.length > 1) continue;
    if (role === "definition") {
      if (/\bfn $/.test(text.slice(0, start))) console.log(`def\t${name}\t${placeOf(occurrence)}`);
    } else if (OPENS_ARGUMENTS.test(text.slice(end))) {
      console.log(`call\t${name}\t${placeOf(occurrence)}\t${homes[0] ? placeOf(homes[0]) : "\t0"}`);
    }
  }
}
