// Compares the executable's routes with the list that the application's framework prints.
// Usage: bun scripts/verify/routes.ts [--skip <regex>] <checkout> <printed list>
// A line of the list has a path, and may have methods: the output of `flask routes`, Django's `show_urls` and gin's debug log
// all do. --skip drops the lines that match, for routes that a library declares and the checkout does not.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { endpointRows } from "./endpoint-rows.ts";

const { values: flags, positionals } = parseArgs({ allowPositionals: true, options: { skip: { type: "string" } } });
const [checkout = "", list = ""] = positionals;

/** Written apart from the product's own spelling of paths, so that a fault there shows here. */
function namesOn(line: string): string[] {
  const written = /(?<!\S)\/\S*/.exec(line)?.[0];
  if (written === undefined) return [];
  const segments = written.split("/").filter(Boolean);
  const path = `/${segments.map((segment) => (/[<{*]|^:/.test(segment) ? "{}" : segment)).join("/")}`;
  return (line.match(/\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)\b/g) ?? ["ANY"]).map(
    (method) => `${method} ${path}`,
  );
}

/** Flask adds HEAD and OPTIONS to a route's own methods, so beside others they may be listed and need not be. */
function requiredOn(line: string): string[] {
  const own = namesOn(line).filter((name) => !/^(?:HEAD|OPTIONS)/.test(name));
  return own.length > 0 ? own : namesOn(line);
}

const lines = readFileSync(list, "utf8").split("\n");
const kept = lines.filter((line) => !flags.skip || !new RegExp(flags.skip).test(line));
const printed = new Set(kept.flatMap(requiredOn));
const rows = endpointRows(checkout, { kind: "http", role: "server" });
const ours = new Set(rows.map(([, name]) => name));
const [missed, extra] = [printed.difference(ours), ours.difference(new Set(kept.flatMap(namesOn)))];
for (const name of missed) console.log(`missed ${name}`);
for (const [, name, , , file, line] of rows) if (extra.has(name)) console.log(`extra ${name} ${file}:${line}`);
console.log(
  `${printed.size} printed, ${missed.size} missed, ${extra.size} extra; ${lines.length - kept.length} lines skipped`,
);
process.exitCode = printed.size > 0 && missed.size + extra.size === 0 ? 0 : 1;
